"""One step of each textbook form, against its paper's formula worked out here in NumPy."""

import contextlib
import itertools
import json
import re
import sqlite3
import unittest

import numpy as np
from ikbench_testing import CommandTest, rows

COUNT = 9  # more than one wave, and not a whole number of them
BUILDS = [("scalar", "f64", 1e-7), ("best", "f64", 1e-7), ("best", "f32", 3e-3)]
Z = np.array([0.0, 0, 1])


def unit(v):
    return v / np.linalg.norm(v)


def turn(vector):
    """Rodrigues's formula."""
    angle = np.linalg.norm(vector)
    k = np.cross(np.eye(3), vector / (angle or 1))
    return np.eye(3) + np.sin(angle) * k + (1 - np.cos(angle)) * k @ k


def vector_of(rotation):
    skew = (rotation - rotation.T)[[2, 0, 1], [1, 2, 0]] / 2
    return unit(skew) * np.arctan2(np.linalg.norm(skew), (np.trace(rotation) - 1) / 2)


def quaternion(vector):
    angle = np.linalg.norm(vector)
    return [*(unit(vector) * np.sin(angle / 2)), np.cos(angle / 2)]


def matrix(q):
    sine = np.linalg.norm(q[:3])
    return turn(2 * np.arctan2(sine, q[3]) * np.array(q[:3]) / (sine or 1))


class Arm:
    """Hinges at odd angles: over ten, and with a reach far from 1, so that any scaling shows."""

    def __init__(self, joints=12):
        random = np.random.default_rng(1)
        self.axes = [unit(v) for v in random.normal(size=(joints, 3))]
        self.offsets = random.uniform(-0.6, 0.6, (joints + 1, 3))
        self.start = random.uniform(-1, 1, joints)
        goals = [self.place(self.start + d) for d in random.normal(0, 0.25, (COUNT, joints))]
        self.targets = [(points[-1], rotation) for points, _, rotation in goals]

    def place(self, q):
        points, axes, rotation = [self.offsets[0]], [], np.eye(3)
        for axis, offset, angle in zip(self.axes, self.offsets[1:], q):
            axes.append(rotation @ axis)
            rotation = rotation @ turn(axis * angle)
            points.append(points[-1] + rotation @ offset)
        return np.array(points), np.array(axes), rotation

    def jacobian(self, q):
        points, axes, _ = self.place(q)
        return np.hstack([np.cross(axes, points[-1] - points[:-1]), axes]).T

    def error(self, target):
        points, _, rotation = self.place(self.start)
        return np.hstack([target[0] - points[-1], vector_of(target[1] @ rotation.T)])


def damped(j, e, damping):
    return j.T @ np.linalg.solve(j @ j.T + damping * np.eye(len(e)), e)


def transpose(j, e):
    moved = j @ j.T @ e
    return e @ moved / (moved @ moved) * j.T @ e


def selectively_damped(j, e, gamma=np.pi / 4):
    def clamp(step, most):
        return step * min(1, most / np.abs(step).max())

    rho = np.linalg.norm(j.reshape(-1, 3, j.shape[1]), axis=1).sum(axis=0)
    total = 0
    left, sigmas, right = np.linalg.svd(j, full_matrices=False)
    for u, sigma, v in zip(left.T, sigmas, right):
        n = np.linalg.norm(u.reshape(-1, 3), axis=1).sum()
        total += clamp(u @ e / sigma * v, gamma * min(1, n / (np.abs(v) @ rho / sigma)))
    return clamp(total, gamma)


def onto_cone(line, axis, angle):
    if unit(line) @ unit(axis) >= np.cos(angle):
        return unit(line)
    return turn(unit(np.cross(axis, line)) * angle) @ unit(axis)


