"""Reading glTF and GLB: nodes, skins, every interpolation, scale, and what is refused."""

import base64
import copy
import json
import struct
import unittest

import numpy as np
from formats_testing import FormatTest, position, rotation, transform
from scipy.interpolate import CubicHermiteSpline
from scipy.spatial.transform import Rotation, Slerp

COMPONENTS = {"<i1": 5120, "<u1": 5121, "<i2": 5122, "<u2": 5123, "<f4": 5126}


class Document(dict):
    """An arm of three bones of length 1, under a node that is not in the skin."""

    def __init__(self, **parent):
        nodes = [
            {"name": "Armature", "children": [1], **parent},
            {"name": "épaule", "children": [2], "translation": [0, 1, 0]},
            {"name": "elbow", "children": [3], "translation": [1, 0, 0]},
            {"name": "hand", "translation": [1, 0, 0]},
        ]
        super().__init__(asset={"version": "2.0"}, nodes=nodes, skins=[{"joints": [1, 2, 3]}])
        self.update(accessors=[], bufferViews=[])
        self.data = b""

    def view(self, array):
        start, self.data = len(self.data), self.data + array.tobytes()
        self["bufferViews"].append({"buffer": 0, "byteOffset": start, "byteLength": array.nbytes})
        return {"bufferView": len(self["bufferViews"]) - 1}

    def accessor(self, values, kind="<f4"):
        array = np.array(values, dtype=kind)
        shape = f"VEC{array.shape[1]}" if array.ndim > 1 else "SCALAR"
        described = {"componentType": COMPONENTS[kind], "count": len(array), "type": shape}
        self["accessors"].append({**self.view(array), **described, "normalized": kind != "<f4"})
        return len(self["accessors"]) - 1

    def animate(self, node, path, times, values, mode="LINEAR", kind="<f4"):
        keys = {"input": self.accessor(times), "output": self.accessor(values, kind)}
        channel = {"sampler": 0, "target": {"node": node, "path": path}}
        sampler = {**keys, "interpolation": mode}
        self["animations"] = [{"name": "Wave", "channels": [channel], "samplers": [sampler]}]
        return self

    def text(self, uri=None):
        uri = uri or "data:application/octet-stream;base64," + base64.b64encode(self.data).decode()
        buffers = [{"byteLength": len(self.data), "uri": uri}]
        return json.dumps({"buffers": buffers, **self}, indent=1, ensure_ascii=False) + "\n"

    def binary(self):
        text = json.dumps({"buffers": [{"byteLength": len(self.data)}], **self}).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text
        chunks += struct.pack("<I4s", len(self.data), b"BIN\0") + self.data
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def changed(self, *path, to):
        document = owner = copy.deepcopy(self)
        for key in path[:-1]:
            owner = owner[key]
        owner[path[-1]] = to
        return document


def sliding(mode="LINEAR"):
    return Document().animate(1, "translation", [1, 3], [[0, 0, 2], [0, 4, 2]], mode)


def pointer(text):
    return {"path": "pointer", "extensions": {"KHR_animation_pointer": {"pointer": text}}}


