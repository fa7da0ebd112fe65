"""What users wrote for the release, unchanged, with today's installation."""

import re
import shutil
import unittest

from ikbench_testing import SOURCE, rows
from installing import EXAMPLE_PRINTS, Installation, output

RECORDED = SOURCE / "tests/release/recorded"


class Programs(Installation):
    def assert_example_runs(self, *flags):
        example = self.folder / "example"
        libraries = self.pkg_config("--libs")
        output("cc", "-std=c99", RECORDED / "solve_batch.c", *flags, *libraries, "-o", example)
        self.assertEqual(output(example, LD_LIBRARY_PATH=self.lib), EXAMPLE_PRINTS)

    def assert_template_works(self, name, headers, *settings):
        shutil.copytree(RECORDED / name, self.folder, dirs_exist_ok=True)
        output("make", "-C", self.folder, f"IKBENCH_INCLUDE={headers}", "CFLAGS=-O1", *settings)
        plugin = ["--plugin", self.folder / f"{name}.so"]
        report = output(self.program, "check", *plugin)
        self.assertIn("ok    claims are true", report)
        self.assertNotIn("takes no task", report)
        for scenario in ("panda", "chain-10"):
            how = [*plugin, "--solver", f"{name}:restarts=100", "--count", 20]
            table = rows(output(self.program, "solve", scenario, *how))
            self.assertEqual([row["outcome"] for row in table], ["solved"] * 20)
        self.assert_is_checked_and_restarted(name, plugin)

    def assert_is_checked_and_restarted(self, name, plugin):
        """The release knew nothing of collisions."""
        words = [self.program, "solve", "panda-table", "--count", 20, *plugin, "--solver"]
        once, restarted = (
            {row["outcome"] for row in rows(output(*words, f"{name}:restarts={restarts}"))}
            for restarts in (0, 100)
        )
        self.assertIn("colliding", once)
        self.assertEqual(restarted, {"solved"})

    def test_the_example_builds_with_today_s_headers(self):
        self.assert_example_runs(*self.pkg_config("--cflags"))

    def test_the_example_runs_as_the_release_s_headers_compiled_it(self):
        self.assert_example_runs("-I", RECORDED / "include")

    def test_the_plain_template_builds_with_today_s_headers(self):
        self.assert_template_works("plain", self.prefix / "include")

    def test_the_plain_template_runs_as_the_release_s_headers_compiled_it(self):
        self.assert_template_works("plain", RECORDED / "include")

    def test_the_lane_template_builds_with_today_s_sdk(self):
        sdk = f"IKBENCH_SDK={self.prefix}/include/ikbench/sdk"
        (best,) = re.findall(r"(?m)^(\w+) .*, best$", output(self.program, "list", "isas"))
        one_variant = [f"ISAS={best}", "PRECISIONS=f64"]  # the Makefile of 0.1.0 links no more
        self.assert_template_works("wide", self.prefix / "include", sdk, *one_variant)


if __name__ == "__main__":
    unittest.main()
