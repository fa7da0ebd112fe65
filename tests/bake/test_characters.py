"""A character comes back whole with one more clip, and its meshes pass between GLB and FBX."""

import base64
import json
import re
import unittest

import numpy as np
from bake_testing import BakeTest, Glb
from fbx_testing import Scene, curve, record
from figures import BONES, gltf
from scipy.spatial import KDTree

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

    def test_a_path_moves_one_limb_of_the_whole_figure(self):
        rig = self.write("hero.gltf", gltf(lambda name: name))
        task = "base: LeftShoulder\ngoals: {tip: LeftForeArm}\ntargets: {from: path, count: 1}\n"
        how = [self.write("t.yaml", task), "--rig", rig, "--solver", "lm"]
        answers = self.write("a.csv", self.ikbench("solve", *how).stdout)
        self.ikbench("bake", *how, "--out", "a.glb")
        self.assert_places(
            self.played("a.glb"), self.places("--rig", rig, "--joints", answers), 1e-6
        )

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


TASK = "goals: {tip: hand, match: position}\ntargets: {from: clip}\n"
WHOLE = ["--whole", "--source", "--force"]
TRIANGLE = [
    record("Vertices", np.eye(3, dtype="<f4").ravel()),
    record("PolygonVertexIndex", np.array([0, 1, ~2], "<i4")),
]
ODD = {
    "Lcl Translation": (3, 1, 2),
    "Lcl Scaling": (2, 2, 2),
    "PreRotation": (10, 20, 30),
    "PostRotation": (-15, 40, 5),
    "RotationPivot": (1, -2, 0.5),
    "ScalingPivot": (0.5, 1, -1),
    "RotationOffset": (0.2, 0.3, 0.1),
    "RotationActive": 1,
}


def waving(order=0, inheritance=1):
    """The arm turns more than once round, and passes through gimbal lock."""
    own = {"RotationOrder": order, "InheritType": inheritance}
    scene = Scene(arm=ODD | own, hand=ODD | own)
    scene.link(scene.add("Geometry", "", "Mesh", []), scene.bone("prop", scene.hand, {}))
    turns = {"X": curve([0, 1], [0, 400]), "Y": curve([0, 1], [0, 180]), "Z": 20.0}
    return scene.animate("Lcl Rotation", **turns)


def skin(scene, vertices):
    """Binds a triangle, whose node hangs from the hand, to the arm."""
    geometry = scene.add("Geometry", "", "Mesh", TRIANGLE)
    moved = {"Lcl Translation": (7, 0, 0), "GeometricScaling": (2, 2, 2)}
    scene.link(geometry, scene.bone("body", scene.hand, moved))
    in_bone = np.eye(4, dtype="<f4")
    in_bone[3, 1] = 10
    pulls = [
        record("Indexes", np.array(vertices, "<i4")),
        record("Weights", np.ones(3, "<f4")),
        record("Transform", in_bone.ravel()),
        record("TransformLink", np.eye(4, dtype="<f4").ravel()),
    ]
    deformer = scene.link(scene.add("Deformer", "", "Skin", []), geometry)
    scene.link(scene.arm, scene.link(scene.add("Deformer", "", "Cluster", pulls), deformer))


def with_axes(text, **axes):
    lines = "".join(f'P: "{name}", "int", "", "", {to}\n' for name, to in axes.items())
    return text.replace('P: "TimeMode"', lines + 'P: "TimeMode"')


