"""Renews tests/release/recorded from a release: record.py SOURCES PROGRAM"""

import contextlib
import csv
import re
import shutil
import sqlite3
import sys
import tempfile
from pathlib import Path
from subprocess import check_output

import abi
import problems

HERE = Path(__file__).resolve().parent
RECORDED = HERE / "recorded"
STORED_SCENARIOS = ["two-bone", "ur5", "panda-path", "humanoid", "look-at", "stairs"]


def record_interface(sources: Path, scratch: Path) -> None:
    headers = sources / "solvers/include"
    shutil.copytree(headers, RECORDED / "include")
    shutil.copy(sources / "examples/solve_batch.c", RECORDED)
    shutil.copy(abi.dump_library(sources, scratch / "build"), RECORDED)
    shutil.copy(abi.dump_plugin(headers, scratch), RECORDED)


def record_templates(program: Path) -> None:
    """What a Makefile says of this machine becomes what an installation in /usr would say."""
    settings = {
        "IKBENCH_INCLUDE": "'/usr/include'",
        "IKBENCH_SDK": "'/usr/include/ikbench/sdk'",
        "ISAS": "scalar sse2",
    }
    check_output([program, "new-solver", "plain"], cwd=RECORDED)
    check_output([program, "new-solver", "wide", "--lanes"], cwd=RECORDED)
    for makefile in RECORDED.glob("*/Makefile"):
        for key, value in settings.items():
            makefile.write_text(
                re.sub(f"(?m)^{key} = .*", f"{key} = {value}", makefile.read_text())
            )


def record_hashes(sources: Path, program: Path, scratch: Path) -> None:
    plugin = scratch / "no_answers.so"
    headers = sources / "solvers/include"
    abi.run("cc", "-shared", "-fPIC", "-I", headers, HERE / "no_answers.c", "-o", plugin)
    listing = check_output([program, "list", "scenarios"], text=True)
    names = dict.fromkeys(re.findall(r"^    (\S+)", listing, re.MULTILINE))
    with (RECORDED / "problems.csv").open("w") as table:
        rows = problems.hashes(program, plugin, names, scratch)
        csv.writer(table, lineterminator="\n").writerows([problems.COLUMNS, *rows])


def record_run(program: Path, scratch: Path) -> None:
    how = ["--solver", "lm", "--count", "8", "--rounds", "3", "--slice", "100us"]
    problems.run(program, *STORED_SCENARIOS, *how, "--out", "stored", cwd=scratch)
    with contextlib.closing(sqlite3.connect(scratch / "stored/results.db")) as store:
        store.execute("PRAGMA page_size = 512")  # a smaller file
        store.execute("VACUUM INTO ?", [str(RECORDED / "results.db")])


def main() -> None:
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    sources, program = (Path(word).resolve(strict=True) for word in sys.argv[1:])
    if RECORDED.exists():
        shutil.rmtree(RECORDED)
    with tempfile.TemporaryDirectory() as scratch:
        record_interface(sources, Path(scratch))
        record_templates(program)
        record_hashes(sources, program, Path(scratch))
        record_run(program, Path(scratch))


if __name__ == "__main__":
    main()
