"""The public benchmarks, on their own files."""

import subprocess
import unittest

from ikbench_testing import SOURCE, rows
from model_testing import ModelTest


def solved_share(done):
    outcomes = [row["outcome"] for row in rows(done.stdout)]
    return outcomes.count("solved") / len(outcomes)


class MotionBenchMaker(ModelTest):
    def solve(self, robot, tip):
        files = self.public_problem("motionbenchmaker")
        subprocess.run(
            ["tar", "xjf", files / f"{robot}_problems.tar.bz2"], cwd=self.folder, check=True
        )
        model = ["--rig", files / f"{robot}_spherized.urdf", "--srdf", files / f"{robot}.srdf"]
        tolerance = ["--tol-pos", "1e-5", "--tol-rot", "1e-5"]
        return self.ikbench("solve", *model, "--tip", tip, "--problems", "problems", *tolerance)

    def test_699_of_the_pandas_700_problems_are_valid_as_vamp_publishes(self):
        done = self.solve("panda", "panda_hand")
        self.assertIn("699 of 700", done.stderr)
        self.assertEqual(len(rows(done.stdout)), 699)
        self.assertGreaterEqual(solved_share(done), 0.998)

    def test_the_ur5s_overlapping_pair_is_named_and_its_problems_are_solved(self):
        done = self.solve("ur5", "tool0")
        self.assertIn("'wrist_2_link' and 'fts_robotside' overlap in each", done.stderr)
        self.assertEqual(len(rows(done.stdout)), 689)
        self.assertGreaterEqual(solved_share(done), 0.998)


class Curobo(ModelTest):
    def test_each_robot_loads_whole_and_is_solved_at_the_published_rate(self):
        files = self.public_problem("curobo")
        # Ten of the G1's 49 joints are in fingers that carry no goal, and are held.
        robots = [
            ("franka", 7, 61, 1),
            ("dual_ur10e", 12, None, 0.992),
            ("unitree_g1", 39, 674, 0.984),
        ]
        for name, joints, spheres, rate in robots:
            with self.subTest(name):
                model = ["--rig", files / f"{name}.yml", "--scene", files / "collision_table.yml"]
                done = self.ikbench("solve", SOURCE / "scenarios/examples/curobo.yaml", *model)
                self.assertEqual(len(set(rows(done.stdout)[0]) - VERDICT_COLUMNS), joints)
                self.assertGreaterEqual(solved_share(done), rate)
                if spheres:
                    self.assertIn(f"  {spheres} spheres on", self.ikbench("inspect", *model).stdout)


VERDICT_COLUMNS = {
    "problem",
    "outcome",
    "position_error",
    "rotation_error",
    "clearance",
    "iterations",
}

if __name__ == "__main__":
    unittest.main()
