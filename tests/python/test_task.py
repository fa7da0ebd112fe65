"""The package's Task, against the program and finite differences."""

import unittest

import ikbench
import numpy as np
from ikbench_testing import CommandTest, rows

# Reports an iteration unless fk puts the right hand of auto's answer at its relative target.
LENT = """
import ikbench
import numpy as np


class Lent(ikbench.Solver):
    name = "lent"
    takes = ikbench.Takes(sum(ikbench.Takes))

    def solve(self, problem):
        pose = self.task.solve(problem.targets).joints
        found, wanted = self.task.fk(pose)[1], problem.targets[1]
        off = np.linalg.norm(found[:3] - wanted[:3]) + 1 - abs(found[3:] @ wanted[3:7])
        return ikbench.Answer(pose, True, iterations=int(off > 2e-5))
"""


class Tasks(CommandTest):
    def setUp(self):
        super().setUp()
        self.task = ikbench.Task("panda", tol_pos=1e-5, tol_rot="0.001deg")
        self.poses = self.task.random_poses(range(50))
        self.targets = self.task.fk(self.poses)

    def test_answers_and_verdicts_are_those_of_the_program(self):
        table = "\n".join(",".join(map(repr, row)) for row in self.targets.tolist())
        self.write("targets.csv", "x,y,z,qx,qy,qz,qw\n" + table)
        words = ["--rig", "panda", "--targets", "targets.csv", "--solver", "lm"]
        words += ["--tol-pos", "1e-5", "--tol-rot", "0.001deg", "--precision", "f64"]
        printed = rows(self.ikbench("solve", *words).stdout)
        answers = self.task.solve(self.targets, solver="lm")
        outcomes = self.task.judge(self.targets, answers.joints).outcome
        self.assertEqual(list(outcomes), [row["outcome"] for row in printed])
        self.assertEqual(list(outcomes == "solved"), list(answers.solved))
        self.assertTrue(0 < answers.solved.sum() < 50)
        expected = np.array(
            [[float(row[name]) for name in self.task.joint_names] for row in printed]
        )
        solved = answers.solved
        np.testing.assert_allclose(answers.joints[solved], expected[solved], atol=1e-6)

    def test_threads_and_single_rows_change_no_answer(self):
        spec = "lm:restarts=20"
        whole = self.task.solve(self.targets, solver=spec).joints
        threaded = self.task.solve(self.targets, solver=spec, threads=3).joints
        np.testing.assert_array_equal(threaded, whole)
        np.testing.assert_array_equal(
            self.task.solve(self.targets[0], solver=spec).joints, whole[0]
        )

    def test_the_jacobian_is_the_derivative_of_fk(self):
        pose = self.poses[0]
        moved = self.task.fk(pose + 1e-7 * np.eye(7)) - self.task.fk(pose)
        np.testing.assert_allclose(self.task.jacobian(pose)[:3], moved[:, :3].T / 1e-7, atol=1e-6)

    def test_wrong_input_is_named(self):
        for kind, saying, call in [
            (
                ValueError,
                r"poses .* \(n, 7\), not \(2, 6\)",
                lambda: self.task.fk(np.zeros((2, 6))),
            ),
            (TypeError, "poses .* real numbers", lambda: self.task.fk(["a"] * 7)),
            (ValueError, r"targets .* not \(3,\)", lambda: self.task.solve([0, 0, 1])),
            (ValueError, "starts", lambda: self.task.solve(self.targets, self.poses[:2])),
            (ValueError, "joints", lambda: self.task.judge(self.targets, self.poses[:2])),
            (ValueError, "named 'lmm'", lambda: self.task.solve(self.targets, solver="lmm")),
            (ikbench.Unsupported, "", lambda: self.task.solve(self.targets, solver="two-bone")),
            (ValueError, "nowhere", lambda: ikbench.Task("panda", tips=["nowhere"])),
        ]:
            with self.subTest(saying), self.assertRaisesRegex(kind, saying):
                call()

    def test_fk_gives_a_relative_goal_in_the_frame_of_its_targets(self):
        self.write("lent.py", LENT)
        words = ["biped-box", "--count", 5, "--plugin", "lent.py", "--solver", "lent"]
        printed = rows(self.ikbench("solve", *words).stdout)
        self.assertEqual([row["iterations"] for row in printed], ["0"] * 5)


if __name__ == "__main__":
    unittest.main()
