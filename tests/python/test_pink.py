"""The Pink peer, in the interpreter that IKBENCH_TEST_PINK names."""

import itertools
import math
import os
import unittest

from ikbench_testing import rows
from run_testing import UNTIMED, RunTest

FAST = "extends: ur5-path\nname: fast\ntargets: {from: path, count: 100, frames: 100, speed: 8}"
MIXED = """\
name: mixed
rig:
  joints:
    - {name: root, type: floating}
    - {name: rail, type: slider, axis: [1, 0, 0], limits: [-0.2, 0.2]}
    - {name: shoulder, type: ball, position: [0, 0, 0.3]}
    - {name: hand, type: fixed, position: [0, 0.1, 0.3]}
    - {name: knee, parent: root, type: hinge, axis: [0, 1, 1], limits: [0, 2]}
    - {name: foot, type: fixed, position: [0.3, 0, 0]}
goals: [{tip: hand, match: position}, {tip: foot, match: orientation}]
targets: {from: poses, count: 20}
"""


class Pink(RunTest):
    def ikbench(self, *words, **options):
        if not os.environ.get("IKBENCH_TEST_PINK"):
            self.skipTest("IKBENCH_TEST_PINK is not set")
        variables = {"IKBENCH_PYTHON": os.environ["IKBENCH_TEST_PINK"], "PYTHONPATH": ""}
        return super().ikbench(*words, "--plugin", "pink", env=variables, **options)

    def test_it_tracks_and_its_claims_are_true(self):
        self.write("mixed.yaml", MIXED)
        scenarios = ["ur5-path", "panda-path", "mixed.yaml", "--count", 100]
        self.ikbench("run", *scenarios, "--solver", "pink", *UNTIMED, "--out", "run")
        verdicts = self.verdicts("run", "pink")
        self.assertEqual(len(verdicts), 300)
        self.assertEqual({(each.outcome, each.claimed) for each in verdicts}, {(0, 1)})

    def test_the_timed_form_keeps_to_the_speed_limits(self):
        self.write("fast.yaml", FAST)
        steps = {}
        for solver in ("pink", "pink-timed"):
            table = rows(self.ikbench("solve", "fast.yaml", "--solver", solver).stdout)
            angles = [float(row["elbow_joint"]) for row in table]
            steps[solver] = max(abs(b - a) for a, b in itertools.pairwise(angles))
        self.assertGreater(steps["pink"], math.pi / 60)
        self.assertAlmostEqual(steps["pink-timed"], math.pi / 60, 6)

    def test_with_restarts_it_solves_from_cold_starts(self):
        printed = self.ikbench("solve", "panda", "--count", 20, "--solver", "pink:restarts=50")
        self.assertEqual({row["outcome"] for row in rows(printed.stdout)}, {"solved"})

    def test_it_declines_limits_that_it_cannot_express(self):
        refusal = self.ikbench("solve", "chain-tight", "--solver", "pink", status=2).stderr
        self.assertIn("no limits for ball joints", refusal)


if __name__ == "__main__":
    unittest.main()
