"""The numerical solvers on real robots' files, through the command line."""

import unittest

from ikbench_testing import CommandTest, rows

ARMS = [
    ("ur5", "base_link", "tool0"),
    ("panda", "panda_link0", "panda_link8"),
    ("iiwa14", "base_link", "tool0"),
    ("abb_irb2400", "base_link", "tool0"),
]


class RealArms(CommandTest):
    def test_lm_with_restarts_solves_pose_targets_in_both_precisions(self):
        for name, base, tip in ARMS:
            with self.subTest(name):
                self.ikbench(
                    *["run", "--rig", self.public_rig(f"urdf/{name}.urdf"), "--base", base],
                    *["--tip", tip, "--tol-pos", "1e-5", "--tol-rot", "1e-5", "--count", 10000],
                    *["--solver", "lm:restarts=100", "--isa", "best", "--precision", "f32,f64"],
                    *["--threads", 1, "--no-timing", "--out", name],
                )
                summary = rows((self.folder / name / "summary.csv").read_text())
                self.assertEqual({row["precision"] for row in summary}, {"f32", "f64"})
                for row in summary:
                    self.assertGreaterEqual(float(row["solved_rate"]), 0.999)


if __name__ == "__main__":
    unittest.main()
