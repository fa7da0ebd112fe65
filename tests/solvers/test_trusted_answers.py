"""Tasks that look ordinary and are not, through the command line."""

import math
import unittest
from collections import Counter

from ikbench_testing import SOURCE, CommandTest, rows

CASES = SOURCE / "tests/solvers/cases"
PRECISIONS = ["f32", "f64"]


def arm(case, urdf):
    folder = CASES / case
    return ["--rig", folder / urdf, "--tip", "tool", "--targets", folder / "targets.csv"]


class TrustedAnswers(CommandTest):
    def solve(self, *words):
        return rows(self.ikbench("solve", *words).stdout)

    def solve_all(self, *words):
        answers = self.solve(*words)
        self.assertEqual(list(Counter(row["outcome"] for row in answers)), ["solved"])
        return answers

    def test_goals_that_share_joints(self):
        task = ["--rig", "ur5", "--tip", "forearm_link", "tool0", "--count", 200]
        for solver in ["auto", "lm:restarts=100"]:
            with self.subTest(solver):
                self.solve_all(*task, "--solver", solver)

    def test_two_goals_on_one_link(self):
        for precision in PRECISIONS:
            self.solve_all(CASES / "position-plus-aim/task.yaml", "--precision", precision)

    def test_a_table_feeds_two_goals_on_one_link_in_turn(self):
        task = CASES / "position-plus-aim/task.yaml"
        self.solve_all(task, "--targets", CASES / "position-plus-aim/two.csv")
        self.write("one.csv", "tool0.x,tool0.y,tool0.z\n0.4,0.1,0.3\n")
        self.refused("solve", task, "--targets", "one.csv", saying="goals 1 and 2 are on one link")
        self.write("three.csv", "tool0.x,tool0.y,tool0.z," * 2 + "tool0.x\n" + "1," * 6 + "1\n")
        self.refused("solve", task, "--targets", "three.csv", saying=["column 7", "duplicate"])

    def test_exported_targets_of_two_goals_on_one_link_read_back(self):
        for first, second in [("position", "orientation"), ("pose", "aim")]:
            goals = f"[{{tip: tool0, match: {first}}}, {{tip: tool0, match: {second}}}]"
            self.write("task.yaml", f"rig: ur5\ngoals: {goals}\ntargets: {{count: 5}}\n")
            self.ikbench("export", "task.yaml", "--out", first)
            again = self.solve_all("task.yaml", "--targets", f"{first}/targets.csv")
            self.assertEqual(again, self.solve("task.yaml"))

    def test_a_loose_tolerance_takes_the_error_that_five_joints_must_leave(self):
        task = arm("loose-rotation-tolerance", "five.urdf")
        for solver in ["auto", "lm:restarts=100", "auto:restarts=0,last-resort=100"]:
            with self.subTest(solver):
                self.solve_all(*task, "--tol-pos", "1mm", "--tol-rot", "10deg", "--solver", solver)

    def test_a_huge_slider_limit_does_not_loosen_the_default_tolerance(self):
        for precision in PRECISIONS:
            task = arm("huge-slider-tolerance", "mobile.urdf")
            answers = self.solve_all(*task, "--precision", precision)
            self.assertLess(max(float(row["position_error"]) for row in answers), 2e-5)

    def test_huge_hinge_limits_give_the_answers_of_continuous_joints(self):
        for precision in PRECISIONS:
            answers = [
                self.solve_all(*arm("huge-hinge-limits", f"{name}.urdf"), "--precision", precision)
                for name in ["continuous", "limit_999999", "limit_1e16"]
            ]
            self.assertEqual(answers[1:], answers[:1] * 2)

    def test_each_hinge_takes_the_turn_nearest_to_its_start(self):
        folder = CASES / "needless-full-turn"
        start = {"j1": 5.5, "j2": 0.4, "j3": -5.6, "j4": 5.9, "j5": 0.9, "j6": -5.8}
        for row in self.solve_all(folder / "task.yaml", "--targets", folder / "targets.csv"):
            for joint, begun in start.items():
                turns = [float(row[joint]) + math.tau * k for k in (0, -1, 1)]
                nearest = min(abs(each - begun) for each in turns if abs(each) <= math.tau)
                self.assertEqual(abs(turns[0] - begun), nearest)

    def test_a_held_ball_on_its_limit_stays_valid_in_single_precision(self):
        self.solve_all(CASES / "held-ball-f32/held.yaml", "--precision", "f32", "--count", 100)

    def test_no_answer_is_invalid_at_a_swing_of_half_a_turn(self):
        for name in ["s.yaml", "fold.yaml"]:
            for precision in PRECISIONS:
                answers = self.solve(CASES / "twist-at-half-turn" / name, "--precision", precision)
                self.assertTrue(answers)
                self.assertNotIn("invalid", [row["outcome"] for row in answers])


if __name__ == "__main__":
    unittest.main()
