"""Cases that FABRIK's default form once got wrong."""

import itertools
import math
import unittest

from ikbench_testing import CommandTest, rows

LEG = """
rig:
  joints:
    - {name: thigh, type: ball, axis: y}
    - {name: shin, type: ball, axis: y, position: [0, -0.45, 0], rotation: [10deg, 0, 0] %s}
    %s
    - {name: foot, type: fixed, position: [0, -0.45, 0]}
goals: [{tip: foot, match: position %s}]
start: rest
"""
POLE = ", pole: [0, -0.4, 1]"
THIRD_BONE = "- {name: ankle, type: ball, axis: y, position: [0, -0.4, 0]}"


class Fabrik(CommandTest):
    def solved(self, task, targets, precision):
        self.write("task.yaml", task)
        self.write("t.csv", "x,y,z\n" + "".join(f"{x},{y},{z}\n" for x, y, z in targets))
        how = ("--solver", "fabrik", "--precision", precision)
        table = rows(self.ikbench("solve", "task.yaml", "--targets", "t.csv", *how).stdout)
        self.assertEqual([row["outcome"] for row in table], ["solved"] * len(targets))
        return table

    def test_a_target_on_a_joint(self):
        task = "rig: {chain: {bones: %d, length: 40}}\ngoals: [{tip: tip, match: position}]\nstart: rest"
        for bones, precision in itertools.product([2, 3, 6], ["f32", "f64"]):
            self.solved(task % bones, [(0, 0, 40 * i) for i in range(bones)], precision)

    def test_a_bone_of_no_length(self):
        task = LEG % ("", "- {name: ankle, type: ball}", "")
        self.solved(task, [(0.3, -0.5, 0.2), (0.1, 0.2, 0.3)], "f64")

    def test_no_bone_rolls_where_nothing_asks_it_to(self):
        targets = [(x, -0.7, 0) for x in (-0.4, -0.1, -0.02, 0, 0.02, 0.2)]
        legs = [
            (LEG % ("", "", POLE), ["shin"]),
            (LEG % (", swing: 150deg", "", POLE), ["shin"]),
            (LEG % (", swing: 150deg", "", ""), ["thigh", "shin"]),
            (LEG % ("", THIRD_BONE, POLE), ["ankle"]),
        ]
        for (task, bones), precision in itertools.product(legs, ["f32", "f64"]):
            for row, bone in itertools.product(self.solved(task, targets, precision), bones):
                roll = 2 * math.atan(float(row[bone + ".qy"]) / float(row[bone + ".qw"]))
                self.assertLess(abs(roll), 1e-3, task)


if __name__ == "__main__":
    unittest.main()
