"""Reading BVH: channels, position rules, the ways it is saved, and what is refused."""

import itertools
import unittest

import numpy as np
from formats_testing import FormatTest, position, transform
from ikbench_testing import rows
from scipy.spatial.transform import Rotation

LEG = """HIERARCHY
ROOT mixamorig:Hips
{
  OFFSET 0 1 0
  CHANNELS 6 Xposition Yposition Zposition Zrotation Xrotation Yrotation
  JOINT Genou gauche.é
  {
    OFFSET 0 -0.5 0
    CHANNELS 4 Yposition Zrotation Xrotation Yrotation
    End Site
    {
      OFFSET 0 -0.25 0
    }
  }
}
MOTION
Frames: 2
Frame Time: 0.5
0 1 0 0 0 0 -0.5 0 0 0
2 3 4 0 0 0 -0.75 90 0 0
"""
KNEE, FOOT = "Genou gauche.é", "Genou gauche.é/End"


class Bvh(FormatTest):
    def posed(self, text, *words):
        return self.fk(self.write("a.bvh", text), *words)

    def test_rotation_orders_and_channel_counts_vary_from_joint_to_joint(self):
        random = np.random.default_rng(2)
        orders = [*map("".join, itertools.permutations("XYZ")), "", "ZXZ", "Y"] * 2
        text, values, frames = "HIERARCHY\n", [], [np.eye(4)]
        for i, order in enumerate(orders):
            offset, angles = random.normal(size=3), random.uniform(-180, 180, len(order))
            text += "{} b{}\n{{\nOFFSET {} {} {}\n".format("JOINT" if i else "ROOT", i, *offset)
            channels = [axis + "rotation" for axis in order]
            values += list(angles)
            if i % 4 == 0:
                channels += ["Zposition", "Xposition", "Yposition"]
                offset = offset + 0.1
                values += list(offset[[2, 0, 1]])
            text += f"CHANNELS {len(channels)} {' '.join(channels)}\n"
            turn = Rotation.from_euler(order, angles, degrees=True) if order else None
            frames.append(frames[-1] @ transform(offset, turn))
        text += "}\n" * len(orders) + "MOTION\nFrames: 1\nFrame Time: 0\n"
        bones = self.posed(text + " ".join(map(str, values)), "--frame", 0)
        for i, expected in enumerate(frames[1:]):
            self.assert_frame(bones[f"b{i}"], expected)

    def test_rest_pose_is_the_offsets(self):
        bones = self.posed(LEG)
        self.assertEqual(list(bones), ["mixamorig:Hips", KNEE, FOOT])
        self.assert_at(bones[FOOT], [0, 0.25, 0])

    def test_position_channels_replace_the_offset_unless_told_to_add(self):
        self.assert_at(self.posed(LEG, "--frame", 1)[FOOT], [2.25, 2.25, 4])
        added = self.posed(LEG, "--frame", 1, "--bvh-positions", "add")
        self.assert_at(added[FOOT], [2.25, 2.75, 4])

    def test_positions_that_would_collapse_the_bones_add_with_a_warning(self):
        text = LEG.replace("0 0 -0.5 0", "0 0 0 0").replace("-0.75", "0.01")
        self.assert_at(self.posed(text, "--frame", 0)[KNEE], [0, 1.5, 0])
        self.assertIn("--bvh-positions", self.ikbench("fk", "--rig", "a.bvh").stderr)
        replaced = self.posed(text, "--frame", 0, "--bvh-positions", "replace")
        self.assert_at(replaced[KNEE], [0, 1, 0])

    def test_time_between_frames_interpolates(self):
        bend = 0.25 * np.sqrt(0.5)
        self.assert_at(self.posed(LEG, "--time", 0.25)[FOOT], [1 + bend, 1.375 - bend, 2])

    def test_clip_alone_prints_every_frame(self):
        table = rows(self.ikbench("fk", "--rig", self.write("a.bvh", LEG), "--clip", 0).stdout)
        hips = [(row["row"], *position(row)) for row in table if row["name"].endswith("Hips")]
        self.assertEqual(hips, [("0", 0, 1, 0), ("1", 2, 3, 4)])

    def test_joints_table_poses_a_skeleton_from_its_rest(self):
        header = ",".join(["mixamorig:Hips.x", *(f"{KNEE}.q{axis}" for axis in "xyzw")])
        table = self.write("joints.csv", header + "\n5,1,0,0,0\n")
        self.assert_at(self.posed(LEG, "--joints", table)[FOOT], [5, 0.75, 0])

    def test_encodings_line_ends_and_paths(self):
        self.assert_reads_however_saved(LEG, ".bvh", "--clip", 0)

    def test_layouts_and_spellings_of_other_exporters(self):
        expected = self.posed(LEG, "--frame", 1)
        for text in [
            LEG.replace("\n{", " {").replace("\n  {", "{"),
            LEG.replace("End Site", "End site").replace("MOTION", "Motion").replace("Xr", "XR"),
            LEG.replace("Frames: ", "Frames\t:").replace("Time: 0.5", "Time:.5"),
            LEG.replace("-0.", "-0,"),
            LEG.replace("-0.75 90", "-7.5E-001\n+90.") + "\n\n\x1a",
        ]:
            self.assertEqual(self.posed(text, "--frame", 1), expected)

    def test_bad_files_are_refused_with_place_and_cause(self):
        def nested(depth):
            bones = "".join(f"JOINT b{i} {{ OFFSET 0 0 1\n" for i in range(depth))
            motion = "MOTION Frames: 0 Frame Time: 1"
            return "HIERARCHY ROOT r { OFFSET 0 0 0\n" + bones + "}" * (depth + 1) + motion

        for text, *phrases in [
            (LEG[:120], ":5:", "truncated"),
            (LEG[: LEG.index("MOTION")], "truncated"),
            (LEG[:-4], ":20:", "truncated"),
            (LEG.replace("Frames: 2", "Frames: 3"), "Frames says 3"),
            (LEG.replace("Frames: 2", "Frames: 9999999"), ":17:", "too short"),
            (LEG.replace("Frames: 2", "Frames: 99999999999"), ":17:", "limit of 10000000"),
            (LEG.replace("Frames: 2", "Frames: -1"), ":17:", "whole number"),
            (LEG.replace("Frames: 2", "Frames: 1"), ":20:", "more values follow"),
            (LEG.replace("0 0 0\n2", "0 0\n0 2"), ":19:", "10 channels"),
            (LEG.replace("CHANNELS 4", "CHANNELS 5"), ":10:", "as many channels"),
            (LEG.replace("4 Yposition Zrotation", "4 Yposition Yposition"), "duplicate channel"),
            (LEG.replace(KNEE, "mixamorig:Hips"), ":6:", "duplicate bone"),
            (LEG.replace("-0.75", "nan"), ":20:", "finite"),
            (LEG.replace("-0.25", "1.#INF"), ":12:", "finite"),
            (LEG.replace("Time: 0.5", "Time: 0"), ":18:", "positive"),
            (nested(10001), "limit of 10000"),
            (nested(100001), "limit of 100000"),
        ]:
            with self.subTest(phrases):
                self.assert_file_refused("a.bvh", text, *phrases)

    def test_flags_that_do_not_fit_the_file_are_refused(self):
        words = "fk", "--rig", self.write("a.bvh", LEG)
        self.refused(*words, "--frame", 2, saying="from 0 to 1")
        self.refused(*words, "--time", "soon", saying="--time")
        self.refused(*words, "--frame", 0, "--time", 0, saying="one pose")
        self.refused(*words, "--clip", "moton", saying="did you mean 'motion'")
        self.refused(*words, "--bvh-positions", "both", saying="replace or add")
        table = self.write("joints.csv", "mixamorig:Hips.x (cm)\n1\n")
        self.refused(*words, "--joints", table, saying="does not state its unit")
        self.assertIn("ends at 0.5 s", self.ikbench(*words, "--time", 9).stderr)

    def test_inspect_lists_the_clip(self):
        printed = self.ikbench("inspect", "--rig", self.write("a.bvh", LEG)).stdout
        self.assertIn("reach    0.75, to " + FOOT, printed)
        self.assertEqual(printed.splitlines()[-1].split(), ["0", "0.500", "2", "2", "motion"])


if __name__ == "__main__":
    unittest.main()
