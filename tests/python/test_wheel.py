"""pip installs the package into a fresh environment, and it works once the sources are gone."""

import os
import shutil
import sys
import tempfile
import unittest
from pathlib import Path

from ikbench_testing import build_option, rows
from installing import Installation, InstallTest, commit_working_files, output

# As the other installations are compiled, so that ccache, where installed, has the objects.
QUICK = f"""\
[built-in options]
werror = {str(build_option("werror")).lower()}
[project options]
isas = ['scalar']
"""
SOLVING = """\
import ikbench
task = ikbench.Task("ur5")
targets = task.fk(task.random_poses(range(20)))
print(set(task.judge(targets, task.solve(targets).joints).outcome.tolist()), ikbench.__file__)
"""
READING = """\
import ikbench
run = ikbench.run("ur5", solver="lm:restarts=99", count=5, no_timing=True, quiet=True)
print(set(run.verdicts()["outcome"]))
"""


class Pip(InstallTest):
    def setUp(self):
        for name in ("PYTHONPATH", "IKBENCH_PYTHON", "VIRTUAL_ENV", "CONDA_PREFIX"):
            os.environ.pop(name, None)
        top = tempfile.TemporaryDirectory()
        self.addCleanup(top.cleanup)
        self.top = Path(top.name)
        self.checkout = self.top / "checkout"
        commit_working_files(self.checkout)
        # The system's packages are pip, NumPy and meson-python, so nothing is downloaded.
        self.venv = self.top / "an environment"
        output(sys.executable, "-m", "venv", "--without-pip", "--system-site-packages", self.venv)
        (self.top / "quick.ini").write_text(QUICK)
        self.building = ["--no-build-isolation", "--config-settings=builddir=build"]
        self.building += [f"--config-settings=setup-args=--native-file={self.top}/quick.ini"]

    def pip(self, *words):
        output(self.venv / "bin/python", "-m", "pip", *words, "--no-index", "--no-cache-dir")

    def assert_works_alone(self):
        shutil.rmtree(self.checkout)
        printed = output(self.venv / "bin/python", "-c", SOLVING, cwd=self.top)
        self.assertTrue(printed.startswith(f"{{'solved'}} {self.venv}"), printed)
        printed = output(self.venv / "bin/python", "-c", READING, cwd=self.top)
        self.assertEqual(printed, "{'solved'}\n")
        self.assert_runs_its_main_job(self.venv / "bin/ikbench", self.top / "elsewhere")

    def assert_solves_with(self, plugin, solver):
        words = ["solve", "ur5", "--count", 5, "--plugin", plugin, "--solver"]
        printed = output(self.venv / "bin/ikbench", *words, f"{solver}:restarts=99", cwd=self.top)
        self.assertEqual({row["outcome"] for row in rows(printed)}, {"solved"})

    def test_from_a_git_url(self):
        self.pip("install", *self.building, f"git+{self.checkout.as_uri()}")
        self.assert_works_alone()

    def test_from_a_wheel_with_peers_and_plugins(self):
        self.pip("wheel", *self.building, "--no-deps", "--wheel-dir", self.top, self.checkout)
        self.pip("install", *self.top.glob("ikbench-*.whl"))
        self.assert_works_alone()
        (package,) = self.venv.glob("lib/*/site-packages/ikbench")
        for name in ("py.typed", "_core.pyi", "peers/pink_peer.py"):
            self.assertTrue((package / name).exists(), name)
        self.assert_solves_with("kdl", "kdl-lma")

        for name, *kind in (["plain"], ["wide", "--lanes"], ["mine", "--python"]):
            output(self.venv / "bin/ikbench", "new-solver", name, *kind, cwd=self.top)
        for name in ("plain", "wide"):
            output("make", "-C", self.top / name, "CFLAGS=-O0", "PRECISIONS=f64")
            self.assert_solves_with(f"{name}/{name}.so", name)
        (package.parent / "only_here.py").touch()
        with (self.top / "mine/mine.py").open("a") as plugin:
            plugin.write("import only_here\n")
        self.assert_solves_with("mine/mine.py", "mine")


class Meson(Installation):
    def test_a_moved_installation_runs_python_plugins(self):
        output(self.program, "new-solver", "mine", "--python", cwd=self.folder)
        words = ["ur5", "--count", 5, "--plugin", "mine/mine.py", "--solver", "mine:restarts=99"]
        printed = output(self.program, "solve", *words, cwd=self.folder, PYTHONPATH="")
        self.assertEqual({row["outcome"] for row in rows(printed)}, {"solved"})


if __name__ == "__main__":
    unittest.main()
