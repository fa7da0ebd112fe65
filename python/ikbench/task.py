"""A task: which links of a rig must go where, and how closely."""

import itertools
import os
import warnings
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, floats, rows_of
from ._velocities import Velocities
from .rig import goal_from, joint_from

_OUTCOMES = np.array(list(itertools.takewhile(bool, map(_core.outcome_name, itertools.count()))))


@dataclass(slots=True)
class Answers:
    """A pose for each problem, and what its solver says of it."""

    joints: Floats
    _results: NDArray[np.int32]

    @property
    def iterations(self) -> NDArray[np.int32]:
        return self._results[..., 0]

    @property
    def searches(self) -> NDArray[np.int32]:
        return self._results[..., 1]

    @property
    def solved(self) -> NDArray[np.bool_]:
        """The solver's own claims. `Task.judge` gives verdicts."""
        return self._results[..., 2].astype(np.bool_)


@dataclass(slots=True)
class Verdicts:
    """What the judge finds of each answer. Errors are the worst over the goals."""

    outcome: NDArray[np.str_]
    position_error: Floats
    rotation_error: Floats


def _flag(value: float | str | None) -> str | None:
    return value if value is None or isinstance(value, str) else repr(float(value))


class Task:
    """The part of a rig between `base` and `tips`, with a goal on each tip.

    `rig` is a file or the name of a built-in rig. A tolerance is a number, in the rig's units or
    in radians, or a text such as "1mm" or "0.5deg".

    Every method takes one row or an array of them. A frame or a target is x, y, z, qx, qy, qz, qw
    in the base's frame. With several tips, frames, targets and Jacobians have an axis for the tip.
    """

    def __init__(
        self,
        rig: str | os.PathLike[str],
        *,
        base: str | None = None,
        tips: str | Sequence[str] = (),
        tol_pos: float | str | None = None,
        tol_rot: float | str | None = None,
    ) -> None:
        names = (tips,) if isinstance(tips, str) else tuple(tips)
        noted: list[str] = []
        self._adopt(
            _core.load_task(os.fsencode(rig), base, names, _flag(tol_pos), _flag(tol_rot), noted)
        )
        for message in noted:
            warnings.warn(message, stacklevel=2)

    @classmethod
    def _from_handle(cls, handle: "_core.TaskHandle") -> "Task":
        task = cls.__new__(cls)
        task._adopt(handle)
        return task

    def _adopt(self, handle: "_core.TaskHandle") -> None:
        facts = _core.describe_task(handle)
        self.joints = tuple(map(joint_from, facts["joints"]))
        self.goals = tuple(map(goal_from, facts["goals"]))
        self.joint_names = [name for joint in self.joints for name in joint.value_names]
        self.freedoms: int = facts["freedoms"]
        self._velocities = Velocities(self.joints)
        self.movable = self._velocities.movable  # for each freedom, whether it may change
        self.reach: float = facts["reach"]
        self.tol_pos: float = facts["tol_pos"]
        self.tol_rot: float = facts["tol_rot"]
        self.tol_energy: float = facts["tol_energy"]  # if positive, it replaces the other two
        self._handle = handle
        self._size = len(self.joint_names)
        self._tips = (len(self.goals),) if len(self.goals) > 1 else ()
        self._start = np.empty(self._size)
        _core.first_start(handle, self._start)
        self._idle: dict[tuple[str, str], list[_core.SolverHandle]] = {}
        self._widths: tuple[int, ...] = (3, 7, 10)
        if any(goal.has_pole for goal in self.goals):
            self._widths = (10,)
        elif any(goal.match not in ("position", "aim") for goal in self.goals):
            self._widths = (7, 10)

    def fk(self, poses: ArrayLike) -> Floats:
        """The frames of the tips: (n, joints) -> (n, 7), or (n, tips, 7) for several.

        Like its targets, that of a relative goal is in the frame of the link that it follows.
        """
        poses = rows_of(poses, "poses", self._size)
        frames = np.empty((*poses.shape[:-1], *self._tips, 7))
        _core.tip_frames(self._handle, poses, frames)
        return frames

    def jacobian(self, poses: ArrayLike) -> Floats:
        """The tips' linear and then angular velocity for each freedom: (n, 6, freedoms).

        Both are against the base, even for a relative goal.
        """
        poses = rows_of(poses, "poses", self._size)
        jacobians = np.empty((*poses.shape[:-1], *self._tips, 6, self.freedoms))
        _core.tip_jacobians(self._handle, poses, jacobians)
        return jacobians

    def integrate(self, poses: ArrayLike, velocities: ArrayLike) -> Floats:
        """The poses after a unit of time at `velocities`, which have a rate for each freedom."""
        return self._velocities.integrate(
            rows_of(poses, "poses", self._size), rows_of(velocities, "velocities", self.freedoms)
        )

    def clamp(self, poses: ArrayLike) -> Floats:
        """The nearest poses within the limits."""
        poses = rows_of(poses, "poses", self._size)
        clamped = np.empty(poses.shape)
        _core.clamp(self._handle, poses, clamped)
        return clamped

    def random_poses(self, ids: ArrayLike, seed: int = 0) -> Floats:
        """A pose within the limits for each of `ids`. It depends on that and the seed alone."""
        numbers = np.asarray(ids, order="C")
        if numbers.size and numbers.dtype.kind not in "iu":
            raise TypeError(f"ids must be integers, not {numbers.dtype}")
        poses = np.empty((*numbers.shape, self._size))
        _core.random_poses(self._handle, seed, numbers.astype(np.uint64), poses)
        return poses

    def solve(
        self,
        targets: ArrayLike,
        starts: ArrayLike | None = None,
        *,
        solver: str = "auto",
        precision: Literal["f32", "f64"] = "f64",
        threads: int = 1,
        seed: int = 0,
    ) -> Answers:
        """Solves each target from its start: by default, the middle of every range."""
        targets, shape = self._targets(targets)
        starts = self._start if starts is None else self._starts(starts, shape)
        joints = np.empty((*shape, self._size))
        results = np.empty((*shape, 3), np.int32)
        if threads == 1:
            self._solve((solver, precision), starts, targets, joints, results, seed, 0)
        else:
            self._share(threads, (solver, precision), starts, targets, joints, results, seed)
        return Answers(joints, results)

    def judge(
        self, targets: ArrayLike, joints: ArrayLike, starts: ArrayLike | None = None
    ) -> Verdicts:
        """Judges answers. Joints that may not move must keep their values in `starts`."""
        targets, shape = self._targets(targets)
        joints = rows_of(joints, "joints", self._size)
        if joints.shape[:-1] != shape:
            raise ValueError(
                f"joints must have the shape {(*shape, self._size)}, as there is a pose for each "
                f"target, not {joints.shape}"
            )
        starts = self._start if starts is None else self._starts(starts, shape)
        starts = np.ascontiguousarray(np.broadcast_to(starts, joints.shape))
        outcomes = np.empty(shape, np.int32)
        errors = np.empty((2, *shape))
        _core.judge(self._handle, starts, targets, targets.shape[-1], joints, outcomes, errors)
        return Verdicts(_OUTCOMES[outcomes], errors[0], errors[1])

    def _targets(self, given: ArrayLike) -> tuple[Floats, tuple[int, ...]]:
        """Also gives the axes that count problems."""
        targets = floats(given, "targets")
        shape = targets.shape
        leading = len(shape) - 1 - len(self._tips)
        if leading < 0 or shape[-1] not in self._widths or shape[leading:-1] != self._tips:
            shapes = (", ".join(map(str, (*self._tips, width))) for width in self._widths)
            allowed = " or ".join(f"(n, {each})" for each in shapes)
            raise ValueError(f"targets must have the shape {allowed}, or be one row, not {shape}")
        return targets, shape[:leading]

    def _starts(self, given: ArrayLike, shape: tuple[int, ...]) -> Floats:
        starts = rows_of(given, "starts", self._size)
        if starts.ndim > 1 and starts.shape[:-1] != shape:
            raise ValueError(
                f"starts must be one pose, or have the shape {(*shape, self._size)}, "
                f"not {starts.shape}"
            )
        return starts

    def _solve(
        self,
        variant: tuple[str, str],
        starts: Floats,
        targets: Floats,
        joints: Floats,
        results: NDArray[np.int32],
        seed: int,
        first_id: int,
    ) -> None:
        try:
            solver = self._idle[variant].pop()
        except (KeyError, IndexError):
            solver = self._create_solver(*variant)
        _core.solve(solver, starts, targets, targets.shape[-1], joints, results, seed, first_id)
        self._idle[variant].append(solver)

    def _create_solver(self, spec: str, precision: str) -> "_core.SolverHandle":
        if precision not in ("f32", "f64"):
            raise ValueError(f"precision must be 'f32' or 'f64', not {precision!r}")
        solver = _core.create_solver(self._handle, spec, precision == "f32")
        self._idle.setdefault((spec, precision), [])
        return solver

    def _share(
        self,
        threads: int,
        variant: tuple[str, str],
        starts: Floats,
        targets: Floats,
        joints: Floats,
        results: NDArray[np.int32],
        seed: int,
    ) -> None:
        """Gives each thread an equal part of the problems."""
        if threads < 1:
            raise ValueError(f"threads must be at least 1, not {threads}")
        starts = starts.reshape(-1, self._size)
        targets = targets.reshape(-1, *self._tips, targets.shape[-1])
        joints, results = joints.reshape(-1, self._size), results.reshape(-1, 3)

        def solve_part(thread: int) -> None:
            part = slice(len(joints) * thread // threads, len(joints) * (thread + 1) // threads)
            own = starts if len(starts) == 1 else starts[part]
            self._solve(variant, own, targets[part], joints[part], results[part], seed, part.start)

        with ThreadPoolExecutor(threads) as pool:
            list(pool.map(solve_part, range(threads)))
