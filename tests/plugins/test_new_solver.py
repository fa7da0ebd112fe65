"""What `new-solver` writes must build and work. test_tutorial.py covers the plain kind's use."""

import subprocess
import unittest

from ikbench_testing import CommandTest, rows


class NewSolver(CommandTest):
    def make(self, folder, *settings):
        flags = "CFLAGS=-O0 -Wall -Wextra -Werror"
        done = subprocess.run(
            ["make", "-j2", "-C", self.folder / folder, flags, *settings],
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr)

    def outcomes(self, scenario, *words):
        table = rows(self.ikbench("solve", scenario, "--count", 10, *words).stdout)
        return {row["outcome"] for row in table}

    def test_the_plain_plugin_solves_balls_and_hinges(self):
        self.ikbench("new-solver", "my-idea", "--out", "a folder/below")
        self.make("a folder/below")
        how = ["--plugin", "a folder/below/my-idea.so", "--solver", "my-idea:restarts=50"]
        for scenario in ["chain-10", "panda"]:
            self.assertEqual(self.outcomes(scenario, *how), {"solved"})

    def test_the_lane_plugin_passes_check_and_solves(self):
        self.ikbench("new-solver", "wide", "--lanes")
        best = next(
            line.split()[0]
            for line in self.ikbench("list", "isas").stdout.splitlines()
            if "best" in line
        )
        self.assertRegex((self.folder / "wide/Makefile").read_text(), f"\nISAS = .*{best}\n")
        self.make("wide", f"ISAS={best}")
        report = self.ikbench("check", "--plugin", "wide/wide.so").stdout
        self.assertIn(f"wide, {best} f32", report)
        self.assertIn(f"wide, {best} f64", report)
        how = ["--plugin", "wide/wide.so", "--solver", "wide:restarts=50", "--precision", "f32"]
        self.assertEqual(self.outcomes("panda", *how), {"solved"})

    def test_nothing_is_overwritten_or_half_written(self):
        makefile = self.write("mine/Makefile", "precious")
        self.refused("new-solver", "mine", saying="mine/Makefile is there already")
        self.assertEqual(list(makefile.parent.iterdir()), [makefile])
        self.assertEqual(makefile.read_text(), "precious")

    def test_unusable_names_are_refused(self):
        for name in ["../up", "two words", "9lives", 'a"b', "", "ikb_entry"]:
            self.refused("new-solver", name, saying="cannot name a solver")
        self.refused("new-solver", "lm", saying="already a solver")


if __name__ == "__main__":
    unittest.main()
