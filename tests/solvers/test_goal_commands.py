"""Tools, bases and partial goals through the program, checked by `fk` and SciPy."""

import json
import re
import subprocess
import sys
import unittest

import numpy as np
from ikbench_testing import SOURCE, CommandTest, rows
from scipy.spatial.transform import Rotation

POSE = ["x", "y", "z", "qx", "qy", "qz", "qw"]

# Links stand beside the arm, and on a hinge of their own.
CELL = """\
unit: m
joints:
  - {name: floor, type: fixed}
  - {name: turn, type: hinge, axis: z, position: [0, 0, 0.4], limits: [-2, 2.9]}
  - {name: shoulder, type: ball, axis: x, position: [0.1, 0, 0], swing: 1.2, twist: [-0.4, 1.5],
     centre: [0.2, -0.3, 0.1]}
  - {name: reach, type: slider, axis: x, position: [0.3, 0, 0], limits: [0, 0.3]}
  - {name: wrist, type: ball, position: [0.2, 0, 0.1]}
  - {name: tool, type: fixed, position: [0.1, 0, 0]}
  - {name: controller, type: fixed, parent: floor, position: [1, 0, 0], rotation: [0, 0, 3]}
  - {name: table, type: hinge, parent: floor, axis: z, position: [0.6, 0, 0], limits: [0, 1]}
"""


def frames(table, prefix=""):
    values = np.array([[float(row[prefix + name]) for name in POSE] for row in table])
    return values[:, :3], Rotation.from_quat(values[:, 3:])


def seen_from(frame, other):
    return frame[1].inv().apply(other[0] - frame[0]), frame[1].inv() * other[1]