def reaching(points, target, cone=np.pi):
    """An iteration of FABRIK on a chain that rests along z."""
    p, d = list(points), np.linalg.norm(np.diff(points, axis=0), axis=1)
    root, last = p[0], len(d) - 1
    if np.linalg.norm(target - root) > d.sum():
        p[1:] = [target] * len(d)
    else:
        p[-1] = target
        for i in range(last, -1, -1):
            line = p[i] - p[i + 1]
            axis = p[i + 1] - p[i + 2] if i < last else line
            p[i] = p[i + 1] + d[i] * onto_cone(line, axis, cone)
    p[0] = root
    for i in range(last + 1):
        p[i + 1] = p[i] + d[i] * onto_cone(p[i + 1] - p[i], p[i] - p[i - 1] if i else Z, cone)
    return np.array(p)


class StepTest(CommandTest):
    def answers(self, task, table, spec, builds=BUILDS):
        """For each build: a row of joint values for each target, and how near they must be."""
        self.write("task.yaml", json.dumps(task))
        self.write("t.csv", "\n".join(",".join(map(str, row)) for row in table))
        for isa, precision, near in builds:
            how = ("--solver", spec, "--isa", isa, "--precision", precision)
            out = rows(self.ikbench("solve", "task.yaml", "--targets", "t.csv", *how).stdout)
            self.assertEqual(len(out), len(table) - 1)
            yield np.array([[float(v) for v in list(row.values())[5:]] for row in out]), near


class Hinges(StepTest):
    arm = Arm()

    def check(self, name, formula, match="pose", limit=None):
        arm, size = self.arm, 6 if match == "pose" else 3
        joints = [
            {"name": f"j{i}", "type": "hinge", "axis": list(axis), "position": list(offset)}
            | ({"limits": [-limit, limit]} if limit else {})
            for i, (axis, offset) in enumerate(zip(arm.axes, arm.offsets))
        ]
        joints.append({"name": "tip", "type": "fixed", "position": list(arm.offsets[-1])})
        task = {
            "rig": {"joints": joints},
            "goals": [{"tip": "tip", "match": match}],
            "start": {f"j{i}": value for i, value in enumerate(arm.start)},
        }
        table = [["x", "y", "z", "qx", "qy", "qz", "qw"]]
        table += [[*at, *quaternion(vector_of(rotation))] for at, rotation in arm.targets]
        table = table if match == "pose" else [row[:3] for row in table]
        j = arm.jacobian(arm.start)[:size]
        expected = arm.start + [formula(j, arm.error(t)[:size], t) for t in arm.targets]
        expected = expected.clip(-limit, limit) if limit else expected
        solver, _, options = name.partition(":")
        spec = f"{solver}:textbook=on,iterations=1" + (f",{options}" if options else "")
        for found, near in self.answers(task, table, spec):
            apart = (found - expected + np.pi) % (2 * np.pi) - np.pi
            self.assertLess(np.abs(apart).max(), near, f"{spec}, {match}")

    def test_the_jacobian_methods(self):
        formulas = {
            "jt": lambda j, e, _: transpose(j, e),
            "pinv": lambda j, e, _: np.linalg.pinv(j) @ e,
            "dls:lambda=0.3": lambda j, e, _: damped(j, e, 0.09),
            "svd-dls:lambda=0.3": lambda j, e, _: damped(j, e, 0.09),
            "sdls": lambda j, e, _: selectively_damped(j, e),
            "sdls:gamma=0.05": lambda j, e, _: selectively_damped(j, e, 0.05),
            "lm": lambda j, e, _: damped(j, e, 0.1 * e @ e / 2),
            "lm:damping=wampler,lambda=0.2": lambda j, e, _: damped(j, e, 0.2),
            "lm:damping=sugihara": lambda j, e, _: damped(j, e, e @ e / 2 + 1e-4),
        }
        for (name, formula), match in itertools.product(formulas.items(), ["position", "pose"]):
            self.check(name, formula, match)

    def test_halley_with_a_hessian_from_finite_differences(self):
        def halley(j, e, _):
            nudge = 1e-5 * damped(j, e, 0)
            ahead, behind = (self.arm.jacobian(self.arm.start + s * nudge) for s in (1, -1))
            return damped(j + (ahead - behind)[: len(e)] / 2e-5 / 2, e, 0)

        self.check("halley", halley, "position")
        self.check("halley", halley, "pose")

    def test_ccd_maximises_wang_and_chens_objective_from_the_tip(self):
        def sweep(_, e, target):
            q = self.arm.start.copy()
            for i in reversed(range(len(q))):
                points, axes, rotation = self.arm.place(q)
                pairs = [(points[-1] - points[i], target[0] - points[i])]
                pairs += zip(rotation.T, target[1].T) if len(e) == 6 else []
                sine = sum(axes[i] @ np.cross(a, b) for a, b in pairs)
                cosine = sum(a @ b - (a @ axes[i]) * (b @ axes[i]) for a, b in pairs)
                q[i] += np.arctan2(sine, cosine)
            return q - self.arm.start

        self.check("ccd", sweep, "position")
        self.check("ccd:rotation=2", sweep, "pose")  # three axes count a squared radian twice

    def test_limits_clamp(self):
        self.check("dls:lambda=0.3", lambda j, e, _: damped(j, e, 0.09), limit=1)

    def test_a_named_departure_applies_alone(self):
        self.check("dls:lambda=0.3,depth-scale=on", lambda j, e, _: damped(j, e, 0.09 * 1.2))


