"""verdicts.csv, traces.csv and timings.csv against the store's blobs and the summary."""

import re
import shutil
import statistics
import struct
import unittest
from collections import Counter

from ikbench_testing import SOURCE, rows
from run_testing import BRIEFLY, ONE_BUILD, PLUGIN, UNTIMED, RunTest
from test_collisions import ARM, SCENARIO

TABLES = ["verdicts", "traces", "timings"]


def single(text):
    return struct.unpack("f", struct.pack("f", float(text)))[0]


def column(table, name):
    return [row[name] for row in table]


class Rows(RunTest):
    def tables(self, run, *words):
        self.ikbench("report", run, "--format", ",".join(TABLES), "--out", "rows", *words)
        return [rows((self.folder / f"rows/{name}.csv").read_text()) for name in TABLES]

    def latencies(self, run, solver):
        sql = "SELECT ns FROM latencies JOIN variants ON id = variant WHERE solver = ?"
        return [ns for (ns,) in struct.iter_unpack("<f", self.value(run, sql, solver))]

    def test_a_run_of_format_1_is_written_as_stored(self):
        shutil.copytree(SOURCE / "tests/run/format-1", self.folder / "old")
        verdicts, traces, timings = self.tables("old")
        (summary,) = self.summary("rows")
        self.assertEqual(column(verdicts, "problem"), [str(problem) for problem in range(32)])
        for row, stored in zip(verdicts, self.verdicts("old", "lm"), strict=True):
            errors = single(row["position_error"]), single(row["rotation_error"])
            self.assertEqual(errors, stored[:2])
            said = [int(row[name]) for name in ("iterations", "searches", "claimed")]
            self.assertEqual(said, [stored.iterations, stored.searches, stored.claimed])
            self.assertEqual(row["clearance"] + row["list_length"] + row["fault"], "")
        for outcome, count in Counter(column(verdicts, "outcome")).items():
            self.assertEqual(int(summary[outcome.replace("-", "_")]), count)
        self.assertEqual(
            [single(row["latency_ns"]) for row in verdicts], self.latencies("old", "lm")
        )
        self.assertEqual(
            [
                (int(row["budget"]), single(row["position_error"]), int(row["solved"]))
                for row in traces
            ],
            [
                (b, s.position, s.solved)
                for b, step in self.trace("old", "lm").items()
                for s in step
            ],
        )
        median = statistics.median(map(float, column(timings, "ns_per_solve")))
        self.assertEqual(median, float(summary["ns_per_solve"]))

        page = (SOURCE / "docs/reports.md").read_text().partition("## Single measurements")[2]
        for name in [*verdicts[0], *traces[0], *timings[0]]:
            self.assertIn(name, re.findall(r"`(\w+)`", page.partition("## Figures")[0]))
        self.refused("compare", "old", "old", "--format", "verdicts", "--out", "c", saying="report")

    def test_latencies_stay_with_their_problems_past_a_clip_that_crashed(self):
        spec = "faulty:fault=crash,at=13"
        words = [*PLUGIN, "--solver", f"-1={spec}", "--solver", "lm", "--count", 40]
        self.ikbench("run", "path.yaml", *words, *ONE_BUILD, *BRIEFLY, "--out", "run")
        self.assertFalse((self.folder / "run/verdicts.csv").exists())
        verdicts, traces, _ = self.tables("run", "--solver", "faulty")
        self.assertEqual({(row["solver"], row["label"]) for row in verdicts}, {(spec, "'-1")})
        (crashed,) = [row for row in verdicts if row["fault"]]
        shown = [crashed[name] for name in ("problem", "clip", "frame", "outcome", "iterations")]
        self.assertEqual(shown, ["13", "1", "3", "crashed", ""])
        self.assertEqual(crashed["fault"], self.value("run", "SELECT cause FROM faults"))
        stored = self.latencies("run", spec)
        written = [text and single(text) for text in column(verdicts, "latency_ns")]
        self.assertEqual(written, stored[:10] + [""] * 10 + stored[10:])
        self.assertEqual({row["clip"] for row in traces if not row["position_error"]}, {"1"})

        # The report pairs them so too: lm is made to take twice as long on every problem.
        doubled = struct.pack("<40f", *(2 * ns if ns else 1e9 for ns in written))
        self.query("run", "UPDATE latencies SET ns = ? WHERE variant = 2", doubled)
        self.ikbench("report", "run", "--format", "csv", "--baseline", spec)
        (test,) = rows((self.folder / "run/tables/path-tests.csv").read_text())
        self.assertAlmostEqual(float(test["latency_ratio"]), 2)

    def test_a_shard_has_its_own_problems_and_latencies(self):
        self.ikbench("run", "arm.yaml", *ONE_BUILD, *BRIEFLY, "--shard", "1/2", "--out", "run")
        verdicts, _, _ = self.tables("run")
        first = self.value("run", "SELECT first FROM units")
        self.assertGreater(first, 0)
        self.assertEqual(column(verdicts, "problem"), [str(p) for p in range(first, 50)])
        self.assertEqual(
            [single(row["latency_ns"]) for row in verdicts], self.latencies("run", "lm")
        )

    def test_clearances_and_groups(self):
        self.write("elbow.yaml", ARM)
        self.write("posts.yaml", SCENARIO)
        self.write("targets.csv", "x,y,z\n1,1,0\n1,1,0\n5,0,0\n")
        self.write("answers.csv", "shoulder,elbow\n" + "0,1.5707963267948966\n" * 3)
        self.ikbench("judge", "posts.yaml", "--answers", "answers.csv", "--out", "r", "--name", "a")
        verdicts, traces, timings = self.tables("r")
        self.assertEqual((traces, timings), ([], []))
        self.assertEqual(column(verdicts, "outcome"), ["solved", "colliding", "unreachable"])
        self.assertEqual(column(verdicts, "group"), ["open", "open", "<shut>"])
        self.assertEqual(column(verdicts, "claimed"), [""] * 3)
        self.assertEqual(verdicts[2]["reachability"], "unreachable")
        self.assertEqual(column(verdicts[:2], "excess_error"), ["", ""])
        self.assertAlmostEqual(float(verdicts[2]["excess_error"]), 17**0.5 - 3, 6)
        for text, expected in zip(column(verdicts, "clearance"), [0.3, -0.05, -0.2], strict=True):
            self.assertAlmostEqual(float(text), expected, 6)

    def test_the_scores_of_lists_add_up_to_the_summary(self):
        words = ["offset-wrist-all", "--count", 4, "--solver", "lm:restarts=5", *UNTIMED]
        self.ikbench("run", *words, "--out", "run")
        verdicts, _, _ = self.tables("run")
        (summary,) = self.summary("run")
        found, needed, entries = (
            sum(map(int, column(verdicts, f"list_{name}")))
            for name in ("found", "needed", "length")
        )
        self.assertAlmostEqual(found / needed, float(summary["list_completeness"]))
        self.assertAlmostEqual(entries / 4, float(summary["list_length_mean"]))
        for row in verdicts:
            self.assertEqual(row["outcome"] == "solved", row["list_found"] == row["list_needed"])
        self.query("run", "UPDATE lists SET first = 1")
        self.refused("report", "run", "--format", "verdicts", saying="scores of its lists")


if __name__ == "__main__":
    unittest.main()
