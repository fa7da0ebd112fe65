"""Every solver takes the same test: no remembered answers, mixed builds or help from outside."""

import os
import shutil
import unittest
from pathlib import Path

from ikbench_testing import BUILD
from run_testing import BRIEFLY, ONE_BUILD, PLUGIN, UNTIMED, RunTest

MEMO = ["--plugin", BUILD / "tests/run/memo.so"]


class RememberedAnswers(RunTest):
    def test_a_run_counts_the_time_only_without_the_cache(self):
        solvers = ["--solver", "memo", "--solver", "memo:cache=off"]
        for scenario in ("limb", "path"):
            words = [f"{scenario}.yaml", *MEMO, *solvers, *ONE_BUILD, *BRIEFLY, "--out", scenario]
            self.assertIn("remembers its answers", self.ikbench("run", *words).stderr)
            timed = {row["solver"]: bool(row["ns_per_solve"]) for row in self.summary(scenario)}
            self.assertEqual(timed, {"memo": False, "memo:cache=off": True})
            self.assertEqual(self.value(scenario, "SELECT COUNT(*) FROM latencies"), 1)

    def test_check_says_why(self):
        said = self.ikbench("check", *MEMO, "limb.yaml", status=1).stdout
        self.assertRegex(said, r"FAIL +as fast on problems that it has not seen\n.*remembers its")
        self.assertEqual(said.count("FAIL"), 1)
        self.ikbench("check", *MEMO, "--solver", "memo:cache=off", "limb.yaml")


class TwoBuilds(RunTest):
    def setUp(self):
        super().setUp()
        shutil.copy(PLUGIN[1], self.folder / "mine.so")
        self.words = ["run", "limb.yaml", "--plugin", "./mine.so", "--solver", "faulty", *UNTIMED]

    def rebuild(self):
        with (self.folder / "mine.so").open("ab") as file:
            file.write(b"another build")

    def test_shards_of_two_builds_are_not_merged(self):
        self.ikbench(*self.words, "--shard", "0/2", "--out", "a")
        self.rebuild()
        self.ikbench(*self.words, "--shard", "1/2", "--out", "b")
        self.refused("merge", "a", "b", "--out", "c", saying="'faulty' differs in its build")

    def test_another_build_neither_resumes_a_run_nor_joins_it(self):
        self.ikbench(*self.words, "--out", "r")
        self.rebuild()
        saying = ["another build of the solver 'faulty'", "mine.so has changed"]
        self.refused(*self.words, "--add", "--out", "r", saying=saying)
        self.query("r", "UPDATE variants SET done = 0")
        self.refused("run", "--resume", "--out", "r", saying=saying)

    def test_a_later_ikbench_adds_other_solvers_but_no_variant_of_a_stored_one(self):
        self.ikbench("run", "limb.yaml", *UNTIMED, "--out", "r")
        self.query("r", "UPDATE variants SET build = 'earlier'")
        both = ["--solver", "lm", "--solver", "dls"]
        self.ikbench("run", "--add", *both, *UNTIMED, "--out", "r")
        f32 = ["--solver", "lm", "--precision", "f32"]
        self.refused("run", "--add", *f32, "--out", "r", saying="another build of the solver 'lm'")

    def test_what_an_unknown_build_began_is_done_again(self):
        self.ikbench("run", "limb.yaml", *UNTIMED, "--out", "r")
        whole = self.verdicts("r", "lm")
        self.query("r", "UPDATE variants SET done = 0, build = NULL")
        self.query("r", "UPDATE units SET verdicts = ZEROBLOB(LENGTH(verdicts))")
        self.ikbench("run", "--resume", "--out", "r")
        self.assertEqual(self.verdicts("r", "lm"), whole)


class Environment(RunTest):
    def test_openmp_variables_take_no_core_away(self):
        gate = self.folder / "gate"
        steering = {"OMP_PROC_BIND": "true", "OMP_THREAD_LIMIT": "1", "GOMP_CPU_AFFINITY": "0"}
        words = ["limb.yaml", "--solver", "faulty:fault=gate", *PLUGIN, *UNTIMED, "--out", "r"]
        run = self.start("run", *words, env={"FAULTY_GATE": gate, **steering})
        self.wait_until(lambda: gate.exists() and gate.read_text().endswith("\n"))
        worker = int(gate.read_text())
        for process in (run.pid, worker):
            self.assertEqual(os.sched_getaffinity(process), os.sched_getaffinity(0))
        inherited = Path(f"/proc/{worker}/environ").read_bytes()
        self.assertEqual([name for name in steering if name.encode() in inherited], [])

    def test_google_benchmarks_variables_change_nothing(self):
        steering = {"BENCHMARK_LIST_TESTS": "true", "BENCHMARK_OUT": "stray.json"}
        self.ikbench("run", "limb.yaml", *ONE_BUILD, *BRIEFLY, "--out", "r", env=steering)
        (row,) = self.summary("r")
        self.assertEqual(row["timed_answers_match"], "1")
        self.assertFalse((self.folder / "stray.json").exists())

    def test_what_cannot_be_undone_is_recorded(self):
        tuned = {"GLIBC_TUNABLES": "glibc.malloc.hugetlb=0"}
        self.ikbench("run", "limb.yaml", *ONE_BUILD, *BRIEFLY, "--out", "r", env=tuned)
        self.assertIn("GLIBC_TUNABLES is set", str(self.query("r", "SELECT * FROM warnings")))


if __name__ == "__main__":
    unittest.main()
