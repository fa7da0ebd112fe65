"""What the tests of bake share: reading poses back, and a reader of GLB that skins its meshes."""

import json
import struct
import sys
from typing import NamedTuple

import numpy as np
from ikbench_testing import SOURCE, CommandTest, rows
from scipy.spatial.transform import Rotation

sys.path += [str(SOURCE / "tests/characters"), str(SOURCE / "tests/formats")]


class Link(NamedTuple):
    places: np.ndarray  # one for each row
    turns: Rotation


class BakeTest(CommandTest):
    def links(self, *words):
        """What `fk` says of every link, by name."""
        found = {}
        for row in rows(self.ikbench("fk", *words).stdout):
            found.setdefault(row["name"], []).append(list(map(float, list(row.values())[2:])))
        tables = {name: np.array(table) for name, table in found.items()}
        return {name: Link(t[:, :3], Rotation.from_quat(t[:, 3:])) for name, t in tables.items()}

    def places(self, *words):
        return {name: link.places for name, link in self.links(*words).items()}

    def played(self, file, clip=0):
        return self.places("--rig", file, "--clip", clip)

    def assert_places(self, found, expected, tolerance, turn=None):
        """`turn` is a matrix that takes each expected place, as a row, to the one found."""
        for bone, places in expected.items():
            places = places if turn is None else places @ turn
            self.assertEqual(found[bone].shape, places.shape, bone)
            np.testing.assert_allclose(found[bone], places, rtol=0, atol=tolerance, err_msg=bone)


class Glb:
    def __init__(self, path):
        data = path.read_bytes()
        (length,) = struct.unpack_from("<I", data, 12)
        self.text = data[20 : 20 + length].decode()
        self.root = json.loads(self.text)
        self.buffer = data[28 + length :]

    def view(self, index):
        view = self.root["bufferViews"][index]
        return self.buffer[view.get("byteOffset", 0) :][: view["byteLength"]]

    def values(self, index):
        accessor = self.root["accessors"][index]
        kind = np.dtype(
            {5121: "u1", 5123: "<u2", 5125: "<u4", 5126: "<f4"}[accessor["componentType"]]
        )
        width = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}[accessor["type"]]
        view = self.root["bufferViews"][accessor["bufferView"]]
        strides = (view.get("byteStride", width * kind.itemsize), kind.itemsize)
        data = self.view(accessor["bufferView"])
        return np.ndarray(
            (accessor["count"], width), kind, data, accessor.get("byteOffset", 0), strides
        )

    def worlds(self, key):
        """Every node's matrix at one key of the first clip."""
        nodes = [dict(node) for node in self.root["nodes"]]
        clip = self.root["animations"][0]
        for channel in clip["channels"]:
            values = self.values(clip["samplers"][channel["sampler"]]["output"])
            nodes[channel["target"]["node"]][channel["target"]["path"]] = values[key].astype(float)
        parents = {child: i for i, node in enumerate(nodes) for child in node.get("children", [])}

        def world(index):
            node = nodes[index]
            local = np.reshape(node.get("matrix", np.eye(4)), (4, 4)).T.astype(float)
            if "matrix" not in node:
                turn = Rotation.from_quat(node.get("rotation", [0, 0, 0, 1])).as_matrix()
                local[:3] = np.c_[turn * node.get("scale", 1), node.get("translation", [0, 0, 0])]
            return world(parents[index]) @ local if index in parents else local

        return np.array([world(index) for index in range(len(nodes))])

    def vertices(self, key):
        """Of the skinned meshes, as the specification has them."""
        worlds, found = self.worlds(key), []
        for node in filter(lambda node: "skin" in node, self.root["nodes"]):
            skin = self.root["skins"][node["skin"]]
            binds = self.values(skin["inverseBindMatrices"]).reshape(-1, 4, 4).transpose(0, 2, 1)
            bones = worlds[skin["joints"]] @ binds
            for primitive in self.root["meshes"][node["mesh"]]["primitives"]:
                parts = {name: self.values(i) for name, i in primitive["attributes"].items()}
                blend = sum(
                    np.einsum("vw,vwij->vij", parts[f"WEIGHTS_{name[-1]}"], bones[joints])
                    for name, joints in parts.items()
                    if name.startswith("JOINTS")
                )
                points = np.pad(parts["POSITION"], [(0, 0), (0, 1)], constant_values=1)
                found.append(np.einsum("vij,vj->vi", blend, points)[:, :3])
        return np.concatenate(found)
