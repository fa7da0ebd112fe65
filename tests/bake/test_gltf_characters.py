"""A glTF character comes back whole, with one more clip."""

import base64
import json
import unittest

import numpy as np
from bake_testing import BakeTest, Glb
from figures import BONES, gltf

IMAGE = b"\x89PNG and no more"
CORNERS = np.eye(3, dtype="<f4").tobytes()


def character():
    """The figure as a mirror image in centimetres, with its data in files and a URI."""
    root = json.loads(gltf(lambda name: name, OTHER_own={"share": 0.1, "count": 3}))
    nodes = root["nodes"]
    for node in nodes:
        node["translation"] = [100 * x for x in node["translation"]]
    matrix = np.eye(4)
    matrix[3, :3] = nodes[1].pop("translation")
    nodes[1]["matrix"] = matrix.ravel().tolist()
    nodes += [{"children": [0], "scale": [-0.01, 0.01, 0.01], "translation": [0, 0.9, 0]}]
    nodes += [{"name": "body", "mesh": 0}]
    inside = "data:application/octet-stream;base64," + base64.b64encode(b"odd").decode()
    return root | {
        "buffers": [{"uri": inside, "byteLength": 3}, {"uri": "my%20mesh.bin", "byteLength": 40}],
        "bufferViews": [{"buffer": 1, "byteOffset": 4, "byteLength": 36}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
        "images": [{"uri": "skin.png"}, {"uri": "lost.png"}],
    }


class GltfCharacters(BakeTest):
    def test_its_files_are_gathered_and_its_scales_are_heeded(self):
        original = character()
        self.write("my rigs/my mesh.bin", b"skip" + CORNERS)
        self.write("my rigs/skin.png", IMAGE)
        how = ["stairs", "--rig", self.write("my rigs/hero.gltf", json.dumps(original))]
        self.assertIn("'lost.png' is no image", self.ikbench("bake", *how, "--out", "a.glb").stderr)
        baked = Glb(self.folder / "a.glb")
        self.assertEqual(baked.values(0).tobytes(), CORNERS)
        self.assertEqual(baked.view(baked.root["images"][0]["bufferView"]), IMAGE)
        self.assertEqual(baked.root["buffers"], [{"byteLength": len(baked.buffer)}])
        self.assertEqual(baked.root["extensions"], original["extensions"])
        self.assertIn('"count":3}', baked.text)
        self.assertEqual(baked.root["nodes"][2:], json.loads(json.dumps(original["nodes"][2:])))
        self.assertNotIn("matrix", baked.root["nodes"][1])

        self.ikbench("bake", *how, "--out", "a.bvh")
        judged = self.played("a.bvh")
        self.assert_places(self.played("a.glb"), {b: judged[b] for b, _, _ in BONES}, 2e-6)
        self.refused("bake", *how, "--unit", "1cm", "--out", "b.glb", saying="--skeleton")

    def test_a_public_one_keeps_its_mesh_its_bind_pose_and_its_clips(self):
        rig = self.public_rig("../more-rigs/gltf/CesiumMan.glb")
        how = ["vr-3-point", "--solver", "lm", "--whole"]
        self.ikbench("bake", *how, "--rig", rig, "--out", "a.glb")
        original, baked = Glb(rig), Glb(self.folder / "a.glb")
        self.assertTrue(baked.buffer.startswith(original.buffer))
        for part in ["nodes", "meshes", "skins", "materials", "images", "scenes"]:
            self.assertEqual(baked.root[part], original.root[part], part)
        self.assertEqual(baked.root["animations"][1:], original.root["animations"])

        self.ikbench("bake", *how, "--rig", rig, "--skeleton", "--out", "bones.glb")
        self.assertNotIn("meshes", Glb(self.folder / "bones.glb").root)
        self.assert_places(self.played("a.glb"), self.played("bones.glb"), 2e-6)

        self.ikbench("bake", *how, "--rig", "a.glb", "--out", "a.glb", "--force")
        names = [clip.get("name") for clip in Glb(self.folder / "a.glb").root["animations"]]
        self.assertEqual(names, ["vr-3-point_lm_2", "vr-3-point_lm", None])


if __name__ == "__main__":
    unittest.main()
