"""Lists of solutions: `solve --all`, and the scenarios that score them."""

import csv
import json
import math
import unittest
from collections import Counter

import numpy as np
from ikbench_testing import SOURCE, rows
from run_testing import BRIEFLY, ONE_BUILD, PLUGIN, UNTIMED, RunTest
from scipy.spatial.transform import Rotation

CASES = SOURCE / "tests/run/cases"
TIGHT = {"position": 1e-8, "rotation": "1e-8rad"}
SCORES = ["solved", "incomplete", "list_completeness", "list_generating_rate", "list_spread"]
VERDICT = ["problem", "outcome", "position_error", "rotation_error", "iterations", "clearance"]


def lengths(table):
    return list(Counter(row["problem"] for row in table).values())


def joints(row):
    return [float(value) for name, value in row.items() if name not in VERDICT]


def apart(one, other):
    return math.hypot(*(math.remainder(a - b, math.tau) for a, b in zip(one, other, strict=True)))


class ListTest(RunTest):
    def solve(self, *words):
        table = rows(self.ikbench("solve", *words).stdout)
        self.assertEqual({row["outcome"] for row in table}, {"solved"})
        return table

    def scenario(self, count, most=16, **keys):
        settings = {"name": "s", "rig": "offset-wrist-arm", "goals": {"match": "pose"}}
        settings |= {"targets": {"from": "poses", "count": count}, "lists": {"most": most}}
        return self.write("s.yaml", json.dumps(settings | {"tolerance": TIGHT} | keys))


class Solving(ListTest):
    def assert_as_many_as_restarts_find(self, *task):
        listed = self.solve(*task, "--all", "--tol-pos", 1e-9, "--tol-rot", "1e-9rad")
        searched = self.solve(
            *task, "--all", "--tol-pos", 1e-9, "--tol-rot", "1e-9rad", "--solver", "lm:restarts=500"
        )
        self.assertEqual(lengths(listed), lengths(searched))
        for one, other in zip(listed, searched, strict=True):
            self.assertEqual(one["problem"], other["problem"])
            own = [joints(row) for row in listed if row["problem"] == other["problem"]]
            self.assertLess(min(apart(pose, joints(other)) for pose in own), 1e-5)
        return listed

    def test_a_locked_rail_leaves_the_branches_of_six_hinges(self):
        listed = self.assert_as_many_as_restarts_find(CASES / "locked-joint-closed-form/task.yaml")
        self.assertEqual({float(row["x"]) for row in listed}, {1})

    def test_a_calibrated_arm_has_every_branch(self):
        rig = CASES / "all-on-calibrated-arm/arm.urdf"
        listed = self.assert_as_many_as_restarts_find("--rig", rig, "--tip", "tool", "--count", 6)
        self.assertEqual(max(lengths(listed)), 8)

    def test_a_redundant_arm_gives_as_many_as_are_asked_for(self):
        self.assertEqual(lengths(self.solve("panda", "--count", 3, "--all")), [16] * 3)
        words = ["panda", "--count", 9, "--all", "--most", 5]
        self.assertEqual(lengths(self.solve(*words)), [5] * 9)
        self.assertEqual(self.solve(*words, "--threads", 3), self.solve(*words))
        self.refused("solve", "panda", "--all", "--most", 0, saying="--most")


