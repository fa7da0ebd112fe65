"""A task: which links of a rig must go where, and how closely."""

import itertools
import operator
from collections.abc import Callable, Sequence
from typing import Any, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats, floats, rows_of
from ._loading import FilePath, load
from ._parts import in_parts
from ._velocities import Velocities
from ._workers import Workers
from .answers import Answers, Solutions, Verdicts, verdicts_from
from .rig import goal_from, joint_from
from .shapes import SHAPE, Shapes, shapes_from

Precision = Literal["f32", "f64"]
Shape = tuple[int, ...]


def solvers() -> dict[str, str]:
    """The built-in solvers' names, with a line on each."""
    described = map(_core.describe_solver, itertools.count())
    return dict(filter(None, itertools.takewhile(bool, described)))


def _spread(array: NDArray[Any], name: str, shape: Shape) -> NDArray[Any]:
    try:
        return np.asarray(np.broadcast_to(array, shape), order="C")
    except ValueError:
        raise ValueError(f"{name} must fit the shape {shape}, not {array.shape}") from None


class Task:
    """The part of a rig between `base` and `tips`, with a goal on each tip.

    `rig` is a file or the name of a built-in rig, and the other arguments are the program's flags.
    A tolerance is a number, in the rig's units or in radians, or a text such as "1mm" or "0.5deg".

    Every method takes one row or an array of them. A frame or a target is x, y, z, qx, qy, qz, qw
    in the base's frame. With several tips, frames, targets and Jacobians have an axis for the tip.
    """

    def __init__(
        self,
        rig: FilePath,
        *,
        base: str | None = None,
        tips: str | Sequence[str] = (),
        match: str | None = None,
        offset: ArrayLike | None = None,
        tol_pos: float | str | None = None,
        tol_rot: float | str | None = None,
        srdf: FilePath | None = None,
        spheres: FilePath | None = None,
        scene: FilePath | None = None,
        self_collision: bool = False,
    ) -> None:
        goals = {"base": base, "tips": tips, "match": match, "offset": offset}
        model = {"srdf": srdf, "spheres": spheres, "scene": scene, "self_collision": self_collision}
        (facts,) = load("", {"rig": rig, "tol_pos": tol_pos, "tol_rot": tol_rot, **goals, **model})
        self._adopt(facts["task"])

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
        self.obstacles: Shapes = np.frombuffer(facts["obstacles"], SHAPE)  # of every problem
        self.problem_obstacles: int = facts["problem_obstacles"]  # how many more each one brings
        self._handle = handle
        self._workers = Workers(handle)
        self._size = len(self.joint_names)
        self._tips = (len(self.goals),) if len(self.goals) > 1 else ()
        self._start = np.empty(self._size)
        _core.first_start(handle, self._start)
        self._widths: Shape = (3, 7, 10)
        if any(goal.has_pole for goal in self.goals):
            self._widths = (10,)
        elif any(goal.reads_rotation for goal in self.goals):
            self._widths = (7, 10)

    def with_obstacles(self, obstacles: ArrayLike = (), *, each: int | None = None) -> "Task":
        """The same task among more obstacles, where every problem brings `each` of its own.

        By default they bring as many as they do here.
        """
        each = self.problem_obstacles if each is None else each
        shapes = np.concatenate([self.obstacles, shapes_from(obstacles).ravel()])
        task = Task._from_handle(_core.replace_obstacles(self._handle, shapes, each))
        task._start = self._start
        return task

    def fk(self, poses: ArrayLike, *, threads: int = 1) -> Floats:
        """The frames of the tips: (n, joints) -> (n, 7), or (n, tips, 7) for several.

        Like its targets, that of a relative goal is in the frame of the link that it follows.
        """
        return self._map(_core.tip_frames, poses, (*self._tips, 7), threads)

    def jacobian(self, poses: ArrayLike, *, threads: int = 1) -> Floats:
        """The tips' linear and then angular velocity for each freedom: (n, 6, freedoms).

        Both are against the base, even for a relative goal.
        """
        return self._map(_core.tip_jacobians, poses, (*self._tips, 6, self.freedoms), threads)

    def clamp(self, poses: ArrayLike) -> Floats:
        """The nearest poses within the limits."""
        return self._map(_core.clamp, poses, (self._size,), 1)

    def integrate(self, poses: ArrayLike, velocities: ArrayLike) -> Floats:
        """The poses after a unit of time at `velocities`, which have a rate for each freedom."""
        return self._velocities.integrate(
            rows_of(poses, "poses", self._size), rows_of(velocities, "velocities", self.freedoms)
        )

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
        precision: Precision = "f64",
        threads: int = 1,
        seed: int = 0,
        budget: int | None = None,
        obstacles: ArrayLike | None = None,
    ) -> Answers:
        """Solves each target from its start: by default, the middle of every range.

        `budget` is the most iterations for a problem, over all its searches.
        """
        if budget is not None and not 0 <= operator.index(budget) < 2**31:
            raise ValueError(f"budget must be from 0 to {2**31 - 1}, or None, not {budget}")
        targets, shape = self._targets(targets)
        starts = self._start if starts is None else self._starts(starts, shape)
        joints = np.empty((*shape, self._size))
        results = np.empty((*shape, 3), np.int32)
        arrays: tuple[NDArray[Any] | None, ...] = (targets, joints, results)
        if obstacles is not None:
            arrays += (self._obstacles(obstacles, shape),)
        how = (targets.shape[-1], 0, seed, -1 if budget is None else budget)
        self._workers.solve((solver, precision, 0), how, 0, shape, starts, arrays, threads)
        return Answers(joints, results)

    def solve_all(
        self,
        targets: ArrayLike,
        starts: ArrayLike | None = None,
        *,
        most: int = 16,
        solver: str = "auto",
        precision: Precision = "f64",
        threads: int = 1,
        seed: int = 0,
        obstacles: ArrayLike | None = None,
    ) -> Solutions:
        """Every solution of an arm with finitely many, and `most` varied ones of any other."""
        if operator.index(most) < 1:
            raise ValueError(f"most must be at least 1, not {most}")
        targets, shape = self._targets(targets)
        starts = self._start if starts is None else self._starts(starts, shape)
        nearest, results = np.empty((*shape, self._size)), np.empty((*shape, 3), np.int32)
        lists = Solutions(np.empty((*shape, most, self._size)), np.empty(shape, np.int32))
        optional = (self._obstacles(obstacles, shape), None, None, None, lists.joints, lists.counts)
        arrays = (targets, nearest, results, *optional)
        how = (targets.shape[-1], 0, seed, -1)
        self._workers.solve((solver, precision, most), how, 0, shape, starts, arrays, threads)
        lists.joints[~lists.found] = np.nan
        return lists

    def track(
        self,
        targets: ArrayLike,
        starts: ArrayLike | None = None,
        *,
        times: ArrayLike | None = None,
        solver: str = "auto",
        precision: Precision = "f64",
        threads: int = 1,
        seed: int = 0,
        obstacles: ArrayLike | None = None,
    ) -> Answers:
        """Follows a path (frames, 7), or paths (n, frames, 7), each frame from the one before.

        `starts` has a pose for each path. `times` are the frames' seconds, for the solvers that
        keep to speed limits.
        """
        targets, shape = self._targets(targets)
        if not shape or shape[-1] == 0:
            raise ValueError(f"a path needs an axis of frames, which {targets.shape} lacks")
        starts = self._start if starts is None else self._starts(starts, shape[:-1])
        joints, results = np.empty((*shape, self._size)), np.empty((*shape, 3), np.int32)
        joints[...] = starts[..., np.newaxis, :]
        durations = None
        if times is not None:
            times = _spread(floats(times, "times"), "times", shape)
            durations = np.diff(times, prepend=-np.inf)
            if not (np.isfinite(times) & (durations > 0)).all():
                raise ValueError("times must be finite, and rise from frame to frame")
        arrays = (targets, joints, results, self._obstacles(obstacles, shape), durations)
        how = (targets.shape[-1], shape[-1], seed, -1)
        self._workers.solve((solver, precision, 0), how, 0, shape, joints, arrays, threads)
        return Answers(joints, results)

    def judge(
        self,
        targets: ArrayLike,
        joints: ArrayLike,
        starts: ArrayLike | None = None,
        *,
        threads: int = 1,
        obstacles: ArrayLike | None = None,
    ) -> Verdicts:
        """Judges answers. Joints that may not move must keep their values in `starts`."""
        targets, shape = self._targets(targets)
        joints = self._pose_for_each(joints, "joints", shape)
        starts = self._start if starts is None else self._starts(starts, shape)
        given = (_spread(starts, "starts", joints.shape), targets, joints)
        own, width = self._obstacles(obstacles, shape), targets.shape[-1]

        def judge_part(_: int, *parts: Any) -> None:
            _core.judge(self._handle, width, *parts)

        return verdicts_from(
            shape, lambda arrays: in_parts(judge_part, shape, (*given, own, *arrays), threads)
        )

    def collides(
        self,
        poses: ArrayLike,
        *,
        precision: Precision = "f64",
        threads: int = 1,
        obstacles: ArrayLike | None = None,
    ) -> NDArray[np.bool_]:
        """The solvers' own quick check. `judge` gives exact clearances."""
        poses = rows_of(poses, "poses", self._size)
        shape = poses.shape[:-1]
        found = np.empty(shape, np.bool_)
        self._workers.check(
            precision, shape, (poses, self._obstacles(obstacles, shape), found), threads
        )
        return found

    def _map(
        self, function: Callable[..., None], poses: ArrayLike, row: Shape, threads: int
    ) -> Floats:
        poses = rows_of(poses, "poses", self._size)
        shape = poses.shape[:-1]
        out = np.empty((*shape, *row))
        if shape or threads != 1:
            in_parts(lambda _, *parts: function(self._handle, *parts), shape, (poses, out), threads)
        else:
            function(self._handle, poses, out)
        return out

    def _targets(self, given: ArrayLike) -> tuple[Floats, Shape]:
        """Also gives the axes that count problems."""
        targets = floats(given, "targets")
        shape = targets.shape
        leading = len(shape) - 1 - len(self._tips)
        if leading < 0 or shape[-1] not in self._widths or shape[leading:-1] != self._tips:
            shapes = (", ".join(map(str, (*self._tips, width))) for width in self._widths)
            allowed = " or ".join(f"(n, {each})" for each in shapes)
            raise ValueError(f"targets must have the shape {allowed}, or be one row, not {shape}")
        return targets, shape[:leading]

    def _pose_for_each(self, given: ArrayLike, name: str, shape: Shape) -> Floats:
        poses = floats(given, name)
        if poses.shape != (*shape, self._size):
            raise ValueError(
                f"{name} must have the shape {(*shape, self._size)}, not {poses.shape}"
            )
        return poses

    def _starts(self, given: ArrayLike, shape: Shape) -> Floats:
        starts = rows_of(given, "starts", self._size)
        return starts if starts.ndim == 1 else self._pose_for_each(starts, "starts", shape)

    def _obstacles(self, given: ArrayLike | None, shape: Shape) -> Shapes | None:
        if given is None:
            return None
        shapes = shapes_from(given)
        if shapes.shape[-1:] != (self.problem_obstacles,):
            raise ValueError(
                f"each problem brings {self.problem_obstacles} obstacles, so their shape cannot be "
                f"{shapes.shape}; see Task.with_obstacles"
            )
        return _spread(shapes, "obstacles", (*shape, self.problem_obstacles))
