"""Reading FBX, against the transform that Autodesk documents for a node."""

import struct
import unittest

import numpy as np
from fbx_testing import AUTOMATIC, SECOND, STEPPED, STORED, TCB, Scene, curve
from formats_testing import FormatTest, position, transform
from scipy.spatial.transform import Rotation

ORDERS = ["xyz", "xzy", "yzx", "yxz", "zxy", "zyx"]
TURNS = {"PreRotation": (30, 0, 45), "PostRotation": (0, 20, -15)}
PIVOTS = {"RotationPivot": (0.5, 1, 0), "RotationOffset": (0, 0, 2)}
SCALING = {"Lcl Scaling": (2, 2, 2), "ScalingPivot": (1, 0, 3), "ScalingOffset": (0, 4, 0)}


def euler(degrees, order="xyz"):
    return Rotation.from_euler(order, [degrees["xyz".index(axis)] for axis in order], True)


def local_transform(named):
    def move(key):
        return transform(named.get(key, (0, 0, 0)))

    def turn(key, order="xyz"):
        return transform(rotation=euler(named.get(key, (0, 0, 0)), order))

    inverse = np.linalg.inv
    own = turn("Lcl Rotation", ORDERS[named.get("RotationOrder", 0)])
    turns = turn("PreRotation") @ own @ inverse(turn("PostRotation"))
    turned = move("RotationPivot") @ turns @ inverse(move("RotationPivot"))
    scale = transform(scale=named.get("Lcl Scaling", (1, 1, 1)))
    scaled = move("ScalingPivot") @ scale @ inverse(move("ScalingPivot"))
    return (
        move("Lcl Translation") @ move("RotationOffset") @ turned @ move("ScalingOffset") @ scaled
    )


def ramp(end):
    return curve([0, 1], [0, end])


def waving():
    return Scene().animate("Lcl Rotation", X=ramp(1), Y=ramp(2), Z=ramp(3))


