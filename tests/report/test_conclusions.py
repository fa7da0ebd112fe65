"""Winners, ties and the evidence that they rest on, in every format."""

import itertools
import unittest

import numpy as np
from stores import (
    INVALID,
    MINIMUM,
    SOLVED,
    STEADY,
    TRAPPED,
    UNFINISHED,
    StoreTest,
    failing,
    verdicts,
)

QUICK = ["--no-timing", "--isa", "best", "--threads", "1", "--precision", "f64"]
NO_FIGURES = {"PATH": ""}


class Standing(StoreTest):
    def test_the_order_of_the_solvers_never_matters(self):
        solvers = {"a": failing([1]), "b": failing([2]), "c": failing(range(200))}
        reports = []
        for number, order in enumerate(itertools.permutations(solvers)):
            store = self.store(f"run{number}").scenario()
            for name in order:
                store.solver(name, solvers[name])
            self.assertEqual(self.standings(f"run{number}"), {"a": "tied", "b": "tied", "c": ""})
            reports.append(self.done.stdout)
        self.assertEqual(len(set(reports)), 1)
        self.assertNotIn("\n* ", reports[0])

    def test_a_winner_is_separated_from_every_other_solver(self):
        noisy = 100 * np.array([0.7, 1.6, 1.5, 0.8, 1.9, 1.4, 0.6, 1.7, 0.9])
        store = self.store().scenario()
        store.solver("fast", failing([]), 100.0)
        store.solver("steady", failing([]), 120.0)
        self.assertEqual(self.standings(), {"fast": "winner", "steady": ""})
        store.solver("erratic", failing([]), noisy)
        self.assertEqual(self.standings(), {"fast": "tied", "steady": "", "erratic": "tied"})

    def test_every_format_gives_the_standing_and_the_label(self):
        store = self.store().scenario()
        store.solver("ccd", failing([]), label="CCD+", form="enhanced", departures="overshoots")
        store.solver("ccd:textbook=on", failing([]), label="CCD", form="textbook")
        formats = "html,latex,markdown,csv"
        done = self.ikbench("report", "run", "--format", formats, env=NO_FIGURES)
        self.assertRegex(done.stdout, r"= CCD\+ .*\n= CCD (.|\n)*CCD\+: overshoots")
        for name in ("report.html", "report.md", "tables/arm-results.tex"):
            self.assertRegex((self.folder / "run" / name).read_text(), r"CCD\+\W+(td\W.*?)?tied")
        self.assertIn("CCD+: overshoots", (self.folder / "run/methods.tex").read_text())
        for name in ("summary.csv", "tables/arm-results.csv"):
            row = self.table(f"run/{name}")[0]
            self.assertEqual(
                (row["solver"], row["label"], row["standing"]), ("ccd", "CCD+", "tied")
            )
        [kept] = self.report("run", "--solver", "CCD")["summary"]
        self.assertEqual((kept["solver"], kept["form"]), ("ccd:textbook=on", "textbook"))

    def test_a_run_without_labels_gets_them_from_its_specs(self):
        self.store().scenario().solver("jt", failing([]), label=None)
        [row] = self.report()["summary"]
        self.assertEqual(row["form"], "enhanced")
        self.assertTrue(row["label"].endswith("+"))

    def test_remembered_answers_have_no_time(self):
        store = self.store().scenario()
        store.solver("memo", failing([]), 38.0, [50] * 100, untimed="it remembers its answers")
        store.solver("auto", failing([]), 900.0)
        memo, _ = self.report()["summary"]
        self.assertEqual((memo["ns_per_solve"], memo["latency_ns_p50"]), (None, None))
        self.assertNotEqual(memo["standing"], "winner")
        self.assertIn("cannot win on speed: it remembers its answers", self.said())

    def test_where_no_solver_meets_the_goals_error_ranks(self):
        store = self.store().scenario()
        for name, error, ns in (("hasty", 0.05, 10.0), ("near", 0.004, 900.0)):
            answers = failing(range(1000))
            answers["position"] = error
            store.solver(name, answers, ns)
        self.assertEqual(self.standings(), {"hasty": "", "near": "winner"})
        self.assertIn("has a median error of 4.00× the tolerance", self.said())

    def test_a_baseline_changes_the_tests_and_not_the_winner(self):
        store = self.store().scenario()
        store.solver("a", failing([]), 100.0)
        store.solver("b", failing(range(100)), 200.0, label="Old")
        store.solver("c", failing(range(300)), 50.0)
        report = self.report("run", "--baseline", "Old")
        said = {
            row["label"]: (row["group"], row["verdict"]) for row in report["tables"]["arm-tests"]
        }
        self.assertEqual(
            said,
            {
                "a": ("Against Old", "solves more, faster"),
                "c": ("Against Old", "solves fewer, faster"),
            },
        )
        self.assertEqual(report["summary"][0]["standing"], "winner")
        self.refused("report", "run", "--baseline", "Olde", saying=["--baseline", "'Old'"])

    def test_a_ratio_comes_with_the_times_of_its_rounds_and_both_precisions(self):
        store = self.store().scenario()
        fast = store.solver("fast", failing([]), 100.0, precision="f32")
        store.time(fast, 150 * STEADY[:5], first_round=9)
        store.time(store.solver("late", failing([])), 300 * STEADY[:5], first_round=9)
        [row] = self.report()["tables"]["arm-tests"]
        self.assertEqual(
            (row["ns"], row["first_ns"], row["precisions"]), (300, 150, "f64 over f32")
        )
        self.assertIn(
            "2.00× as long (300 ns in scalar f64 against 150 ns in scalar f32)", self.said()
        )

    def test_budgets_are_shown_where_they_differ(self):
        store = self.store().scenario()
        store.solver("a", failing([]), options="iterations=100")
        store.solver("b", failing([]), options="iterations=100")
        self.assertNotIn("iteration_budget", self.report()["tables"]["arm-results"][0])
        store.solver("c", failing([]), options="iterations=500")
        shown = [row["iteration_budget"] for row in self.report()["tables"]["arm-results"]]
        self.assertEqual(shown, [100, 100, 500])

    def test_the_methods_mention_mimic_joints_where_there_are_any(self):
        for name, count in (("plain", 0), ("coupled", 2)):
            self.store(name).scenario(mimic_joints=count).solver("lm", failing([]))
            self.assertEqual("mimic" in self.report(name)["methods"], count > 0)


