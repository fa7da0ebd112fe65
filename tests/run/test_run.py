"""What `run` plans, measures and records."""

import json
import os
import platform
import shutil
import sqlite3
import subprocess
import sys
import unittest
from pathlib import Path

from ikbench_testing import SOURCE, rows
from run_testing import BRIEFLY, ONE_BUILD, PLUGIN, SOLVED, UNTIMED, RunTest

COMPARE_PY = Path("/usr/share/benchmark/compare.py")
OUTCOMES = ["solved", "unfinished", "saddle", "limit-trapped", "local-minimum", "undetermined"]


class Planning(RunTest):
    def test_the_default_matrix_is_scalar_and_simd_in_both_precisions_and_threaded(self):
        self.ikbench("run", "limb.yaml", "--no-timing", "--out", "r")
        builds = set(self.query("r", "SELECT isa, precision, threads FROM variants"))
        best = self.value("r", "SELECT isa FROM variants ORDER BY id DESC")
        threads = min(self.value("r", "SELECT cores FROM machines"), 8)
        shapes = [("scalar", 1), (best, 1), (best, threads)]
        self.assertEqual(builds, {(i, p, t) for i, t in shapes for p in ("f32", "f64")})

    def test_a_plugin_joins_the_scenario_in_the_builds_that_it_has(self):
        self.ikbench("run", "limb.yaml", *PLUGIN, "--threads", "1", "--no-timing", "--out", "r")
        self.assertEqual(
            self.query("r", "SELECT solver, isa, precision FROM variants WHERE origin = 'plugin'"),
            [("faulty", "scalar", "f64"), ("opaque", "scalar", "f64")],
        )
        self.assertTrue(self.verdicts("r", "lm"))

    def test_an_unsupported_variant_is_recorded_with_its_reason(self):
        self.solvers_may_decline = True
        words = ["--solver", "faulty", "--count", "2", "--precision", "f32,f64", "--threads", "1"]
        self.ikbench("run", "humanoid", *PLUGIN, *words, "--out", "r")
        reasons = dict(self.query("r", "SELECT precision, skipped FROM variants"))
        self.assertEqual(reasons["f64"], "it takes one goal")
        self.assertIn("f32 variant", reasons["f32"])

    def test_bad_input_is_refused_and_leaves_no_folder(self):
        for words, saying in [
            (["--solver", "lmm"], "'lm'"),
            (["--solver", "lm:restart_s=1"], "restarts"),
            (["--isa", "avx3"], "avx2"),
            (["--isa", "sse2" if platform.machine() == "aarch64" else "neon"], "has no"),
            (["--threads", "0"], "0"),
            (["--shard", "2/2"], "I/N"),
            (["--slice", "fast"], "--slice"),
            (["--no-timing", "--rounds", "3"], "--rounds"),
        ]:
            self.refused("run", "limb.yaml", *words, "--out", "r", saying=saying)
        self.refused("run", "--resume", saying="--out")
        self.refused("run", "--resume", "--out", "r", saying="holds no run")
        self.assertFalse((self.folder / "r").exists())

    def test_without_out_each_run_gets_a_fresh_folder(self):
        for _ in range(2):
            self.ikbench("run", "limb.yaml", *UNTIMED)
        self.assertEqual(len(list(self.folder.glob("results/*/summary.csv"))), 2)


