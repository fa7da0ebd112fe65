"""`run --against`, with this program or a wrapper of it as the other build."""

import unittest

from ikbench_testing import IKBENCH, rows
from run_testing import ONE_BUILD, UNTIMED, RunTest

ROUNDS = ["--rounds", "6", "--slice", "100us"]


class Against(RunTest):
    def program(self, script):
        path = self.write("other", f"#!/bin/sh\n{script}\n")
        path.chmod(0o755)
        return path

    def test_both_builds_are_judged_and_take_turns_in_fresh_workers(self):
        other = self.program(f'echo "$1" >> "{self.folder}/calls"\nexec "{IKBENCH}" "$@"')
        words = ["limb.yaml", "path.yaml", *ONE_BUILD, *ROUNDS, "--against", other, "--out", "r"]
        self.assertIn("Ratio", self.ikbench("run", *words, "--fail-worse").stdout)
        self.assertGreaterEqual((self.folder / "calls").read_text().count("worker"), 2 * 6)
        self.assertEqual(self.verdicts("r", "lm"), self.verdicts("r/against", "lm"))
        turns = "SELECT pairing, round FROM timings JOIN variants ON id = variant ORDER BY 1, 2"
        self.assertEqual(self.query("r", turns), self.query("r/against", turns))
        self.assertEqual(len(self.query("r", turns)), 2 * 6)

        self.ikbench("compare", "r", "--out", "c")
        self.assertIn("took turns in the same rounds", (self.folder / "c/compare.html").read_text())
        for row in rows((self.folder / "c/compare.csv").read_text()):
            times = float(row["fastest_ns"]) / float(row["baseline_fastest_ns"])
            self.assertAlmostEqual(times, float(row["time_ratio"]))
        self.refused("run", "--add", "--out", "r/against", saying="another program")

    def test_what_is_no_other_build_is_refused_before_any_work(self):
        run = ["run", "limb.yaml", *UNTIMED, "--out", "r"]
        self.refused(*run, "--against", "missing", saying="no such file")
        self.refused(*run, "--against", self.program("echo gcc 12"), saying="not an ikbench")
        self.refused(*run, "--against", IKBENCH, "--shard", "0/2", saying="--shard")
        self.refused(*run, "--fail-worse", saying="need --against")
        self.assertFalse((self.folder / "r").exists())
        self.ikbench(*run)
        self.refused("compare", "r", saying="not run with --against")


if __name__ == "__main__":
    unittest.main()
