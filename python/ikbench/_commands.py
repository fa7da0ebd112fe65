"""Finds the C program that came with this package, and runs its commands."""

import os
import signal
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import IO, TypeVar

import numpy as np

Word = str | os.PathLike[str] | int | float
Value = Word | Iterable[Word] | None
Output = TypeVar("Output")

# These are given once for each of their values, and may be named in the plural. Other flags take
# several values as one word, with commas.
_REPEATED = ("plugin", "scenario", "solver", "tip")
_FAILURE = "ikbench: "  # begins the message with which the program ends
_ALERTS = ("warning: ", "regression: ")


class CommandError(RuntimeError):
    """The program refused or failed, and this is its message.

    `status` is 2 for bad input, 1 for a failure, and negative for the signal that ended it.
    """

    def __init__(self, message: str, status: int = 1) -> None:
        super().__init__(message)
        self.status = status


def program() -> Path:
    """The program: in a wheel, in a build tree, or else as `meson install` put it."""
    package = Path(__file__).resolve().parent
    places = [package / "bin/ikbench", package.parents[1] / "bench/cli/ikbench"]
    places += [prefix / "bin/ikbench" for prefix in package.parents[3:5]]
    for place in places:
        if place.is_file():
            return place
    raise FileNotFoundError(f"the ikbench program is missing from {package}; install it again")


def environment() -> dict[str, str]:
    """The program's variables. Python plugins run here, unless only another place is active."""
    is_environment = sys.prefix != sys.base_prefix or Path(sys.prefix, "conda-meta").is_dir()
    is_one_active = os.environ.get("VIRTUAL_ENV") or os.environ.get("CONDA_PREFIX")
    if os.environ.get("IKBENCH_PYTHON") or (is_one_active and not is_environment):
        return dict(os.environ)
    return {**os.environ, "IKBENCH_PYTHON": sys.executable}


def word(value: object, name: str) -> str:
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if isinstance(value, int | np.integer) and not isinstance(value, bool):
        return str(int(value))
    if isinstance(value, float | np.floating):  # so that 1e6 is a count
        return repr(float(value)).removesuffix(".0")
    raise TypeError(f"{name} takes text, a path or a number, not {type(value).__name__}")


def _flag_words(name: str, value: Value) -> list[str]:
    flag = name.replace("_", "-")
    if value is None or isinstance(value, bool | np.bool_):
        return [f"--{flag}"] if value else []
    if isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping):
        values = [word(each, name) for each in value]
    else:
        values = [word(value, name)]
    if flag.removesuffix("s") in _REPEATED:
        return [f"--{flag.removesuffix('s')}={each}" for each in values]
    return [f"--{flag}={','.join(values)}"] if values else []


def _read_and_close(read: Callable[[IO[bytes]], Output], stream: IO[bytes]) -> Output:
    with stream:  # or else a reader that fails would leave the program waiting
        return read(stream)


def _relay(lines: Iterator[str], last_words: str, quiet: bool) -> str:
    """Passes messages on as they come, and gives the one with which the program ends."""
    held: list[str] = []
    for line in lines:
        if line.startswith((_FAILURE, last_words)):
            sys.stderr.writelines(held)
            held[:] = [line]
        elif held and not line.startswith(_ALERTS):
            held.append(line)
        elif not quiet or line.startswith(_ALERTS):
            sys.stderr.write(line)
    return "".join(held).removesuffix("\n")


def _stop(process: "subprocess.Popen[bytes]", rest: Iterator[str]) -> None:
    """A terminal has sent SIGINT already, and a second would end the program at once."""
    try:
        process.terminate()
        sys.stderr.writelines(rest)
        process.wait()
    finally:
        process.kill()


def call(
    command: str,
    operands: Iterable[str],
    flags: Mapping[str, Value],
    read: Callable[[IO[bytes]], Output],
    last_words: str = _FAILURE,
    quiet: bool = False,
) -> tuple[Output, str]:
    """Gives what `read` makes of the output, and what follows `last_words` in the messages."""
    words = [each for name, value in flags.items() for each in _flag_words(name, value)]
    process = subprocess.Popen(
        [program(), command, *operands, *words],
        env=environment(),
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
    )
    with process, ThreadPoolExecutor(1) as reader:
        assert process.stdout and process.stderr
        lines = map(os.fsdecode, process.stderr)
        try:
            output = reader.submit(_read_and_close, read, process.stdout)
            message = _relay(lines, last_words, quiet)
            status = process.wait()
        except BaseException:
            _stop(process, lines)
            raise
    if status == 0:
        return output.result(), message.removeprefix(last_words)
    if status == -signal.SIGPIPE:
        output.result()  # raises what stopped the reader
    if message.startswith(_FAILURE):
        raise CommandError(message.removeprefix(_FAILURE), status)
    cause = signal.strsignal(-status) if status < 0 else f"status {status}"
    raise CommandError(f"ikbench {command} ended without a message: {cause}", status)
