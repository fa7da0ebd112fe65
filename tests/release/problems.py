"""Reads the hashes of built-in scenarios out of a run."""

import contextlib
import sqlite3
import subprocess
from collections.abc import Iterable
from pathlib import Path

ONE_BUILD = ["--isa", "scalar", "--precision", "f64", "--threads", "1"]
COLUMNS = ["name", "problems", "problem_hash", "identity"]


def run(program: Path, *words: str, cwd: Path) -> None:
    """With no PATH there is no gnuplot, and no time goes on figures."""
    command = [str(program), "run", *words, *ONE_BUILD]
    subprocess.run(command, cwd=cwd, env={"PATH": ""}, stdout=subprocess.DEVNULL, check=True)


def hashes(program: Path, plugin: Path, names: Iterable[str], folder: Path) -> list[list[str]]:
    """A row of COLUMNS for each scenario. `plugin` is built from no_answers.c."""
    how = ["--plugin", str(plugin), "--solver", "no-answers", "--no-timing"]
    run(program, *names, *how, "--out", "hashes", cwd=folder)
    with contextlib.closing(sqlite3.connect(folder / "hashes/results.db")) as store:
        found = store.execute(f"SELECT {', '.join(COLUMNS)} FROM scenarios ORDER BY id")
        return [list(map(str, row)) for row in found]
