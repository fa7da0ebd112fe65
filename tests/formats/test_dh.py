"""Denavit-Hartenberg tables, against the textbook matrices and two makers' arms."""

import json
import unittest

import numpy as np
from formats_testing import FormatTest, position, rotation, transform
from ikbench_testing import rows
from scipy.spatial.transform import Rotation

UR5 = """
dh:
  convention: standard
  angles: deg
  base: {rotation: [0, 0, 180]}
  joints:
    - {d: 0.089159, alpha: 90}
    - {a: -0.425}
    - {a: -0.39225, limits: [-180, 180]}
    - {d: 0.10915, alpha: 90}
    - {d: 0.09465, alpha: -90}
    - {d: 82.3mm}
"""
PANDA = """
dh:
  convention: modified
  tool: {position: [0, 0, 0.107]}
  joints:
    - {d: 0.333}
    - {alpha: -90deg}
    - {alpha: 90deg, d: 0.316}
    - {alpha: 90deg, a: 0.0825}
    - {alpha: -90deg, a: -0.0825, d: 0.384}
    - {alpha: 90deg}
    - {alpha: 90deg, a: 0.088}
"""


def row_matrix(convention, a, alpha, d, theta):
    ct, st, ca, sa = np.cos(theta), np.sin(theta), np.cos(alpha), np.sin(alpha)
    if convention == "standard":
        top = [[ct, -st * ca, st * sa, a * ct], [st, ct * ca, -ct * sa, a * st], [0, sa, ca, d]]
    else:
        top = [[ct, -st, 0, a], [st * ca, ct * ca, -sa, -d * sa], [st * sa, ct * sa, ca, d * ca]]
    return np.array([*top, [0, 0, 0, 1]])


class DhTest(FormatTest):
    def posed(self, rig, names, values):
        table = ",".join(names) + "\n" + ",".join(map(str, values))
        return self.fk(rig, "--joints", self.write("joints.csv", table))

    def test_every_frame_is_the_product_of_the_rows(self):
        random = np.random.default_rng(1)
        kinds = ["hinge", "slider", "hinge", "prismatic", "revolute"]
        for convention in ("standard", "modified"):
            table, values = random.uniform(-3, 3, (5, 4)), random.uniform(-3, 3, 5)
            ends = random.uniform(-1, 1, (2, 2, 3))
            joints = [
                {"type": kind, **dict(zip(("a", "alpha", "d", "theta"), row, strict=True))}
                for kind, row in zip(kinds, table.tolist(), strict=True)
            ]
            joints[0]["offset"], joints[1]["offset"] = joints[0].pop("theta"), joints[1].pop("d")
            base, tool = ({"position": at, "rotation": turn} for at, turn in ends.tolist())
            dh = {"convention": convention, "joints": joints, "base": base, "tool": tool}
            rig = self.write("arm.yaml", json.dumps({"dh": dh}))
            links = self.posed(rig, [f"joint{i + 1}" for i in range(5)], values)
            self.assertEqual(list(links), [f"link{i}" for i in range(6)] + ["tool"])
            frame, last = (transform(at, Rotation.from_euler("xyz", turn)) for at, turn in ends)
            for i, row in enumerate(table):
                row[2 if i % 2 else 3] += values[i]
                frame = frame @ row_matrix(convention, *row)
                self.assert_frame(links[f"link{i + 1}"], frame)
            self.assert_frame(links["tool"], frame @ last)

    def test_the_makers_tables_give_the_built_in_arms(self):
        ur5 = ["shoulder_pan", "shoulder_lift", "elbow", "wrist_1", "wrist_2", "wrist_3"]
        for text, name, tip, joints in (
            (UR5, "ur5", "tool0", [each + "_joint" for each in ur5]),
            (PANDA, "panda", "panda_link8", [f"panda_joint{i + 1}" for i in range(7)]),
        ):
            values = np.linspace(-1.1, 0.9, len(joints))
            names = [f"joint{i + 1}" for i in range(len(joints))]
            ours = self.posed(self.write("arm.yaml", text), names, values)["tool"]
            wanted = self.posed(name, joints, values)[tip]
            self.assert_frame(ours, transform(position(wanted), rotation(wanted)))

    def test_a_table_in_a_scenario_has_a_closed_form(self):
        scenario = self.write("s.yaml", "rig:" + UR5.replace("\n", "\n  "))
        flags = ["--solver", "analytic-6r", "--precision", "f64", "--count", 50, "--no-timing"]
        self.ikbench("run", scenario, *flags, "--out", "run")
        summary = rows((self.folder / "run/summary.csv").read_text())
        self.assertEqual({row["solved"] for row in summary}, {"50"})

    def test_units_and_limits(self):
        text = """unit: mm
dh: {convention: standard, angles: deg, joints: [{a: 30cm, limits: [-90, 1rad]},
     {name: lift, type: slider, limits: [0, 250]}]}"""
        described = self.ikbench("inspect", "--rig", self.write("arm.yaml", text)).stdout
        self.assertIn("-1.5708 to 1\n", described)
        self.assertIn("0 to 250\n", described)
        self.assert_at(self.fk("arm.yaml")["tool"], [300, 0, 0])

    def test_degrees_without_a_unit_draw_a_warning(self):
        rig = self.write("arm.yaml", "dh: {convention: standard, joints: [{alpha: 90}]}")
        self.assert_one_warning(self.ikbench("fk", "--rig", rig), "arm.yaml:1", "90deg")

    def test_bad_tables_are_refused_by_cause(self):
        standard = "convention: standard, joints: "
        for text, phrase in (
            ("joints: [{a: 1}]", "convention: modified"),
            ("convention: craig, joints: [{a: 1}]", "modified"),
            (standard + "[]", "1 to 10000 rows"),
            (standard + "[[1, 0, 0, 0]]", "expected"),
            (standard + "[{alfa: 1}]", "did you mean 'alpha'"),
            (standard + "[{theta: 1, offset: 1}]", "another name"),
            (standard + "[{a: 90deg}]", "90deg"),
            (standard + "[{limits: [1, 0]}]", "above the upper"),
        ):
            with self.subTest(text):
                self.assert_file_refused("arm.yaml", f"dh: {{{text}}}", phrase)


if __name__ == "__main__":
    unittest.main()