class Balls(StepTest):
    """Bones of length 2 that rest along z."""

    def chain(self, bones, **joint):
        joints = [
            {"name": f"j{i}", "type": "ball", "position": [0, 0, 2 * (i > 0)], **joint}
            for i in range(bones)
        ]
        joints.append({"name": "tip", "type": "fixed", "position": [0, 0, 2]})
        return {
            "rig": {"joints": joints},
            "goals": [{"tip": "tip", "match": "position"}],
            "start": "rest",
        }

    def points(self, values, root=(0, 0, 0), rotation=None):
        points, rotation = [np.array(root, float)], np.eye(3) if rotation is None else rotation
        for q in values.reshape(-1, 4):
            rotation = rotation @ matrix(q)
            points.append(points[-1] + rotation @ (2 * Z))
        return np.array(points)

    def check(self, task, spec, formula):
        targets = np.random.default_rng(2).uniform([-4, -4, 0], [4, 4, 5], (COUNT, 3))
        targets[0] = [9, 2, 3]  # out of reach
        rest = np.outer(range(len(task["rig"]["joints"])), 2 * Z)
        for found, near in self.answers(task, [["x", "y", "z"], *targets], spec):
            for values, target in zip(found, targets):
                np.testing.assert_allclose(self.points(values), formula(rest, target), atol=near)

    def test_fabrik_on_free_points(self):
        self.check(self.chain(4), "fabrik:textbook=on,iterations=1", reaching)

    def test_fabrik_within_cones(self):
        self.check(
            self.chain(4, axis="z", swing=0.6),
            "fabrik:textbook=on,iterations=2",
            lambda rest, target: reaching(reaching(rest, target, 0.6), target, 0.6),
        )

    def test_fabrik_on_hinges_in_one_plane(self):
        task = self.chain(4, type="hinge", axis="y", limits=[-0.6, 0.6])
        targets = np.array([[3.0, 0, 4], [-2, 0, 6], [5, 0, 1]])
        table = [["x", "y", "z"], *targets]
        for found, near in self.answers(task, table, "fabrik:textbook=on,iterations=1"):
            for angles, target in zip(found, targets):
                bones = np.diff(reaching(np.outer(range(5), 2 * Z), target, 0.6), axis=0)
                np.testing.assert_allclose(
                    angles.cumsum(), np.arctan2(bones[:, 0], bones[:, 2]), atol=near
                )

    def test_fabrik_puts_a_sub_base_at_the_centroid(self):
        joints = [{"name": "trunk", "type": "ball"}]
        for side in "ab":
            joints += [
                {"name": side + "1", "parent": "trunk", "type": "ball", "position": [0, 0, 2]},
                {"name": side, "type": "fixed", "position": [0, 0, 2]},
            ]
        task = {
            "rig": {"joints": joints},
            "goals": [{"tip": ["a", "b"], "match": "position"}],
            "start": "rest",
        }
        targets = np.array([[2.0, 1, 2], [-1, 2, 1]])
        table = [[f"{tip}.{axis}" for tip in "ab" for axis in "xyz"], targets.ravel()]
        fork = 2 * unit(np.mean([t + 2 * unit(2 * Z - t) for t in targets], axis=0))
        for found, near in self.answers(task, table, "fabrik:textbook=on,iterations=1"):
            trunk, *branches = found.reshape(3, 4)
            for branch, target in zip(branches, targets):
                expected = [[0, 0, 0], fork, fork + 2 * unit(target - fork)]
                np.testing.assert_allclose(
                    self.points(np.hstack([trunk, branch])), expected, atol=near
                )

    def test_ccd_turns_the_tip_onto_the_line_to_the_target(self):
        def sweep(rest, target):
            p = rest.copy()
            for i in reversed(range(len(p) - 1)):
                a, b = unit(p[-1] - p[i]), unit(target - p[i])
                p[i:] = p[i] + (p[i:] - p[i]) @ turn(unit(np.cross(a, b)) * np.arccos(a @ b)).T
            return p

        self.check(self.chain(4), "ccd:textbook=on,iterations=1", sweep)

    def test_a_ball_turns_by_its_whole_step(self):
        def step(rest, target):
            j = np.cross(np.eye(3), rest[1]).T
            return [rest[0], turn(damped(j, target - rest[1], 0.25)) @ rest[1]]

        self.check(self.chain(1), "dls:textbook=on,iterations=1,lambda=0.5", step)


