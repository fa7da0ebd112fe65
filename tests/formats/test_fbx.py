"""Reading FBX, against the transform that Autodesk documents for a node."""

import unittest

import numpy as np
from formats_testing import FormatTest, transform
from scipy.spatial.transform import Rotation

SECOND = 46186158000
HEADER = """; FBX 7.4.0 project file
FBXHeaderExtension:  {
  FBXVersion: 7400
}
GlobalSettings:  {
  Properties70:  {
    P: "UnitScaleFactor", "double", "Number", "",0.1
    P: "TimeMode", "enum", "", "",6
  }
}
"""


def model(number, name, properties):
    lines = [
        '    P: "{}", "Vector3D", "Vector", "",{},{},{}\n'.format(key, *value)
        for key, value in properties.items()
    ]
    head = f'Model: {number}, "Model::{name}", "LimbNode" {{\n  Properties70:  {{\n'
    return head + "".join(lines) + "  }\n}\n"


def scene(properties, end_rotation):
    """Three bones. The middle one has `properties`, and turns to `end_rotation` in a second."""
    objects = model(1, "root", {"Lcl Translation": (0, 5, 0)}) + model(2, "arm", properties)
    objects += model(3, "hand", {"Lcl Translation": (1, 2, 3)})
    objects += 'AnimationStack: 10, "AnimStack::wave", "" {\n}\n'
    objects += 'AnimationLayer: 11, "AnimLayer::base", "" {\n}\n'
    objects += 'AnimationCurveNode: 12, "AnimCurveNode::R", "" {\n}\n'
    links = ['"OO",1,0', '"OO",2,1', '"OO",3,2', '"OO",11,10', '"OO",12,11']
    links.append('"OP",12,2, "Lcl Rotation"')
    for i, axis in enumerate("XYZ"):
        objects += f'AnimationCurve: {20 + i}, "AnimCurve::", "" {{\n'
        objects += f"KeyTime: *2 {{\na: 0,{SECOND}\n}}\n"
        objects += f"KeyValueFloat: *2 {{\na: 0,{end_rotation[i]}\n}}\n}}\n"
        links.append(f'"OP",{20 + i},12, "d|{axis}"')
    connections = "".join(f"C: {link}\n" for link in links)
    return f"{HEADER}Objects:  {{\n{objects}}}\nConnections:  {{\n{connections}}}\n"


def local_transform(properties):
    def move(key):
        return transform(properties.get(key, (0, 0, 0)))

    def turn(key):
        return transform(rotation=Rotation.from_euler("xyz", properties.get(key, (0, 0, 0)), True))

    inverse = np.linalg.inv
    turns = turn("PreRotation") @ turn("Lcl Rotation") @ inverse(turn("PostRotation"))
    pivoted = move("RotationPivot") @ turns @ inverse(move("RotationPivot"))
    return move("Lcl Translation") @ move("RotationOffset") @ pivoted


class Fbx(FormatTest):
    def test_pivots_and_pre_and_post_rotations_hold_at_rest_and_in_a_clip(self):
        base = {"Lcl Translation": (2, 0, 1), "Lcl Rotation": (5, 0, -10)}
        turns = {"PreRotation": (30, 0, 45), "PostRotation": (0, 20, -15)}
        pivots = {"RotationPivot": (0.5, 1, 0), "RotationOffset": (0, 0, 2)}
        mesh_only = {"GeometricTranslation": (7, 0, 0)}
        end = (40, -25, 70)
        for extra in [{}, {"PreRotation": (30, 0, 45)}, turns, pivots, turns | pivots, mesh_only]:
            rig = self.write("my rig.fbx", scene(base | extra, end))
            for words, keyed in [
                ([], {}),
                (["--clip", "wave", "--time", 1], {"Lcl Rotation": end}),
            ]:
                with self.subTest(extra=extra, words=words):
                    bones = self.fk(rig, *words)
                    arm = transform([0, 5, 0]) @ local_transform(base | extra | keyed)
                    self.assertEqual(list(bones), ["root", "arm", "hand"])
                    self.assert_frame(bones["arm"], arm, 1e-5)
                    self.assert_frame(bones["hand"], arm @ transform([1, 2, 3]), 1e-5)

    def test_inspect_gives_units_and_frame_rate(self):
        printed = self.ikbench("inspect", "--rig", self.write("a.fbx", scene({}, (1, 2, 3)))).stdout
        self.assertIn("units    millimetres", printed)
        self.assertEqual(printed.splitlines()[-1].split(), ["0", "1.000", "31", "30", "wave"])

    def test_encodings_line_ends_and_paths(self):
        text = scene({}, (1, 2, 3)).replace("arm", "épaule")
        self.assert_reads_however_saved(text, ".fbx", "--time", 0.5)

    def test_bad_files_are_refused(self):
        text = scene({}, (1, 2, 3))
        for content, *phrases in [
            (text[: len(text) // 2], "truncated"),
            (b"Kaydara FBX Binary  \0\x1a\0" + b"\x07" * 20, "truncated"),
            (text.replace("1,2,3", "1,nan,3"), "finite"),
            (text.replace('C: "OO",3,2', 'C: "OO",3,2\nC: "OO",1,3'), "cycle"),
            (HEADER + "A: {\n" * 300000, "nest"),
        ]:
            with self.subTest(phrases):
                self.assert_file_refused("a.fbx", content, *phrases)


if __name__ == "__main__":
    unittest.main()
