"""What the tests of installations share."""

import json
import os
import subprocess
import unittest

from ikbench_testing import BUILD, SOURCE, rows

EXAMPLE = SOURCE / "examples/solve_batch.c"
EXAMPLE_PRINTS = "solved: 1, hand at 1.000 1.980\n"  # its last target


def output(*words, cwd=None, **variables):
    """The standard output of a command that must succeed."""
    done = subprocess.run(
        list(map(str, words)),
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in variables.items()}},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise AssertionError(f"{words} gave {done.returncode}:\n{done.stdout}\n{done.stderr}")
    return done.stdout


def build_option(name):
    """A meson option of the build under test."""
    options = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
    return next(option["value"] for option in options if option["name"] == name)


class InstallTest(unittest.TestCase):
    def assert_runs_its_main_job(self, program, folder):
        """Built-in scenarios, from an empty folder, all the way to the report."""
        folder.mkdir()
        words = ["ur5", "chain-10", "--solver", "lm:restarts=100", "--count", 20, "--threads", 1]
        output(program, "run", *words, "--precision", "f64", "--out", "out", cwd=folder)
        summary = rows((folder / "out/summary.csv").read_text())
        self.assertEqual({row["scenario"] for row in summary}, {"ur5", "chain-10"})
        for row in summary:
            self.assertEqual(float(row["solved_rate"]), 1)
            self.assertGreater(float(row["ns_per_solve"]), 0)
        self.assertIn("<svg", (folder / "out/report.html").read_text())
