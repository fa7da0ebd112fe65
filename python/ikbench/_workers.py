"""The solvers and checkers of one task, which are kept from call to call."""

from typing import Any

from numpy.typing import NDArray

from . import _core
from ._arrays import Floats
from ._parts import MOST_ROWS, Arrays, in_parts

# A spec, or None for a collision checker; a precision; and the length of a list, or 0.
Kind = tuple[str | None, str, int]


class Workers:
    """A thread takes an idle one or makes another, so any number may call at once."""

    def __init__(self, task: "_core.TaskHandle") -> None:
        self._task = task
        self._idle: dict[Kind, list[_core.WorkerHandle]] = {}

    def _create(self, kind: Kind) -> "_core.WorkerHandle":
        spec, precision, most = kind
        if precision not in ("f32", "f64"):
            raise ValueError(f"precision must be 'f32' or 'f64', not {precision!r}")
        worker = _core.create_worker(self._task, spec, precision == "f32", most)
        self._idle.setdefault(kind, [])
        return worker

    def _call(self, function: Any, kind: Kind, *arguments: object) -> None:
        try:
            worker = self._idle[kind].pop()
        except (KeyError, IndexError):
            worker = None
        worker = worker or self._create(kind)
        function(worker, *arguments)
        self._idle[kind].append(worker)

    def solve(
        self,
        kind: Kind,
        how: tuple[int, int, int, int],
        first_id: int,
        shape: tuple[int, ...],
        starts: Floats,
        arrays: Arrays,
        threads: int,
    ) -> None:
        """`how` and `arrays` are what `_core.solve` takes before `first_id` and after `starts`."""
        if not isinstance(kind[0], str):
            raise TypeError(f"solver must be a spec such as 'lm:restarts=9', not {kind[0]!r}")
        if threads == 1 and (not shape or len(shape) == 1 and shape[0] <= MOST_ROWS):
            self._call(_core.solve, kind, *how, first_id, starts, *arrays)
            return

        def solve_part(first: int, own: Floats | None, *parts: NDArray[Any] | None) -> None:
            part_starts = starts if own is None else own
            self._call(_core.solve, kind, *how, first_id + first, part_starts, *parts)

        own = starts if starts.ndim > 1 else None
        in_parts(solve_part, shape, (own, *arrays), threads, unit=max(how[1], 1))

    def check(self, precision: str, shape: tuple[int, ...], arrays: Arrays, threads: int) -> None:
        def check_part(_: int, *parts: NDArray[Any] | None) -> None:
            self._call(_core.check_poses, (None, precision, 0), *parts)

        in_parts(check_part, shape, arrays, threads)
