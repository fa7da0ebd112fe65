"""The check of the source tree's layers notices each kind of fault."""

import runpy
import unittest

from ikbench_testing import SOURCE

faults = runpy.run_path(SOURCE / ".ci/layers.py")["faults"]


class Layers(unittest.TestCase):
    def faults_of(self, path, text):
        return list(faults({"bench/run/run.h": "", path: text}))

    def test_what_is_allowed_passes(self):
        for path, text in {
            "bench/cli/a.c": '#include "bench/run/run.h"\n#include <math.h>\n#include "built.h"',
            "bench/report/data/a.c": '#include "bench/report/a.h" /* "SELECT" by sqlite3 */',
            "bench/store/a.c": '#include <sqlite3.h>\nf("SELECT 1");',
            "tests/a.c": '#include "bench/run/run.h"',
        }.items():
            self.assertEqual(self.faults_of(path, text), [])

    def test_each_fault_is_named_with_its_place(self):
        for path, text, saying in [
            ("base/a.c", '\n#include "bench/run/run.h"', "a.c:2: base may not include"),
            ("base/a.c", "#  include <bench/run/run.h>", "may not include"),
            ("bench/store/a.c", '#include "../run/run.h"', "may not include bench/run/run.h"),
            ("bench/cli/a.c", '#include "tests/testing.h"', "may not include"),
            ("bench/running/a.c", "", "no place in LAYERS"),
            ("bench/cli/a.c", "#include <sqlite3.h>", "may use SQLite"),
            ("bench/cli/a.c", '#include "sqlite3.h"', "may use SQLite"),
            ("bench/cli/a.c", 'f(\'"\', "UPDATE run SET value = 1");', "SQL belongs"),
            ("bench/cli/a.sql", "", "SQL belongs"),
        ]:
            with self.subTest(text or path):
                (fault,) = self.faults_of(path, text)
                self.assertIn(saying, fault)


if __name__ == "__main__":
    unittest.main()
