"""What a solver in Python is made of. `ikbench run --plugin FILE.py` loads those of a file."""

import enum
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar, Literal, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import Floats
from .task import Task


class Takes(enum.IntFlag):
    """What a task may ask of a solver, as IKB_TAKES_ in plugin.h. It is refused all the rest."""

    POSITION_GOALS = 1 << 0
    POSE_GOALS = 1 << 1
    ORIENTATION_GOALS = 1 << 2
    AIM_GOALS = 1 << 3
    SEVERAL_GOALS = 1 << 4
    POLES = 1 << 5
    HINGES = 1 << 6
    SLIDERS = 1 << 7
    BALLS = 1 << 8
    FLOATING_JOINTS = 1 << 9
    MIMIC_JOINTS = 1 << 10
    BUDGETS = 1 << 11
    AXIS_GOALS = 1 << 12
    GOAL_RANGES = 1 << 13
    GOAL_TOLERANCES = 1 << 14
    RELATIVE_GOALS = 1 << 15
    COLLISIONS = 1 << 16


@dataclass(slots=True)
class Problem:
    """One search. Its arrays are the solver's to change or keep."""

    start: Floats  # (joints,)
    targets: Floats  # shaped as task.fk(start)
    poles: Floats  # likewise, with x, y, z
    seed: int  # an answer may depend on the problem, the seed and the id alone
    id: int
    iterations: int  # the most that this search may take
    obstacles: NDArray[np.void]  # the problem's own, beside the task's


@dataclass(slots=True)
class Batch:
    """Problems, with a row for each."""

    starts: Floats
    targets: Floats
    poles: Floats
    seed: int
    ids: NDArray[np.uint64]
    iterations: int  # the most in one search: the option `iterations`, or the budget if less
    budget: int | None  # the most over all of a problem's searches
    durations: Floats | None  # in tracking: the seconds from each start to its answer
    obstacles: NDArray[np.void]


class Answer(NamedTuple):
    """For a batch, each field has a row for each problem, and the last three may be one value."""

    joints: ArrayLike
    solved: ArrayLike  # the solver's own claim; the judge decides
    iterations: ArrayLike = 0
    searches: ArrayLike = 1


class Solver:
    """Give a subclass a `name`, its options, and either `solve` or `solve_batch`.

    The first line of its docstring is its summary. Each thread has an instance of its own, in a
    process of its own.
    """

    name: ClassVar[str]
    takes: ClassVar[Takes] = Takes.POSE_GOALS | Takes.HINGES
    iterative: ClassVar[bool] = True  # it keeps to the limit on iterations that it is given
    black_box: ClassVar[bool] = False  # it cannot count them
    keeps_speeds: ClassVar[bool] = False  # it keeps to `max_speed` over a batch's `durations`
    precision: ClassVar[Literal["f32", "f64"]] = "f64"

    # For reports.
    source: ClassVar[str | None] = None  # the paper or package that it follows
    title: ClassVar[str | None] = None  # as papers write it
    form: ClassVar[Literal["textbook", "enhanced", "own"] | None] = None
    departures: ClassVar[str | None] = None  # what an enhanced form changes, in a line
    # The options' values under textbook=on: those that the paper fixes, and that it leaves open.
    textbook: ClassVar[Mapping[str, Any]] = {}
    textbook_parameters: ClassVar[Mapping[str, Any]] = {}

    task: Task
    given: frozenset[str]  # the options that the spec set
    # For reports, as __init__ leaves them: its scratch space and its precomputed data. 0 is unknown.
    workspace_bytes: int = 0
    table_bytes: int = 0

    def __init__(self, task: Task) -> None:
        """`self.task` and the options are set already. Raise `Unsupported` to decline the task."""
        self.task = task

    def solve(self, problem: Problem) -> Answer:
        """Runs one search. ikbench adds restarts and budgets around it."""
        raise NotImplementedError

    def solve_batch(self, batch: Batch) -> Answer:
        """Solves a whole batch, with any restarts of its own."""
        raise NotImplementedError

    def solve_clip(self, clip: Batch) -> Answer:
        """Optional: answers all the frames of a clip together. Every row has the clip's start."""
        raise NotImplementedError

    def solve_all(self, problem: Problem, most: int) -> ArrayLike:
        """Optional: up to `most` distinct solutions within the limits, the nearest first."""
        raise NotImplementedError
