"""Damaged stores, huge runs, lost readers, and commands that were killed."""

import shutil
import signal
import subprocess
import unittest

from run_testing import BRIEFLY, ONE_BUILD, PLUGIN, UNTIMED, RunTest


class DamagedStores(RunTest):
    def test_every_reader_refuses_impossible_rows(self):
        self.ikbench("run", "path.yaml", *ONE_BUILD, *BRIEFLY, "--out", "sound")
        for number, change in enumerate(
            [
                "scenarios SET frames = 0",
                "scenarios SET frames = -10",
                "scenarios SET frames = 'many'",
                "scenarios SET problems = 1e18",
                "scenarios SET reach = 0",
                "scenarios SET id = 7",
                "variants SET threads = 0",
                "variants SET scenario = 9",
                "variants SET quality_from = 9",
                "units SET first = -10",
                "units SET first = 1e15",
                "targets SET problem = -1 - problem",
                "traces SET budget = -1 - budget",
                "timings SET ns_per_solve = 0",
            ]
        ):
            with self.subTest(change):
                run = f"r{number}"
                (self.folder / run).mkdir()
                shutil.copy(self.folder / "sound/results.db", self.folder / run)
                self.query(run, f"UPDATE {change}")
                readers = [["report"], ["explain"], ["compare", "sound"], ["run", "--add", "--out"]]
                for words in readers if number == 0 else readers[:1]:
                    self.refused(*words, run, saying=f"{run}/results.db: the file is damaged")


class LongRuns(RunTest):
    def test_the_largest_count_starts_and_stops_and_a_larger_is_refused(self):
        run = self.start("run", "limb.yaml", "--count", 10**10, *UNTIMED, "--out", "r")
        self.assertIn("solving and judging", run.stderr.readline())
        run.send_signal(signal.SIGINT)
        self.assertIn("interrupted", run.communicate()[1])
        self.refused("run", "limb.yaml", "--count", 10**12, saying="10000000000")

    def test_a_run_outlives_the_reader_of_its_messages(self):
        run = self.start("run", "limb.yaml", "arm.yaml", *UNTIMED, "--out", "r")
        run.stderr.close()
        self.assertEqual(run.wait(), 0)
        self.assertEqual(len(self.summary("r")), 2)


class KilledCommands(RunTest):
    def killer(self):
        """A PATH whose gnuplot kills the command, which has by then written its store."""
        self.write("bin/gnuplot", "#!/bin/sh\nkill -9 $PPID\n").chmod(0o755)
        return {"PATH": str(self.folder / "bin")}

    def assert_completes(self, *words):
        self.ikbench(*words)
        names = {path.name for path in (self.folder / "r").rglob("*")}
        self.assertIn("summary.csv", names)
        self.assertEqual([name for name in names if name.endswith((".part", ".unfinished"))], [])
        self.refused(*words, saying="already holds a run")

    def test_merge_killed_while_reporting(self):
        for part in (0, 1):
            self.ikbench("run", "limb.yaml", *UNTIMED, "--shard", f"{part}/2", "--out", part)
        merge = ["merge", 0, 1, "--out", "r"]
        self.ikbench(*merge, env=self.killer(), status=-signal.SIGKILL)
        self.refused("merge", 1, 0, "--out", "r", saying="already holds a run")
        self.assert_completes(*merge)

    def test_tune_killed_while_searching_and_then_while_reporting(self):
        gate = self.folder / "gate"
        tune = ["tune", "limb.yaml", "--solver", "faulty:fault=gate", *PLUGIN, *ONE_BUILD]
        tune += ["--sample", 40, "--trials", 2, "--out", "r"]
        searching = self.start(*tune, env={"FAULTY_GATE": gate}, stdin=subprocess.DEVNULL)
        self.wait_until(gate.exists)
        searching.kill()
        searching.wait()
        self.assertTrue(list((self.folder / "r").glob("*.part")))
        self.ikbench(*tune, env=self.killer(), status=-signal.SIGKILL)
        preset = (self.folder / "r/preset.yaml").read_text()
        self.assert_completes(*tune)
        self.assertEqual((self.folder / "r/preset.yaml").read_text(), preset)


if __name__ == "__main__":
    unittest.main()