class Minima(StoreTest):
    def test_only_targets_known_to_be_reachable_count(self):
        answers = verdicts([SOLVED] * 900 + [MINIMUM] * 100)
        answers["reachability"][900:] = 0
        self.store().scenario().solver("closed-form", answers)
        [row] = self.report()["summary"]
        self.assertEqual((row["local_minimum_rate"], row["known_reachable"]), (0, 900))
        self.assertEqual(row["local_minima_unknown_reachability"], 100)
        self.assertIn("rests on the 900 targets known to be reachable", self.said())

    def test_invalid_answers_stand_beside_the_rate(self):
        store = self.store().scenario()
        store.solver("careful", verdicts([SOLVED] * 850 + [TRAPPED] * 150))
        store.solver("limitless", verdicts([SOLVED] * 690 + [INVALID] * 310))
        row = self.report()["tables"]["arm-results"][1]
        self.assertEqual((row["local_minimum_rate"], row["invalid_rate"]), (0, 0.31))
        self.assertRegex(self.done.stdout, "Local minima +Invalid")


class Clips(StoreTest):
    def test_a_few_lost_clips_do_not_make_a_winner(self):
        store = self.store().scenario(problems=10_000, frames=100)
        store.solver("lucky", failing([], 10_000))
        store.solver("unlucky", failing(range(300), 10_000))
        self.assertEqual(self.standings(), {"lucky": "tied", "unlucky": "tied"})
        [row] = self.report()["tables"]["arm-tests"]
        self.assertAlmostEqual(row["solved_p"], 2 / 2**3)
        store.solver("worse", failing(range(0, 10_000, 400), 10_000))
        self.assertEqual(self.standings()["worse"], "")

    def test_windows_of_one_recording_are_one_unit(self):
        store = self.store().scenario(frames=10, recording_frames=500)
        store.solver("whole", failing([]), 100.0)
        store.solver("half", verdicts([SOLVED, UNFINISHED] * 500), 50.0)
        for row in self.report()["summary"]:
            self.assertEqual((row["evidence_units"], row["solved_rate_low"]), (1, None))
            self.assertEqual(row["standing"], "")
        self.assertIn("One recording is one unit of evidence", self.said())

    def test_the_seeds_that_crowned_each_solver_give_ties(self):
        for seed in (12, 13):
            solvers = ["--solver", "lm", "--solver", "dls"]
            self.ikbench(
                "run", "panda-path", *solvers, *QUICK, "--seed", seed, "--out", seed, env=NO_FIGURES
            )
            for row in self.table(f"{seed}/summary.csv"):
                self.assertEqual((row["standing"], row["evidence_units"]), ("tied", "100"))
                self.assertLess(float(row["solved_rate_low"]), 0.971)  # the rate over 40 seeds
                self.assertGreater(float(row["solved_rate_high"]), 0.971)


