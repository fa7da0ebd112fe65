"""What the tests of `run` and `merge` share."""

import contextlib
import os
import sqlite3
import struct
import subprocess
import time
from collections import namedtuple

from ikbench_testing import BUILD, IKBENCH, CommandTest, rows

PLUGIN = ["--plugin", BUILD / "tests/run/faulty.so"]
ONE_BUILD = ["--isa", "scalar", "--precision", "f64", "--threads", "1"]
UNTIMED = [*ONE_BUILD, "--no-timing"]
BRIEFLY = ["--rounds", "3", "--slice", "100us"]
NO_GNUPLOT = {"PATH": ""}  # figures are slow to draw, and tested with the reporter
UNIT = 16384
SOLVED, INVALID, CRASHED = 0, 7, 8

Verdict = namedtuple(
    "Verdict", "position rotation excess iterations outcome reach claimed searches"
)
Sample = namedtuple("Sample", "position rotation iterations valid solved")

SCENARIOS = {
    "limb": "rig: {chain: {bones: 2}}\ngoals: [{tip: tip, match: position}]\n"
    "targets: {from: poses, count: 40}\ntolerance: {position: 0.01 reach}",
    "arm": "rig: ur5\ngoals: [{tip: tool0, match: pose}]\ntargets: {from: poses, count: 50}",
    "path": "rig: ur5\ngoals: [{tip: tool0, match: pose}]\n"
    "targets: {from: path, count: 70, frames: 10}",
}


class RunTest(CommandTest):
    def setUp(self):
        super().setUp()
        for name, body in SCENARIOS.items():
            self.write(f"{name}.yaml", f"name: {name}\n{body}\nsolvers: [lm]\n")

    def ikbench(self, *words, status=0, env=None):
        done = super().ikbench(*words, status=status, env={**NO_GNUPLOT, **(env or {})})
        # A worker that a sanitizer stops is only a crash to the run, which goes on.
        self.assertNotRegex(done.stderr, "Sanitizer|runtime error")
        return done

    def start(self, *words, env=None, **options):
        process = subprocess.Popen(
            [IKBENCH, *map(str, words)],
            cwd=self.folder,
            env={**os.environ, **NO_GNUPLOT, **(env or {})},
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            **options,
        )
        self.addCleanup(process.stderr.close)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)
        return process

    def wait_until(self, condition):
        deadline = time.monotonic() + 30
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.005)

    def query(self, run, sql, *values):
        with contextlib.closing(sqlite3.connect(self.folder / run / "results.db")) as db, db:
            return db.execute(sql, values).fetchall()

    def value(self, run, sql, *values):
        return self.query(run, sql, *values)[0][0]

    def verdicts(self, run, solver):
        blobs = self.query(
            run,
            "SELECT verdicts FROM units JOIN variants ON id = variant WHERE solver = ?"
            " ORDER BY variant, first",
            solver,
        )
        return [Verdict(*v) for (blob,) in blobs for v in struct.iter_unpack("<3fi4B", blob)]

    def trace(self, run, solver):
        steps = self.query(
            run,
            "SELECT budget, samples FROM traces JOIN variants ON id = variant WHERE solver = ?"
            " ORDER BY budget",
            solver,
        )
        return {b: [Sample(*s) for s in struct.iter_unpack("<2fi2B2x", blob)] for b, blob in steps}

    def summary(self, run):
        return rows((self.folder / run / "summary.csv").read_text())

    def quality(self, run):
        """The summary without the columns that come from a clock or depend on batching."""
        timed = {"ns", "second", "timing", "timed", "latency", "lane", "cycles", "instructions"}
        timed |= {"cpu", "run", "standing"}
        return [
            {name: cell for name, cell in row.items() if timed.isdisjoint(name.split("_"))}
            for row in self.summary(run)
        ]
