"""Every command gives the same verdicts on the same answers."""

import unittest

from ikbench_testing import BUILD, CommandTest, rows

# The tolerance takes in every pose, so only the held joint stands between an answer and `solved`.
HELD = """name: held
rig: ur5
goals: [{tip: tool0, match: position, chain_length: 5}]
targets: {from: path, count: 4, frames: 4}
"""
LOOSE = ["--tol-pos", "10"]
PLUGIN = ["--plugin", BUILD / "tests/judge/mover.so"]
MOVER = [*PLUGIN, "--solver", "mover", "--precision", "f64", "--threads", "1"]


def outcomes(done):
    return [row["outcome"] for row in rows(done.stdout)]


class HeldJointTest(CommandTest):
    """From the second frame on, the joint is where the frame before left it. It has still moved."""

    def setUp(self):
        super().setUp()
        self.write("s.yaml", HELD)

    def test_solve_and_judge_call_every_frame_invalid(self):
        solved = self.ikbench("solve", "s.yaml", *LOOSE, *MOVER)
        self.assertEqual(outcomes(solved), ["invalid"] * 4)
        self.write("answers.csv", solved.stdout)
        judged = self.ikbench("judge", "s.yaml", *LOOSE, "--answers", "answers.csv")
        self.assertEqual(outcomes(judged), ["invalid"] * 4)

    def test_run_and_explain_call_every_frame_invalid(self):
        self.ikbench("run", "s.yaml", *LOOSE, *MOVER, "--no-timing", "--out", "r")
        self.assertEqual(outcomes(self.ikbench("explain", "r")), ["invalid"] * 4)
        replay = self.ikbench("explain", "r", "--problem", 3)
        self.assertIn("shoulder_pan_joint is moved, though it may not", replay.stdout)
        self.assertNotIn("another answer", replay.stderr)

    def test_bake_and_budget_count_none_as_solved(self):
        for solver, solved in (("mover", 0), ("lm", 4)):
            words = ["s.yaml", *LOOSE, *PLUGIN, "--solver", solver, "--precision", "f64"]
            baked = self.ikbench("bake", *words, "--out", f"{solver}.glb")
            self.assertIn(f"solved {solved} of 4 frames", baked.stderr)
            crowd = self.ikbench("budget", *words, "--characters", 3, "--frame", "20us", "--csv")
            self.assertEqual(float(rows(crowd.stdout)[0]["solved_rate"]), solved / 4)

    def test_check_names_the_joint(self):
        checked = self.ikbench("check", *PLUGIN, "s.yaml", status=1)
        self.assertIn("'shoulder_pan_joint' has moved", checked.stdout)


if __name__ == "__main__":
    unittest.main()
