"""What goes wrong in a solver in Python costs one problem, and is explained."""

import unittest
from pathlib import Path

from ikbench_testing import rows
from run_testing import CRASHED, UNTIMED, RunTest

ODD = ["--plugin", Path(__file__).with_name("odd_solvers.py")]
CAUSES = {
    "raise": r"(?s)^raised ValueError: no luck.*Traceback.*odd_solvers.py.*in solve\n.*ValueError",
    "deep": r"(?s)in solve\n.*\.\.\..*in recurse\n.*ZeroDivisionError: division by zero$",
    "exit": "raised SystemExit",
    "crash": r"crashed \(Segmentation fault\)",
    "hang": "hung",
    "shape": r"`joints` of the shape \(5,\), not \(6,\)",
    "type": "`solved` of str, not of booleans",
    "bare": "returned ndarray, not an ikbench.Answer",
}


def processes_in(folder):
    return [link for link in Path("/proc").glob("[0-9]*/cwd") if link.resolve() == folder.resolve()]


class Faults(RunTest):
    def test_each_fault_costs_its_own_problem(self):
        solvers = [word for fault in CAUSES for word in ("--solver", f"faulty:fault={fault}")]
        words = ["arm.yaml", "--count", 6, *ODD, *solvers, *UNTIMED, "--timeout", "1s"]
        done = self.ikbench("run", *words, "--out", "run")
        self.assertNotIn("chatter", done.stdout)
        self.assertIn('raise ValueError("no luck', done.stderr)
        found = self.query("run", "SELECT solver, cause FROM faults JOIN variants ON id = variant")
        for fault, pattern in CAUSES.items():
            spec = f"faulty:fault={fault}"
            with self.subTest(fault):
                crashed = [each.outcome == CRASHED for each in self.verdicts("run", spec)]
                self.assertEqual(crashed, [problem == 3 for problem in range(6)])
                self.assertRegex(dict(found)[spec], pattern)
        explained = self.ikbench("explain", "run", "--solver", "faulty:fault=raise", "--problem", 3)
        self.assertIn("Traceback", explained.stdout)
        self.wait_until(lambda: not processes_in(self.folder))

    def test_solve_keeps_prints_out_of_its_table_and_stops_at_an_exception(self):
        words = ["solve", "arm.yaml", "--count", 5, *ODD, "--solver"]
        done = self.ikbench(*words, "faulty")
        self.assertEqual([row["problem"] for row in rows(done.stdout)], list("01234"))
        self.assertEqual(done.stderr.count("raw chatter"), 5)
        failed = self.ikbench(*words, "faulty:fault=raise", status=1).stderr
        self.assertRegex(failed, r"faulty, on problem 3, raised ValueError.*\nTraceback")

    def test_check_shows_the_traceback_and_sees_the_interpreters_heap(self):
        words = ["check", "arm.yaml", *ODD, "--solver"]
        raised = self.ikbench(*words, "faulty:fault=raise", status=1).stdout
        self.assertRegex(raised, r"FAIL .*\n.*it raised ValueError.*\nTraceback")
        self.assertEqual(raised.count("Traceback"), 1)
        leaked = self.ikbench(*words, "faulty:fault=leak", status=1).stdout
        self.assertRegex(leaked, r"FAIL .*keeps no memory\n.*grows by 8\d\d\d bytes")
        self.assertEqual(leaked.count("FAIL"), 1)


if __name__ == "__main__":
    unittest.main()