class Declining(CommandTest):
    def test_what_a_paper_does_not_define_is_declined(self):
        for scenario, solver, saying in [
            ("ur5", "fabrik", "on points cannot take"),
            ("humanoid", "fabrik", "on points cannot take"),
            ("humanoid", "ccd", "one goal"),
            ("chain-tight", "ccd", "a ball with a rotation goal"),
            ("limb-pole", "dls", "no poles"),
            ("look-at", "lm", "no aim goals"),
        ]:
            self.refused("solve", scenario, "--solver", f"{solver}:textbook=on", saying=saying)
        self.ikbench("solve", "limb-pole", "--solver", "dls:textbook=on,poles=swivel")

    def test_a_hopeless_svd_is_declined(self):
        self.write("wide.yaml", "extends: goals-1\nrig: {tree: {branches: 256}}")
        for solver in "pinv", "svd-dls", "sdls":
            self.refused("solve", "wide.yaml", "--solver", solver, saying="would take too long")


class Names(CommandTest):
    solvers_may_decline = True

    def test_the_default_suite_tells_the_transpose_from_conjugate_gradients(self):
        how = ("--count", 100, "--isa", "best", "--precision", "f64", "--threads", 1, "--no-timing")
        printed = self.ikbench("run", "panda", *how, "--out", "run").stdout
        self.assertEqual(re.findall(r"Skipped (\S+):", printed), ["FABRIK"])
        summary = {
            row["solver"]: row for row in rows((self.folder / "run/summary.csv").read_text())
        }
        with contextlib.closing(sqlite3.connect(self.folder / "run/results.db")) as store:
            query = "SELECT label, solver, form, options FROM variants WHERE skipped IS NULL"
            listed = store.execute(query).fetchall()
        found = {
            label: (float(summary[spec]["solved_rate"]), form) for label, spec, form, _ in listed
        }
        for name in "CCD", "JT", "DLS":
            self.assertEqual((found[name][1], found[name + "+"][1]), ("textbook", "enhanced"))
            self.assertLess(found[name][0], found[name + "+"][0])
            self.assertGreater(found[name][0], 0.15, "a straw man")
        budgets = {label: re.findall(r"iterations=\d+", options) for label, *_, options in listed}
        for name in "CCD", "JT", "DLS":
            self.assertEqual(budgets[name], budgets[name + "+"])
        self.assertIn("Budget", printed)


if __name__ == "__main__":
    unittest.main()
