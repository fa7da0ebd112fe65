"""explain must replay exactly what a run recorded."""

import re
import shutil
import unittest

from ikbench_testing import CommandTest, rows

ONE_VARIANT = ["--isa", "best", "--precision", "f32", "--threads", 1, "--no-timing", "--out", "run"]


class Explain(CommandTest):
    def test_a_trapped_problem_is_replayed_step_by_step(self):
        self.ikbench("run", "panda", "--count", 40, "--solver", "lm", *ONE_VARIANT)
        unsolved = rows(self.ikbench("explain", "run").stdout)
        trapped = next(row for row in unsolved if row["outcome"] == "limit-trapped")
        done = self.ikbench("explain", "run", "--solver", "lm", "--problem", trapped["problem"])
        self.assertNotIn("another answer", done.stderr)
        self.assertRegex(done.stdout, r"outcome +limit-trapped")
        self.assertRegex(done.stdout, r"trapped by +panda_joint\d")

        steps = re.findall(r"^ +(\d+) +\d+ +(\S+) +(\S+)$", done.stdout, re.MULTILINE)
        self.assertEqual([steps[0][0], steps[-1][0]], ["0", trapped["iterations"]])
        self.assertEqual(steps[-1][1], f"{float(trapped['position_error']):.3e}")
        words = ["--count", 40, "--precision", "f32", "--solver", "lm:iterations=2"]
        cut_short = rows(self.ikbench("solve", "panda", *words).stdout)[int(trapped["problem"])]
        self.assertEqual(steps[2][2], f"{float(cut_short['rotation_error']):.3e}")

        if shutil.which("gnuplot"):
            picture = self.folder / f"run/explain/panda-lm-{trapped['problem']}-poses.svg"
            self.assertIn("limit-trapped", picture.read_text())
        self.refused("explain", "run", "--problem", 40, saying="0 to 39")
        self.refused("explain", "run", "--solver", "dls", saying="it has 'lm'")
        self.refused("explain", "run", "--precision", "f64", saying="/f32")
        self.refused("explain", "run", "--scenario", "ur5", saying="panda")

    def test_a_frame_of_a_clip_starts_where_the_run_started_it(self):
        self.ikbench("run", "panda-path", "--count", 1, "--solver", "jt:iterations=2", *ONE_VARIANT)
        done = self.ikbench("explain", "run", "--problem", 17)
        self.assertIn("problem     17 of panda-path", done.stdout)
        self.assertNotIn("another answer", done.stderr)

    def test_a_folder_without_a_run_is_refused(self):
        self.refused("explain", "nowhere", "--problem", 0, saying="nowhere")


if __name__ == "__main__":
    unittest.main()
