"""A results.db of format 1 opens whole, and changes only when a run is written to it."""

import shutil
import sqlite3
import struct
import unittest
from contextlib import closing

from ikbench_testing import SOURCE
from run_testing import UNTIMED, RunTest

FORMAT_1 = SOURCE / "tests/run/format-1"


def layout(path):
    with closing(sqlite3.connect(path)) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_master ORDER BY name")]
        columns = {name: db.execute(f"PRAGMA table_info({name})").fetchall() for name in tables}
        return db.execute("PRAGMA user_version").fetchone(), columns


class FormatOne(RunTest):
    def setUp(self):
        super().setUp()
        shutil.copytree(FORMAT_1, self.folder / "old")
        self.file = self.folder / "old/results.db"

    def test_reading_it_or_being_refused_leaves_it_as_it_was(self):
        self.ikbench("report", "old", "--format", "csv")
        self.ikbench(
            "explain", "old", "--solver", self.query("old", "SELECT solver FROM variants")[0][0]
        )
        self.refused("run", "limb.yaml", "--out", "old", saying="already holds a run")
        self.assertEqual(self.file.read_bytes(), (FORMAT_1 / "results.db").read_bytes())

    def test_adding_to_it_gives_the_layout_of_a_new_run_and_keeps_its_rows(self):
        units = "SELECT variant, first, count, problem_hash, answer_hash, verdicts FROM units"
        before = self.query("old", units)
        self.ikbench("run", "--add", "--solver", "sdls", *UNTIMED, "--out", "old")
        self.ikbench("run", "limb.yaml", *UNTIMED, "--out", "new")
        self.assertEqual(layout(self.file), layout(self.folder / "new/results.db"))
        self.assertEqual(self.query("old", units)[: len(before)], before)

    def test_an_added_solver_settles_the_labels_that_were_stored_as_unknown(self):
        ball = "rig: ur5\ngoals: [{tip: tool0, match: pose}]\ntargets: {from: ball, count: 60}"
        self.write("ball.yaml", ball)
        self.ikbench("run", "ball.yaml", "--solver", "lm", *UNTIMED, "--out", "r")
        settled = self.verdicts("r", "lm")
        self.assertEqual({verdict.reach for verdict in settled}, {1, 2})
        local_minimum, unreachable = 4, 6
        unknown = [
            v._replace(
                reach=0, excess=0, outcome=local_minimum if v.outcome == unreachable else v.outcome
            )
            for v in settled
        ]
        blob = b"".join(struct.pack("<3fi4B", *verdict) for verdict in unknown)
        self.query("r", "UPDATE units SET verdicts = ?", blob)
        self.query("r", "UPDATE variants SET build = NULL")
        self.ikbench("run", "--add", "--solver", "dls", *UNTIMED, "--out", "r")
        for after, before in zip(self.verdicts("r", "lm"), settled, strict=True):
            self.assertEqual(after._replace(excess=0), before._replace(excess=0))
            self.assertAlmostEqual(after.excess, before.excess, places=6)


if __name__ == "__main__":
    unittest.main()
