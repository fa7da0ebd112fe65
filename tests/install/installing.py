"""What the tests of installations share."""

import os
import shlex
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

from ikbench_testing import BUILD, SOURCE, build_option, rows

EXAMPLE = SOURCE / "examples/solve_batch.c"
EXAMPLE_PRINTS = "solved: 1, hand at 1.000 1.980\n"  # its last target


def output(*words, cwd=None, **variables):
    """The standard output of a command that must succeed."""
    done = subprocess.run(
        list(map(str, words)),
        cwd=cwd,
        env={**os.environ, **{name: str(value) for name, value in variables.items()}},
        capture_output=True,
        text=True,
        check=False,
    )
    if done.returncode != 0:
        raise AssertionError(f"{words} gave {done.returncode}:\n{done.stdout}\n{done.stderr}")
    return done.stdout


def commit_working_files(repository):
    listed = output("git", "ls-files", "-z", "--cached", "-o", "--exclude-standard", cwd=SOURCE)
    for name in listed.split("\0"):
        if (SOURCE / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(SOURCE / name, repository / name)
    identity = ["-c", "user.name=test", "-c", "user.email=test@localhost"]
    for words in (["init"], ["add", "--all"], [*identity, "commit", "--no-gpg-sign", "-m", "Copy"]):
        output("git", *words, cwd=repository)


class InstallTest(unittest.TestCase):
    def assert_runs_its_main_job(self, program, folder):
        """Built-in scenarios, from an empty folder, all the way to the report."""
        folder.mkdir()
        words = ["ur5", "chain-10", "--solver", "lm:restarts=100", "--count", 20, "--threads", 1]
        output(program, "run", *words, "--precision", "f64", "--out", "out", cwd=folder)
        summary = rows((folder / "out/summary.csv").read_text())
        self.assertEqual({row["scenario"] for row in summary}, {"ur5", "chain-10"})
        for row in summary:
            self.assertEqual(float(row["solved_rate"]), 1)
            self.assertGreater(float(row["ns_per_solve"]), 0)
        self.assertIn("<svg", (folder / "out/report.html").read_text())


class Installation(InstallTest):
    """Installs the build under test, and moves the installation to `prefix`."""

    @classmethod
    def setUpClass(cls):
        top = tempfile.TemporaryDirectory()
        cls.addClassCleanup(top.cleanup)
        cls.top = Path(top.name)
        output("meson", "install", "-C", BUILD, "--no-rebuild", "--destdir", cls.top / "stage")
        cls.prefix = Path(f"{cls.top}/stage{build_option('prefix')}").rename(cls.top / "moved")
        cls.program = cls.prefix / "bin/ikbench"
        cls.lib = cls.prefix / build_option("libdir")

    def setUp(self):
        self.folder = self.top / self._testMethodName
        self.folder.mkdir()

    def pkg_config(self, *words, package="ikbench"):
        path = self.lib / "pkgconfig"
        return shlex.split(output("pkg-config", *words, package, PKG_CONFIG_PATH=path))
