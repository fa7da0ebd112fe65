"""The binary interface only grows, and the comparison that says so notices each kind of break."""

import shutil
import unittest

import abi
from ikbench_testing import SOURCE, CommandTest

RECORDED = SOURCE / "tests/release/recorded"
LAST_OF_METHOD = "    void (*usage)(const void *state, ikb_usage *usage);\n"
GROWTH = (LAST_OF_METHOD, LAST_OF_METHOD + "    int added;\n")


class Interface(CommandTest):
    def assert_compatible(self, dump):
        report = abi.breaks(RECORDED / dump.name, dump)
        self.assertFalse(report, f"\n{report}")

    def test_the_library_is_compatible(self):
        self.assert_compatible(abi.dump_library(SOURCE, self.folder / "build"))

    def test_the_plugin_interface_is_compatible(self):
        self.assert_compatible(abi.dump_plugin(SOURCE / "solvers/include", self.folder))

    def planted(self, *edits):
        """The dump of the release's plugin interface, after these edits to its headers."""
        headers = shutil.copytree(RECORDED / "include", self.folder / "include", dirs_exist_ok=True)
        for old, new in edits:
            (header,) = (path for path in headers.rglob("*.h") if old in path.read_text())
            header.write_text(header.read_text().replace(old, new))
        return abi.dump_plugin(headers, self.folder)

    def test_growth_at_the_end_and_new_enumerators_pass(self):
        self.assert_compatible(
            self.planted(GROWTH, ("IKB_F64, IKB_F32", "IKB_F64, IKB_F32, IKB_X"))
        )

    def test_each_planted_break_is_reported_even_beside_growth(self):
        for name, edit in {
            "ikb_problem": ("uint64_t seed, id;", "uint64_t id, seed;"),
            "ikb_method": ("unsigned flags;", "unsigned flags, inserted;"),
            "ikb_usage": ("size_t table_bytes;", "double table_bytes;"),
            "ikb_plugin": ("int version;", "long version;"),
            "ikb_option": ("tune_least, tune_most;", "tune_least, tune_most, added;"),
            "in_padding": ("int32_t iterations; /* the most", "int32_t iterations, in_padding; /*"),
            "IKB_F32": ("IKB_F64, IKB_F32", "IKB_F64, IKB_F32 = 2"),
            "ikb_flag_black_box": ("IKB_METHOD_BLACK_BOX = 2", "IKB_METHOD_BLACK_BOX = 4"),
            "1 Removed function": ("/* The one symbol", "#define ikb_plugin_entry other\n/*"),
        }.items():
            with self.subTest(name):
                self.assertIn(name, abi.breaks(RECORDED / "plugin.abi", self.planted(GROWTH, edit)))


if __name__ == "__main__":
    unittest.main()
