"""From the bytes of a request to a call of a solver, and from what it returns to bytes."""

import itertools
import struct
from time import perf_counter_ns
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._arrays import Floats
from ._declaring import Mistake, defines, options_of
from .plugin import Answer, Batch, Problem, Solver
from .shapes import SHAPE
from .task import Task

_NO_OBSTACLES = np.empty(0, SHAPE)
_RESULT = struct.Struct("3i")
_MOST = 2**31 - 1


class Request(NamedTuple):
    """As in bench/execute/python/host.h."""

    kind: int
    solver: int
    problems: int
    seed: int
    limit: int
    obstacles: int
    length: int


def _array(value: object, name: str, kinds: str, shapes: list[tuple[int, ...]]) -> NDArray[Any]:
    try:
        array = np.asarray(value)
    except (TypeError, ValueError, RuntimeError) as error:
        raise Mistake(f"returned `{name}` that NumPy cannot read: {error}") from None
    if array.dtype.kind not in kinds:
        wanted = {"f": "real numbers", "b": "booleans", "i": "integers"}[kinds[0]]
        given = array.dtype if array.ndim else type(value).__name__
        raise Mistake(f"returned `{name}` of {given}, not of {wanted}")
    if array.shape not in shapes:
        raise Mistake(f"returned `{name}` of the shape {array.shape}, not {shapes[0]}")
    return array


def _answer(returned: object) -> Answer:
    if isinstance(returned, Answer):
        return returned
    if isinstance(returned, tuple) and 2 <= len(returned) <= len(Answer._fields):
        return Answer(*returned)
    raise Mistake(f"returned {type(returned).__name__}, not an ikbench.Answer(joints, solved, ...)")


def _results(answer: Answer, shape: tuple[int, ...]) -> bytes:
    """As ikb_result."""
    _, solved, iterations, searches = answer
    plain = type(iterations) is int and type(searches) is int and type(solved) in (bool, np.bool_)
    if plain and not shape and 0 <= iterations <= _MOST and 0 <= searches <= _MOST:  # type: ignore[operator]
        return _RESULT.pack(iterations, searches, bool(solved))
    results = np.empty((*shape, 3), np.int32)
    for column, name in enumerate(("iterations", "searches")):
        counts = _array(getattr(answer, name), name, "iu", [shape, ()])
        if counts.min() < 0 or counts.max() > _MOST:
            raise Mistake(f"returned `{name}` outside the range from 0 to {_MOST}")
        results[..., column] = counts
    results[..., 2] = _array(solved, "solved", "b", [shape, ()])
    return results.tobytes()


class Caller:
    """Holds one solver. Each call gives its reply's bytes, and the time in the solver's code."""

    def __init__(self, kind: type[Solver], message: bytearray) -> None:
        options = options_of(kind)
        values = struct.unpack_from(f"{2 * len(options)}d", message)
        task = Task._from_handle(_core.unpack_task(message[8 * len(values) :]))
        self._size = len(task.joint_names)
        self._goals = len(task.goals)
        self._target_shape = (self._goals, 10) if self._goals > 1 else (10,)
        self._takes_batches = defines(kind, "solve_batch")
        self._solver = kind.__new__(kind)
        chosen = {name: options[name].decode(value) for name, value in zip(options, values[::2])}
        given = frozenset(itertools.compress(options, values[1::2]))
        self._iterations = chosen.get("iterations", 0)
        vars(self._solver).update(chosen, task=task, given=given)
        kind.__init__(self._solver, task)

    def usage(self) -> bytes:
        sizes = (self._solver.workspace_bytes, self._solver.table_bytes)
        if not all(isinstance(each, int | np.integer) and 0 <= each < 2**63 for each in sizes):
            raise Mistake(f"its workspace_bytes and table_bytes must be counts, not {sizes}")
        return struct.pack("2Q", *sizes)

    def _problem(self, asked: Request, message: bytearray) -> Problem:
        numbers = np.frombuffer(message)
        start_end = 1 + self._size
        end = start_end + 10 * self._goals
        targets = numbers[start_end:end].reshape(self._target_shape)
        obstacles = _NO_OBSTACLES
        if asked.obstacles:
            obstacles = np.frombuffer(message, SHAPE, asked.obstacles, 8 * end)
        return Problem(
            numbers[1:start_end],
            targets[..., :7],
            targets[..., 7:],
            asked.seed,
            int.from_bytes(message[:8], "little"),
            asked.limit,
            obstacles,
        )

    def _batch(self, asked: Request, message: bytearray) -> Batch:
        count = asked.problems
        numbers = np.frombuffer(message)
        starts_end = count * (1 + self._size)
        end = starts_end + count * 10 * self._goals
        targets = numbers[starts_end:end].reshape(count, *self._target_shape)
        obstacles = np.frombuffer(message, SHAPE, count * asked.obstacles, 8 * end)
        obstacles = obstacles.reshape(count, asked.obstacles)
        budget = asked.limit if asked.limit >= 0 else None
        return Batch(
            numbers[count:starts_end].reshape(count, self._size),
            targets[..., :7],
            targets[..., 7:],
            asked.seed,
            numbers[:count].view(np.uint64),
            self._iterations if budget is None else min(self._iterations, budget),
            budget,
            numbers[-count:] if len(message) > 8 * end + obstacles.nbytes else None,
            obstacles,
        )

    def solve(self, asked: Request, message: bytearray, is_clip: bool) -> tuple[bytes, int]:
        shape: tuple[int, ...] = ()
        if self._takes_batches or is_clip:
            shape = (asked.problems,)
            batch = self._batch(asked, message)
            began = perf_counter_ns()
            returned = (self._solver.solve_clip if is_clip else self._solver.solve_batch)(batch)
        else:
            problem = self._problem(asked, message)
            began = perf_counter_ns()
            returned = self._solver.solve(problem)
        answer = _answer(returned)
        # Reading an array may wait for a device to finish it, which is the solver's time.
        joints = _array(answer.joints, "joints", "fiu", [(*shape, self._size)])
        inside = perf_counter_ns() - began
        return joints.astype(np.float64, copy=False).tobytes() + _results(answer, shape), inside

    def solve_all(self, asked: Request, message: bytearray) -> tuple[bytes, int]:
        problem = self._problem(asked._replace(limit=0), message)
        began = perf_counter_ns()
        returned = self._solver.solve_all(problem, asked.limit)
        rows = len(returned) if hasattr(returned, "__len__") else 0  # type: ignore[arg-type]
        poses: Floats = _array(returned, "solutions", "fiu", [(rows, self._size), (0,)])
        inside = perf_counter_ns() - began
        return poses[: asked.limit].astype(np.float64).tobytes(), inside
