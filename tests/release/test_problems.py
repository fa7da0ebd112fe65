"""What the release stored still stands for the same problems, and can be added to."""

import contextlib
import csv
import shutil
import sqlite3
import unittest

import problems
from ikbench_testing import BUILD, IKBENCH, SOURCE, CommandTest

RECORDED = SOURCE / "tests/release/recorded"


class Problems(CommandTest):
    def query(self, sql):
        with contextlib.closing(sqlite3.connect(self.folder / "results.db")) as store:
            return store.execute(sql).fetchall()

    def test_every_scenario_keeps_its_problem_hash_and_identity(self):
        columns, *released = csv.reader((RECORDED / "problems.csv").read_text().splitlines())
        self.assertEqual(columns, problems.COLUMNS)
        names = [row[0] for row in released]
        plugin = BUILD / "tests/release/no_answers.so"
        self.assertEqual(problems.hashes(IKBENCH, plugin, names, self.folder), released)

    def test_a_solver_is_added_to_a_stored_run_on_the_same_problems(self):
        shutil.copy(RECORDED / "results.db", self.folder)
        units = (
            "SELECT scenario, problem_hash, verdicts FROM units JOIN variants ON id = variant"
            " WHERE solver = '{}' ORDER BY scenario"
        )
        stored = self.query(units.format("lm"))
        self.assertEqual(len(stored), 6)
        how = [*problems.ONE_BUILD, "--rounds", 3, "--slice", "100us"]
        self.ikbench("run", "--add", "--solver", "dls", *how, "--out", ".", env={"PATH": ""})
        self.assertEqual(self.query(units.format("lm")), stored)
        added = self.query(units.format("dls"))
        self.assertEqual([unit[:2] for unit in added], [unit[:2] for unit in stored])


if __name__ == "__main__":
    unittest.main()
