"""The figures of a robot's path, on answers whose figures are known, and how reports rank."""

import unittest

import numpy as np
from ikbench_testing import rows
from paths_testing import ONE_BUILD, PathTest, six_hinges, smooth_poses

ARM = six_hinges(limit=7)
TIMES = np.cumsum(np.random.default_rng(1).uniform(0.01, 0.04, 40))
POSES = smooth_poses(TIMES)


class Figures(PathTest):
    def judged(self, answers, arm=ARM, times=TIMES, out="out"):
        self.table("answers.csv", arm.names, answers)
        task = self.task(arm, POSES, times)
        self.ikbench("judge", *task, "--answers", "answers.csv", "--out", out, "--name", "given")
        return self.summary(out)[0]

    def counts(self, row):
        return [float(row[name]) for name in ("solved_rate", "branch_jumps", "reconfigurations")]

    def test_a_smooth_path_at_uneven_times(self):
        row = self.judged(POSES)
        self.assertEqual(self.counts(row), [1, 0, 0])
        self.assertEqual([float(row["over_speed_rate"]), float(row["pop_rate"])], [0, 0])
        self.assertLess(float(row["jitter"]), 2)  # taken as even, these times give thousands
        travel = np.linalg.norm(POSES[-1] - POSES[0])
        self.assertAlmostEqual(float(row["joint_travel"]) / travel, 1, 5)
        least = min(np.linalg.svd(ARM.place(pose)[2])[1].prod() for pose in POSES)
        self.assertAlmostEqual(float(row["least_manipulability"]) / least, 1, 5)

    def test_a_wrist_flip_and_a_whole_turn_are_jumps(self):
        answers = POSES.copy()
        answers[5:] = answers[5:] * [1, 1, 1, 1, -1, 1] + [0, 0, 0, np.pi, 0, np.pi]
        answers[30:, 0] -= 2 * np.pi
        row = self.judged(answers)
        self.assertEqual(self.counts(row), [1, 2, 2])
        self.assertAlmostEqual(float(row["over_speed_rate"]), 2 / 39, 6)
        drawn = rows((self.folder / "out/figures/arm-joints.csv").read_text())
        marks = [float(row["x"]) for row in drawn if row["series"] == "reconfiguration"]
        np.testing.assert_allclose(marks, TIMES[[5, 30]] - TIMES[0], rtol=1e-5)
        first = [float(row["y"]) for row in drawn if row["series"] == ARM.names[0]]
        np.testing.assert_allclose(first, np.degrees(answers[:, 0]), rtol=1e-5)

        unlimited = self.judged(answers, six_hinges(limit=7, speed=0), out="unlimited")
        self.assertEqual((self.counts(unlimited), unlimited["over_speed_rate"]), ([1, 2, 2], ""))
        slow = self.judged(answers, times=1000 * TIMES, out="slow")
        self.assertEqual(self.counts(slow), [1, 2, 0])

    def test_haste_on_one_branch_is_no_jump(self):
        steps = np.diff(TIMES, prepend=0)
        steps[[10, 11, 20]] /= 3  # the fastest joint takes 0.9 of its 2 rad/s
        self.assertEqual(self.counts(self.judged(POSES, times=np.cumsum(steps))), [1, 0, 3])

    def test_manipulability_has_only_the_rows_that_are_matched(self):
        self.table("answers.csv", ARM.names, POSES)
        task = [*self.task(ARM, POSES, TIMES), "--answers", "answers.csv", "--name", "given"]
        for match, count in [("position", 3), ("axis", 5)]:
            self.ikbench("judge", *task, "--match", match, "--out", match)
            least = min(
                np.linalg.svd(np.r_[whole[:3], turn.as_matrix().T @ whole[3:]][:count])[1].prod()
                for _, turn, whole in map(ARM.place, POSES)
            )
            found = float(self.summary(match)[0]["least_manipulability"])
            self.assertAlmostEqual(found / least, 1, 5)

    def test_the_gate_wants_manipulability_high(self):
        near = POSES.copy()
        near[20, 4] = 0
        self.judged(POSES, out="clear")
        self.judged(near, out="near")
        for order, is_named in [(("clear", "near"), True), (("near", "clear"), False)]:
            done = self.ikbench("compare", *order, "--fail-worse", status=int(is_named))
            self.assertEqual("least_manipulability" in done.stdout + done.stderr, is_named)


class Ranking(PathTest):
    def test_a_whole_path_solver_stands_apart(self):
        solvers = [word for name in ("lm", "jt", "whole-path") for word in ("--solver", name)]
        self.write("s.yaml", "extends: panda-path\ntargets: {frames: 5, count: 40}")
        timing = ["--rounds", 3, "--slice", "1ms"]
        done = self.ikbench("run", "s.yaml", *solvers, *ONE_BUILD, *timing, "--out", "out")
        self.assertIn("-- Whole path, seen in advance --", done.stdout)
        found = {row["solver"]: row for row in self.summary()}
        whole = found["whole-path"]
        self.assertEqual(
            (whole["ranking"], found["lm"]["ranking"]), ("whole-path", "single-search")
        )
        self.assertEqual((whole["standing"], whole["latency_ns_p50"]), ("", ""))
        self.assertGreater(float(whole["ns_per_solve"]), 0)
        self.assertGreater(float(found["lm"]["latency_ns_p50"]), 0)
        self.ikbench("report", "out", "--format", "html,markdown,latex", "--out", "paper")
        for ending in ("html", "md", "tex"):
            text = "".join(path.read_text() for path in self.folder.glob(f"paper/**/*.{ending}"))
            self.assertIn("Whole path, seen in advance", text, ending)

    def test_it_is_refused_separate_problems(self):
        self.refused("solve", "ur5", "--solver", "whole-path", saying="needs a path")
        self.refused("budget", "ur5-path", "--solver", "whole-path", saying="whole path in advance")


if __name__ == "__main__":
    unittest.main()
