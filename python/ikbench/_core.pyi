"""The extension. Arrays are contiguous, and results go into those that the caller gives."""

from typing import Any, NewType, TypeAlias

from numpy.typing import NDArray

TaskHandle = NewType("TaskHandle", object)
WorkerHandle = NewType("WorkerHandle", object)
ProblemsHandle = NewType("ProblemsHandle", object)
_Array: TypeAlias = NDArray[Any]

version: str

class Unsupported(ValueError): ...

def load_suite(
    source: bytes,
    texts: tuple[tuple[str, bytes], ...],
    tips: tuple[str, ...],
    track: bool,
    self_collision: bool,
    warnings: list[str],
    /,
) -> list[dict[str, Any]]: ...
def generate_problems(task: TaskHandle, first: int, count: int, /) -> dict[str, Any]: ...
def replace_obstacles(task: TaskHandle, obstacles: _Array, each: int, /) -> TaskHandle: ...
def describe_solver(number: int, /) -> tuple[str, str] | None: ...
def describe_task(task: TaskHandle, /) -> dict[str, Any]: ...
def first_start(task: TaskHandle, pose: _Array, /) -> None: ...
def tip_frames(task: TaskHandle, poses: _Array, frames: _Array, /) -> None: ...
def tip_jacobians(task: TaskHandle, poses: _Array, jacobians: _Array, /) -> None: ...
def clamp(task: TaskHandle, poses: _Array, clamped: _Array, /) -> None: ...
def random_poses(task: TaskHandle, seed: int, ids: _Array, poses: _Array, /) -> None: ...
def create_worker(
    task: TaskHandle, spec: str | None, is_f32: bool, most_solutions: int, /
) -> WorkerHandle: ...
def solve(
    solver: WorkerHandle,
    width: int,
    frames: int,
    seed: int,
    budget: int,
    first_id: int,
    starts: _Array,
    targets: _Array,
    answers: _Array,
    results: _Array,
    obstacles: _Array | None = None,
    durations: _Array | None = None,
    blends: _Array | None = None,
    fk_poses: _Array | None = None,
    solutions: _Array | None = None,
    counts: _Array | None = None,
    /,
) -> None: ...
def check_poses(
    checker: WorkerHandle, poses: _Array, obstacles: _Array | None, collides: _Array, /
) -> None: ...
def judge(
    task: TaskHandle,
    width: int,
    starts: _Array,
    targets: _Array,
    answers: _Array,
    obstacles: _Array | None,
    /,
    *verdicts: _Array,
) -> None: ...
def judge_problems(problems: ProblemsHandle, answers: _Array, /, *verdicts: _Array) -> None: ...
def outcome_name(number: int, /) -> str | None: ...
def unpack_task(message: bytearray, /) -> TaskHandle: ...
def exit_on_hangup(socket: int, /) -> None: ...
