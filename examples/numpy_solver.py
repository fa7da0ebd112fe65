"""A solver outside ikbench: damped least squares in NumPy, on all problems at once.

    ikbench export panda --out problems
    python3 numpy_solver.py problems > answers.csv
    ikbench judge problems/scenario.yaml --answers answers.csv --out results/mine --name numpy

It takes a chain of hinges with one pose goal. Where the problems are clips, it tracks them.
"""

import csv
import json
import sys
import time
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.spatial.transform import Rotation

Array: TypeAlias = NDArray[np.float64]
Task: TypeAlias = dict[str, Any]

ITERATIONS = 100
DAMPING = 0.1


def linearise(task: Task, poses: Array, targets: Array) -> tuple[Array, Array]:
    """Each problem's error (position, then rotation vector) and its Jacobian."""
    position = np.zeros((len(poses), 3))
    rotation = Rotation.identity(len(poses))
    axes, pivots = np.zeros((2, poses.shape[1], len(poses), 3))
    for joint in task["joints"]:
        position = position + rotation.apply(joint["position"])
        rotation = rotation * Rotation.from_quat(joint["rotation"])
        if joint["kind"] == "hinge":
            axes[joint["column"]] = rotation.apply(joint["axis"])
            pivots[joint["column"]] = position
            turn = np.outer(poses[:, joint["column"]], joint["axis"])
            rotation = rotation * Rotation.from_rotvec(turn)
    linear = np.cross(axes, position - pivots)
    jacobian = np.concatenate([linear, axes], axis=2).transpose(1, 2, 0)
    angular_error = (Rotation.from_quat(targets[:, 3:7]) * rotation.inv()).as_rotvec()
    return np.hstack([targets[:, :3] - position, angular_error]), jacobian


def within_limits(task: Task, poses: Array) -> Array:
    """Wraps the hinges that turn fully, and clamps the others."""
    for joint in task["joints"]:
        if joint["kind"] == "hinge":
            lower = -np.pi if joint["lower"] is None else joint["lower"]
            upper = np.pi if joint["upper"] is None else joint["upper"]
            angles = poses[:, joint["column"]]
            if upper - lower >= 2 * np.pi:
                angles = lower + (angles - lower) % (2 * np.pi)
            poses[:, joint["column"]] = np.clip(angles, lower, upper)
    return poses


def solve(task: Task, starts: Array, targets: Array) -> tuple[Array, Array, Array]:
    """The answers, the iterations that each took, and whether each is claimed solved."""
    poses = starts.copy()
    iterations = np.full(len(poses), float(ITERATIONS))
    claimed = np.zeros(len(poses))
    active = np.arange(len(poses))
    for iteration in range(ITERATIONS):
        error, jacobian = linearise(task, poses[active], targets[active])
        done = np.linalg.norm(error[:, :3], axis=1) <= task["tolerance"]["position"]
        done &= np.linalg.norm(error[:, 3:], axis=1) <= task["tolerance"]["rotation"]
        iterations[active[done]] = iteration
        claimed[active[done]] = 1
        active, error, jacobian = active[~done], error[~done], jacobian[~done]
        if len(active) == 0:
            break
        damping = DAMPING * np.sum(error**2, axis=1) + 1e-12
        transpose = jacobian.transpose(0, 2, 1)
        system = jacobian @ transpose + damping[:, None, None] * np.eye(6)
        steps = transpose @ np.linalg.solve(system, error[:, :, None])
        poses[active] = within_limits(task, poses[active] + steps[:, :, 0])
    return poses, iterations, claimed


def track(task: Task, starts: Array, targets: Array) -> tuple[Array, Array, Array]:
    """Solves one frame of every clip at a time, each from its answer to the frame before."""
    frames = task["frames"]
    poses = np.empty_like(starts)
    iterations, claimed = np.empty((2, len(starts)))
    previous = starts[::frames]
    for frame in range(frames):
        rows = slice(frame, None, frames)
        poses[rows], iterations[rows], claimed[rows] = solve(task, previous, targets[rows])
        previous = poses[rows]
    return poses, iterations, claimed


def read_table(path: Path) -> tuple[list[str], Array]:
    with path.open(encoding="utf-8", newline="") as file:
        header, *rows = csv.reader(file)
    return header, np.array(rows, dtype=float)


def main() -> None:
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    folder = Path(sys.argv[1])
    task = json.loads((folder / "task.json").read_text(encoding="utf-8"))
    plain = all(
        joint["kind"] == "fixed" or (joint["kind"] == "hinge" and not joint["mimic"])
        for joint in task["joints"]
    )
    kinds = [(goal["match"], goal["within"], goal["relative_to"]) for goal in task["goals"]]
    if not plain or kinds != [("pose", None, None)]:
        sys.exit("this example takes a chain of hinges with one pose goal, whole and on the base")
    columns, starts = read_table(folder / "starts.csv")
    _, targets = read_table(folder / "targets.csv")

    began = time.perf_counter_ns()
    poses, iterations, claimed = track(task, starts[:, 1:], targets)
    ns_each = np.full(len(poses), (time.perf_counter_ns() - began) / len(poses))

    out = csv.writer(sys.stdout)
    out.writerow([*columns, "iterations", "claimed", "ns"])
    out.writerows(np.column_stack([starts[:, 0], poses, iterations, claimed, ns_each]).tolist())


if __name__ == "__main__":
    main()
