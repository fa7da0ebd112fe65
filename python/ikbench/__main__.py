"""The `ikbench` command: the C program that came with this package."""

import os
import signal
import sys
from typing import NoReturn

from ._commands import environment, program


def main() -> NoReturn:
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)  # Python ignores it, and that would be inherited
    os.execve(program(), ["ikbench", *sys.argv[1:]], environment())


if __name__ == "__main__":
    main()