class Motion(StoreTest):
    def race(self, name, figure, rough, smooth):
        store = self.store(name).scenario(frames=50)
        for solver, ns, value in (("rough", 100.0, rough), ("smooth", 300.0, smooth)):
            store.motion(store.solver(solver, failing([]), ns), figure, [value] * 20, 50)
        return self.standings(name)

    def test_clearly_worse_motion_does_not_win_on_speed(self):
        for figure, rough, smooth, fault in (
            ("backward_bend_rate", 0.037, 0, "backward bends: 3.7% of limb frames"),
            ("pop_rate", 0.05, 0.02, "pops: 5.0% of frames"),
            ("jump_rate", 0.002, 0, "jumps: 0.20% of frames"),
            ("twist_drift", 950, 15, "twist drift: 950 degrees"),
        ):
            self.assertEqual(
                self.race(figure, figure, rough, smooth), {"rough": "", "smooth": "winner"}
            )
            self.assertIn(
                f"rough is faster, but does not win on speed, because of its {fault}", self.said()
            )

    def test_motion_within_either_threshold_leaves_it_to_speed(self):
        for name, rough, smooth in (("small", 0.009, 0), ("alike", 0.19, 0.1)):
            self.assertEqual(
                self.race(name, "pop_rate", rough, smooth), {"rough": "winner", "smooth": ""}
            )

    def test_a_recording_is_scored_from_end_to_end(self):
        rig = self.public_rig("bvh/cmu_131_03_dance_hop.bvh")
        words = ["--rig", rig, "--solver", "lm", "--solver", "composed", "--count", 120, *QUICK]
        self.ikbench("run", "humanoid-walk", *words, "--out", "windows", env=NO_FIGURES)
        whole = "version: 1\nname: whole\nextends: humanoid-walk\ncharacter: {frames: all}\n"
        self.ikbench(
            "run", self.write("whole.yaml", whole), *words, "--out", "whole", env=NO_FIGURES
        )
        windows = self.table("windows/summary.csv")
        for row, expected in zip(windows, self.table("whole/summary.csv"), strict=True):
            for figure in ("twist_drift", "pop_rate", "backward_bend_rate"):
                self.assertEqual(row[figure], expected[figure])
            self.assertNotEqual(row["standing"], "winner")
        self.assertGreater(float(windows[0]["twist_drift"]), 360)

    def test_a_recording_too_long_for_one_clip_is_scored_in_windows(self):
        rig = self.public_rig("bvh/cmu_131_03_dance_hop.bvh").read_text()
        slow = self.write("slow.bvh", rig.replace("Frame Time: .0083333", "Frame Time: 0.5"))
        words = ["--rig", slow, "--solver", "lm", "--count", 120, *QUICK, "--out", "run"]
        self.done = self.ikbench("run", "humanoid-walk", *words, env=NO_FIGURES)
        self.assertIn("Motion is measured in windows of 120 frames", self.said())


if __name__ == "__main__":
    unittest.main()
