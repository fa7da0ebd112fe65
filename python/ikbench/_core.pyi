"""The extension. Arrays are contiguous, and results go into the last of them."""

from typing import Any, NewType, TypeAlias

from numpy.typing import NDArray

TaskHandle = NewType("TaskHandle", object)
SolverHandle = NewType("SolverHandle", object)
_Array: TypeAlias = NDArray[Any]

version: str

class Unsupported(ValueError): ...

def load_task(
    rig: bytes,
    base: str | None,
    tips: tuple[str, ...],
    tol_pos: str | None,
    tol_rot: str | None,
    warnings: list[str],
    /,
) -> TaskHandle: ...
def describe_task(task: TaskHandle, /) -> dict[str, Any]: ...
def first_start(task: TaskHandle, pose: _Array, /) -> None: ...
def tip_frames(task: TaskHandle, poses: _Array, frames: _Array, /) -> None: ...
def tip_jacobians(task: TaskHandle, poses: _Array, jacobians: _Array, /) -> None: ...
def clamp(task: TaskHandle, poses: _Array, clamped: _Array, /) -> None: ...
def random_poses(task: TaskHandle, seed: int, ids: _Array, poses: _Array, /) -> None: ...
def create_solver(task: TaskHandle, spec: str, is_f32: bool, /) -> SolverHandle: ...
def solve(
    solver: SolverHandle,
    starts: _Array,
    targets: _Array,
    width: int,
    answers: _Array,
    results: _Array,
    seed: int,
    first_id: int,
    /,
) -> None: ...
def judge(
    task: TaskHandle,
    starts: _Array,
    targets: _Array,
    width: int,
    answers: _Array,
    outcomes: _Array,
    errors: _Array,
    /,
) -> None: ...
def outcome_name(number: int, /) -> str | None: ...
def unpack_task(message: bytearray, /) -> TaskHandle: ...
def exit_on_hangup(socket: int, /) -> None: ...