class Measuring(RunTest):
    def test_stored_verdicts_are_those_of_solve(self):
        self.write("t.csv", "x,y,z\n" + "".join(f"{i / 20},0.2,0.3\n" for i in range(15)))
        task = ["--rig", "ur5", "--tip", "tool0", "--targets", "t.csv"]
        task += ["--solver", "dls:iterations=6", *ONE_BUILD]
        printed = rows(self.ikbench("solve", *task).stdout)
        self.ikbench("run", *task, "--no-timing", "--out", "r")
        stored = self.verdicts("r", "dls:iterations=6")
        self.assertEqual(len(stored), 15)
        for row, verdict in zip(printed, stored):
            self.assertEqual(row["outcome"], OUTCOMES[verdict.outcome])
            self.assertEqual(int(row["iterations"]), verdict.iterations)
            self.assertAlmostEqual(float(row["position_error"]), verdict.position, delta=1e-7)

    def test_timed_answers_are_the_judged_ones_on_any_threads_and_batches(self):
        how = ["--solver", "lm:restarts=5", "--threads", "1,3", "--batch", "17", "--pin"]
        self.ikbench("run", "arm.yaml", "path.yaml", *how, *BRIEFLY, "--out", "r")
        self.assertEqual(
            self.query("r", "SELECT DISTINCT timed_answers_match FROM variants"), [(1,)]
        )
        timed = self.query(
            "r",
            "SELECT DISTINCT name, timings.problems, round FROM timings JOIN variants"
            " ON variants.id = variant JOIN scenarios ON scenarios.id = scenario",
        )
        self.assertCountEqual(
            timed, [(*s, r) for s in [("arm", 50), ("path", 70)] for r in range(3)]
        )
        self.assertEqual(
            self.query("r", "SELECT DISTINCT threads FROM latencies JOIN variants ON id = variant"),
            [(1,)],
        )

    def test_the_fastest_repeat_is_no_slower_than_its_round(self):
        self.ikbench(
            "run", "limb.yaml", *ONE_BUILD, "--rounds", "2", "--slice", "2ms", "--out", "r"
        )
        timings = "SELECT fastest_ns_per_solve / ns_per_solve, yardstick_ns FROM timings"
        for share, yardstick in self.query("r", timings):
            self.assertTrue(0 < share <= 1 and yardstick > 0)
        self.assertTrue(self.query("r", "SELECT * FROM kernels"))

    def test_no_blas_threads_are_left_to_spin(self):
        os.mkfifo(self.folder / "pipe.yaml")
        threads = []
        for blas_threads in "1", "2":
            run = self.start("run", "pipe.yaml", env={"OPENBLAS_NUM_THREADS": blas_threads})
            with (self.folder / "pipe.yaml").open("w"):  # returns once the run is reading
                threads.append(len(os.listdir(f"/proc/{run.pid}/task")))
                run.kill()
                run.wait()
        self.assertEqual(threads[0], threads[1])

    def test_a_solver_whose_timed_answers_differ_is_called_out(self):
        words = ["--solver", "faulty:fault=drift", *PLUGIN, *ONE_BUILD, *BRIEFLY]
        done = self.ikbench("run", "limb.yaml", *words, "--out", "r")
        self.assertEqual(self.value("r", "SELECT timed_answers_match FROM variants"), 0)
        self.assertIn("other answers when timed", done.stderr)

    def test_tracking_starts_each_frame_from_the_one_before(self):
        self.ikbench("run", "path.yaml", "--solver", "lm:iterations=1", *UNTIMED, "--out", "r")
        warm = self.verdicts("r", "lm:iterations=1")
        self.assertTrue(all(v.iterations <= 1 for v in warm))
        self.assertLess(max(v.position for v in warm[9::10]), 0.01)

    def test_convergence_climbs_to_the_judged_answers_even_for_a_black_box(self):
        words = ["--solver", "lm", "--solver", "opaque", *PLUGIN, *ONE_BUILD, *BRIEFLY]
        self.ikbench("run", "arm.yaml", *words, "--out", "r")
        judged = self.verdicts("r", "lm")
        open_box, black_box = self.trace("r", "lm"), self.trace("r", "opaque")
        for trace in open_box, black_box:
            self.assertEqual([s.position for s in trace[max(trace)]], [v.position for v in judged])
        for budget in 0, 6, 12:
            expected = [v.outcome == SOLVED and v.iterations <= budget for v in judged]
            self.assertEqual([bool(s.solved) for s in black_box[budget]], expected)
            self.assertEqual([bool(s.solved) for s in open_box[budget]], expected)


