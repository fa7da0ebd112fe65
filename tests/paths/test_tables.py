"""Tracking a table: its frames, times and starts, and the rig's speed limits."""

import json
import unittest

import numpy as np
from ikbench_testing import rows
from paths_testing import ONE_BUILD, POSE, PathTest, six_hinges, smooth_poses

ARM = six_hinges()
TIMES = np.arange(40) / 40
POSES = smooth_poses(TIMES)
QUICK = [*ONE_BUILD, "--no-timing", "--solver", "lm", "--out", "out"]


class Frames(PathTest):
    def test_tracking_stays_on_a_branch_that_separate_problems_leave(self):
        task = self.task(ARM, POSES, TIMES)
        tracked, solved = self.solve(ARM.names, *task)
        self.assertTrue(solved.all())
        self.assertLess(np.abs(np.diff(tracked, axis=0)).max(), 0.023)
        separate, _ = self.solve(ARM.names, *task[:-1])
        self.assertGreater(np.abs(np.diff(separate, axis=0)).max(), 3)

    def test_a_count_cuts_the_only_path_short(self):
        task = self.task(ARM, POSES, TIMES)
        self.assertEqual(len(self.solve(ARM.names, *task, "--count", 7)[0]), 7)

    def test_only_paths_of_their_own_are_units_of_evidence(self):
        self.write("cut.yaml", "targets: {file: path.csv, frames: 5}")
        for times, clips, scenario, units, words in [
            (TIMES, None, [], 1, "40 frames in 1 clip"),
            (TIMES, np.arange(40) // 5, [], 8, "40 frames in 8 clips"),
            (np.tile(TIMES[:5], 8), None, ["cut.yaml"], 8, "40 frames in 8 clips"),
            (TIMES, None, ["cut.yaml"], 1, "8 windows of one recording"),
        ]:
            task = self.task(ARM, POSES, times, clips)
            out = f"out{len(list(self.folder.iterdir()))}"
            printed = self.ikbench(
                "run", *scenario, *task[: 4 if scenario else 7], *QUICK[:-1], out
            )
            self.assertIn(words, printed.stdout)
            row = self.summary(out)[0]
            self.assertEqual(float(row["evidence_units"]), units)
            self.assertEqual(row["solved_rate_low"] == "", units == 1)

    def test_tables_that_are_no_paths_are_refused(self):
        for times, clips, saying in [
            (np.r_[TIMES[:9], TIMES[8:39]], None, ["path.csv:11", "times must rise"]),
            (TIMES * 1e9, None, ["path.csv:3", "time (ns)"]),
            (TIMES, np.arange(40) // 15, ["path.csv:32", "clip 2 has 10 rows, not 15"]),
        ]:
            self.refused("solve", *self.task(ARM, POSES, times, clips), saying=saying)
        self.refused("solve", *self.task(ARM, POSES[:1]), saying="a path needs 2 to")
        self.refused("solve", "ur5", "--track", saying="--targets")
        task = self.task(ARM, POSES, TIMES)[:4]
        for keys, saying in [
            ("frames: 7", "not whole clips of 7"),
            ("frames: all, frame_time: 1", "times of its own"),
            ("frame_time: 1", "frames: all"),
        ]:
            self.write("s.yaml", f"targets: {{file: path.csv, {keys}}}")
            self.refused("solve", "s.yaml", *task, saying=saying)

    def test_times_take_units_and_are_exported(self):
        task = self.task(ARM, POSES)
        self.assertIn("1/60 s", self.ikbench("solve", *task).stderr)
        self.table("path.csv", ["t (ms)", *POSE], 1000 * TIMES**2, ARM.targets(POSES))
        self.ikbench("export", *task, "--out", "e")
        exported = [float(row["time"]) for row in rows((self.folder / "e/times.csv").read_text())]
        np.testing.assert_allclose(exported, TIMES**2, atol=1e-15)
        again, _ = self.solve(ARM.names, "e/scenario.yaml", "--starts", "e/starts.csv")
        np.testing.assert_array_equal(again, self.solve(ARM.names, *task)[0])

    def test_other_times_or_speeds_are_other_problems(self):
        self.ikbench("run", *self.task(ARM, POSES, TIMES), *QUICK)
        for arm, times in [(ARM, 2 * TIMES), (six_hinges(speed=1), TIMES)]:
            task = self.task(arm, POSES, times)
            self.refused("run", *task, *QUICK, "--solver", "dls", "--add", saying="problems")

    def test_bake_resamples_uneven_times(self):
        times = TIMES**2
        task = self.task(ARM, smooth_poses(times), times)
        self.table("start.csv", ARM.names, POSES[:1])
        done = self.ikbench("bake", *task, "--starts", "start.csv", "--out", "arm.bvh")
        self.assertIn("resampled", done.stderr)
        played = rows(self.ikbench("fk", "--rig", "arm.bvh", "--time", times[-1] / 3).stdout)
        tool = next(row for row in played if row["name"] == "tool")
        x, y, z = ARM.targets(smooth_poses([times[-1] / 3]))[0, :3]
        expected = [x, z, -y]  # the file has Y up
        np.testing.assert_allclose([float(tool[axis]) for axis in "xyz"], expected, atol=1e-4)

    def test_explain_gives_the_answer_that_was_judged(self):
        task = self.task(ARM, POSES, TIMES)
        self.ikbench(
            "run", *task, *ONE_BUILD, "--no-timing", "--solver", "whole-path", "--out", "o"
        )
        done = self.ikbench("explain", "o", "--solver", "whole-path", "--problem", 17)
        self.assertIn("solved", done.stdout)
        self.assertEqual(done.stderr, "")


class Starts(PathTest):
    def test_each_row_or_clip_has_its_own(self):
        flipped = POSES * [1, 1, 1, 1, -1, 1] + [0, 0, 0, -np.pi, 0, -np.pi]
        mixed = np.where((np.arange(40) < 20)[:, None], POSES, flipped)
        task = self.task(ARM, POSES, TIMES, np.arange(40) // 20)
        for starts, flags, expected in [
            (mixed, task[:-1], mixed),
            (mixed[::20], task, mixed),
            (mixed, task, mixed),
            (POSES[:1], [*task, "--count", 20], POSES[:20]),
        ]:
            self.table("starts.csv", ARM.names, starts + 0.01)
            answers, _ = self.solve(ARM.names, *flags, "--starts", "starts.csv")
            np.testing.assert_allclose(answers, expected, atol=1e-6)

    def test_a_scenario_finds_them_beside_itself(self):
        task = self.task(ARM, POSES, TIMES)
        self.table("in/starts.csv", [f"{name} (deg)" for name in ARM.names], np.degrees(POSES[:1]))
        self.write("in/s.yaml", "start: {file: starts.csv}")
        np.testing.assert_allclose(self.solve(ARM.names, "in/s.yaml", *task)[0], POSES, atol=1e-6)

    def test_starts_that_do_not_fit_are_refused_or_named(self):
        task = [*self.task(ARM, POSES, TIMES), "--starts", "starts.csv"]
        self.table("starts.csv", ARM.names, POSES[:3])
        self.refused("solve", *task, saying="3 starts for 40 targets")
        self.refused("solve", *task, "--start", "mid", saying="not both")
        self.table("starts.csv", ARM.names[:5], POSES[:1, :5])
        self.refused("solve", *task, saying="no column 'j5'")
        self.table("starts.csv", ["problem", *ARM.names], np.arange(40)[::-1], POSES)
        self.refused("solve", *task, saying="order")
        self.table("starts.csv", ARM.names, np.degrees(POSES[:1]))
        self.assertIn("degrees", self.ikbench("solve", *task).stderr)


class SpeedLimits(PathTest):
    def exported(self, *words):
        out = f"e{len(list(self.folder.iterdir()))}"
        self.ikbench("export", *words, "--count", 1, "--out", out)
        joints = json.loads((self.folder / out / "task.json").read_text())["joints"]
        return [joint["max_speed"] for joint in joints if joint["kind"] == "hinge"], out

    def test_they_are_read_changed_shown_and_exported(self):
        arm = six_hinges(limit=[3, 3, 3, 3, 3, np.inf], speed=[1.5, 0, -1, 2, 3, 4])
        self.write("arm.urdf", arm.urdf())
        self.assertIn("-3 to 3, at most 1.5/s", self.ikbench("inspect", "--rig", "arm.urdf").stdout)
        self.write("s.yaml", "joints: {j1: {max_speed: 90deg}, j3: {max_speed: none}}")
        speeds, out = self.exported("s.yaml", "--rig", "arm.urdf", "--tip", "tool")
        self.assertEqual(speeds, [1.5, np.pi / 2, None, None, 3, 4])
        self.assertEqual(self.exported("--rig", f"{out}/rig.urdf", "--tip", "tool")[0], speeds)
        self.write("s.yaml", "joints: {j1: {max_speed: 0}}")
        self.refused("solve", "s.yaml", "--rig", "arm.urdf", "--tip", "tool", saying="above 0")

    def test_the_built_in_arms_have_their_makers(self):
        self.assertEqual(self.exported("ur5")[0], [np.pi] * 6)
        self.assertEqual(self.exported("panda")[0], [2.175] * 4 + [2.61] * 3)


if __name__ == "__main__":
    unittest.main()
