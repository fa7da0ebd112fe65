"""Checks that includes run one way between folders, and that only the store speaks SQL."""

import posixpath
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

# A file may include from its own folder, with its subfolders, and from those before it.
LAYERS = [
    "solvers/include",
    "solvers/core",
    "solvers/lanes",
    "solvers/kinematics",
    "solvers/linear",
    "solvers/collision",
    "solvers/search",
    "solvers/algorithms",
    "solvers/pch",
    "solvers/sdk",
    "base",
    "scenarios/distance",
    "scenarios/formats",
    "scenarios/settings",
    "scenarios/collisions",
    "scenarios/characters",
    "scenarios/loader",
    "bench/judge",
    "bench/library",
    "bench/execute",
    "bench/playback",
    "bench/store",
    "bench/report",
    "bench/run",
    "bench/tools",
    "bench/cli",
    "bench/peers",
    "python/extension",
]
USERS = ("examples/", "tests/")  # these may include any layer, and no layer includes them
PUBLIC_ONLY = ("python/extension",)
STORE = "bench/store"
SOURCES = ["*.c", "*.cc", "*.h", "*.sql"]

INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*["<]([^">]+)[">]', re.MULTILINE)
TOKEN = re.compile(
    r"""/\*.*?\*/ | //[^\n]* | '(?:\\.|[^'\\])*' | (?:"(?:\\.|[^"\\])*"\s*)+ | \w+""",
    re.DOTALL | re.VERBOSE,
)
SQL = re.compile(
    r"\b(SELECT|INSERT (OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM|(CREATE|DROP|ALTER) (TABLE|INDEX)"
    r"|PRAGMA|WHERE|JOIN|(ORDER|GROUP) BY|BEGIN IMMEDIATE|COMMIT|ROLLBACK)\b"
)


def layer_of(path: str) -> str | None:
    return next((layer for layer in LAYERS if path.startswith(layer + "/")), None)


def place(path: str, text: str, found: re.Match[str]) -> str:
    line = text.count("\n", 0, found.start()) + 1
    return f"{path}:{line}"


def included_file(name: str, by: str, sources: dict[str, str]) -> str:
    """Its path from the top of the tree. A system or generated header keeps its name."""
    folders = (posixpath.dirname(by), "solvers/include", "bench/library/include")
    paths = (posixpath.normpath(posixpath.join(folder, name)) for folder in folders)
    return next((path for path in paths if path in sources), name)


def include_faults(path: str, layer: str, sources: dict[str, str]) -> Iterator[str]:
    for found in INCLUDE.finditer(sources[path]):
        name = included_file(found[1], path, sources)
        other = layer_of(name)
        is_private = other not in (None, layer) and "/include/ikbench/" not in name
        if layer in PUBLIC_ONLY and is_private:
            yield f"{place(path, sources[path], found)}: {layer} may include only public headers"
        elif name.startswith(USERS) or (other and LAYERS.index(other) > LAYERS.index(layer)):
            yield f"{place(path, sources[path], found)}: {layer} may not include {name}"


def sql_faults(path: str, text: str) -> Iterator[str]:
    if path.endswith(".sql"):
        yield f"{path}: SQL belongs in {STORE}"
        return
    for found in TOKEN.finditer(text):
        if found[0].lstrip('"').lower().startswith(("sqlite3", "sqlite_")):
            yield f"{place(path, text, found)}: only {STORE} may use SQLite"
        elif found[0].startswith('"') and SQL.search(found[0]):
            yield f"{place(path, text, found)}: SQL belongs in {STORE}"


def faults(sources: dict[str, str]) -> Iterator[str]:
    """`sources` holds the text of each file, by its path from the top of the tree."""
    for path, text in sources.items():
        if path.startswith(USERS):
            continue
        layer = layer_of(path)
        if not layer:
            yield f"{path}: its folder has no place in LAYERS, in .ci/layers.py"
            continue
        yield from include_faults(path, layer, sources)
        if layer != STORE:
            yield from sql_faults(path, text)


def main() -> None:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", *SOURCES]
    paths = map(Path, subprocess.check_output(listing, text=True).splitlines())
    found = list(faults({str(path): path.read_text() for path in paths if path.exists()}))
    sys.exit("\n".join(found) or 0)


if __name__ == "__main__":
    main()
