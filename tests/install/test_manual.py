"""The man page holds what --help says, and completion offers what the program takes."""

import re
import shutil
import subprocess
import unittest

from ikbench_testing import IKBENCH, CommandTest

# Calls the completion function as bash does, for the words that follow the script.
COMPLETE = """
source <("$1" manual bash)
COMP_WORDS=("$@")
COMP_CWORD=$(($# - 1))
_ikbench "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
printf '%s\n' "${COMPREPLY[@]}"
"""


class Manual(CommandTest):
    def commands(self):
        names = re.findall(r"^  (\S+)", self.ikbench("--help").stdout, re.MULTILINE)
        self.assertIn("run", names)
        return names

    def offers(self, *words):
        command = ["bash", "-c", COMPLETE, "bash", IKBENCH, *words]
        return set(subprocess.check_output(command, text=True).split())

    @unittest.skipUnless(shutil.which("groff"), "groff is not installed")
    def test_the_page_shows_every_line_of_every_help(self):
        page = self.ikbench("manual", "man").stdout
        groff = ["groff", "-man", "-Tascii", "-P-cbou", "-rLL=1000n"]
        shown = " ".join(subprocess.check_output(groff, input=page, text=True).split())
        for name in self.commands():
            for line in self.ikbench(name, "--help").stdout.removeprefix("usage:").splitlines():
                self.assertIn(" ".join(line.split()), shown)

    def test_commands_and_their_flags_complete(self):
        self.assertEqual(self.offers(""), {*self.commands(), "--help", "--version"})
        for name in self.commands():
            flags = re.findall(r"^  (--\S+)", self.ikbench(name, "--help").stdout, re.MULTILINE)
            self.assertEqual(self.offers(name, "--"), {*flags, "--help"})

    def test_values_complete(self):
        self.assertEqual(self.offers("run", "--start", "r"), {"rest", "random"})
        self.assertEqual(self.offers("run", "--start", "=", "m"), {"mid"})
        self.assertEqual(self.offers("solve", "--solver", "fab"), {"fabrik"})
        self.assertEqual(self.offers("run", "--isa", "scalar,b"), {"scalar,best"})
        self.assertEqual(self.offers("list", "s"), {"solvers", "scenarios"})
        self.assertLessEqual({"default", "robots", "ur5"}, self.offers("run", ""))

    def test_files_are_left_to_bash(self):
        self.assertEqual(self.offers("run", "--rig", ""), set())
        self.assertEqual(self.offers("report", ""), set())

    def test_another_kind_is_refused(self):
        self.refused("manual", "zsh", saying="man or bash")


if __name__ == "__main__":
    unittest.main()
