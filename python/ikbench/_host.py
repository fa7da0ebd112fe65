"""The script with which the program runs a plugin: `python _host.py FILE`, with a socket as 3.

It imports the package that it lies in, so the interpreter needs only NumPy installed.
"""

import atexit
import importlib
import importlib.util
import io
import os
import signal
import socket
import struct
import sys
from pathlib import Path

LEAST_VERSION = (3, 11)


def import_package() -> None:
    if sys.version_info < LEAST_VERSION:
        raise ImportError("it is older than Python 3.11")
    spec = importlib.util.spec_from_file_location("ikbench", Path(__file__).parent / "__init__.py")
    assert spec and spec.loader
    sys.modules["ikbench"] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(sys.modules["ikbench"])


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the program decides when to stop
    sys.path = [each for each in sys.path if Path(each) != Path(__file__).parent]
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(line_buffering=True)
    channel = socket.socket(fileno=3)
    channel.set_inheritable(False)
    path = Path(sys.argv[1])
    sys.argv = sys.argv[1:]
    try:
        import_package()
    except ImportError as error:
        text = f"{sys.executable} cannot run it: {error}; IKBENCH_PYTHON names another Python"
        channel.sendall(struct.pack("3Q", 1, len(text.encode()), 0) + text.encode())
        return
    importlib.import_module("ikbench._serving").serve(channel, path)
    # The program waits for this exit, which a plugin's own threads must not hold up.
    atexit._run_exitfuncs()
    sys.stdout.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
