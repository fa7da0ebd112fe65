"""No fault of a solver, the user or the machine loses finished work."""

import os
import resource
import signal
import subprocess
import sys
import unittest
from pathlib import Path

from run_testing import BRIEFLY, CRASHED, INVALID, ONE_BUILD, PLUGIN, UNIT, UNTIMED, RunTest


class FaultySolvers(RunTest):
    def run_beside_lm(self, scenario, spec, *words):
        solvers = ["--solver", "lm", "--solver", spec]
        return self.ikbench("run", scenario, *PLUGIN, *solvers, *words, "--out", spec)

    def assert_costs_only(self, spec, problems, outcome):
        """The plugin gives lm's answers, so every other verdict must be lm's."""
        found, expected = self.verdicts(spec, spec), self.verdicts(spec, "lm")
        self.assertEqual(len(found), len(expected))
        differing = [i for i, verdict in enumerate(found) if verdict != expected[i]]
        self.assertEqual(differing, problems)
        self.assertEqual({found[i].outcome for i in problems}, {outcome})

    def faults(self, run):
        return dict(self.query(run, "SELECT problem, cause FROM faults"))

    def test_a_crash_costs_its_own_problem_and_the_rest_are_still_timed(self):
        spec = "faulty:fault=crash,at=7,every=21"
        done = self.run_beside_lm("arm.yaml", spec, *ONE_BUILD[:4], "--threads", "2", *BRIEFLY)
        self.assert_costs_only(spec, [7, 28, 49], CRASHED)
        self.assertEqual(
            self.faults(spec), dict.fromkeys([7, 28, 49], "crashed (Segmentation fault)")
        )
        self.assertIn("problem 28", done.stderr)
        self.assertEqual(self.summary(spec)[1]["problems"], "50")
        timed = "SELECT DISTINCT problems, timed_answers_match FROM timings JOIN variants"
        self.assertEqual(self.query(spec, timed + " ON id = variant WHERE id = 2"), [(47, 1)])
        self.assertFalse(self.trace(spec, spec)[6][7].valid)
        self.assertEqual(self.trace(spec, spec)[6][8], self.trace(spec, "lm")[6][8])

    def test_a_hang_costs_its_own_problem(self):
        spec = "faulty:fault=hang,at=1"
        self.run_beside_lm("limb.yaml", spec, *UNTIMED, "--timeout", "400ms")
        self.assert_costs_only(spec, [1], CRASHED)
        self.assertIn("hung", self.faults(spec)[1])

    def test_an_exit_and_a_write_to_the_targets_count_as_crashes(self):
        for spec in "faulty:fault=exit,at=0", "faulty:fault=vandal,at=0":
            self.run_beside_lm("limb.yaml", spec, *UNTIMED)
            self.assert_costs_only(spec, [0], CRASHED)

    def test_nan_and_an_unwritten_answer_are_invalid(self):
        for spec in "faulty:fault=nan,at=13", "faulty:fault=silent,at=13":
            self.run_beside_lm("limb.yaml", spec, *UNTIMED)
            self.assert_costs_only(spec, [13], INVALID)

    def test_a_fault_in_a_clip_spares_its_later_frames(self):
        for spec, outcome in (
            ("faulty:fault=crash,at=23", CRASHED),
            ("faulty:fault=nan,at=23", INVALID),
        ):
            self.run_beside_lm("path.yaml", spec, *ONE_BUILD, *BRIEFLY)
            expected = [v.outcome for v in self.verdicts(spec, "lm")]
            expected[23] = outcome
            self.assertEqual([v.outcome for v in self.verdicts(spec, spec)], expected)
            self.assertEqual(self.value(spec, "SELECT MIN(timed_answers_match) FROM variants"), 1)

    def test_a_crash_in_creation_costs_only_that_solver(self):
        spec = "faulty:fault=create"
        self.run_beside_lm("limb.yaml", spec, *ONE_BUILD, *BRIEFLY)
        self.assert_costs_only(spec, list(range(40)), CRASHED)
        self.assertIn("being created", self.faults(spec)[39])
        self.assertEqual(self.query(spec, "SELECT DISTINCT variant FROM timings"), [(1,)])

    def test_a_solver_that_answers_nothing_is_given_up_and_that_is_said(self):
        spec = "faulty:fault=hang,every=1"
        self.ikbench(
            "run",
            "limb.yaml",
            *PLUGIN,
            "--solver",
            spec,
            *UNTIMED,
            "--timeout",
            "50ms",
            "--out",
            "r",
        )
        self.assertEqual({v.outcome for v in self.verdicts("r", spec)}, {CRASHED})
        self.assertIn("hung", self.faults("r")[7])
        self.assertIn("not tried", self.faults("r")[8])

    def test_what_a_plugin_prints_stays_out_of_the_data(self):
        words = ["--solver", "faulty:fault=chatter", *PLUGIN, *UNTIMED]
        done = self.ikbench("run", "limb.yaml", *words, "--out", "r")
        self.assertIn("chatter", done.stderr.splitlines())
        self.assertNotIn("chatter", done.stdout.splitlines())


