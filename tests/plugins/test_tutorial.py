"""Runs the commands of docs/tutorial.md, exactly as the page gives them."""

import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

from ikbench_testing import IKBENCH, SOURCE, CommandTest


class Tutorial(CommandTest):
    in_python = False

    def test_the_commands_lead_to_a_pdf_figure_and_a_latex_table(self):
        if not shutil.which("gnuplot"):
            self.skipTest("gnuplot is not installed")
        page = (SOURCE / "docs/tutorial.md").read_text(encoding="utf-8")
        page = page.partition("\n## In Python\n")[2 if self.in_python else 0]
        script = "".join(re.findall(r"^```sh\n(.*?)^```", page, re.DOTALL | re.MULTILINE))
        done = subprocess.run(
            ["bash", "-euc", script],
            cwd=self.folder,
            env={**os.environ, "PATH": f"{Path(IKBENCH).parent}:{os.environ['PATH']}"},
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr)
        named = {name: self.folder / name for name in re.findall(r"paper/[\w/.-]+\.\w+", page)}
        for name, path in named.items():
            self.assertTrue(path.exists(), name)
        contents = [path.read_bytes() for path in named.values()]
        self.assertTrue(any(data.startswith(b"%PDF") for data in contents))
        self.assertTrue(any(rb"\toprule" in data and b"mine" in data for data in contents))


class PythonTutorial(Tutorial):
    in_python = True


if __name__ == "__main__":
    unittest.main()
