"""The package's scenarios, against the program."""

import unittest

import ikbench
import numpy as np
from ikbench_testing import CommandTest, rows


class Scenarios(CommandTest):
    def test_answers_and_verdicts_are_those_of_the_program(self):
        for name, count, solver in [
            ("panda", 30, "lm:restarts=1"),
            ("panda-shelf", 20, "lm:restarts=2"),
            ("ur5-hurried-path", 80, "qp"),
            ("table-lean", None, "composed"),
            ("foot-ik", None, "lm"),
        ]:
            with self.subTest(name):
                scenario = ikbench.Scenario(name)
                problems = scenario.problems(count or scenario.frames)
                answers = problems.solve(solver, threads=2)
                words = ["--count", answers.solved.size, "--solver", solver, "--precision", "f64"]
                printed = rows(self.ikbench("solve", name, *words).stdout)
                outcomes = problems.judge(answers.joints).outcome
                self.assertEqual(list(outcomes.flat), [row["outcome"] for row in printed])
                joints = [[float(row[key]) for key in scenario.task.joint_names] for row in printed]
                np.testing.assert_allclose(
                    answers.joints.reshape(len(joints), -1), joints, atol=1e-6
                )

    def test_a_range_is_a_part_of_the_whole(self):
        scenario = ikbench.Scenario("panda", count=40, seed=3, tol_pos="1mm")
        self.assertEqual((scenario.count, scenario.task.tol_pos), (40, 1e-3))
        whole, rest = scenario.problems(), scenario.problems(first=25)
        np.testing.assert_array_equal(rest.targets, whole.targets[25:])
        np.testing.assert_array_equal(
            rest.solve("lm:restarts=9").joints, whole.solve("lm:restarts=9").joints[25:]
        )

    def test_a_grid_is_a_setting(self):
        targets = ikbench.Scenario("ur5", grid="50cm", orientations=3).problems().targets
        np.testing.assert_array_equal(targets[:, :3] % 0.5, 0)
        self.assertEqual(len(np.unique(targets[:, 3:], axis=0)), 3)

    def test_problems_outlive_their_scenario(self):
        problems = ikbench.Scenario("ur5").problems(5)
        self.assertEqual(set(problems.judge(problems.true_poses).outcome), {"solved"})

    def test_a_suite_has_its_scenarios_by_name(self):
        self.write(
            "two.yaml", "defaults: {rig: ur5}\nscenarios: [{name: a}, {name: b, rig: panda}]"
        )
        suite = ikbench.load_suite(self.folder / "two.yaml")
        self.assertEqual(
            {name: each.task.freedoms for name, each in suite.items()}, {"a": 6, "b": 7}
        )
        with self.assertRaisesRegex(ValueError, "2 scenarios; use ikbench.load_suite"):
            ikbench.Scenario(self.folder / "two.yaml")

    def test_a_files_warnings_are_warnings(self):
        joint = '<joint name="j" type="revolute"><parent link="a"/><child link="b"/>'
        links = '<link name="a"/><link name="b"/>'
        path = self.write("r.urdf", f'<robot>{links}{joint}<origin xyz="1 0 0"/></joint></robot>')
        with self.assertWarnsRegex(UserWarning, "r.urdf.*limit"):
            ikbench.Task(path)

    def test_wrong_input_is_named(self):
        path = ikbench.Scenario("ur5-hurried-path")
        for kind, saying, call in [
            (ValueError, "pandda", lambda: ikbench.Scenario("pandda")),
            (TypeError, "no setting named 'cuont'", lambda: ikbench.Scenario("ur5", cuont=5)),
            (ValueError, "count", lambda: ikbench.Scenario("ur5", count="many")),
            (ValueError, "has 480 problems", lambda: path.problems(520)),
            (ValueError, "clips", lambda: path.problems(7)),
            (ValueError, "joints", lambda: path.problems(40).judge(np.zeros((40, 6)))),
        ]:
            with self.subTest(saying), self.assertRaisesRegex(kind, saying):
                call()


if __name__ == "__main__":
    unittest.main()
