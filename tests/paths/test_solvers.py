"""qp against SciPy's bounded least squares, and whole-path against exhaustive search and IKLink."""

import itertools
import unittest
import xml.etree.ElementTree as ET

import numpy as np
from ikbench_testing import rows
from paths_testing import POSE, Arm, PathTest, X, Y, Z, six_hinges
from scipy.optimize import lsq_linear
from scipy.spatial.transform import Rotation


def reconfigurations(poses, times, speeds):
    """IKLink's rule, from its check_velocity()."""
    too_fast = np.abs(np.diff(poses, axis=0)) > np.outer(np.diff(times), speeds)
    return too_fast.any(axis=1).sum()


class Step(PathTest):
    def test_each_step_is_the_bounded_least_squares_solution(self):
        random = np.random.default_rng(5)
        offsets = random.uniform(-0.3, 0.3, (9, 3))
        arm = Arm(offsets, [Z, Y, X, Y, Z, Y, X, Z], 1.2, random.uniform(1, 4, 8))
        wanted = np.cumsum(random.normal(0, 0.12, (120, 8)), axis=0)
        times = np.cumsum(random.uniform(0.01, 0.3, 120))
        task = self.task(arm, wanted, times, np.arange(120) // 12)
        for precision, tolerance in [("f64", 1e-8), ("f32", 2e-3)]:
            spec = ["--solver", "qp:textbook=on,lambda=0.05", "--precision", precision]
            answers, _ = self.solve(arm.names, *task, *spec)
            held = set()
            for f, (answer, target) in enumerate(zip(answers, arm.targets(wanted))):
                start = answers[f - 1] if f % 12 else np.zeros(8)
                stride = arm.speeds * (times[f] - times[f - 1] if f % 12 else np.inf)
                position, rotation, jacobian = arm.place(start)
                turn = (Rotation.from_quat(target[3:]) * rotation.inv()).as_rotvec()
                best = lsq_linear(
                    np.vstack([jacobian, 0.05 * np.eye(8)]),
                    np.r_[target[:3] - position, turn, np.zeros(8)],
                    (np.maximum(-1.2 - start, -stride), np.minimum(1.2 - start, stride)),
                    method="bvls",
                    tol=1e-14,
                )
                np.testing.assert_allclose(answer - start, best.x, atol=tolerance, rtol=0)
                self.assertTrue((np.abs(answer - start) <= stride).all())
                held.add(np.count_nonzero(best.active_mask))
            self.assertGreaterEqual(held, set(range(8)))  # how many bounds hold at once

    def test_it_lags_a_path_that_is_too_fast_and_catches_up(self):
        arm = six_hinges()
        times = np.arange(60) / 20
        wanted = np.full((60, 6), 0.5)
        wanted[10:, 0] += 0.95
        task = [*self.task(arm, wanted, times), "--starts", "start.csv"]
        self.table("start.csv", arm.names, wanted[:1])
        answers, solved = self.solve(arm.names, *task, "--solver", "qp")
        self.assertEqual(reconfigurations(answers, times, arm.speeds), 0)
        self.assertFalse(solved[10:19].any())  # at 0.1 rad in a frame, it cannot be there yet
        self.assertTrue(solved[:10].all() and solved[25:].all())


class WholePath(PathTest):
    def best_possible(self, arm, task, times):
        """The fewest reconfigurations and then the least travel, over every listed solution."""
        layers = [[] for _ in times]
        for row in rows(self.ikbench("solve", *task[:-1], "--all").stdout):
            values = [
                [v for v in float(row[name]) + 2 * np.pi * np.arange(-2, 3) if abs(v) <= limit]
                for name, limit in zip(arm.names, arm.limits)
            ]
            layers[int(row["problem"])] += itertools.product(*values)
        cost = np.linalg.norm(layers[0], axis=1)  # from the start, which is zero
        for before, after, duration in zip(layers, layers[1:], np.diff(times)):
            steps = np.abs(np.array(after)[:, None] - np.array(before))
            breaks = (steps > arm.speeds * duration).any(axis=2)
            cost = (cost + 1e4 * breaks + np.linalg.norm(steps, axis=2)).min(axis=1)
        return divmod(cost.min(), 1e4)

    def test_a_six_hinge_arm_gets_the_best_of_all_choices(self):
        arm = six_hinges(limit=[2.5, 3, 3, 4, 2.5, 6], speed=4)
        times = np.arange(120) / 20
        fewest = []
        for rates in ([1.4, 0.05, 0.1, 1, 0.1, -2], [0.1, 0.1, 0, -3, 0.05, 3], [0.2] * 6):
            wanted = np.array([-2, 0.2, -0.4, 0, 0.6, 2]) + np.outer(times, rates)
            task = self.task(arm, wanted, times)
            answers, solved = self.solve(arm.names, *task, "--solver", "whole-path")
            breaks, travel = self.best_possible(arm, task, times)
            self.assertTrue(solved.all())
            self.assertEqual(reconfigurations(answers, times, arm.speeds), breaks)
            steps = np.diff(answers, axis=0, prepend=0)
            self.assertAlmostEqual(np.linalg.norm(steps, axis=1).sum(), travel, 3)
            causal = reconfigurations(self.solve(arm.names, *task)[0], times, arm.speeds)
            fewest.append((breaks, causal))
        self.assertTrue(any(0 < breaks < causal for breaks, causal in fewest), fewest)

    def test_an_endless_hinge_winds_on_from_the_start_that_is_kept(self):
        arm = six_hinges(limit=[np.inf, 3, 3, 3, 3, 3], speed=5)
        times = np.arange(100) / 10
        wanted = np.array([20, 0.2, -0.4, 0.3, 0.6, 0.5]) + np.outer(times, [3, 0, 0, 0, 0, 0])
        self.table("start.csv", arm.names, wanted[:1])
        task = [*self.task(arm, wanted, times), "--starts", "start.csv"]
        answers, _ = self.solve(arm.names, *task, "--solver", "whole-path:keep-start=on")
        np.testing.assert_allclose(answers, wanted, atol=1e-4)

    def test_spare_joints_make_up_for_a_slow_one(self):
        offsets = [0.3 * Z, 0 * X, 0.3 * Z, 0.3 * Z, 0.3 * X, 0.1 * X, 0.1 * X, 0.1 * X]
        arm = Arm(offsets, [Z, Y, Z, Y, X, Y, X], 3, [0.01, 2, 2, 2, 2, 2, 2])
        times = np.arange(40) / 20
        wanted = 0.7 + np.outer(times, [0, 0.2, 0.5, -0.2, 0.3, 0.1, 0.3])
        self.table("start.csv", arm.names, wanted[:1])
        task = [*self.task(arm, wanted, times), "--starts", "start.csv", "--solver"]
        answers, solved = self.solve(arm.names, *task, "whole-path:keep-start=on")
        self.assertTrue(solved.all())
        self.assertEqual(reconfigurations(answers, times, arm.speeds), 0)
        free, _ = self.solve(arm.names, *task, "lm")
        self.assertGreater(reconfigurations(free, times, arm.speeds), 20)

    def test_free_roll_spares_a_slow_wrist(self):
        arm = six_hinges(speed=[2, 2, 2, 2, 2, 0.05])
        times = np.arange(30) / 20
        wanted = 0.7 + np.outer(times, [0.2, 0.1, -0.2, 0, 0.1, 1])
        along_the_last_hinge = ["--offset", "0,0,0,0,0.7071067811865476,0,0.7071067811865476"]
        self.table("start.csv", arm.names, wanted[:1])
        task = [*self.task(arm, wanted, times), "--starts", "start.csv", *along_the_last_hinge]
        tools = arm.targets(wanted)
        tools[:, 3:] = (
            Rotation.from_quat(tools[:, 3:]) * Rotation.from_rotvec(Y * np.pi / 2)
        ).as_quat()
        self.table("path.csv", ["time", *POSE], times, tools)
        for match, solver, expected in [
            ("pose", "whole-path", 29),
            ("axis", "whole-path", 0),
            ("axis", "qp", 0),
        ]:
            answers, solved = self.solve(arm.names, *task, "--match", match, "--solver", solver)
            self.assertTrue(solved.all())
            self.assertEqual(reconfigurations(answers, times, arm.speeds), expected)

    def test_an_obstacle_is_foreseen_and_never_jumped(self):
        arm = six_hinges()
        times = np.arange(30) / 20
        wanted = np.array([0, 0, 0, 0.3, 0.6, 0.5]) + np.outer(times, [0.8, 0, 0, 0, 0, 0])
        self.table("start.csv", arm.names, wanted[:1])
        task = [*self.task(arm, wanted, times), "--starts", "start.csv", "--scene", "scene.yaml"]
        ball = '<collision><geometry><sphere radius="0.03"/></geometry></collision></link>'
        self.write("arm.urdf", arm.urdf().replace('name="l2"/>', f'name="l2">{ball}'))
        on_the_elbows_way = "{type: sphere, radius: 0.01, position: [0.054, 0.084, 0.8]}"
        self.write("scene.yaml", f"obstacles: [{on_the_elbows_way}]")
        for solver, solves_all in [("whole-path", True), ("qp:restarts=20", False)]:
            answers, solved = self.solve(arm.names, *task, "--solver", solver)
            self.assertEqual(solved.all(), solves_all)
            self.assertEqual(reconfigurations(answers, times, arm.speeds), 0)

    def test_threads_do_not_change_the_answers(self):
        self.write("s.yaml", "extends: panda-path\ntargets: {frames: 6, count: 30}")
        words = ["solve", "s.yaml", "--solver", "whole-path", "--threads"]
        self.assertEqual(self.ikbench(*words, 1).stdout, self.ikbench(*words, 3).stdout)

    def test_iklinks_panda_path_takes_at_most_its_two_reconfigurations(self):
        rig = self.public_rig("../problems/paths/iklink_panda.urdf")
        path = rig.with_suffix(".csv")
        names = [f"panda_joint{i}" for i in range(1, 8)]
        robot = ET.parse(rig)
        speeds = [float(robot.find(f"joint[@name='{n}']/limit").get("velocity")) for n in names]
        times = np.loadtxt(path, delimiter=",", skiprows=1, usecols=0)
        task = ["--rig", rig, "--tip", "panda_hand", "--targets", path, "--track"]
        iklinks_tolerances = ["--tol-pos", "1mm", "--tol-rot", "0.01"]
        for more in (iklinks_tolerances, [*iklinks_tolerances, "--precision", "f32"], []):
            answers, solved = self.solve(names, *task, *more, "--solver", "whole-path")
            self.assertEqual(solved.sum(), 767)
            self.assertLessEqual(reconfigurations(answers, times, speeds), 2)
        self.assertGreater(reconfigurations(self.solve(names, *task)[0], times, speeds), 2)


class SevenHinges(PathTest):
    def test_auto_shares_a_long_stride_among_all_the_joints_as_lm_does(self):
        names = [f"panda_joint{i}" for i in range(1, 8)]
        times, speeds = 0.066 * np.arange(60), [2.175] * 4 + [2.61] * 3
        counts = {}
        for solver in ("auto", "lm:restarts=100"):
            answers, solved = self.solve(names, "panda-long-path", "--solver", solver)
            self.assertTrue(solved.all())
            clips = answers.reshape(-1, len(times), 7)
            counts[solver] = np.mean([reconfigurations(clip, times, speeds) for clip in clips])
        self.assertLessEqual(counts["auto"], counts["lm:restarts=100"] + 0.5)


if __name__ == "__main__":
    unittest.main()
