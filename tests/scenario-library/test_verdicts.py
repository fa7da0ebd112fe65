"""The scenario library gives the verdicts of `ikbench judge`, and prints nothing."""

import sqlite3
import subprocess
import sys
import unittest
from array import array
from collections import defaultdict
from contextlib import closing
from pathlib import Path

from ikbench_testing import CommandTest, rows

CLIENT, LIBRARY = (Path(sys.argv.pop(1)).resolve() for _ in range(2))

UNLIMITED_ARM = """\
<robot name="arm"><link name="base"/><link name="upper"/><link name="hand"/>
<joint name="shoulder" type="revolute"><parent link="base"/><child link="upper"/></joint>
<joint name="wrist" type="fixed"><parent link="upper"/><child link="hand"/>
<origin xyz="0 1 0"/></joint></robot>
"""


def comparable(outcome, *errors):
    return (outcome, *(float(error or "nan").hex() for error in errors))


class Verdicts(CommandTest):
    def through_library(self, scenario, answers=()):
        self.write("s.yaml", scenario)
        self.write("answers.bin", array("d", answers).tobytes())
        words = [CLIENT, "s.yaml", "answers.bin", "report"]
        done = subprocess.run(words, cwd=self.folder, capture_output=True, check=False)
        self.assertEqual((done.returncode, done.stdout, done.stderr), (0, b"", b""))
        report = defaultdict(list)
        for line in (self.folder / "report").read_text().splitlines():
            kind, _, rest = line.partition(",")
            report[kind].append(rest)
        return report

    def assert_agrees(self, scenario, solver, kinds, edit=lambda poses: None):
        """Gives the outcomes, once the library's of these kinds are the command's."""
        self.write("s.yaml", scenario)
        solved = rows(self.ikbench("solve", "s.yaml", "--solver", solver).stdout)
        others = {"problem", "outcome", "position_error", "rotation_error", "iterations"}
        joints = [name for name in solved[0] if name not in others]
        poses = [[float(row[name]) for name in joints] for row in solved]
        edit(poses)
        self.write("a.csv", "\n".join(",".join(map(str, row)) for row in [joints, *poses]))
        judged = rows(self.ikbench("judge", "s.yaml", "--answers", "a.csv").stdout)
        expected = [comparable(*list(row.values())[1:]) for row in judged]
        report = self.through_library(scenario, [value for pose in poses for value in pose])
        for kind in kinds:
            self.assertEqual([comparable(*row.split(",")) for row in report[kind]], expected, kind)
        return [row["outcome"] for row in judged]

    def test_an_arm_with_every_kind_of_failure(self):
        def spoil(poses):
            poses[0][0] = float("nan")
            poses[1][3] = 9

        scenario = "extends: panda\ntargets: {from: ball, radius: [0, 1.2], count: 200}"
        outcomes = self.assert_agrees(scenario, "lm:iterations=12", ["problems", "batch"], spoil)
        self.assertEqual(outcomes[:2], ["invalid"] * 2)
        self.assertLessEqual({"solved", "unreachable", "limit-trapped"}, set(outcomes))

    def test_a_held_joint_must_keep_its_value_from_the_start_of_the_clip(self):
        def move_from_the_second_frame(poses):
            for pose in poses[1:4]:
                pose[0] += 0.1

        scenario = (
            "rig: ur5\ngoals: [{tip: tool0, match: position, chain_length: 5}]\n"
            "targets: {from: path, count: 8, frames: 4}"
        )
        outcomes = self.assert_agrees(
            scenario, "lm", ["problems", "batch"], move_from_the_second_frame
        )
        self.assertEqual(outcomes, ["solved", *["invalid"] * 3, *["solved"] * 4])

    def test_a_character_that_follows_a_clip(self):
        scenario = (
            "rig: {humanoid: {}}\ngoals: [{tip: left_foot}, {tip: right_foot}]\n"
            "targets: {from: clip, count: 20}\ncharacter: {motion: walk, frames: 10}"
        )
        self.assertEqual(len(self.assert_agrees(scenario, "lm", ["problems"])), 20)

    def test_the_hash_is_that_of_a_run(self):
        report = self.through_library("extends: ur5\ntargets: {count: 5}")
        self.write("a.csv", self.ikbench("solve", "s.yaml", "--solver", "lm").stdout)
        self.ikbench("judge", "s.yaml", "--answers", "a.csv", "--out", "run", "--name", "mine")
        with closing(sqlite3.connect(self.folder / "run/results.db")) as store:
            stored = store.execute("SELECT problem_hash FROM scenarios").fetchone()
        self.assertEqual(report["hash"], list(stored))

    def test_warnings_and_errors_go_to_the_caller(self):
        self.write("arm.urdf", UNLIMITED_ARM)
        self.write("broken.fbx", "; FBX 7.4.0 project file\nObjects: {")
        report = self.through_library("rig: arm.urdf\ngoals: [{tip: hand}]\ntargets: {count: 2}")
        self.assertRegex("".join(report["warning"]), "arm.urdf:2: joint 'shoulder' has no <limit>")
        self.assertEqual(len(report["problems"]), 2)
        for scenario, words in {
            "rig: arm.urdf\ngoals: [{tip: hnad}]": "no link or joint 'hnad'",
            "rig: broken.fbx": "broken.fbx",
            "rig: [": "s.yaml:",
        }.items():
            self.assertIn(words, "".join(self.through_library(scenario)["error"]))

    def test_it_links_nothing_that_prints_or_exits_and_exports_only_its_own(self):
        def symbols(which):
            listed = subprocess.check_output(["nm", "-Dj", which, LIBRARY], text=True)
            return {name.partition("@")[0] for name in listed.split()}

        needed = symbols("--undefined-only")
        self.assertIn("ikb_task_create", needed)
        self.assertFalse(needed & {"stderr", "printf", "puts", "perror", "exit", "abort"})
        self.assertEqual({name[:5] for name in symbols("--defined-only")}, {"ikbs_"})


if __name__ == "__main__":
    unittest.main()