def is_running(process_id):
    try:
        return Path(f"/proc/{process_id}/stat").read_text().rsplit(")")[-1].split()[0] != "Z"
    except OSError:
        return False


class StoppedRuns(RunTest):
    """The plugin stops at a gate in the second unit, so a run is always caught at the same point."""

    SPEC = f"faulty:fault=gate,at={UNIT + 5}"
    RUN = ("run", "limb.yaml", "--count", UNIT + 100, "--solver", SPEC, *PLUGIN, *UNTIMED)

    def start_to_gate(self):
        gate = self.folder / "gate"
        run = self.start(*self.RUN, "--out", "r", env={"FAULTY_GATE": gate}, start_new_session=True)
        self.wait_until(lambda: gate.exists() and gate.read_text().endswith("\n"))
        return run, int(gate.read_text())

    def assert_resumes(self, *command):
        self.assertEqual(self.value("r", "PRAGMA integrity_check"), "ok")
        self.assertEqual(len(self.verdicts("r", self.SPEC)), UNIT)
        self.ikbench("report", "r")
        self.ikbench(*command, "--resume", "--out", "r")
        self.ikbench(*self.RUN, "--out", "whole")
        self.assertEqual(self.quality("r"), self.quality("whole"))
        self.assertEqual(self.verdicts("r", self.SPEC), self.verdicts("whole", self.SPEC))

    def test_ctrl_c_keeps_the_finished_work_and_says_how_to_resume(self):
        run, worker = self.start_to_gate()
        os.killpg(run.pid, signal.SIGINT)
        self.assertIn("--resume", run.communicate()[1])
        self.assertEqual(run.returncode, 1)
        self.assertFalse(is_running(worker))
        self.assert_resumes(*self.RUN)

    def test_kill_9_takes_the_worker_along_and_the_run_resumes(self):
        run, worker = self.start_to_gate()
        for words in [], ["--resume"], ["--add"]:
            self.refused(*self.RUN, *words, "--out", "r", saying="another ikbench")
        run.kill()
        self.wait_until(lambda: not is_running(worker))
        self.assert_resumes("run")

    def test_a_full_disk_keeps_the_finished_work(self):
        def room_for_one_unit():
            resource.setrlimit(resource.RLIMIT_FSIZE, (size + 8192, size + 8192))

        self.ikbench(*self.RUN[:3], UNIT, *self.RUN[4:], "--out", "one")
        size = (self.folder / "one/results.db").stat().st_size
        self.RUN = (*self.RUN[:3], UNIT + 3000, *self.RUN[4:])
        run = self.start(*self.RUN, "--out", "r", preexec_fn=room_for_one_unit)
        self.assertIn("full", run.communicate()[1])
        self.assertEqual(run.returncode, 1)
        self.assert_resumes("run")

    def test_a_transaction_cut_short_is_rolled_back_by_any_reader(self):
        self.ikbench("run", "limb.yaml", *UNTIMED, "--out", "r")
        before = self.quality("r")
        half_written = (
            "import os, sqlite3; db = sqlite3.connect('r/results.db');"
            "db.execute('PRAGMA cache_size = 1');"
            "db.execute('UPDATE units SET verdicts = zeroblob(1000000)'); os._exit(0)"
        )
        subprocess.run([sys.executable, "-c", half_written], cwd=self.folder, check=True)
        self.assertTrue((self.folder / "r/results.db-journal").exists())
        self.ikbench("report", "r")
        self.assertEqual(self.quality("r"), before)

    def test_of_runs_that_race_for_a_folder_one_wins(self):
        runs = [
            self.start("run", "limb.yaml", *UNTIMED, "--seed", seed, "--out", "r")
            for seed in range(4)
        ]
        statuses = [run.wait() for run in runs]
        self.assertEqual(sorted(statuses), [0, 2, 2, 2])
        self.assertEqual(self.value("r", "SELECT seed FROM scenarios"), statuses.index(0))
        self.assertEqual(len(self.verdicts("r", "lm")), 40)

    def test_an_existing_run_is_never_overwritten(self):
        def contents():
            return {path: path.read_bytes() for path in self.folder.glob("r/*.*")}

        self.ikbench("run", "limb.yaml", *UNTIMED, "--out", "r")
        before = contents()
        self.refused("run", "arm.yaml", "--out", "r", saying=["already holds", "--resume", "--add"])
        self.assertEqual(contents(), before)


if __name__ == "__main__":
    unittest.main()
