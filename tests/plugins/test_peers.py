"""The peers, under our judge. meson runs the class of each one that it built."""

import contextlib
import math
import re
import sqlite3
import unittest

from ikbench_testing import BUILD, CommandTest, build_option, rows


class PeerTest(CommandTest):
    plugin = ""

    def rate(self, scenario, solver, count, *how):
        words = ["--count", count, "--plugin", self.plugin, "--solver", solver, *how]
        table = rows(self.ikbench("solve", scenario, *words).stdout)
        return sum(row["outcome"] == "solved" for row in table) / len(table)


class KdlTest(PeerTest):
    plugin = "kdl"

    def test_rates_are_those_of_kdl_called_directly(self):
        """The references are from 10,000 problems; these few may stray by three deviations."""
        count = 400
        for scenario, solver, reference in [
            ("ur5", "kdl-nr-jl", 0.309),
            ("panda", "kdl-nr-jl", 0.583),
            ("ur5", "kdl-lma", 0.896),
            ("panda", "kdl-lma", 0.694),
            ("panda", "kdl-lma:iterations=30,restarts=99", 0.9994),
        ]:
            with self.subTest(scenario=scenario, solver=solver):
                spread = 3 * math.sqrt(reference * (1 - reference) / count)
                self.assertAlmostEqual(self.rate(scenario, solver, count), reference, delta=spread)

    def test_the_default_weights_wrong_claims_reach_the_report(self):
        how = ["--plugin", "kdl", "--solver", "kdl-lma:weights=default", "--threads", 1]
        self.ikbench("run", "ur5", "--count", 100, *how, "--no-timing", "--out", "run")
        summary = rows((self.folder / "run/summary.csv").read_text())[0]
        self.assertLess(float(summary["solved_rate"]), 0.02)
        self.assertGreater(float(summary["wrong_claim_rate"]), 0.8)

    def test_it_keeps_the_contract(self):
        self.assertIn(" 0 failed", self.ikbench("check", "--plugin", "kdl", "ur5").stdout)

    def test_both_solvers_have_convergence_curves(self):
        how = ["--plugin", "kdl", "--solver", "kdl-lma", "--solver", "kdl-nr-jl", "--threads", 1]
        self.ikbench(
            "run", "ur5", "--count", 20, *how, "--rounds", 1, "--slice", "100us", "--out", "run"
        )
        with contextlib.closing(sqlite3.connect(self.folder / "run/results.db")) as store:
            curves = store.execute("SELECT MAX(budget) FROM traces GROUP BY variant").fetchall()
        self.assertEqual([budget >= 50 for (budget,) in curves], [True, True])

    def test_it_says_why_it_cannot_take_a_rig(self):
        self.refused("solve", "chain-10", "--plugin", "kdl", "--solver", "kdl-lma", saying="ball")


class PinocchioTest(PeerTest):
    plugin = "pinocchio"

    def test_it_keeps_the_contract(self):
        self.assertNotIn("  skip  ", self.ikbench("check", "--plugin", "pinocchio").stdout)

    def test_no_other_target_is_built_with_its_prefix(self):
        """A conda environment has copies of SQLite, expat, zlib, Eigen and libstdc++."""
        prefixes = build_option("cmake_prefix_path")
        for step in (BUILD / "build.ninja").read_text().split("\n\n"):
            if re.match(r"build [^:]*: c(pp)?_", step):
                is_its_own = re.match(r"build \S*/(\w*pinocchio\S*\.o|mujoco_reference\S*):", step)
                self.assertTrue(is_its_own or not any(each in step for each in prefixes), step)

    def test_it_solves_arms_chains_and_trees(self):
        for scenario in ["ur5", "panda", "chain-10", "chain-tight", "humanoid"]:
            with self.subTest(scenario):
                self.assertGreaterEqual(self.rate(scenario, "pinocchio-lm:restarts=100", 200), 0.99)


class TextbookTest(PeerTest):
    plugin = "textbook"

    def test_it_keeps_the_contract(self):
        self.assertIn("ok    claims are true", self.ikbench("check", "--plugin", "textbook").stdout)

    def test_it_solves_a_chain_of_balls(self):
        rate = self.rate("chain-10", "textbook-fabrik", 200, "--precision", "f32")
        self.assertGreaterEqual(rate, 0.95)


if __name__ == "__main__":
    unittest.main()