class GoalTest(CommandTest):
    def solve(self, rig, *task):
        """The exported targets, and where the answers to them put every link of the whole rig."""
        self.ikbench("export", *task, "--count", 30, "--out", "out")
        answers = self.ikbench("solve", *task, "--targets", "out/targets.csv").stdout
        self.assertEqual({row["outcome"] for row in rows(answers)}, {"solved"})
        self.answers = rows(answers)
        self.write("answers.csv", answers)
        judged = self.ikbench("judge", "out/scenario.yaml", "--answers", "answers.csv").stdout
        self.assertEqual({row["outcome"] for row in rows(judged)}, {"solved"})
        links = rows(self.ikbench("fk", "--rig", rig, "--joints", "answers.csv").stdout)
        self.link = lambda name: frames([row for row in links if row["name"] == name])
        return rows((self.folder / "out/targets.csv").read_text())

    def assert_meets(self, tip, target, position=2e-5, rotation=1e-5):
        offset, turn = seen_from(target, tip)
        self.assertLessEqual(np.linalg.norm(offset, axis=1).max(), position)
        self.assertLessEqual(turn.magnitude().max(), rotation)

    def assert_base_works(self, base, tip, columns):
        self.write("cell.yaml", CELL)
        targets = self.solve("cell.yaml", "--rig", "cell.yaml", "--base", base, "--tip", tip)
        self.assert_meets(seen_from(self.link(base), self.link(tip)), frames(targets))
        names = dict.fromkeys(name.split(".")[0] for name in list(self.answers[0])[5:])
        self.assertEqual(list(names), columns)
        forwards = ["--rig", "cell.yaml", "--tip", "tool", "--count", 30]
        judged = rows(self.ikbench("judge", *forwards, "--answers", "answers.csv").stdout)
        self.assertNotIn("invalid", {row["outcome"] for row in judged})

    def test_the_base_may_stand_beside_the_chain(self):
        self.assert_base_works("controller", "tool", ["turn", "shoulder", "reach", "wrist"])

    def test_the_base_may_move_and_its_joints_keep_their_place_among_the_columns(self):
        self.assert_base_works("table", "tool", ["turn", "shoulder", "reach", "wrist", "table"])

    def test_a_reversed_chain_keeps_the_rigs_values_and_limits(self):
        self.assert_base_works("tool", "floor", ["turn", "shoulder", "reach", "wrist"])

    def test_a_start_is_in_the_rigs_values_on_a_reversed_ball(self):
        self.write("cell.yaml", CELL)
        scenario = (
            "rig: cell.yaml\nbase: tool\ngoals: {tip: floor}\nstart: {wrist: [0.6, 0, 0, 0.8]}"
        )
        self.ikbench("export", self.write("s.yaml", scenario), "--count", 1, "--out", "out")
        (start,) = rows((self.folder / "out/starts.csv").read_text())
        self.assertAlmostEqual(float(start["wrist.qx"]), 0.6)

    def test_a_tool_meets_the_targets_and_fk_places_it(self):
        flags = ["--rig", "ur5", "--tip", "tool0", "--offset", "2cm,0,0.2,0,0.6,0,0.8"]
        targets = frames(self.solve("ur5", *flags))
        position, rotation = self.link("tool0")
        turned = rotation * Rotation.from_quat([0, 0.6, 0, 0.8])
        self.assert_meets((position + rotation.apply([0.02, 0, 0.2]), turned), targets)
        placed = self.ikbench("fk", *flags, "--joints", "answers.csv").stdout
        self.assert_meets(frames(rows(placed)), targets)

    def test_an_axis_holds_with_a_table_and_the_targets_roll_is_no_use(self):
        scenario = self.write("five.yaml", "rig: ur5\njoints: {wrist_3_joint: locked}")
        targets = frames(self.solve("ur5", scenario, "--match", "axis"))
        offset, turn = seen_from(targets, self.link("tool0"))
        self.assertLess(np.abs(offset).max(), 2e-5)
        self.assertLess(np.abs(turn.apply([0, 0, 1]) - [0, 0, 1]).max(), 1e-5)
        self.assertGreater(np.median(turn.magnitude()), 0.5)

    def test_an_explicit_match_holds_against_a_tables_columns(self):
        self.write("t.csv", "x,y,z,qx,qy,qz,qw\n0.4,0.1,0.3,0,0,0,1\n")
        flags = ["solve", "ur5", "--targets", "t.csv", "--match"]
        (row,) = rows(self.ikbench(*flags, "position").stdout)
        self.assertEqual((row["outcome"], row["rotation_error"]), ("solved", "0"))
        self.write("t.csv", "x,y,z\n0.4,0.1,0.3\n")
        for match in ["pose", "axis"]:
            self.refused(*flags, match, saying=["--match", "no rotation"])

    def test_ranges_are_in_the_targets_frame(self):
        within = "{x: [2cm, 5cm], z: free, rx: 40deg, ry: [-0.5, -0.4]}"
        scenario = self.write("s.yaml", f"rig: panda\ngoals: {{within: {within}}}")
        targets = frames(self.solve("panda", scenario))
        offset, turn = seen_from(targets, self.link("panda_link8"))
        found = np.hstack([offset, turn.as_rotvec()])
        lower = [0.02, 0, -np.inf, -np.radians(40), -0.5, 0]
        upper = [0.05, 0, np.inf, np.radians(40), -0.4, 0]
        self.assertLess(np.abs(found - np.clip(found, lower, upper)).max(), 2e-5)
        self.assertGreater(np.ptp(found[:, 2]), 0.1)
        goal = json.loads((self.folder / "out/task.json").read_text())["goals"][0]
        self.assertEqual(goal["within"][:3], [[0.02, 0.05], [0, 0], [None, None]])

    def test_two_hands_hold_a_box_each_to_its_own_tolerance(self):
        targets = self.solve("biped", "biped-box")
        left, right = self.link("left_hand"), self.link("right_hand")
        self.assert_meets(left, frames(targets, "left_hand."), 1e-3, np.radians(0.5))
        self.assert_meets(seen_from(left, right), frames(targets, "right_hand."), 1e-5)

    def test_paths_stay_smooth_though_their_targets_hide_the_roll(self):
        scenario = self.write("s.yaml", "rig: ur5\ngoals: {match: axis}\ntargets: {from: path}")
        self.ikbench("export", scenario, "--count", 100, "--out", "out")
        _, rotations = frames(rows((self.folder / "out/targets.csv").read_text()))
        self.assertLess((rotations[:-1].inv() * rotations[1:]).magnitude().max(), 0.3)

    def test_the_numpy_example_takes_a_reversed_arm_and_refuses_ranges(self):
        example = [sys.executable, SOURCE / "examples/numpy_solver.py"]
        task = ["--rig", "ur5", "--base", "tool0", "--tip", "base_link", "--offset", "0,0,0.1"]
        self.ikbench("export", *task, "--count", 40, "--out", "back")
        self.write("a.csv", subprocess.check_output([*example, self.folder / "back"]))
        judged = rows(self.ikbench("judge", "back/scenario.yaml", "--answers", "a.csv").stdout)
        self.assertGreater(sum(row["outcome"] == "solved" for row in judged), 25)
        self.ikbench("export", "panda-ranges", "--count", 1, "--out", "ranged")
        done = subprocess.run([*example, self.folder / "ranged"], capture_output=True, check=False)
        self.assertIn(b"this example takes", done.stderr)

    def test_a_run_states_its_kinds_of_goal_and_explains_each(self):
        run = ["biped-box", "--count", 20, "--solver", "lm", "--isa", "scalar", "--no-timing"]
        self.ikbench("run", *run, "--precision", "f64", "--out", "run")
        page = re.sub(r"\s+", " ", (self.folder / "run/report.html").read_text())
        self.assertIn("each was judged by its own", page)
        self.assertIn("was in the frame of another link", page)
        self.assertNotIn("whatever the roll", page)
        told = self.ikbench("explain", "run", "--problem", 0).stdout
        self.assertRegex(told, r"right_hand, pose, relative to left_hand: .* of 1e-05 and 1e-05")

    def test_a_bad_goal_is_refused_at_its_place(self):
        for keys, words in [
            ("within: {rw: 1}", "unknown key 'rw'"),
            ("within: {x: [2, 1]}", "lower bound 2 is above"),
            ("within: {x: -1}", "cannot be negative"),
            ("within: [1, 2]", "list of six"),
            ("within: {rz: [90deg, 270deg]}", "within half a turn"),
            ("match: position, within: {rz: free}", "needs a pose or an orientation"),
            ("tolerance: {position: 0}", "must be positive"),
            ("offset: [1, 2]", "expected x, y, z"),
            ("offset: [0, 0, 0, 0, 0, 0, 0]", "no rotation"),
            ("relative_to: tool0", "relative to its own tip"),
            ("relative_to: tool9", "did you mean 'tool0'"),
        ]:
            self.write("s.yaml", f"rig: ur5\ngoals: {{{keys}}}")
            self.refused("solve", "s.yaml", saying=["s.yaml:2", words])
        self.refused("solve", "--rig", "biped", "--match", "axis", saying="name a tip")
        self.refused("solve", "ur5-weld", "--solver", "fabrik", saying="takes no axis goals")


if __name__ == "__main__":
    unittest.main()
