"""What solving and judging give. Each array has the leading axes of the targets."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats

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
class Solutions:
    """A list for each problem, nearest to its start first. Rows past its count are NaN."""

    joints: Floats  # (n, most, joints)
    counts: NDArray[np.int32]

    @property
    def found(self) -> NDArray[np.bool_]:
        """Which rows are solutions: (n, most). `joints[found]` gives them all."""
        return np.arange(self.joints.shape[-2]) < self.counts[..., np.newaxis]


@dataclass(slots=True)
class Verdicts:
    """What the judge finds of each answer. Errors are the worst over the goals."""

    outcome: NDArray[np.str_]
    position_error: Floats
    rotation_error: Floats
    clearance: Floats  # the least signed distance, less the margins; NaN without collisions


def verdicts_from(shape: tuple[int, ...], judge: Callable[[list[NDArray[Any]]], None]) -> Verdicts:
    """Has `judge` fill in an array for each field."""
    outcomes = np.empty(shape, np.int32)
    measures = [np.empty(shape) for _ in range(3)]
    judge([outcomes, *measures])
    return Verdicts(_OUTCOMES[outcomes], *measures)
