"""A solver in NumPy appears in every figure and table in which its twin in C does."""

import re
import subprocess
import unittest

from run_testing import BRIEFLY, RunTest

PLUGINS = ["--plugin", "inc/inc.so", "--plugin", "inpy/inpy.py"]


class Figures(RunTest):
    def setUp(self):
        super().setUp()
        self.ikbench("new-solver", "inc")
        self.ikbench("new-solver", "inpy", "--python")
        subprocess.run(["make", "-s", "-C", self.folder / "inc"], check=True)

    def both(self, *settings):
        specs = [f"{name}:{each}" for name in ("inc", "inpy") for each in settings]
        return [*PLUGINS, *(word for spec in specs for word in ("--solver", spec))]

    def assert_alike(self, run, *kinds):
        self.ikbench("report", run, "--format", "csv,html", "--out", "paper")
        shown = {"inc": set(), "inpy": set()}
        for path in (self.folder / "paper").glob("*/*.csv"):
            text = path.name + " " + path.read_text()
            for name, places in shown.items():
                if re.search(rf"\b{name}\b", text):
                    places.add(re.sub(r"\b(inc|inpy)\b", "NAME", path.name))
        either_may_win = {"findings-winners.csv"}
        self.assertEqual(shown["inpy"] | either_may_win, shown["inc"] | either_may_win)
        for kind in kinds:
            self.assertIn(kind, " ".join(shown["inpy"]))

    def test_in_a_run_with_tracking_and_a_sweep(self):
        solvers = self.both("iterations=6,damping=0.01/0.1")
        words = ["arm.yaml", "path.yaml", "--count", 10, "--threads", "1,2", *BRIEFLY]
        self.ikbench("run", *words, *solvers, "--out", "run")
        self.assert_alike("run", "convergence", "latency", "outcomes", "sweep", "path-")

    def test_in_tuning(self):
        words = ["path.yaml", "--trials", 3, "--sample", 10, "--count", 10, "--rate", "50%"]
        self.ikbench("tune", *words, *self.both("restarts=0"), "--out", "run")
        trials = (self.folder / "run/trials.csv").read_text()
        for name in ("inc", "inpy"):
            self.assertRegex(trials, rf"{name}:\S*damping=")
        self.assertRegex((self.folder / "run/preset.yaml").read_text(), "inpy")
        self.assert_alike("run", "convergence", "latency", "outcomes")


if __name__ == "__main__":
    unittest.main()
