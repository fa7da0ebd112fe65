"""Who wins, and the statistics behind it, against SciPy."""

import unittest

import numpy as np
from scipy import stats
from stores import UNREACHABLE, StoreTest, failing, verdicts


class Winner(StoreTest):
    def order(self):
        return [row["solver"] for row in self.report()["tables"]["arm-results"]]

    def test_speed_counts_only_among_comparable_rates(self):
        store = self.store().scenario()
        store.solver("hasty", failing(range(50)), 10.0)
        store.solver("thorough", failing([]), 900.0)
        store.solver("nearly", failing(range(3)), 300.0)
        store.solver("measurably-worse", failing(range(9)), 100.0)
        self.assertEqual(self.order(), ["nearly", "measurably-worse", "thorough", "hasty"])
        # It is faster than `nearly`, and only `thorough` is shown to solve more.
        self.assertIn("nearly and measurably-worse are tied", self.said())

    def test_solving_nothing_never_wins(self):
        store = self.store().scenario()
        store.solver("idle", failing(range(1000)), 1.0)
        store.solver("lucky", failing(range(999)), 900.0)
        self.assertEqual(self.order(), ["lucky", "idle"])

    def test_threads_and_unjudged_answers_do_not_buy_a_win(self):
        store = self.store().scenario()
        store.solver("plain", failing([]), 300.0)
        single = store.solver("parallel", failing([]), 400.0)
        store.solver("parallel", ns=50.0, threads=8, quality_from=single)
        store.solver("two-faced", failing([]), 1.0, timed_answers_match=0)
        self.assertEqual(self.order()[0], "plain")
        self.assertEqual(self.standings(), {"plain": "tied", "parallel": "", "two-faced": "tied"})

    def test_a_solver_stands_by_its_fastest_build_that_keeps_the_rate(self):
        store = self.store().scenario()
        store.solver("lm", failing([]), 800.0)
        store.solver("lm", failing([]), 200.0, isa="avx2")
        store.solver("lm", failing(range(80)), 100.0, isa="avx2", precision="f32")
        [row] = self.report()["tables"]["arm-results"]
        self.assertEqual((row["build"], row["scalar_ns"], row["simd_ns"]), ("avx2 f64", 800, 200))

    def test_restarts_compete_apart_and_skips_give_their_reason(self):
        store = self.store().scenario()
        store.solver("again", failing([]), 100.0, options="iterations=9,restarts=20")
        store.solver("once", failing(range(200)), 500.0, options="restarts=0")
        store.solver("two-bone", skipped="it needs two bones")
        report = self.report()
        shown = [(row["solver"], row["group"]) for row in report["tables"]["arm-results"]]
        self.assertEqual(shown, [("once", "Single search"), ("again", "With restarts")])
        self.assertIn("The only solver with restarts, again, solves 100%", self.said())
        self.assertIn("Skipped two-bone: it needs two bones.", self.done.stdout)
        self.assertEqual(len(report["summary"]), 2)

    def test_unreachable_targets_rank_by_excess_error(self):
        store = self.store().scenario()
        for name, excess, ns in (("sloppy", 0.2, 10.0), ("close", 1e-6, 500.0)):
            answers = verdicts([UNREACHABLE] * 1000)
            answers["excess"] = excess
            store.solver(name, answers, ns)
        self.assertEqual(self.order(), ["close", "sloppy"])

    def test_false_claims_and_unknown_targets_are_called_out(self):
        answers = failing(range(400))
        answers["claimed"] = 1
        answers["reachability"][:25] = 0
        self.store().scenario().solver("boastful", answers)
        self.assertIn("boastful (40.0%)", self.report()["findings"][1]["text"])
        self.assertIn("unknown reachability: 25 targets", self.done.stdout)


def bootstrap_interval(over, under, average):
    """Student's interval about the log ratio, with SciPy's bootstrap for its standard error."""

    def log_ratio(a, b, axis=-1):
        return np.log(average(a, axis=axis) / average(b, axis=axis))

    count = len(over)
    resampled = stats.bootstrap(
        (over, under), log_ratio, paired=True, method="percentile", random_state=1
    )
    error = resampled.standard_error * np.sqrt(count / (count - 1))
    return log_ratio(over, under), error * stats.t.ppf(0.975, count - 1)