class Recording(RunTest):
    def test_a_run_records_how_it_was_made(self):
        self.ikbench("run", "limb.yaml", *ONE_BUILD, *BRIEFLY, "--out", "it's here")
        record = dict(self.query("it's here", "SELECT * FROM run"))
        self.assertTrue(record["command"].endswith(r"--out 'it'\''s here'"))
        self.assertEqual("ikbench " + record["version"], self.ikbench("--version").stdout.strip())
        self.assertEqual(record["state"], "complete")
        self.assertTrue(all(self.query("it's here", "SELECT * FROM machines")[0]))
        options, *costs = self.query(
            "it's here", "SELECT options, setup_ns, workspace_bytes, lane_utilisation FROM variants"
        )[0]
        self.assertIn("restarts=0", options)
        self.assertTrue(all(cost > 0 for cost in costs))

    def test_the_problem_hash_follows_the_problems_and_not_the_solver(self):
        hashes = []
        for run, words in enumerate([[], ["--solver", "ccd"], ["--seed", "2"]]):
            self.ikbench("run", "limb.yaml", *UNTIMED, *words, "--out", run)
            hashes.append(self.value(str(run), "SELECT problem_hash FROM scenarios"))
        self.assertEqual(hashes[0], hashes[1])
        self.assertNotEqual(hashes[0], hashes[2])

    @unittest.skipUnless(COMPARE_PY.exists(), "Google Benchmark's tools are not installed")
    def test_compare_py_reads_benchmark_json(self):
        self.ikbench("run", "limb.yaml", *ONE_BUILD, *BRIEFLY, "--out", "a")
        shutil.copytree(self.folder / "a", self.folder / "b")
        self.query("b", "UPDATE timings SET ns_per_solve = ns_per_solve * 1.5")
        self.ikbench("run", "--resume", "--out", "b")
        words = ["-d", "diff.json", "benchmarks", "a/benchmark.json", "b/benchmark.json"]
        subprocess.run(
            [sys.executable, COMPARE_PY, *words], cwd=self.folder, check=True, capture_output=True
        )
        difference = json.loads((self.folder / "diff.json").read_text())[0]
        self.assertEqual(difference["name"], "limb/lm/scalar/f64/threads:1")
        self.assertEqual([round(m["time"], 5) for m in difference["measurements"]], [0.5] * 3)

    def test_a_loaded_machine_and_too_many_threads_draw_warnings(self):
        cores = os.sched_getaffinity(0)
        self.addCleanup(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, {min(cores)})
        with subprocess.Popen(["sh", "-c", "while :; do :; done"]) as load:
            try:
                words = [*ONE_BUILD[:4], "--threads", "1,2", "--rounds", "3", "--slice", "60ms"]
                said = self.ikbench("run", "limb.yaml", *words, "--out", "r").stderr
            finally:
                load.kill()
        stored = str(self.query("r", "SELECT message FROM warnings"))
        for phrase in "loaded", "more threads (2) than cores (1)":
            self.assertIn(phrase, said)
            self.assertIn(phrase, stored)
        build = self.value("r", "SELECT build FROM machines")
        is_fast = build.endswith(("-O2", "-O3", "-Os", "-Oplain"))
        self.assertEqual("debug build" in stored, not is_fast)

    def test_without_gnuplot_the_results_and_tables_are_still_saved(self):
        done = self.ikbench("run", "limb.yaml", *ONE_BUILD, *BRIEFLY, "--out", "r")
        self.assertIn("gnuplot", done.stderr)
        self.assertIn("LM+", done.stdout)
        self.assertEqual(self.summary("r")[0]["problems"], "40")


