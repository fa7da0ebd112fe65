"""Answers the program's requests for one plugin. bench/execute/python/host.h lays them out."""

import faulthandler
import gc
import json
import socket
import struct
import sys
import traceback
import tracemalloc
from pathlib import Path
from time import perf_counter_ns

from . import _core
from ._calling import Caller, Request
from ._declaring import Mistake, declare, run_file, solvers_of
from .plugin import Solver

_REQUEST = struct.Struct("4Qq2Q")
_REPLY = struct.Struct("3Q")
_CREATE, _DESTROY, _SOLVE, _CLIP, _LIST, _HEAP = range(6)
_OK, _BAD_INPUT, _UNSUPPORTED, _FAILED = range(4)

# In bytes. The first is what a worker's reply holds; the second leaves room for a prefix.
_SUMMARY_LIMIT = 95
_MESSAGE_LIMIT = 880


def _cut(text: str, limit: int) -> str:
    encoded = text.replace("\0", "").encode(errors="replace")
    return (encoded[: limit - 3] + b"..." if len(encoded) > limit else encoded).decode(
        errors="ignore"
    )


def _account(error: BaseException) -> bytes:
    """A line that sums up, and then the traceback. One that is too long is printed in full."""
    if isinstance(error, Mistake):
        return _cut(str(error), _MESSAGE_LIMIT).encode()
    told = traceback.TracebackException.from_exception(error)
    ours = Path(__file__).parent
    while told.stack and Path(told.stack[0].filename).parent == ours:
        del told.stack[0]
    headline = f"raised {type(error).__name__}: {error}".partition("\n")[0].removesuffix(": ")
    summary = _cut(headline, _SUMMARY_LIMIT)
    whole = "".join(told.format()).rstrip()
    room = _MESSAGE_LIMIT - _SUMMARY_LIMIT
    if len(whole.encode(errors="replace")) > room:
        _print_once(whole)
        ending = _cut("".join(told.format_exception_only()).rstrip(), room // 3)
        frames = told.stack.format()
        whole = _cut("".join(frames[:1]), room // 3) + "  ...\n"
        whole += _cut("".join(frames[1:][-1:]), room // 3 - 8) + ending
    return f"{summary}\n{_cut(whole, room)}".encode()


_printed: set[str] = set()


def _print_once(text: str) -> None:
    if len(_printed) < 3 and text not in _printed:
        _printed.add(text)
        print(text, file=sys.stderr)


def _heap() -> bytes:
    tracemalloc.start()
    gc.collect()
    return struct.pack("Q", 1 + tracemalloc.get_traced_memory()[0])


def _serve(channel: socket.socket, kinds: list[type[Solver]]) -> None:
    callers: dict[int, Caller] = {}
    incoming = channel.makefile("rb")
    while header := incoming.read(_REQUEST.size):
        asked = Request._make(_REQUEST.unpack(header))
        message = bytearray(asked.length)
        incoming.readinto(message)
        status, reply, inside = _OK, b"", 0
        try:
            if asked.kind in (_SOLVE, _CLIP):
                reply, inside = callers[asked.solver].solve(asked, message, asked.kind == _CLIP)
            elif asked.kind == _LIST:
                reply, inside = callers[asked.solver].solve_all(asked, message)
            elif asked.kind == _CREATE:
                caller = Caller(kinds[asked.problems], message)
                reply, callers[asked.solver] = caller.usage(), caller
            elif asked.kind == _DESTROY:
                del callers[asked.solver]
            else:
                reply = _heap()
        except BaseException as error:  # noqa: BLE001
            if asked.kind == _CREATE and isinstance(error, _core.Unsupported):
                status, reply = _UNSUPPORTED, _cut(str(error), _MESSAGE_LIMIT).encode()
            else:
                status, reply = _FAILED, _account(error)
        channel.sendall(_REPLY.pack(status, len(reply), inside) + reply)


def serve(channel: socket.socket, path: Path) -> None:
    _core.exit_on_hangup(channel.fileno())
    faulthandler.enable()
    began = perf_counter_ns()
    try:
        module = run_file(path)
        inside = perf_counter_ns() - began
        declared = json.dumps(declare(module, path)).encode()
    except BaseException as error:  # noqa: BLE001
        reply = _account(error)
        if isinstance(error, ImportError):
            reply += (
                f"\nThat was in {sys.executable}; IKBENCH_PYTHON names another Python.".encode()
            )
        channel.sendall(_REPLY.pack(_BAD_INPUT, len(reply), 0) + reply)
        return
    channel.sendall(_REPLY.pack(_OK, len(declared), inside) + declared)
    _serve(channel, solvers_of(module))