class FbxCharacters(BakeTest):
    def bake(self, content, out):
        rig = self.write("in.fbx", content)
        return self.ikbench("bake", self.write("t.yaml", TASK), "--rig", rig, *WHOLE, "--out", out)

    def test_the_new_clip_undoes_pivots_orders_and_inheritance(self):
        for order, version in enumerate([7400, 7500, 7400, 7500, 7400, None]):
            scene = waving(order, order % 3)
            self.bake(scene.binary(version) if version else scene.text(), "out.fbx")
            filed = self.links("--rig", "in.fbx", "--clip", 0)
            baked = self.links("--rig", "out.fbx", "--clip", "t_source")
            for bone, link in filed.items():
                np.testing.assert_allclose(baked[bone].places, link.places, rtol=0, atol=2e-5)
                self.assertLess((baked[bone].turns.inv() * link.turns).magnitude().max(), 2e-6)
        self.assert_places(self.played("out.fbx", "wave"), self.played("in.fbx"), 0)

    def test_angles_run_on_through_whole_turns_and_gimbal_lock(self):
        self.assertIn("FBX as text", self.bake(waving().text(), "out.fbx").stderr)
        curves = re.findall(
            r"KeyValueFloat: \*31 {\s*a: ([^}]*)", (self.folder / "out.fbx").read_text()
        )
        values = np.array([each.split(",") for each in curves], float)
        self.assertAlmostEqual(values.max(), 400, 3)
        self.assertLess(abs(np.diff(values)).max(), 27)

    def test_a_new_file_has_y_up_and_the_front_along_z(self):
        cases = [
            (
                "Z",
                {"UpAxis": 2, "FrontAxis": 1, "FrontAxisSign": -1},
                [[1, 0, 0], [0, 0, -1], [0, 1, 0]],
            ),
            ("Z", {"UpAxis": 2}, [[1, 0, 0], [0, 0, -1], [0, 1, 0]]),
            (
                "-X",
                {"UpAxis": 0, "UpAxisSign": -1, "CoordAxis": 1},
                [[0, -1, 0], [1, 0, 0], [0, 0, 1]],
            ),
        ]
        for up, axes, turn in cases:
            self.bake(with_axes(waving().text(), **axes), "out.bvh")
            self.assertIn(f"up       {up}\n", self.ikbench("inspect", "--rig", "in.fbx").stdout)
            self.assert_places(
                self.played("out.bvh"), self.played("in.fbx"), 1e-9, 0.001 * np.array(turn)
            )

    def test_a_robot_is_in_centimetres(self):
        for out in ["arm.fbx", "arm.bvh"]:
            self.ikbench("bake", "panda-path", "--solver", "lm", "--out", out)
        self.assertIn("centimetres\nup       Y", self.ikbench("inspect", "--rig", "arm.fbx").stdout)
        baked = self.played("arm.fbx")
        judged = {link: at for link, at in self.played("arm.bvh").items() if "/End" not in link}
        self.assert_places(baked, judged, 1e-4, 100 * np.eye(3))

    def test_a_public_one_keeps_its_bytes(self):
        rig = self.public_rig("../more-rigs/fbx/kenney_character.fbx")
        for out in ["a.fbx", "a.bvh"]:
            self.ikbench(
                "bake", "vr-3-point", "--rig", rig, "--whole", "--name", "run", "--out", out
            )
        original, baked = rig.read_bytes(), (self.folder / "a.fbx").read_bytes()
        for found in re.finditer(
            rb"(\x08Vertices|\x07Weights|\x0dTransformLink)d.{8}(.{4})", original, re.DOTALL
        ):
            end = found.end() + int.from_bytes(found[2], "little")
            self.assertTrue(original[found.start() : end] in baked, found[1])
        self.assertIn(b"TransformLink", found[1])
        self.assert_places(self.played("a.fbx", "Take 001"), self.played(rig), 0)
        judged = {bone: at for bone, at in self.played("a.bvh").items() if "/End" not in bone}
        self.assert_places(self.played("a.fbx", "run"), judged, 2e-3, 100 * np.eye(3))


class OtherFormat(BakeTest):
    def test_a_mesh_bends_as_before_after_a_trip_through_fbx(self):
        rig = self.public_rig("../more-rigs/gltf/CesiumMan.glb")
        for source, out in [(rig, "own.glb"), (rig, "there.fbx"), ("there.fbx", "back.glb")]:
            self.ikbench("bake", "vr-6-point", "--rig", source, *WHOLE, "--out", out)
        own, back = Glb(self.folder / "own.glb"), Glb(self.folder / "back.glb")
        for key in [0, 20]:
            self.assertLess(KDTree(back.vertices(key)).query(own.vertices(key))[0].max(), 1e-5)
        images = [file.view(file.root["images"][0]["bufferView"]) for file in (own, back)]
        self.assertTrue(images[0] == images[1])

    def test_scale_keys_stay_in_their_own_format_and_are_missed_in_another(self):
        scene = Scene().animate("Lcl Scaling", **{axis: curve([0, 1], [1, 3]) for axis in "XYZ"})
        scene.link(scene.add("Geometry", "", "Mesh", TRIANGLE), scene.bone("prop", scene.hand, {}))
        how = [self.write("t.yaml", TASK), "--rig", self.write("in.fbx", scene.text()), *WHOLE]
        self.assertIn("the scaling of bones", self.ikbench("bake", *how, "--out", "a.glb").stderr)
        self.ikbench("bake", *how, "--out", "a.fbx")
        self.assert_places(self.played("a.fbx"), self.played("in.fbx"), 1e-5)
        self.assertIn('"AnimCurveNode::S"', (self.folder / "a.fbx").read_text())

    def test_a_damaged_mesh_leaves_the_skeleton_and_a_warning(self):
        scene = Scene().animate("Lcl Rotation", Z=curve([0, 1], [0, 90]))
        skin(scene, [0, 1, 7])
        how = [self.write("t.yaml", TASK), "--rig", self.write("in.fbx", scene.text()), *WHOLE]
        self.assertIn("skeleton alone", self.ikbench("bake", *how, "--out", "a.glb").stderr)
        self.assertNotIn("meshes", Glb(self.folder / "a.glb").root)

    def test_no_rotation_is_rounded_past_one(self):
        rig = self.public_rig("../more-rigs/fbx/kenney_character.fbx")
        self.ikbench("bake", "vr-3-point", "--rig", rig, *WHOLE, "--out", "a.glb")
        nodes = Glb(self.folder / "a.glb").root["nodes"]
        self.assertEqual(max(abs(part) for node in nodes for part in node.get("rotation", [])), 1)

    def test_a_nested_mesh_follows_its_bone_from_where_it_was_bound(self):
        scene = Scene().animate("Lcl Rotation", Z=curve([0, 1], [0, 90]))
        skin(scene, [0, 1, 2])
        rig = self.write("in.fbx", scene.text())
        done = self.ikbench(
            "bake", self.write("t.yaml", TASK), "--rig", rig, *WHOLE, "--out", "a.glb"
        )
        self.assertEqual(done.stderr, "")
        turned = [[-10, 7, 0], [-12, 5, 0], [-10, 5, 2]]
        np.testing.assert_allclose(
            1000 * Glb(self.folder / "a.glb").vertices(30), turned, atol=1e-4
        )


if __name__ == "__main__":
    unittest.main()
