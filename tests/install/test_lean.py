"""A lean build needs no OpenBLAS or gnuplot, and a full build reports its results."""

import os
import unittest

from ikbench_testing import IKBENCH, CommandTest, rows
from installing import output


class Lean(CommandTest):
    def test_it_neither_links_nor_opens_the_large_libraries(self):
        self.assertIn("libsqlite3", output("ldd", IKBENCH))
        self.assertNotRegex(output("ldd", IKBENCH), "blas|lapack")

    @unittest.skipUnless(os.environ.get("IKBENCH_FULL"), "IKBENCH_FULL names no full build")
    def test_a_full_build_reports_what_it_measured(self):
        how = ["--solver", "lm", "--solver", "svd-dls", "--threads", 1, "--precision", "f64"]
        self.ikbench("run", "ur5", *how, "--count", 20, "--out", "device", env={"PATH": "/nowhere"})
        run = self.folder / "device"
        measured = rows((run / "summary.csv").read_text())
        self.assertEqual({row["solver"] for row in measured}, {"lm", "svd-dls"})
        self.assertFalse(list(run.glob("figures/*.svg")))

        (run / "summary.csv").unlink()
        output(os.environ["IKBENCH_FULL"], "report", run)
        self.assertEqual(rows((run / "summary.csv").read_text()), measured)
        self.assertTrue(list(run.glob("figures/*.svg")))


if __name__ == "__main__":
    unittest.main()
