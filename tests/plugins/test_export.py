"""Exported problems, solved outside ikbench and brought back."""

import json
import subprocess
import sys
import unittest
from collections import Counter

from ikbench_testing import SOURCE, CommandTest, rows

AWKWARD = """<robot name="awkward"><link name="task_base"/><link name="a&lt;b"/>
<link name="c"/><link name="d"/><link name="tip"/>
<joint name="q &quot;1&quot;" type="continuous"><parent link="task_base"/><child link="a&lt;b"/>
  <origin xyz="0 0 1" rpy="0.3 1.5707963267948966 -0.7"/><axis xyz="1 2 3"/></joint>
<joint name="slide" type="prismatic"><parent link="a&lt;b"/><child link="c"/>
  <origin xyz="1 0 0" rpy="3 -1.5707963 2"/><limit lower="-0.1" upper="0.4"/></joint>
<joint name="copy" type="revolute"><parent link="c"/><child link="d"/><axis xyz="0 1 0"/>
  <limit lower="-1" upper="1"/><mimic joint="slide" multiplier="2" offset="0.1"/></joint>
<joint name="end" type="fixed"><parent link="d"/><child link="tip"/>
  <origin xyz="0 0 1" rpy="1 1 -3"/></joint></robot>"""
CLIPS = "targets: {from: path, count: 40, frames: 20}\n"


class Export(CommandTest):
    def table(self, name):
        return rows((self.folder / name).read_text())

    def test_the_numpy_example_joins_a_run_and_its_claims_are_the_judges(self):
        how = ["--solver", "lm", "--isa", "scalar", "--precision", "f64", "--threads", 1]
        self.ikbench("run", "panda", "--count", 60, *how, "--no-timing", "--out", "run")
        self.ikbench("export", "panda", "--count", 60, "--out", "problems")
        example = [sys.executable, SOURCE / "examples/numpy_solver.py", self.folder / "problems"]
        self.write("answers.csv", subprocess.check_output(example))
        words = ["judge", "problems/scenario.yaml", "--answers", "answers.csv", "--out", "run"]
        verdicts = rows(self.ikbench(*words, "--name", "numpy").stdout)
        solved = [row["outcome"] == "solved" for row in verdicts]
        self.assertEqual(solved, [float(row["claimed"]) == 1 for row in self.table("answers.csv")])
        self.assertGreater(sum(solved), 35)
        summary = {row["solver"]: row for row in self.table("run/summary.csv")}
        self.assertEqual(set(summary), {"lm", "numpy"})
        self.assertAlmostEqual(float(summary["numpy"]["solved_rate"]), sum(solved) / 60, places=5)
        self.assertGreater(float(summary["numpy"]["ns_per_solve"]), 0)
        self.refused(*words, "--name", "numpy", saying="numpy")
        explained = self.ikbench("explain", "run", "--solver", "numpy", "--problem", 0).stdout
        self.assertIn("found outside ikbench", explained)

    def test_the_urdf_and_targets_state_the_same_problems(self):
        self.write("awkward.urdf", AWKWARD)
        task = ["--rig", "awkward.urdf", "--tip", "tip", "--count", 8]
        self.ikbench("export", *task, "--out", "out")
        answers = self.ikbench("solve", *task, "--solver", "lm:restarts=50").stdout
        self.write("answers.csv", answers)
        again = ["--rig", "out/rig.urdf", "--tip", "tip", "--targets", "out/targets.csv"]
        verdicts = rows(self.ikbench("judge", *again, "--answers", "answers.csv").stdout)
        self.assertEqual([row["outcome"] for row in verdicts], ["solved"] * 8)
        for before, after in zip(rows(answers), verdicts, strict=True):
            for error in ["position_error", "rotation_error"]:
                self.assertAlmostEqual(float(before[error]), float(after[error]), delta=1e-13)

    def test_a_clip_gives_only_its_first_start_and_the_example_tracks_from_its_own(self):
        self.write("s.yaml", "rig: ur5\ngoals: [{tip: tool0, match: pose}]\n" + CLIPS)
        self.ikbench("export", "s.yaml", "--out", "out")
        starts = [list(row.values())[1:] for row in self.table("out/starts.csv")]
        self.assertEqual(starts, [starts[0]] * 20 + [starts[20]] * 20)
        self.assertNotEqual(starts[0], starts[20])
        example = [sys.executable, SOURCE / "examples/numpy_solver.py", self.folder / "out"]
        iterations = [
            float(row["iterations"]) for row in rows(subprocess.check_output(example, text=True))
        ]
        # From the clip's first start, the late frames would take many more.
        self.assertLessEqual(max(iterations[10:20] + iterations[30:]), 3)

    def test_a_rig_of_balls_has_json_but_no_urdf(self):
        self.ikbench("export", "chain-10", "--count", 5, "--out", "out")
        task = json.loads((self.folder / "out/task.json").read_text())
        self.assertEqual(Counter(joint["kind"] for joint in task["joints"])["ball"], 10)
        self.assertEqual((task["problems"], task["reach"]), (5, 10))
        self.assertAlmostEqual(task["tolerance"]["position"], 0.01)
        self.assertEqual(len(self.table("out/starts.csv")[4]), 1 + 40)
        self.assertEqual(list(self.table("out/targets.csv")[4]), ["x", "y", "z"])
        self.assertFalse((self.folder / "out/rig.urdf").exists())
        self.refused("export", "ur5", "--out", "out", saying="is there already")

    def test_labels_mark_targets_beyond_reach(self):
        self.ikbench("export", "ur5-beyond", "--count", 5, "--out", "out")
        for label in self.table("out/labels.csv"):
            self.assertEqual(label["reachability"], "unreachable")
            self.assertGreater(float(label["least_error"]), 0)


if __name__ == "__main__":
    unittest.main()
