"""Every listed solver gets clear of an obstacle that it would hit if it did not know of it."""

import re
import unittest

from ikbench_testing import CommandTest, rows

FLOOR = "collisions: {obstacles: [{type: box, size: [4, 4, 2], position: [0, 0, -1]}]}\n"
LEG = """rig:
  joints:
    - {name: hip, type: hinge, axis: z}
    - {name: thigh, type: hinge, axis: y, position: [0, 0, 0.1]}
    - {name: knee, type: hinge, axis: y, position: [0.5, 0, 0]}
    - {name: foot, type: fixed, position: [0.5, 0, 0]}
  shapes: {knee: {type: sphere, radius: 0.05}}
goals: [{tip: foot, match: position}]
"""
LIMB = """rig:
  joints:
    - {name: shoulder, type: ball, position: [0, 0, 0.1]}
    - {name: elbow, type: hinge, axis: y, position: [0.5, 0, 0]}
    - {name: hand, type: ball, position: [0.5, 0, 0]}
  shapes: {elbow: {type: sphere, radius: 0.05}}
goals: [{tip: hand, match: pose}]
"""
HEAD = """rig:
  joints:
    - {name: neck, type: ball, position: [0, 0, 0.1]}
    - {name: eye, type: fixed, position: [0, 0, 0.1]}
  shapes: {neck: {type: sphere, radius: 0.05, position: [0.5, 0, 0]}}
goals: [{tip: eye, match: aim}]
"""
PANDA = "rig: panda\ngoals: [{tip: panda_link8, match: pose}]\n"
UR5 = "rig: ur5\ngoals: [{tip: tool0, match: pose}]\n"
SHELF = "collisions: {generate: {scene: shelf, gap: 5cm}}\n"

# The solvers that do not take LIMB, or that have no option `restarts`.
SPECIAL = {
    "aim": ("aim", HEAD, FLOOR),
    "two-bone": ("two-bone", LIMB, FLOOR),
    "limb": ("limb", LIMB, FLOOR),
    "analytic-3r": ("analytic-3r", LEG, FLOOR),
    "analytic-6r": ("analytic-6r", UR5, SHELF),
    "analytic-7r": ("analytic-7r:restarts=100", PANDA, SHELF),
    "lm": ("lm:restarts=100,avoid=off", LIMB, FLOOR),
    "dls": ("dls:restarts=100,avoid=off", LIMB, FLOOR),
}


class CheckAndRestart(CommandTest):
    def outcomes(self, *words):
        return [row["outcome"] for row in rows(self.ikbench(*words).stdout)]

    def assert_gets_clear(self, spec, task, obstacles):
        self.write("among.yaml", task + obstacles + "targets: {from: poses, count: 24}")
        self.ikbench("export", "among.yaml", "--out", spec)
        self.write("blind.yaml", task + f'targets: {{file: "{spec}/targets.csv"}}')
        how = ["--solver", spec, "--threads", 1]
        self.write("blind.csv", self.ikbench("solve", "blind.yaml", *how).stdout)
        blind = self.outcomes("judge", "among.yaml", "--answers", "blind.csv")
        checked = self.outcomes("solve", "among.yaml", *how)
        self.assertIn(("colliding", "solved"), zip(blind, checked, strict=True))
        self.assertNotIn("colliding", checked)

    def test_every_solver_that_takes_single_problems(self):
        listed = re.findall(r"(?m)^([\w-]+): ", self.ikbench("list", "solvers").stdout)
        self.assertLess(set(SPECIAL), set(listed))
        listed.remove("whole-path")  # tests/paths has its own
        for name in listed:
            with self.subTest(name):
                self.assert_gets_clear(*SPECIAL.get(name, (f"{name}:restarts=100", LIMB, FLOOR)))


if __name__ == "__main__":
    unittest.main()
