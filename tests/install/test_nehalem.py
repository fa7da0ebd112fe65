"""The one x86-64 program also runs on a CPU of 2008, which has no AVX."""

import re
import subprocess
import unittest

from ikbench_testing import IKBENCH, CommandTest, rows

# Between them, every solver takes one of these.
SCENARIOS = ["two-bone", "ur5", "panda", "leg-single", "humanoid", "look-at", "arm.yaml"]
SCENARIOS += ["path.yaml"]
ARM = """\
rig: humanoid
goals: [{tip: LeftHand, match: pose, chain_length: 3}]
targets: {from: poses}
"""


class Nehalem(CommandTest):
    def attempt(self, *command):
        return subprocess.run(command, cwd=self.folder, capture_output=True, text=True, check=False)

    def on_nehalem(self, *words):
        return self.attempt("qemu-x86_64", "-cpu", "Nehalem", IKBENCH, *words)

    def test_sse2_is_the_best_that_it_has(self):
        listed = self.on_nehalem("list", "isas").stdout
        self.assertRegex(listed, r"\nsse2 .* available, best\n")
        self.assertNotRegex(listed, r"\navx.*  available")

    def test_a_wider_instruction_set_is_refused_by_name(self):
        for command in ("solve", "run"):
            done = self.on_nehalem(command, "ur5", "--solver", "lm", "--isa", "avx2")
            self.assertEqual(done.returncode, 2, done.stderr)
            self.assertRegex(done.stderr, "CPU.*avx2|avx2.*CPU")

    def test_every_solver_gives_the_outcomes_of_a_native_run(self):
        solvers = re.findall(r"^(\S+):", self.ikbench("list", "solvers").stdout, re.MULTILINE)
        self.assertIn("lm", solvers)
        self.write("arm.yaml", ARM)
        self.write("path.yaml", "rig: ur5\ntargets: {from: path, frames: 4}\n")
        for index, solver in enumerate(solvers):
            with self.subTest(solver):
                how = ["--solver", solver, "--count", "4", "--precision", ["f32", "f64"][index % 2]]
                words, expected = self.first_native_solve(how)
                done = self.on_nehalem(*words)
                self.assertEqual(done.returncode, 0, done.stderr)
                self.assertEqual([row["outcome"] for row in rows(done.stdout)], expected)

    def first_native_solve(self, how):
        for scenario in SCENARIOS:
            words = ["solve", scenario, *how]
            done = self.attempt(IKBENCH, *words, "--isa", "sse2")
            if done.returncode == 0:
                return words, [row["outcome"] for row in rows(done.stdout)]
        raise AssertionError(f"no scenario suits it: {done.stderr}")


if __name__ == "__main__":
    unittest.main()
