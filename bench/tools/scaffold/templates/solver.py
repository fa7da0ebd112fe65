"""@NAME@: an ikbench solver, which works as it stands. Put your own method in step().

This file runs one search on one problem. ikbench adds batches, threads, restarts and budgets.
To take a whole batch instead, as JAX or PyTorch would, replace solve() with solve_batch().
"""

import ikbench
import numpy as np
from ikbench import Takes
from numpy.typing import NDArray

Array = NDArray[np.float64]

# For quaternions x, y, z, w: (a @ PRODUCT @ b)[k] is component k of a times b.
PRODUCT = np.zeros((4, 4, 4))
for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
    PRODUCT[k, i, j] = PRODUCT[i, i, 3] = PRODUCT[i, 3, i] = PRODUCT[3, 3, 3] = 1
    PRODUCT[k, j, i] = PRODUCT[3, i, i] = -1


def turns_between(now: Array, wanted: Array) -> Array:
    """For each row, the rotation vector that takes one orientation to the other."""
    turns = np.einsum("kij,ni,nj->nk", PRODUCT, wanted, now * (-1, -1, -1, 1))
    axes, w = turns[:, :3], turns[:, 3:]
    sines = np.sqrt((axes * axes).sum(1, keepdims=True))
    return np.asarray(axes * np.copysign(2 * np.arctan2(sines, abs(w)), w) / (sines + 1e-300))


class Mine(ikbench.Solver):
    """Damped least squares in NumPy."""

    name = "@NAME@"

    # ikbench refuses, with the reason, every task that needs more than this.
    takes = (
        Takes.POSITION_GOALS
        | Takes.POSE_GOALS
        | Takes.ORIENTATION_GOALS
        | Takes.SEVERAL_GOALS
        | Takes.POLES
        | Takes.HINGES
        | Takes.SLIDERS
        | Takes.BALLS
        | Takes.FLOATING_JOINTS
        | Takes.MIMIC_JOINTS
    )

    # Help, validation, sweeps and tuning all come from such declarations.
    damping = ikbench.Number(
        0.1, least=0, most=1000, tune=(0.001, 10), help="damping per unit of squared error"
    )
    iterations = ikbench.Integer(30, help="most iterations in one search")

    def __init__(self, task: ikbench.Task) -> None:
        """Runs once for each task and thread. Raise ikbench.Unsupported to decline the task."""
        # Which of each goal's six errors count, and in what units: reaches and radians.
        self.used = np.array(
            [[goal.match != "orientation", goal.match != "position"] for goal in task.goals]
        ).repeat(3, axis=1)
        self.scale = (self.used * np.repeat([1 / task.reach, 1], 3)).reshape(-1)

    def errors(self, pose: Array, targets: Array) -> Array:
        """What each goal lacks: a row of its position and its rotation."""
        tips = self.task.fk(pose).reshape(-1, 7)
        turns = turns_between(tips[:, 3:], targets[:, 3:])
        return np.where(self.used, np.hstack([targets[:, :3] - tips[:, :3], turns]), 0)

    def is_solved(self, errors: Array) -> bool:
        task = self.task
        squares = (errors * errors).reshape(-1, 2, 3).sum(2)
        if task.tol_energy > 0:
            return bool(squares.sum() / 2 < task.tol_energy)
        return bool((squares <= (task.tol_pos**2, task.tol_rot**2)).all())

    def step(self, pose: Array, errors: Array) -> Array:
        """velocity = J' (J J' + damping)^-1 errors"""
        task = self.task
        error = errors.reshape(-1) * self.scale
        jacobian = task.jacobian(pose).reshape(len(error), -1) * self.scale[:, None] * task.movable
        damping = 1e-9 + self.damping * (error @ error)
        system = jacobian @ jacobian.T + damping * np.eye(len(error))
        return task.clamp(task.integrate(pose, jacobian.T @ np.linalg.solve(system, error)))

    def solve(self, problem: ikbench.Problem) -> ikbench.Answer:
        pose, targets = problem.start, problem.targets.reshape(-1, 7)
        for done in range(problem.iterations + 1):
            errors = self.errors(pose, targets)
            solved = self.is_solved(errors)
            if solved or done == problem.iterations or not np.isfinite(errors).all():
                break
            pose = self.step(pose, errors)
        return ikbench.Answer(pose, solved, iterations=done)