class Gltf(FormatTest):
    def posed(self, document, *words):
        return self.fk(self.write("a.gltf", document.text()), *words)

    def test_linear_and_step_keys_hold_outside_their_times(self):
        for mode, middle in [("LINEAR", 1), ("STEP", 0)]:
            for time, y in [(0, 0), (1.5, middle), (3, 4), (9, 4)]:
                self.assert_at(self.posed(sliding(mode), "--time", time)["hand"], [2, y, 2])

    def test_step_key_takes_effect_at_its_time_as_typed(self):
        document = Document().animate(1, "translation", [0, 0.1], [[0] * 3, [1] * 3], "STEP")
        self.assert_at(self.posed(document, "--time", 0.1)["épaule"], [1, 1, 1])

    def test_rotations_take_the_short_way_at_constant_speed(self):
        keys = np.float32([[0, 0, 0.6, 0.8], [0, -0.8, 0, -0.6]])
        elbow = self.posed(Document().animate(2, "rotation", [0, 2], keys), "--time", 0.5)["elbow"]
        expected = Slerp([0, 2], Rotation.from_quat(np.float64(keys)))(0.5)
        self.assert_frame(elbow, transform([1, 1, 0], expected))

    def test_cubic_splines_match_scipy(self):
        times = [0.5, 1, 3]
        for path, width in [("translation", 3), ("rotation", 4)]:
            # Each key is an in-tangent, a value and an out-tangent.
            keys = np.float64(np.float32(np.random.default_rng(3).normal(size=(3, 3, width))))
            document = Document().animate(1, path, times, keys.reshape(9, width), "CUBICSPLINE")
            value = CubicHermiteSpline(times[1:], keys[1:, 1], [keys[1, 2], keys[2, 0]])(1.7)
            turned = transform([0, 1, 0], Rotation.from_quat(value)) if width == 4 else None
            expected = transform(value) if turned is None else turned
            self.assert_frame(self.posed(document, "--time", 1.7)["épaule"], expected)

    def test_scale_keys_move_the_bones_below(self):
        document = Document().animate(1, "scale", [0, 1], [[1, 1, 1], [3, 1, 1]])
        self.assert_at(self.posed(document, "--time", 0.5)["hand"], [4, 1, 0])

    def test_rotations_stored_as_normalised_integers(self):
        for kind, key in [("<i1", -127), ("<u1", 255), ("<i2", -32768), ("<u2", 65535)]:
            keys = [[0, 0, key, np.iinfo(kind).max]]
            document = Document().animate(2, "rotation", [0], keys, kind=kind)
            self.assert_at(self.posed(document, "--time", 0)["hand"], [1, 1 + np.sign(key), 0])

    def test_sparse_and_interleaved_accessors(self):
        document = Document().animate(1, "translation", [0, 1], [[1, 2, 3, 9], [4, 5, 6, 9]])
        document["accessors"][1]["type"] = "VEC3"
        document["bufferViews"][1]["byteStride"] = 16
        document["accessors"][1]["sparse"] = {
            "count": 1,
            "values": document.view(np.float32([7, 8, 9])),
            "indices": {**document.view(np.uint8([0])), "componentType": 5121},
        }
        self.assert_at(self.posed(document, "--time", 0.5)["épaule"], [5.5, 6.5, 7.5])

    def test_glb_and_external_buffers_read_like_embedded_ones(self):
        expected = self.posed(sliding(), "--clip", "Wave", "--time", 2)
        self.write("my rig/clé 1.bin", sliding().data)
        for name, content in [
            ("a.glb", sliding().binary()),
            ("my rig/a.gltf", sliding().text("cl%C3%A9%201.bin")),
            ("b.gltf", sliding().text("my rig\\clé 1.bin")),
        ]:
            self.assertEqual(self.fk(self.write(name, content), "--time", 2), expected)

    def test_matrix_nodes(self):
        matrix = transform([1, 2, 3], Rotation.from_rotvec([1, 2, 0.5]))
        hand = self.posed(Document(matrix=list(matrix.T.flat)))["hand"]
        self.assert_frame(hand, matrix @ transform([2, 1, 0]))

    def test_common_root_outside_the_skin_carries_its_joints(self):
        document = Document(translation=[0, 0, 5], children=[1, 4])
        document["nodes"].append({"name": "tail", "translation": [0, -1, 0]})
        document["skins"][0]["joints"] = [1, 3, 4]
        bones = self.posed(document, "--joints", self.write("j.csv", "Armature.x\n10\n"))
        self.assert_at(bones["hand"], [12, 1, 5])
        self.assert_at(bones["tail"], [10, -1, 5])

    def test_bone_keeps_a_name_that_a_mesh_has_too(self):
        for skinned in [True, False]:
            document = Document()
            document["nodes"].append({"name": "hand", "mesh": 0, "translation": [0, 0, 7]})
            document["nodes"][1]["children"].insert(0, 4)
            if not skinned:
                del document["skins"]
            bones = self.posed(document)
            self.assert_at(bones["hand"], [2, 1, 0])
            self.assert_at(bones["hand#4"], [0, 1, 7])

    def test_scaled_and_mirrored_skeleton_moves_as_its_scene_does(self):
        turn = Rotation.from_rotvec([0.3, -1, 0.5])
        for scale in [[0.1] * 3, [-0.1, 0.1, 0.1], [0.1, 0.1, -0.1], [-2] * 3]:
            document = Document(scale=scale, rotation=list(turn.as_quat()), translation=[1, 2, 3])
            key = np.float32(turn.as_quat())
            document.animate(2, "rotation", [0], [key])
            rest, played = self.posed(document), self.posed(document, "--time", 0)
            bend = transform([1, 1, 0], Rotation.from_quat(np.float64(key)))
            scene = transform([1, 2, 3], turn, scale) @ bend @ transform([1, 0, 0])
            self.assert_at(played["hand"], scene[:3, 3])
            # The rigid rig, given the elbow's turn as fk shows it, lands in the same place.
            relative = rotation(rest["elbow"]).inv() * rotation(played["elbow"])
            table = "elbow.qx,elbow.qy,elbow.qz,elbow.qw\n{},{},{},{}".format(*relative.as_quat())
            rigid = self.posed(document, "--joints", self.write("j.csv", table))
            self.assert_at(rigid["hand"], position(played["hand"]))

    def test_solved_tip_of_a_scaled_and_mirrored_skeleton_is_on_target_in_scene_space(self):
        rig = self.write("a.gltf", Document(scale=[-0.1, 0.1, 0.1], translation=[1, 2, 3]).text())
        targets = self.write("t.csv", "x,y,z\n0.9,2.2,3.05\n")
        task = "--rig", rig, "--tip", "hand", "--targets", targets, "--tol-pos", 1e-9
        answers = self.write("answers.csv", self.ikbench("solve", *task, "--solver", "lm").stdout)
        self.assert_at(self.fk(rig, "--joints", answers)["hand"], [0.9, 2.2, 3.05], 1e-9)

    def test_chain_with_a_non_uniform_scale_plays_but_is_not_solved(self):
        document = Document().changed("nodes", 1, "scale", to=[2, 1, 1])
        self.assert_at(self.posed(document)["hand"], [4, 1, 0])
        self.refused(
            *["solve", "--rig", "a.gltf", "--tip", "hand", "--solver", "lm"],
            *["--targets", self.write("t.csv", "x,y,z\n1,1,1\n")],
            saying="'épaule' has a non-uniform scale",
        )

    def test_encodings_line_ends_and_paths(self):
        self.assert_reads_however_saved(sliding().text(), ".gltf", "--time", 2)

    def test_number_spellings(self):
        document = sliding().changed("skins", 0, "joints", to=[1.0, 2, 3])
        text = document.text().replace('"count": 2', '"count": 0.2E+1')
        self.assert_at(self.fk(self.write("a.gltf", text), "--time", 2)["hand"], [2, 2, 2])

    def test_valid_and_commonly_accepted_files_are_read(self):
        good = sliding()
        text = good.text()
        packed = {"EXT_meshopt_compression": {"buffer": 0, "byteLength": 4}}
        target = "animations", 0, "channels", 0, "target"
        padded = good.changed("extras", to="....").binary()
        for content, *warning in [
            (good.changed("extras", to={"a": "x\0"}).text(),),
            (good.changed("bufferViews", 1, "extensions", to=packed).text(),),
            (good.changed(*target, to=pointer("/nodes/1/translation")).text(),),
            (good.changed("extensionsRequired", to=["KHR_materials_unlit"]).text(),),
            (good.changed("asset", "minVersion", to="2.0").text(),),
            (padded.replace(b'"...."}', b'"\xe9"}\0\0\0'),),
            (good.changed("nodes", 1, "name", to="elbow").text(), "named 'elbow'", "#2"),
            (text.replace('"name": "hand"', '"name": "a", "name": "hand"'), "duplicate", "name"),
            (good.changed("extensionsRequired", to=["EXT_a", "EXT_b"]).text(), "EXT_a", "EXT_b"),
            (good.changed("asset", "minVersion", to="2.9").text(), "minVersion is 2.9"),
        ]:
            with self.subTest(warning):
                done = self.ikbench("fk", "--rig", self.write("a.gltf", content), "--time", 2)
                self.assertEqual(done.stderr.count("warning: "), bool(warning), done.stderr)
                self.assertTrue(all(phrase in done.stderr for phrase in warning), done.stderr)
                self.assert_at(self.fk("a.gltf", "--time", 2)["hand"], [2, 2, 2])

    def test_pointer_that_is_not_read_is_named(self):
        target = "animations", 0, "channels", 0, "target"
        document = sliding().changed(*target, to=pointer("/nodes/1/translation/0"))
        done = self.ikbench("fk", "--rig", self.write("a.gltf", document.text()))
        self.assert_one_warning(done, "'/nodes/1/translation/0' is not read")
        document = sliding().changed(*target, to=pointer("/nodes/9/scale"))
        self.assert_file_refused("a.gltf", document.text(), "past the 4 nodes")

    def test_compressed_keys_with_no_fallback_are_refused(self):
        packed = {"extensions": {"EXT_meshopt_compression": {}}}
        document = sliding().changed("buffers", to=[{"byteLength": 32, **packed}])
        document["bufferViews"][0].update(packed)
        self.assert_file_refused("a.gltf", document.text(), "meshopt")

    def test_bad_documents_are_refused_with_place_and_cause(self):
        good = sliding()
        unbacked = {"componentType": 5126, "count": 10**9, "type": "SCALAR"}
        sampler = "animations", 0, "samplers", 0
        for document, *phrases in [
            (good.changed("asset", "version", to="1.0"), "only glTF 2"),
            (good.changed("nodes", 3, "children", to=[0]), "cycle"),
            (good.changed("nodes", 3, "children", to=[2]), "nodes[3]", "already a child"),
            (good.changed("nodes", 3, "children", to=[4]), "nodes[3]", "one of the 4 nodes"),
            (good.changed("nodes", 3, "rotation", to=[0] * 4), "nodes[3]", "unit quaternion"),
            (good.changed("nodes", 3, "scale", to=[1, 1]), "nodes[3]", "3 numbers"),
            (good.changed("nodes", 3, "scale", to=[1, 1, np.nan]), "bad JSON", "NaN"),
            (good.changed("nodes", 3, "matrix", to=[1] * 16), "column by column"),
            (good.changed("skins", 0, "joints", to=[-1]), "skins[0]", "index"),
            (good.changed("accessors", 0, "count", to=3), "accessors[0]", "count says 3"),
            (good.changed("accessors", 1, "count", to=1), "2 times need 2 values"),
            (good.changed("accessors", 1, "type", to="VEC4"), "accessors[1]", "VEC3"),
            (good.changed("accessors", 0, to=unbacked), "accessors[0]", "limit"),
            (good.changed("bufferViews", 1, "byteLength", to=99), "bufferViews[1]", "buffer of 32"),
            (good.changed("buffers", to=[{"byteLength": 9}]), "buffers[0]", "byteLength says 9"),
            (good.changed(*sampler, "interpolation", to="BEZIER"), "samplers[0]", "CUBICSPLINE"),
            (good.changed(*sampler, "interpolation", to="CUBICSPLINE"), "need 6 values"),
            (Document().animate(1, "scale", [1, 0], np.ones((2, 3))), "backwards"),
            (Document().animate(1, "scale", [0], [[1, np.inf, 1]]), "accessors[1]", "finite"),
            (Document().animate(1, "scale", [0, 1, 1e30], np.ones((3, 3))), "more frames"),
        ]:
            with self.subTest(phrases):
                self.assert_file_refused("a.gltf", document.text(), *phrases)

    def test_bad_files_are_refused_with_place_and_cause(self):
        text, binary = sliding().text(), sliding().binary()
        self.write("short.bin", sliding().data[:-1])
        for content, *phrases in [
            (text[: text.index('"skins"')], "truncated"),
            (text.replace('"count": 2', '"count": 1e999'), "overflow"),
            ('{"extras": ' + "[" * 100000, ":1:", "nests too deeply"),
            ('{"name": "package"}', "not glTF"),
            (sliding().text("absent.bin"), "buffers[0]", "absent.bin"),
            (sliding().text("short.bin"), "buffers[0]", "truncated"),
            (sliding().text("scheme://a.bin"), "not fetched"),
            (sliding().text("data:;base64,A*"), "not base64"),
            (binary[:8], "truncated"),
            (binary[:-1], "truncated"),
            (binary[:12] + b"\xff" * 4 + binary[16:], "byte 12", "chunk"),
        ]:
            with self.subTest(phrases):
                self.assert_file_refused("a.gltf", content, *phrases)


if __name__ == "__main__":
    unittest.main()
