"""Reachability, blending and rounding, as the commands show them."""

import itertools
import sqlite3
import unittest

from ikbench_testing import CommandTest, rows

LABELS = ["unknown", "reachable", "unreachable"]  # as stored
QUICK = ["--no-timing", "--isa", "best", "--precision", "f64"]


def column(text, name):
    return [row[name] for row in rows(text)]


class GridTest(CommandTest):
    """The tool points down, at places that no pose generated."""

    def setUp(self):
        super().setUp()
        steps = [-0.8 + 0.32 * i for i in range(6)]
        places = itertools.product(steps, steps, [-0.4, 0.1, 0.6])
        table = "".join(f"{x},{y},{z},1,0,0,0\n" for x, y, z in places)
        self.write("grid.csv", "x,y,z,qx,qy,qz,qw\n" + table)
        self.write("s.yaml", "{name: grid, rig: wrist-arm, targets: {file: grid.csv}}")
        self.ikbench("export", "s.yaml", "--out", "exported")
        self.labels = column((self.folder / "exported/labels.csv").read_text(), "reachability")

    def stored_labels(self, run):
        store = sqlite3.connect(self.folder / run / "results.db")
        self.addCleanup(store.close)
        units = store.execute("SELECT verdicts FROM units ORDER BY variant, first")
        return [LABELS[label] for (verdicts,) in units for label in verdicts[17::20]]

    def test_a_closed_form_solves_the_reachable_and_has_no_local_minima(self):
        self.assertEqual(set(self.labels), {"reachable", "unreachable"})
        solved = self.ikbench("solve", "s.yaml", "--solver", "analytic-6r")
        expected = ["solved" if label == "reachable" else label for label in self.labels]
        self.assertEqual(column(solved.stdout, "outcome"), expected)

    def test_a_poor_solver_gets_the_same_labels_from_every_command(self):
        poor = ["s.yaml", "--solver", "lm:iterations=2"]
        solved = self.ikbench("solve", *poor)
        outcomes = column(solved.stdout, "outcome")
        self.assertEqual(
            [outcome == "unreachable" for outcome in outcomes],
            [label == "unreachable" for label in self.labels],
        )
        self.write("a.csv", solved.stdout)
        joined = ["--out", "outside", "--name", "mine"]
        judged = self.ikbench("judge", "s.yaml", "--answers", "a.csv", *joined)
        self.assertEqual(column(judged.stdout, "outcome"), outcomes)
        self.assertEqual(self.stored_labels("outside"), self.labels)
        for shard in (0, 1):
            self.ikbench(
                "run",
                *poor,
                *QUICK,
                "--threads",
                shard + 1,
                "--shard",
                f"{shard}/2",
                "--out",
                f"r{shard}",
            )
        self.assertEqual(self.stored_labels("r0") + self.stored_labels("r1"), self.labels)


class BlendTest(CommandTest):
    def test_a_locked_joint_must_stay_at_any_blend(self):
        self.write("t.csv", "x,y,z\n0,-3,0\n")
        self.write("a.csv", "bone1,bone2,bone3\n1.5707963267949,0,0\n")
        for blend in (0, 0.5, 1):
            self.write(
                "s.yaml",
                f"rig: {{chain: {{bones: 3, joint: planar}}}}\nblend: {blend}\n"
                "joints: {bone1: locked}\ntargets: {file: t.csv}\n",
            )
            judged = self.ikbench("judge", "s.yaml", "--answers", "a.csv")
            self.assertEqual(column(judged.stdout, "outcome"), ["invalid"])
            solved = self.ikbench("solve", "s.yaml")
            self.assertEqual(column(solved.stdout, "outcome"), ["unreachable"])


class RoundingTest(CommandTest):
    def warnings(self, *words):
        return self.ikbench("solve", "ur5", "--count", 2, *words).stderr

    def test_a_tolerance_below_rounding_draws_a_warning(self):
        self.assertRegex(self.warnings("--tol-pos", "1e-17"), "position tolerance.*rounding in f64")
        self.assertRegex(self.warnings("--tol-rot", "1e-17"), "rotation tolerance.*rounding in f64")
        strict = ["--tol-pos", "1e-8", "--precision"]
        self.assertIn("rounding in f32", self.warnings(*strict, "f32"))
        self.assertNotIn("rounding", self.warnings(*strict, "f64"))
        self.assertNotIn("rounding", self.warnings("--precision", "f32"))


if __name__ == "__main__":
    unittest.main()
