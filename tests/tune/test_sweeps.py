"""Sweeps in the solver specs of `run`."""

import unittest

import numpy as np
from run_testing import UNTIMED, RunTest


class SweepTest(RunTest):
    def run_specs(self, out, *specs, flags=()):
        solvers = [word for spec in specs for word in ["--solver", spec]]
        self.ikbench("run", "arm.yaml", "--count", 20, *solvers, *UNTIMED, "--out", out, *flags)

    def test_lists_and_ranges_give_the_values_that_numpy_does(self):
        expected = {
            "lm:lambda=0.001..10:log6": np.geomspace(0.001, 10, 6),
            "dls:max-step=1..0:7": np.linspace(1, 0, 7),
            "ccd:relax=1.00001..1.00005:5": np.linspace(1.00001, 1.00005, 5),
            "limb:swivel=-0.3..0.6:4": [-0.3, 0, 0.3, 0.6],
            "jt:iterations=7/2..4/3/10..1000:log3": [7, 2, 3, 4, 10, 100, 1000],
            "fabrik:restarts=1..3:log9": [1, 2, 3],
        }
        self.solvers_may_decline = True  # limb, whose option can be negative, takes no UR5
        self.run_specs("run", *expected)
        for sweep, values in expected.items():
            with self.subTest(sweep):
                specs = self.query("run", "SELECT solver FROM variants WHERE sweep = ?", sweep)
                found = [float(spec.split("=")[1]) for (spec,) in specs]
                step = np.abs(np.diff(values)).min()
                np.testing.assert_allclose(found, values, rtol=5e-4 if step > 1e-3 else 1e-9)

    def test_each_point_is_the_solver_that_its_spec_names(self):
        sweep = "lm:iterations=3/30,lambda=0.1,limits=clamp/drop"
        points = [
            f"lm:iterations={iterations},lambda=0.1,limits={limits}"
            for iterations in [3, 30]
            for limits in ["clamp", "drop"]
        ]
        self.run_specs("swept", sweep)
        self.run_specs("typed", *points)
        self.assertEqual(self.quality("swept"), self.quality("typed"))
        self.assertGreater(len({row["solved_rate"] for row in self.quality("swept")}), 1)
        marks = "SELECT DISTINCT sweep, sweep_keys FROM variants"
        self.assertEqual(self.query("swept", marks), [(sweep, "iterations,limits")])
        self.assertEqual(self.query("typed", marks), [(None, None)])

    def test_a_point_that_is_in_the_run_already_joins_the_sweep(self):
        self.run_specs("together", "lm:restarts=1", "lm:restarts=0/1")
        self.run_specs("added", "lm:restarts=1")
        self.run_specs("added", "lm:restarts=0/1", flags=["--add"])
        self.run_specs("added", "lm:restarts=0/1", flags=["--resume"])
        for run in ["together", "added"]:
            self.assertEqual(
                self.query(run, "SELECT sweep FROM variants"), [("lm:restarts=0/1",)] * 2
            )

    def test_a_scenario_file_may_sweep(self):
        self.write("swept.yaml", "extends: arm.yaml\nsolvers: [lm:lambda=0.01..1:log3]\n")
        self.ikbench("run", "swept.yaml", *UNTIMED, "--out", "run")
        self.assertEqual(
            [row["solver"] for row in self.summary("run")],
            ["lm:lambda=0.01", "lm:lambda=0.1", "lm:lambda=1"],
        )

    def test_mistakes_are_named(self):
        for spec, saying in {
            "lm:lambda=0.1..1": "say how many values lambda takes",
            "lm:lambda=0..1:log5": "ends above 0",
            "lm:lambda=0..1:1": "not ':1'",
            "lm:lambda=0..1:0.1": "not ':0.1'",
            "lm:lambda=0...1:5": "two dots",
            "lm:lambda=1:2..3": "FIRST..LAST",
            "lm:lambda=0.1,0.2": "joined by '/'",
            "lm:lambda=0.1/": "not ''",
            "lm:lambda=-1..1:3": "from 0 to",
            "lm:lambda=nan..1:3": "not 'nan'",
            "lm:iterations=1.5..3": "whole number",
            "lm:limits=clamp..drop": "has no range",
            "lm:limits=clamp/dorp": "not 'dorp'",
            "lm:lamda=1/2": "did you mean 'lambda'",
            "lm:lambda=1/2,lambda=3": "given twice",
            "lm:iterations=1..1000000": "more than 4096 values",
            "lm:iterations=1..100,restarts=1..100": "10000 points",
        }.items():
            with self.subTest(spec):
                words = ["run", "arm.yaml", "--solver", spec, "--out", "run"]
                self.refused(*words, saying=[f"solver '{spec}'", saying])
                self.assertFalse((self.folder / "run").exists())


if __name__ == "__main__":
    unittest.main()
