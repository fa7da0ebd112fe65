"""solve, judge and list, on a planar arm whose answers are known in closed form."""

import cmath
import math
import re
import unittest

from ikbench_testing import CommandTest, rows

ARM = """<robot name="planar"><link name="base"/><link name="upper"/><link name="lower"/>
<link name="hand"/>
<joint name="shoulder" type="revolute"><parent link="base"/><child link="upper"/>
  <axis xyz="0 0 1"/><limit lower="-2" upper="2"/></joint>
<joint name="elbow" type="revolute"><parent link="upper"/><child link="lower"/>
  <origin xyz="1 0 0"/><axis xyz="0 0 1"/><limit lower="-2" upper="2"/></joint>
<joint name="wrist" type="fixed"><parent link="lower"/><child link="hand"/>
  <origin xyz="1 0 0"/></joint></robot>"""
TASK = ["--rig", "arm.urdf", "--tip", "hand", "--targets", "targets.csv"]
VERDICT = ["problem", "outcome", "position_error", "rotation_error"]
RIGHT_ANGLE = math.pi / 2


class PlanarArm(CommandTest):
    def setUp(self):
        super().setUp()
        self.write("arm.urdf", ARM)
        self.write("targets.csv", "x,y,z\n1,1,0\n1.5,0,0\n0,5,0\n")

    def judge(self, answers):
        self.write("answers.csv", answers)
        done = self.ikbench("judge", *TASK, "--answers", "answers.csv")
        return [(row["problem"], row["outcome"]) for row in rows(done.stdout)], done.stderr

    def test_solve_prints_joint_values_that_reach_the_targets(self):
        table = rows(self.ikbench("solve", *TASK).stdout)
        self.assertEqual(list(table[0]), [*VERDICT, "iterations", "shoulder", "elbow"])
        self.assertEqual([row["outcome"] for row in table], ["solved", "solved", "unreachable"])
        for row, target in zip(table, [1 + 1j, 1.5, 5j], strict=True):
            shoulder, elbow = float(row["shoulder"]), float(row["elbow"])
            hand = cmath.rect(1, shoulder) + cmath.rect(1, shoulder + elbow)
            self.assertAlmostEqual(abs(hand - target), float(row["position_error"]), places=14)

    def test_judge_gives_each_row_its_outcome(self):
        verdicts, _ = self.judge(f"elbow,shoulder\n{RIGHT_ANGLE},0\n0,0\n0,2.5\n")
        self.assertEqual(verdicts, [("0", "solved"), ("1", "saddle"), ("2", "invalid")])

    def test_missing_numbers_are_invalid_answers_and_no_error(self):
        verdicts, _ = self.judge("shoulder,elbow\nnan,0\n,\n0,inf\n")
        self.assertEqual([outcome for _, outcome in verdicts], ["invalid"] * 3)

    def test_numbered_rows_may_be_shuffled_repeated_or_absent(self):
        answers = f"2,0,0\n0,0,{RIGHT_ANGLE}\n0,0.1,1.5\n"
        verdicts, warnings = self.judge("problem,shoulder,elbow\n" + answers)
        expected = [("0", "solved"), ("0", "unfinished"), ("1", "invalid"), ("2", "unreachable")]
        self.assertEqual(verdicts, expected)
        self.assertIn("no answer to 1 of the 3", warnings)
        words = ["--answers", "answers.csv", "--out", "run", "--name", "mine"]
        self.refused("judge", *TASK, *words, saying="problem 0 has several answers")

    def test_answers_that_do_not_fit_the_problems_are_refused(self):
        for answers, cause in [
            ("shoulder,elbow\n0,0\n", "1 answers, but there are 3"),
            ("problem,shoulder,elbow\n3,0,0\n", "problems are 0 to 2"),
            ("shoulder\n0\n0\n0\n", "elbow"),
        ]:
            self.write("answers.csv", answers)
            self.refused("judge", *TASK, "--answers", "answers.csv", saying=["answers.csv", cause])

    def test_bad_requests_are_refused(self):
        self.refused("solve", saying="give a scenario")
        self.refused("solve", "robots", saying="name one")
        self.refused("solve", *TASK, "--solver", "lm", "--solver", "dls", saying="one solver")
        self.refused("solve", *TASK, "--solver", "fabric", saying="'fabrik'")
        self.refused("solve", *TASK, "--isa", "mmx", saying="mmx")
        self.refused("solve", *TASK, "--most", 4, saying="goes with --all")
        self.refused("judge", *TASK, saying="--answers")


class Scenarios(CommandTest):
    def test_judge_repeats_the_verdicts_of_solve_exactly(self):
        for scenario, precision in [("panda", "f64"), ("humanoid", "f32")]:
            words = [scenario, "--count", 20]
            solved = self.ikbench("solve", *words, "--solver", "ccd", "--precision", precision)
            self.write("answers.csv", solved.stdout)
            judged = self.ikbench("judge", *words, "--answers", "answers.csv")
            expected = [{key: row[key] for key in VERDICT} for row in rows(solved.stdout)]
            self.assertEqual(rows(judged.stdout), expected)

    def test_threads_change_nothing(self):
        words = ["solve", "panda", "--count", 300, "--solver", "lm:restarts=1", "--threads"]
        self.assertEqual(self.ikbench(*words, 1).stdout, self.ikbench(*words, 3).stdout)

    def test_all_gives_several_distinct_solutions(self):
        words = ["solve", "ur5", "--count", 3, "--solver", "analytic-6r"]
        every = rows(self.ikbench(*words, "--all").stdout)
        self.assertEqual({row["outcome"] for row in every}, {"solved"})
        for nearest in rows(self.ikbench(*words).stdout):
            own = [row for row in every if row["problem"] == nearest["problem"]]
            self.assertGreaterEqual(len({row["elbow_joint"] for row in own}), 2)
            self.assertAlmostEqual(float(own[0]["elbow_joint"]), float(nearest["elbow_joint"]))


class List(CommandTest):
    def test_every_listed_default_is_accepted_back(self):
        listing = self.ikbench("list", "solvers", "lm").stdout
        settings = re.findall(r"^    ([\w-]+=\S+)", listing, re.MULTILINE)
        self.assertIn("restarts=0", settings)
        self.ikbench("solve", "ur5", "--count", 1, "--solver", "lm:" + ",".join(settings))

    def test_markdown_rows_have_as_many_cells_as_their_headers(self):
        for words in [["solvers"], ["solvers", "dls"], ["scenarios"], ["isas"]]:
            lines = self.ikbench("list", *words, "--markdown").stdout.splitlines()
            bars = [len(re.findall(r"(?<!\\)\|", line)) for line in lines if line.startswith("|")]
            self.assertGreater(len(bars), 4)
            self.assertEqual(len(set(bars)), 1, words)

    def test_scenarios_and_instruction_sets_are_named(self):
        self.assertRegex(self.ikbench("list", "scenarios").stdout, r"suite default\n +two-bone")
        self.assertRegex(self.ikbench("list", "isas").stdout, r"scalar +1 +1 +available")
        self.refused("list", "solver", saying="did you mean 'solvers'")


if __name__ == "__main__":
    unittest.main()