class Statistics(StoreTest):
    def assert_interval(self, row, column, centre, half):
        self.assertAlmostEqual(np.log(row[column]), centre, places=6)
        measured = np.log(row[f"{column}_high"] / row[f"{column}_low"]) / 2
        self.assertAlmostEqual(measured / half, 1, delta=0.1)  # both are drawn at random

    def test_wilson_intervals(self):
        store = self.store().scenario()
        for failures in (0, 1, 37, 500, 999, 1000):
            store.solver(str(failures), failing(range(failures)))
        for row in self.report()["summary"]:
            interval = stats.binomtest(row["solved"], 1000).proportion_ci(method="wilson")
            np.testing.assert_allclose(
                (row["solved_rate_low"], row["solved_rate_high"]), interval, atol=1e-14
            )

    def test_mcnemar_with_holms_correction(self):
        count = 200_000
        store = self.store().scenario(problems=count)
        store.solver("first", failing(range(50_000), count), 100.0, unit=4096)
        pairs = [(0, 3), (0, 9), (4, 15), (30, 30), (30, 62), (49_000, 49_900), (1, 400)]
        for gained, lost in pairs:
            answers = failing(range(gained, 50_000 + lost), count)
            store.solver(f"{gained} {lost}", answers, 900.0, unit=7000)
        plain = np.array([stats.binomtest(gained, gained + lost).pvalue for gained, lost in pairs])
        order = np.argsort(plain)
        adjusted = np.empty(len(pairs))
        adjusted[order] = np.maximum.accumulate(plain[order] * np.arange(len(pairs), 0, -1))
        shown = {row["solver"]: row for row in self.report()["tables"]["arm-tests"]}
        for (gained, lost), expected in zip(pairs, np.minimum(adjusted, 1), strict=True):
            row = shown[f"{gained} {lost}"]
            self.assertEqual((row["only_it"], row["only_first"]), (gained, lost))
            np.testing.assert_allclose(row["solved_p"], expected, rtol=1e-8)

    def test_time_ratios_are_bootstrapped_over_rounds_and_whole_clips(self):
        random = np.random.default_rng(2)
        drift = random.uniform(1, 2, 15)
        rounds = [ns * drift * random.uniform(1, 1.2, 15) for ns in (100, 300)]
        clips = [np.repeat(random.uniform(1e3, 9e3, 20), 25).astype("f4") for _ in rounds]
        store = self.store().scenario(frames=25)
        for name, ns, latencies in zip(("fast", "slow"), rounds, clips, strict=True):
            store.solver(name, failing([]), ns, latencies)
        [row] = self.report()["tables"]["arm-tests"]
        self.assert_interval(row, "time_ratio", *bootstrap_interval(*rounds[::-1], np.median))
        per_clip = [each[::25].astype(float) for each in clips[::-1]]
        self.assert_interval(row, "latency_ratio", *bootstrap_interval(*per_clip, np.mean))
        half = np.log(row["time_ratio_high"] / row["time_ratio"])
        t = np.log(row["time_ratio"]) / half * stats.t.ppf(0.975, 14)
        np.testing.assert_allclose(row["time_p"], 2 * stats.t.sf(t, 14), rtol=1e-6)
        self.assertEqual(row["verdict"], "slower")

    def test_a_solver_is_not_called_different_from_itself(self):
        random = np.random.default_rng(3)
        store = self.store()
        for trial in range(100):
            store.scenario(f"s{trial}", problems=100)
            drift = random.uniform(1, 1.5, 9)
            for name in ("lm", "twin"):
                store.solver(name, failing(range(10), 100), drift * random.lognormal(6, 0.1, 9))
        report = self.report()
        said = [report["tables"][f"s{trial}-tests"][0]["verdict"] for trial in range(100)]
        self.assertGreaterEqual(said.count("no detectable difference"), 95)
        self.assertIn("lm and twin are tied", " ".join(each["text"] for each in report["findings"]))

    def test_rounds_that_were_not_taken_together_allow_for_drift(self):
        store = self.store().scenario()
        store.solver("lm", failing([]), 100.0)
        store.time(store.solver("added", failing([])), 103.5, first_round=9)
        store.time(store.solver("slow", failing([])), 150.0, first_round=9)
        said = [row["verdict"] for row in self.report()["tables"]["arm-tests"]]
        self.assertEqual(said, ["no detectable difference", "slower"])


if __name__ == "__main__":
    unittest.main()