class Adding(RunTest):
    def test_add_leaves_the_rest_alone_and_matches_a_run_of_everything(self):
        how = [*ONE_BUILD, *BRIEFLY]
        self.ikbench("run", "arm.yaml", *how, "--out", "grown")
        before = self.query("grown", "SELECT * FROM timings")
        self.ikbench("run", "--add", "--solver", "dls", *ONE_BUILD, "--out", "grown")
        both = ["--solver", "lm", "--solver", "dls"]
        self.ikbench("run", "arm.yaml", "limb.yaml", *both, "--add", *ONE_BUILD, "--out", "grown")
        self.ikbench("run", "arm.yaml", "limb.yaml", *both, *how, "--out", "whole")
        self.assertEqual(self.quality("grown"), self.quality("whole"))
        self.assertEqual(self.query("grown", "SELECT * FROM timings WHERE variant = 1"), before)
        rounds = self.query("grown", "SELECT round FROM timings WHERE variant = 2")
        self.assertEqual(rounds, [(3,), (4,), (5,)], "rounds taken apart must not look paired")

    def test_adding_a_plugin_brings_its_solvers_once(self):
        self.ikbench("run", "limb.yaml", *UNTIMED, "--out", "r")
        self.assertNotIn(
            "nothing to add", self.ikbench("run", "--add", *PLUGIN, "--out", "r").stderr
        )
        self.assertIn("nothing to add", self.ikbench("run", "--add", *PLUGIN, "--out", "r").stderr)
        self.assertEqual([row["solver"] for row in self.summary("r")], ["lm", "faulty", "opaque"])

    def test_other_problems_under_a_stored_name_are_refused(self):
        self.ikbench("run", "arm.yaml", *UNTIMED, "--out", "r")
        for mode in "--add", "--resume":
            for words in ["--seed", "5"], ["--tol-pos", "1mm"]:
                self.refused("run", "arm.yaml", *words, mode, "--out", "r", saying="other problems")
        self.refused("run", "limb.yaml", "--resume", "--out", "r", saying="--add")
        self.refused("run", "--solver", "ccd", "--resume", "--out", "r", saying="--add")
        self.assertEqual(self.value("r", "SELECT COUNT(*) FROM variants"), 1)

    def test_a_file_that_changed_since_is_refused(self):
        task = ["--rig", "ur5", "--tip", "tool0", "--targets", "t.csv"]
        for changed_row in 0, 2100:
            targets = ["0.3,0.2,0.3\n"] * 2101
            self.write("t.csv", "x,y,z\n" + "".join(targets))
            self.ikbench("run", *task, "--solver", "lm", *UNTIMED, "--out", changed_row)
            targets[changed_row] = "0.3,0.2,0.4\n"
            self.write("t.csv", "x,y,z\n" + "".join(targets))
            self.refused("run", "--add", "--solver", "dls", "--out", changed_row, saying="changed")


class Versions(RunTest):
    def test_the_stored_run_of_format_1_opens_and_can_be_extended(self):
        shutil.copytree(SOURCE / "tests/run/format-1", self.folder / "r")
        self.ikbench("report", "r")
        rate = sum(v.outcome == SOLVED for v in self.verdicts("r", "lm")) / 32
        self.assertTrue(0 < rate < 1)
        self.assertEqual(float(self.summary("r")[0]["solved_rate"]), rate)
        self.ikbench("run", "--add", "--solver", "jt", *UNTIMED, "--out", "r")
        self.assertEqual(len(self.verdicts("r", "jt")), 32)

    def test_a_newer_store_is_refused_untouched(self):
        self.ikbench("run", "limb.yaml", *UNTIMED, "--shard", "0/1", "--out", "r")
        self.query("r", "PRAGMA user_version = 999")
        before = (self.folder / "r/results.db").read_bytes()
        for words in (
            ["report", "r"],
            ["run", "--resume", "--out", "r"],
            ["merge", "r", "--out", "m"],
        ):
            self.refused(*words, saying=["version 999", "newer"])
        self.assertEqual((self.folder / "r/results.db").read_bytes(), before)

    def test_another_program_s_file_is_left_alone(self):
        text = self.write("text/results.db", "not a database\n" * 20)
        self.refused("run", "limb.yaml", "--out", "text", saying="results.db")
        self.assertEqual(text.read_text(), "not a database\n" * 20)
        sqlite3.connect(self.write("other/results.db", "")).executescript("CREATE TABLE t (x)")
        self.refused("run", "limb.yaml", "--add", "--out", "other", saying="not written by ikbench")


if __name__ == "__main__":
    unittest.main()
