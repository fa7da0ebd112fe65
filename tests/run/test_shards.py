"""Shards merge to exactly a whole run, or are refused by name."""

import json
import unittest

from run_testing import BRIEFLY, ONE_BUILD, PLUGIN, UNTIMED, RunTest


class Merging(RunTest):
    def shards(self, count, *words):
        for index in range(count):
            self.ikbench("run", *words, "--shard", f"{index}/{count}", "--out", f"s{index}")
        return [f"s{index}" for index in reversed(range(count))]

    def assert_same_rows(self, *queries):
        for sql in queries:
            self.assertTrue(self.query("whole", sql), sql)
            self.assertEqual(self.query("merged", sql), self.query("whole", sql), sql)

    def test_merged_quality_equals_a_whole_run(self):
        crashing = "faulty:fault=crash,at=44"
        words = ["arm.yaml", "path.yaml", "--solver", "lm:restarts=1", "--solver", crashing]
        words += [*PLUGIN, *ONE_BUILD, *BRIEFLY]
        self.ikbench("run", *words, "--out", "whole")
        self.ikbench("merge", *self.shards(3, *words), "--out", "merged")
        self.assertEqual([row["problems"] for row in self.summary("s1")], ["17", "17", "20", "20"])
        self.assertEqual(self.quality("merged"), self.quality("whole"))
        self.assertEqual(
            self.verdicts("merged", "lm:restarts=1"), self.verdicts("whole", "lm:restarts=1")
        )
        self.assert_same_rows(
            "SELECT name, problem_hash FROM scenarios",
            "SELECT * FROM faults",
            "SELECT * FROM targets",
            "SELECT variant, budget, samples FROM traces WHERE variant IN (1, 3) ORDER BY 1, 2",
        )

    def test_merged_motion_figures_equal_a_whole_run(self):
        words = ["limb-pole", "--count", "600", "--solver", "ccd", *UNTIMED]
        self.ikbench("run", *words, "--out", "whole")
        self.ikbench("merge", *self.shards(2, *words), "--out", "merged")
        self.assertTrue(self.summary("whole")[0]["jitter"])
        self.assertEqual(self.quality("merged"), self.quality("whole"))
        self.assert_same_rows("SELECT * FROM motion_tallies", "SELECT * FROM sketches")

    def test_more_shards_than_problems(self):
        words = ["limb.yaml", "--count", "2", *ONE_BUILD, *BRIEFLY]
        self.ikbench("merge", *self.shards(3, *words), "--out", "merged")
        self.assertEqual(self.summary("merged")[0]["problems"], "2")

    def test_timings_of_different_cpus_stay_apart(self):
        shards = self.shards(2, "limb.yaml", *ONE_BUILD, *BRIEFLY)
        self.query("s0", "UPDATE timings SET ns_per_solve = 100")
        self.query("s1", "UPDATE timings SET ns_per_solve = 900")
        self.query("s1", "UPDATE machines SET cpu = 'another'")
        self.ikbench("merge", *shards, "--out", "merged")
        by_machine = "SELECT cpu = 'another', AVG(ns_per_solve), MIN(round) FROM timings"
        by_machine += " JOIN machines ON id = machine GROUP BY id"
        self.assertEqual(self.query("merged", by_machine), [(0, 100, 0), (1, 900, 3)])
        self.assertLessEqual({float(r["ns_per_solve"]) for r in self.summary("merged")}, {100, 900})
        entries = json.loads((self.folder / "merged/benchmark.json").read_text())["benchmarks"]
        self.assertEqual([e["real_time"] for e in entries if "aggregate_name" in e], [100, 900])

    def test_a_shard_that_does_not_belong_is_named(self):
        base = ["limb.yaml", *UNTIMED]
        self.shards(3, *base)
        for name, words in {
            "seed": ["--seed", "9", "--shard", "2/3"],
            "loose": ["--tol-pos", "0.5", "--shard", "2/3"],
            "ccd": ["--solver", "ccd", "--shard", "2/3"],
            "fourth": ["--shard", "2/4"],
            "whole": [],
        }.items():
            self.ikbench("run", *base, *words, "--out", name)
        for last, saying in [
            ([], "missing shard 2/3"),
            (["s1"], "shard 1/3 is repeated"),
            (["seed"], ["shard 2/3 in seed", "seed 9"]),
            (["loose"], ["shard 2/3 in loose", "tolerances"]),
            (["ccd"], ["shard 2/3 in ccd", "has ccd"]),
            (["fourth"], "shard 2/4 in fourth"),
            (["whole"], "whole is a whole run"),
            (["nowhere"], "nowhere holds no run"),
        ]:
            self.refused("merge", "s0", "s1", *last, "--out", "merged", saying=saying)
        self.refused("merge", "s0", "s1", "s2", "--out", "whole", saying="already holds")
        self.refused("run", "--resume", "--shard", "1/3", "--out", "s0", saying="shard 0/3")
        self.query("s2", "UPDATE run SET value = 'running' WHERE key = 'state'")
        self.refused("merge", "s0", "s1", "s2", "--out", "merged", saying=["2/3", "unfinished"])
        self.assertFalse((self.folder / "merged").exists())


if __name__ == "__main__":
    unittest.main()
