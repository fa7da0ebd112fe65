"""The `ikbench` command: the C program that came with this package."""

import os
import signal
import sys
from pathlib import Path
from typing import NoReturn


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


def main() -> NoReturn:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that would be inherited
    os.execve(program(), ["ikbench", *sys.argv[1:]], environment())


if __name__ == "__main__":
    main()
