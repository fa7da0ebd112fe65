"""Starts runs of the benchmark, and reads their results as columns."""

import os
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import IO

from ._columns import Columns, read_columns
from ._commands import Value, call, word

Place = str | os.PathLike[str]
Names = str | Iterable[str] | None

# What the program says last, before the folder that it chose.
_RESULTS_IN = "The results are in "
_REPORT_IN = "The report is in "


def _print(stream: IO[bytes]) -> None:
    sys.stdout.write(stream.read().decode(errors="replace"))


def _discard(stream: IO[bytes]) -> None:
    while stream.read(1 << 16):
        pass


class Run:
    """The run in `folder`, which may be unfinished.

    Its tables are dictionaries of NumPy columns, as `pandas.DataFrame` takes them. Each call reads
    the run afresh, and writes nothing. `scenario` and `solver` are one or more names or shell
    patterns, as in `ikbench report`.
    """

    def __init__(self, folder: Place) -> None:
        self.folder = Path(folder).absolute()
        if not (self.folder / "results.db").is_file():
            raise FileNotFoundError(f"{os.fspath(folder)} holds no run: it has no results.db")

    def __repr__(self) -> str:
        return f"Run({str(self.folder)!r})"

    def summary(self, *, scenario: Names = None, solver: Names = None) -> Columns:
        """A row for each scenario and variant, with the columns of summary.csv."""
        return self._table("summary", scenario, solver)

    def verdicts(self, *, scenario: Names = None, solver: Names = None) -> Columns:
        """A row for each variant and problem."""
        return self._table("verdicts", scenario, solver)

    def traces(self, *, scenario: Names = None, solver: Names = None) -> Columns:
        """A row for each of the first problems at each budget of iterations."""
        return self._table("traces", scenario, solver)

    def timings(self, *, scenario: Names = None, solver: Names = None) -> Columns:
        """A row for each variant and round of timing."""
        return self._table("timings", scenario, solver)

    def _table(self, name: str, scenario: Names, solver: Names) -> Columns:
        filters = {"scenario": scenario, "solver": solver}
        return call("columns", [name, str(self.folder)], filters, read_columns)[0]

    def report(self, **flags: Value) -> Path:
        """Writes the report, with the flags of `ikbench report`, and gives its folder."""
        _, folder = call("report", [str(self.folder)], flags, _discard, _REPORT_IN)
        return Path(folder).absolute()

    def judge(
        self, scenario: Place | None = None, *, answers: Place, name: str, **flags: Value
    ) -> None:
        """Adds a table of answers from elsewhere, with the flags of `ikbench judge`.

        With `replace=True` they take the place of those that were judged under `name` before.
        """
        operands = [] if scenario is None else [word(scenario, "scenario")]
        flags = dict(answers=answers, name=name, out=self.folder, **flags)
        call("judge", operands, flags, _discard, _RESULTS_IN)


def run(*scenarios: Place, quiet: bool = False, **flags: Value) -> Run:
    """Runs scenarios, suites or YAML files as `ikbench run` does, and prints the ranking.

        ikbench.run("panda", solvers=["lm", "dls"], count=1000, no_timing=True, out="study")

    Every flag is a keyword, with `_` for `-`. True gives a switch, False and None leave a flag
    out, and a list gives several values. A refusal or a failure raises `CommandError`. After
    Ctrl-C the finished work is kept, and `resume=True` completes it. `quiet` prints only warnings.
    """
    operands = [word(each, "a scenario") for each in scenarios]
    _, folder = call("run", operands, flags, _discard if quiet else _print, _RESULTS_IN, quiet)
    return Run(folder)