class Scoring(ListTest):
    def test_few_restarts_are_incomplete_and_do_not_win_on_speed(self):
        solvers = ["--solver", "auto", "--solver", "lm:restarts=1", "--solver", "faulty", *PLUGIN]
        words = ["run", self.scenario(24), *solvers, *ONE_BUILD]
        printed = self.ikbench(*words, *BRIEFLY, "--out", "whole").stdout
        by_solver = {row["solver"]: row for row in self.summary("whole")}
        complete, few = by_solver["auto"], by_solver["lm:restarts=1"]
        self.assertEqual([float(complete[name]) for name in SCORES[:4]], [24, 0, 1, 1])
        self.assertGreater(int(few["incomplete"]), 20)
        self.assertAlmostEqual(
            float(few["list_completeness"]),
            float(few["list_length_mean"]) / float(complete["list_length_mean"]),
            places=4,
        )
        self.assertEqual(few["standing"], "")
        self.assertGreater(float(by_solver["faulty"]["list_completeness"]), 0.9)
        self.assertEqual({row["timed_answers_match"] for row in by_solver.values()}, {"1"})
        self.assertIn("complete list", " ".join(printed.split()))

        replay = self.ikbench("explain", "whole", "--solver", "lm:restarts=1", "--problem", 0)
        self.assertRegex(replay.stdout, "incomplete.*\nerrors.*at the list's worst")
        self.assertNotIn("another answer", replay.stderr)

        for index in range(2):
            self.ikbench(*words, "--no-timing", "--shard", f"{index}/2", "--out", f"s{index}")
        self.ikbench("merge", "s0", "s1", "--out", "merged")
        for row in self.summary("merged"):
            for name in SCORES:
                self.assertEqual(row[name], by_solver[row["solver"]][name])

    def judged(self, scenario, table, name):
        with (self.folder / "lists.csv").open("w", newline="") as out:
            writer = csv.DictWriter(out, list(table[0]))
            writer.writeheader()
            writer.writerows(table)
        self.ikbench("judge", scenario, "--answers", "lists.csv", "--out", "run", "--name", name)
        return next(row for row in self.summary("run") if row["solver"] == name)

    def test_outside_lists_lose_by_what_was_planted(self):
        scenario = self.scenario(5, most=20, tolerance={"position": 1e-4, "rotation": "1e-4rad"})
        table = self.solve(scenario)
        first = {}
        for row in table:
            first.setdefault(row["problem"], row)
        turned = first["1"] | {"joint6": float(first["1"]["joint6"]) + 5e-5}
        turned["joint6"] -= math.copysign(math.tau, turned["joint6"])
        wrong = first["2"] | {"joint2": float(first["2"]["joint2"]) / 2}
        kept = [row for row in table if row is not first["0"] and row["problem"] != "3"]
        score = self.judged(scenario, [*kept, turned, wrong], "planted")
        self.assertEqual((score["solved"], score["incomplete"]), ("2", "2"))
        self.assertAlmostEqual(float(score["list_completeness"]), len(kept) / len(table), places=5)
        for name in ["list_duplicate_rate", "list_wrong_rate"]:
            self.assertAlmostEqual(float(score[name]), 1 / (len(kept) + 2), places=5)
        words = ["--answers", "lists.csv", "--out", "short", "--name", "long"]
        self.refused("judge", self.scenario(5, most=1), *words, saying="more than the 1 answers")

    def test_spread_is_the_mean_distance_to_the_nearest_neighbour(self):
        scenario = self.scenario(3, most=4, rig="panda")
        table = self.solve(scenario)
        nearest = [
            min(
                apart(joints(row), joints(other))
                for other in table
                if other is not row and other["problem"] == row["problem"]
            )
            for row in table
        ]
        score = self.judged(scenario, table, "varied")
        self.assertEqual((score["solved"], score["list_generating_rate"]), ("3", ""))
        self.assertAlmostEqual(float(score["list_spread"]), sum(nearest) / 12, places=4)

    def test_a_colliding_solution_is_neither_listed_nor_needed(self):
        shelf = {"generate": {"scene": "shelf", "gap": "3cm"}}
        scenario = self.scenario(12, rig="panda", joints={"panda_joint7": "locked"}, collisions=shelf)
        self.ikbench("run", scenario, "--solver", "auto", *UNTIMED, "--out", "free")
        score = self.summary("free")[0]
        self.assertEqual((score["solved"], float(score["list_generating_rate"])), ("12", 1))

    def test_lists_of_a_path_or_of_no_length_are_refused(self):
        path = {"from": "path", "count": 20, "frames": 10}
        self.refused("run", self.scenario(1, targets=path), saying=["lists", "separate problems"])
        self.refused("run", self.scenario(1, most=0), saying="most: must be from 1 to 256")


def numbers(row, letter):
    return [float(value) for name, value in row.items() if name[0] == letter]


def rig_of(row):
    """An arm of IK-Geo's tables: its axes H and offsets P, in the base's frame at the zero pose."""
    axes, offsets = numbers(row, "H"), numbers(row, "P")
    links = [{"name": "base", "type": "fixed"}]
    for i in range(6):
        links.append({"name": f"j{i}", "type": "hinge", "axis": axes[3 * i : 3 * i + 3]})
        links[-1]["position"] = offsets[3 * i : 3 * i + 3]
    return {"joints": [*links, {"name": "tool", "type": "fixed", "position": offsets[18:]}]}


class PublicArms(ListTest):
    def setUp(self):
        super().setUp()
        self.files = self.public_rig("../problems/general6r")

    def test_the_random_arms_of_ik_geo_list_their_published_pose(self):
        arms = [row for path in self.files.glob("*.csv") for row in rows(path.read_text())]
        self.assertEqual(len(arms), 30)
        for row in arms:
            self.write("arm.yaml", json.dumps({"version": 1} | rig_of(row)))
            turn = Rotation.from_matrix(np.reshape(numbers(row, "R"), (3, 3), order="F"))
            target = [*numbers(row, "T"), *turn.as_quat()]
            self.write("target.csv", "x,y,z,qx,qy,qz,qw\n" + ",".join(map(str, target)))
            task = ["--rig", "arm.yaml", "--tip", "tool"]
            listed = self.solve(*task, "--targets", "target.csv", "--all", "--tol-pos", 1e-8)
            self.assertLess(min(apart(numbers(row, "Q"), joints(one)) for one in listed), 1e-8)

    def test_offset_wrists_have_complete_lists(self):
        tips = {"fanuc_crx10ial": "tool0", "kinova_jaco2_j2n6s300": "j2n6s300_end_effector"}
        for name, tip in tips.items():
            goal = {"tip": tip, "match": "pose"}
            scenario = self.scenario(100, rig=str(self.files / f"{name}.urdf"), goals=goal)
            self.ikbench("run", scenario, "--solver", "auto", *UNTIMED, "--out", name)
            self.assertEqual(self.summary(name)[0]["solved"], "100")


if __name__ == "__main__":
    unittest.main()
