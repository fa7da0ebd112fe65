"""Collisions from a scenario to its verdicts, store, report, replay and export."""

import json
import math
import struct
import unittest

from ikbench_testing import rows
from run_testing import BRIEFLY, ONE_BUILD, UNTIMED, RunTest

# Two unit bones in a plane. (1, 1) is met with the elbow's ball at (1, 0) or at (0, 1).
ARM = """version: 1
joints:
  - {name: shoulder, type: hinge, axis: z}
  - {name: elbow, type: hinge, axis: z, position: [1, 0, 0]}
  - {name: hand, type: fixed, position: [1, 0, 0]}
shapes:
  elbow: {type: sphere, radius: 0.1}
"""
SCENARIO = """name: posts
rig: elbow.yaml
goals: [{tip: hand, match: position}]
targets: {file: targets.csv}
start: {elbow: 1.5}
tolerance: {position: 1e-9}
collisions:
  problems:
    - {group: open, obstacles: [{name: far post, type: sphere, radius: 0.1, position: [1.5, 0, 0]}]}
    - {group: open, obstacles: [{name: near post, type: sphere, radius: 0.2, position: [1.25, 0, 0]}]}
    - group: <shut>
      obstacles: [{name: slab, type: box, size: [4, 4, 0.2]}]
"""
FILTERING = ["--solver", "lm:avoid=off"]  # which keeps an answer that collides
SHELF = ["panda-shelf", "--count", 40]


class Collisions(RunTest):
    def setUp(self):
        super().setUp()
        self.write("elbow.yaml", ARM)
        self.write("posts.yaml", SCENARIO)
        self.write("targets.csv", "x,y,z\n" + "1,1,0\n" * 3)
        self.write("answers.csv", "shoulder,elbow\n" + f"0,{math.pi / 2}\n" * 3)

    def run_posts(self):
        return self.ikbench("run", "posts.yaml", *FILTERING, *UNTIMED, "--out", "run")

    def test_each_answer_is_judged_among_its_own_obstacles(self):
        judged = rows(self.ikbench("judge", "posts.yaml", "--answers", "answers.csv").stdout)
        self.assertEqual([row["outcome"] for row in judged], ["solved", "colliding", "colliding"])
        for row, expected in zip(judged, [0.3, -0.05, -0.2], strict=True):
            self.assertAlmostEqual(float(row["clearance"]), expected, 12)

    def test_the_table_of_solve_is_one_that_judge_reads(self):
        solved = self.ikbench("solve", *SHELF).stdout
        done = self.ikbench("judge", *SHELF, "--answers", self.write("solved.csv", solved))
        self.assertEqual(done.stderr, "")
        for ours, again in zip(rows(solved), rows(done.stdout), strict=True):
            self.assertLessEqual(again.items(), ours.items())
        self.assertNotIn("clearance", self.ikbench("solve", "panda", "--count", 1).stdout)

    def test_the_report_names_the_model_and_goes_by_group(self):
        printed = " ".join(self.run_posts().stdout.split())
        [summary] = self.summary("run")
        self.assertEqual([summary[key] for key in ["solved", "colliding"]], ["1", "2"])
        self.assertEqual(summary["known_reachable"], "2")  # nothing free reaches the third
        self.assertAlmostEqual(float(summary["colliding_rate"]), 2 / 3)
        self.assertAlmostEqual(float(summary["clearance_p50"]), 0.3, 6)
        self.assertAlmostEqual(float(summary["clearance_min"]), -0.2, 6)
        model = summary["collision_model"]
        self.assertIn("1 sphere", model)
        self.assertIn(model, printed)

        self.ikbench("report", "run", "--format", "html,csv,json")
        self.assertIn(model, json.loads((self.folder / "run/report.json").read_text())["methods"])
        self.assertNotIn("<shut>", (self.folder / "run/report.html").read_text())
        groups = rows((self.folder / "run/tables/posts-groups.csv").read_text())
        self.assertEqual(
            [(row["group"], row["problems"], float(row["solved_rate"])) for row in groups],
            [("<shut>", "1", 0), ("open", "2", 0.5)],
        )

    def test_explain_names_the_pair(self):
        self.run_posts()
        told = self.ikbench("explain", "run", "--problem", 1).stdout
        self.assertRegex(told, r"outcome +colliding")
        self.assertRegex(told, r"clearance +-0.05, between 'elbow' and 'near post'")
        self.assertRegex(told, r"1.05, \S+, \S+ on 'near post'")
        [scene] = self.folder.glob("run/explain/posts-lm*-1-scene.csv")
        drawn = rows(scene.read_text())
        self.assertLessEqual({"elbow", "near post", "collision"}, {row["series"] for row in drawn})

    def test_export_writes_the_model_and_each_problems_obstacles(self):
        self.ikbench("export", "posts.yaml", "--out", "out")
        [part] = json.loads((self.folder / "out/task.json").read_text())["collisions"]["parts"]
        self.assertEqual((part["joint"], part["shapes"][0]["radius"]), (1, 0.1))
        last = rows((self.folder / "out/obstacles.csv").read_text())[2]
        self.assertEqual(
            [last[key] for key in ["problem", "name", "kind", "half_x"]], ["2", "slab", "box", "2"]
        )

    def test_shards_merge_to_the_whole_run(self):
        words = ["run", "posts.yaml", *FILTERING, *UNTIMED]
        self.run_posts()
        for index in range(2):
            self.ikbench(*words, "--shard", f"{index}/2", "--out", f"part{index}")
        self.ikbench("merge", "part0", "part1", "--out", "merged")
        self.assertEqual(self.quality("merged"), self.quality("run"))
        self.assertEqual(self.value("merged", "SELECT COUNT(*) FROM scene_groups"), 3)

    def test_damaged_clearances_and_groups_are_refused(self):
        self.run_posts()
        self.query("run", "UPDATE units SET clearances = SUBSTR(clearances, 1, 8)")
        self.refused("report", "run", saying="a clearance for each verdict")
        self.query("run", "DELETE FROM scene_groups WHERE scene = 1")
        self.refused("report", "run", saying="not numbered from 0")

    def test_every_pass_of_a_run_sees_the_obstacles(self):
        solver = ["--solver", "lm:restarts=10"]
        self.ikbench("run", *SHELF, *solver, *ONE_BUILD, *BRIEFLY, "--out", "run")
        [summary] = self.summary("run")
        self.assertEqual(summary["timed_answers_match"], "1")
        self.assertEqual(float(summary["wrong_claim_rate"]), 0)
        solved = rows(self.ikbench("solve", *SHELF, *solver, "--isa", "scalar").stdout)
        stored = struct.iter_unpack("<f", self.value("run", "SELECT clearances FROM units"))
        for row, (clearance,) in zip(solved, stored, strict=True):
            self.assertAlmostEqual(float(row["clearance"]), clearance, 6)


if __name__ == "__main__":
    unittest.main()