class Fbx(FormatTest):
    def posed(self, scene, *words):
        """As text and as binary, which must agree."""
        bones = self.fk(self.write("my rig.fbx", scene.text()), *words)
        self.assertEqual(self.fk(self.write("b.fbx", scene.binary(7500)), *words), bones)
        return bones

    def assert_arm(self, bones, named):
        arm = transform([0, 5, 0]) @ local_transform(named)
        self.assertEqual(list(bones), ["root", "arm", "hand"])
        self.assert_at(bones["arm"], arm[:3, 3])
        hand = arm @ transform([1, 2, 3])
        hand[:3, :3] /= np.linalg.norm(hand[:3, :3], axis=0)
        self.assert_frame(bones["hand"], hand)

    def test_every_part_of_a_transform_holds_at_rest_and_with_one_axis_keyed(self):
        base = {"Lcl Translation": (2, 0, 1), "Lcl Rotation": (5, 15, -10)}
        mesh_only = {"GeometricTranslation": (7, 0, 0)}
        ordered = [TURNS | {"RotationOrder": order} for order in range(6)]
        for extra in [{}, PIVOTS, TURNS | PIVOTS | SCALING, mesh_only, *ordered]:
            with self.subTest(extra):
                scene = Scene(base | extra).animate("Lcl Rotation", X=40, Z=ramp(400))
                self.assert_arm(self.posed(scene), base | extra)
                keyed = {"Lcl Rotation": (40, 15, 300)}
                self.assert_arm(self.posed(scene, "--time", 0.75), base | extra | keyed)

    def test_pivots_may_be_keyed(self):
        turned = {"Lcl Rotation": (0, 0, 90)}
        bones = self.posed(Scene(turned).animate("RotationPivot", X=ramp(4)), "--time", 0.5)
        self.assert_arm(bones, turned | {"RotationPivot": (2, 0, 0)})

    def test_inactive_rotation_settings_are_left_out(self):
        own = {"Lcl Rotation": (10, 20, 30)}
        settings = own | TURNS | {"RotationOrder": 4}
        off = {"RotationActive": 0}
        self.assert_arm(self.posed(Scene(settings | off)), own)
        self.assert_arm(self.posed(Scene(settings, template=off)), own)
        self.assert_arm(self.posed(Scene(settings | {"RotationSpaceForLimitOnly": 1})), own)
        self.assert_arm(self.posed(Scene(settings | {"RotationActive": 1}, template=off)), settings)

    def test_inherit_types(self):
        for kind, along in enumerate([(-1, 4, 0), (-2, 2, 0), (-1, 2, 0)]):
            hand = {"InheritType": kind, "Lcl Rotation": (0, 0, 90)}
            scene = Scene({"Lcl Scaling": (2, 1, 1)}, hand)
            scene.bone("finger", scene.hand, {"Lcl Translation": (2, 1, 0)})
            self.assert_at(self.posed(scene)["finger"], np.add((2, 7, 3), along))

    def test_each_clip_moves_only_what_it_keys(self):
        rest = PIVOTS | TURNS | {"Lcl Translation": (2, 0, 0)}
        scene = Scene(rest)
        scene.key(scene.layer(scene.stack("no keys")), scene.arm, "Lcl Rotation", X=0)
        scene.key(scene.layer(scene.stack("turn")), scene.arm, "Lcl Rotation", Z=ramp(90))
        scene.key(scene.layer(scene.stack("slide")), scene.arm, "Lcl Translation", Y=ramp(7))
        for clip, keyed in [
            (0, {"Lcl Rotation": (0, 0, 90)}),
            ("slide", {"Lcl Translation": (2, 7, 0)}),
        ]:
            self.assert_arm(self.posed(scene, "--clip", clip, "--time", 1), rest | keyed)

    def test_clip_is_its_take_whatever_keys_lie_outside(self):
        scene = Scene()
        layer = scene.layer(scene.stack("take", LocalStart=SECOND, LocalStop=3 * SECOND))
        scene.key(layer, scene.arm, "Lcl Rotation", Z=curve([0, 4], [0, 120]))
        for seconds, degrees in [(0, 30), (1, 60), (9, 90)]:
            self.assert_arm(self.posed(scene, "--time", seconds), {"Lcl Rotation": (0, 0, degrees)})

    def test_layers_blend_rotations(self):
        for index, order in enumerate(ORDERS):
            under, over = euler((30, -70, 10), order), euler((0, 40, 160), order)
            halfway = Rotation.from_rotvec((under.inv() * over).as_rotvec() / 2)
            blends = [
                ({}, under * over),
                ({"Weight": 50}, under * Rotation.from_rotvec(over.as_rotvec() / 2)),
                ({"Weight": 50, "RotationAccumulationMode": 1}, euler((30, -50, 90), order)),
                ({"Mute": 1}, under),
                ({"BlendMode": 1}, over),
                ({"BlendMode": 2, "Weight": 50}, under * halfway),
            ]
            for settings, expected in blends[: 1 if index else None]:
                with self.subTest(order=order, settings=settings):
                    scene = Scene({"RotationOrder": index})
                    stack = scene.stack("layered")
                    scene.key(scene.layer(stack), scene.arm, "Lcl Rotation", X=30, Y=-70, Z=10)
                    upper = scene.layer(stack, **settings)
                    scene.key(upper, scene.arm, "Lcl Rotation", X=0, Y=40, Z=ramp(160))
                    arm = self.posed(scene, "--time", 1)["arm"]
                    self.assert_frame(arm, transform((0, 5, 0), expected))

    def test_solo_layer_with_a_keyed_weight_adds_translation_and_multiplies_scale(self):
        scene = Scene()
        stack = scene.stack("layered")
        base, silenced, solo = scene.layer(stack), scene.layer(stack), scene.layer(stack, Solo=1)
        for layer, slide, scale in [(base, 1, 3), (silenced, 100, 100), (solo, 8, 4)]:
            scene.key(layer, scene.arm, "Lcl Translation", X=slide)
            scene.key(layer, scene.arm, "Lcl Scaling", X=scale, Y=scale, Z=scale)
        scene.key(solo, solo, "Weight", Weight=ramp(100))
        expected = {"Lcl Translation": (5, 0, 0), "Lcl Scaling": (6, 6, 6)}
        self.assert_arm(self.posed(scene, "--time", 0.5), expected)

    def slid(self, keys, seconds):
        scene = Scene()
        layer = scene.layer(scene.stack("slide", LocalStart=0, LocalStop=20 * SECOND))
        scene.key(layer, scene.arm, "Lcl Translation", X=keys)
        return position(self.posed(scene, "--time", seconds)["arm"])[0]

    def test_interpolations(self):
        """Halfway, a cubic is above its chord by an eighth of the fall in its slope."""
        (weights,) = struct.unpack("<f", struct.pack("<HH", 8000, 2000))
        for flags, attributes, seconds, expected in [
            (STEPPED, (0, 0, 0, 0), 1.5, 2),
            (STEPPED | 0x100, (0, 0, 0, 0), 1.5, 6),
            (STORED, (8, -4, 0, 0), 1.5, 4 + 12 / 8),
            (STORED | 0x3000000, (5, 0, weights, 0), 1.725, (2 + 18 + 18 + 6) / 8),
            (AUTOMATIC, (0, 0, 0, 0), 1.5, 4 + (3 - 1.5) / 8),
            (AUTOMATIC | 0x6000, (0, 0, 0, 0), 1.5, 4 + 3 / 8),
            (TCB, (0.5, 0, 0, 0), 1.5, 4 + (1.5 - 0.75) / 8),
        ]:
            with self.subTest(hex(flags)):
                keys = curve([0, 1, 2, 3], [0, 2, 6, 5], flags, attributes)
                self.assertAlmostEqual(self.slid(keys, seconds), expected, 5)

    def test_extrapolations(self):
        for rule, expected in [("C", 8), ("K", 10), ("R", 2), ("M", 6), ("A", 10)]:
            keys = curve([0, 2], [0, 8], after=(rule, -1))
            self.assertAlmostEqual(self.slid(keys, 2.5), expected, msg=rule)
        self.assertAlmostEqual(self.slid(curve([0, 2], [0, 8], after=("A", 2)), 15), 24)

    def test_bones_are_what_is_skinned_or_nothing_else(self):
        scene = Scene()
        for name in ["marker", "skinned"]:
            null = scene.bone(name, scene.hand, {})
            scene.link(scene.add("NodeAttribute", "", "Null", []), null)
        scene.link(null, scene.add("Deformer", "", "Cluster", []))
        scene.bone("alone", 0, {})
        printed = self.ikbench("inspect", "--rig", self.write("a.fbx", scene.text())).stdout
        self.assertRegex(printed, r"marker .* fixed")
        self.assertRegex(printed, r"skinned .* ball")
        self.assertNotIn("alone", printed)

    def test_inspect_gives_units_and_frame_rate(self):
        printed = self.ikbench("inspect", "--rig", self.write("a.fbx", waving().binary())).stdout
        self.assertIn("units    millimetres", printed)
        self.assertRegex(printed, r"0 +1.000 +31 +30 +wave")

    def test_encodings_line_ends_and_paths(self):
        self.assert_reads_however_saved(
            waving().text().replace("arm", "épaule"), ".fbx", "--time", 0.5
        )

    def test_what_is_not_read_is_named(self):
        constrained, stray, twins, instanced = waving(), waving(), waving(), waving()
        prop = instanced.link(instanced.bone("prop", instanced.arm, {}), instanced.hand)
        instanced.link(instanced.add("Geometry", "", "Mesh", []), prop)
        constrained.add("Constraint", "look", "Aim", [])
        stray.add("Model", "lost", "LimbNode", [])
        twins.bone("arm", twins.hand, {})
        for scene, phrase in [
            (constrained, "constraint 'look'"),
            (stray, "'lost'"),
            (instanced, "'prop' has two parents"),
            (twins, "two nodes are named 'arm'"),
            (Scene({"QuaternionInterpolate": 1}), "QuaternionInterpolate"),
        ]:
            done = self.ikbench("fk", "--rig", self.write("a.fbx", scene.text()))
            self.assert_one_warning(done, phrase)

    def test_muted_channel_is_named(self):
        text = waving().text().replace('"", 1, 2, 3', '"A+M1", 1, 2, 3')
        done = self.ikbench("fk", "--rig", self.write("a.fbx", text))
        self.assert_one_warning(done, "'hand' has a muted channel")

    def test_bad_files_are_refused(self):
        text, binary = waving().text(), waving().binary()
        looped = Scene()
        looped.link(looped.arm, looped.hand)
        huge = binary.replace(b"KeyTimel\2\0\0\0", b"KeyTimel\0\0\0\1")
        for content, *phrases in [
            (text[: len(text) // 2], "truncated"),
            (text[: text.index("Connections")], "truncated"),
            (binary[:-1], "byte", "truncated"),
            (b"Kaydara FBX Binary  \0\x1a\0" + b"\x07" * 20, "truncated"),
            (waving().text(6100), ":3:", "version 6.1"),
            (waving().binary(6100), "version 6.1"),
            (text.replace("1, 2, 3", "1, nan, 3"), "Lcl Translation", "finite"),
            (text.replace("*2", "*3", 1), "3 numbers"),
            (binary.replace(b"\x78\x9c", b"\x78\x00"), "damaged"),
            (huge, "limit of 4 numbers"),
            (Scene().animate("Lcl Rotation", X=curve([1, 0], [0, 0])).text(), "out of order"),
            (Scene().animate("Lcl Rotation", X=curve([0, 1], [0])).text(), "2 times but 1"),
            (Scene({"RotationOrder": 6}).text(), "'arm'", "Spheric"),
            (looped.text(), "cycle"),
            (text + "A: {\n" * 300000, "limit of 256"),
        ]:
            with self.subTest(phrases):
                self.assert_file_refused("a.fbx", content, *phrases)


if __name__ == "__main__":
    unittest.main()
