"""Scenarios, and the problems that `ikbench run` would make of them."""

import operator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _core
from ._arrays import Floats
from ._loading import FilePath, load
from .answers import Answers, Verdicts, verdicts_from
from .shapes import SHAPE
from .task import Precision, Task


class Problems:
    """Read-only arrays with a row for each problem, or in tracking for each clip and frame.

    Those that the scenario does not have are None.
    """

    def __init__(self, scenario: "Scenario", first: int, count: int) -> None:
        self.task = task = scenario.task
        facts = _core.generate_problems(task._handle, first, count)
        frames = scenario.frames
        self.shape = (count,) if frames == 1 else (count // frames, frames)

        def array(name: str, *row: int, dtype: np.dtype[Any] | None = None) -> Any:
            if facts[name] is None:
                return None
            return np.frombuffer(facts[name], dtype or np.float64).reshape(*self.shape, *row)

        self.starts: Floats = array("starts", task._size)
        self._targets: Floats = array("targets", *task._tips, 10)
        self.targets, self.poles = self._targets[..., :7], self._targets[..., 7:]
        self.true_poses: Floats | None = array("true_poses", task._size)
        self.obstacles: NDArray[np.void] | None = array(
            "obstacles", task.problem_obstacles, dtype=SHAPE
        )
        self.durations: Floats | None = array("durations")
        self.blends: Floats | None = array("blends")
        self.fk_poses: Floats | None = array("fk_poses", task._size)
        self._handle: _core.ProblemsHandle = facts["handle"]
        self._seed: int = facts["seed"]
        self._first = first
        self._frames = frames if frames > 1 and not scenario.starts_from_animation else 0

    def solve(
        self, solver: str = "auto", *, precision: Precision = "f64", threads: int = 1
    ) -> Answers:
        """Solves them as a run does, with the scenario's starts and seed."""
        joints, results = np.empty(self.starts.shape), np.empty((*self.shape, 3), np.int32)
        optional = (self.obstacles, self.durations, self.blends, self.fk_poses)
        self.task._workers.solve(
            (solver, precision, 0),
            (10, self._frames, self._seed, -1),
            self._first,
            self.shape,
            self.starts,
            (self._targets, joints, results, *optional),
            threads,
        )
        return Answers(joints, results)

    def judge(self, joints: ArrayLike) -> Verdicts:
        """The verdicts of `ikbench judge`, which also knows which targets are reachable."""
        answers = self.task._pose_for_each(joints, "joints", self.shape)
        return verdicts_from(
            self.shape, lambda arrays: _core.judge_problems(self._handle, answers, *arrays)
        )


class Scenario:
    """A built-in scenario by name, or a YAML file of one.

    Settings are the program's flags, as in `Scenario("ur5", count=100, tol_pos="1mm")`.
    """

    def __init__(self, source: FilePath, **settings: Any) -> None:
        found = load(source, settings)
        if len(found) != 1:
            raise ValueError(f"{source} has {len(found)} scenarios; use ikbench.load_suite")
        self._adopt(found[0])

    def _adopt(self, facts: dict[str, Any]) -> None:
        self.name: str = facts["name"]
        self.description: str = facts["description"]
        self.solvers: tuple[str, ...] = facts["solvers"]
        self.count: int = facts["count"]
        self.frames: int = facts["frames"]  # in a clip; 1 unless it is tracked
        self.frame_time: float = facts["frame_time"]
        # Otherwise each frame of a clip starts from the answer to the one before.
        self.starts_from_animation: bool = facts["starts_from_animation"]
        self.task = Task._from_handle(facts["task"])

    def problems(self, count: int | None = None, first: int = 0) -> Problems:
        """`count` of them from number `first`, both in whole clips; by default, all the rest."""
        first = operator.index(first)
        count = self.count - first if count is None else operator.index(count)
        if first < 0 or count < 1 or first + count > self.count:
            raise ValueError(f"{self.name} has {self.count} problems, not {count} from {first} on")
        return Problems(self, first, count)


def load_suite(source: FilePath, **settings: Any) -> dict[str, Scenario]:
    """The scenarios of a built-in suite or a YAML file, by name."""
    suite = {}
    for facts in load(source, settings):
        suite[facts["name"]] = scenario = Scenario.__new__(Scenario)
        scenario._adopt(facts)
    return suite
