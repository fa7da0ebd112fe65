"""Loading plugins, and `check` finding each planted flaw."""

import re
import unittest

from ikbench_testing import BUILD, CommandTest, build_option, rows

FLAWED = BUILD / "tests/plugins/flawed.so"


class Loading(CommandTest):
    def test_a_file_in_the_current_folder_loads_once_however_often_it_is_named(self):
        self.write("my plugin.so", FLAWED.read_bytes())
        plugins = ["--plugin", "my plugin.so", "--plugin", "./my plugin.so"]
        listed = self.ikbench("list", "solvers", *plugins).stdout
        self.assertEqual(listed.count("flawed:"), 1)
        solved = self.ikbench("solve", "ur5", "--count", 2, "--solver", "flawed", *plugins)
        self.assertEqual([row["elbow_joint"] for row in rows(solved.stdout)], ["0", "0"])

    def test_a_plugins_words_stay_text_in_markdown(self):
        table = self.ikbench("list", "solvers", "--markdown", "--plugin", FLAWED).stdout
        self.assertIn(r"| `flawed` | a \| b\_c |", table)

    def test_files_that_are_no_plugins_are_refused(self):
        self.write("text.so", "int main;\n" * 20)
        self.write("cut.so", FLAWED.read_bytes()[:5000])
        for path, cause in [
            ("absent.so", "No such file"),
            ("absent", "no peer of that name"),
            (".", "not a file"),
            ("text.so", "cannot be loaded"),
            ("cut.so", "cut short"),
        ]:
            with self.subTest(path):
                self.refused("list", "solvers", "--plugin", path, saying=[path, cause])

    def test_bad_declarations_are_refused(self):
        for spoil, cause in {
            "newer": "needs a newer ikbench",
            "null": "must return an ikb_plugin",
            "twice": "declared twice",
            "unsized": "sizeof(ikb_method)",
            "name=lm": "already a solver named 'lm'",
            "name=a:b": "no ':'",
            "idle": "neither solve_one nor solve_batch",
            "option": "option 'flaw': its initial value",
        }.items():
            with self.subTest(spoil):
                words = ["list", "solvers", "--plugin", FLAWED]
                done = self.ikbench(*words, status=2, env={"FLAWED_DECLARATION": spoil})
                self.assertIn(cause, done.stderr)


class Check(CommandTest):
    def check(self, flaw, status):
        timeout = 1 if flaw == "hangs" else 60
        words = ["--plugin", FLAWED, "--solver", f"flawed:flaw={flaw}", "--timeout", timeout]
        return self.ikbench("check", "panda", *words, status=status)

    def test_an_honest_failure_passes_with_notes(self):
        report = self.check("none", 0).stdout
        self.assertRegex(report, r"note  a target on a straight chain\n.*not solved \(saddle\)")
        self.assertIn("ok    the start is the solution", report)

    def test_each_flaw_fails_its_own_rule_with_the_cause(self):
        for flaw, (rule, cause) in {
            "silent": ("writes its outputs", "value 6 of the answer is never written"),
            "overruns": ("writes its outputs", "past the end"),
            "limits": ("within limits", "'panda_joint1' is outside its limits"),
            "boasts": ("claims are true", "claimed solved"),
            "remembers": ("repeats itself", "the second time"),
            "positional": ("order and batch size", "in another batch"),
            "clears": ("solves in place", "overwrite the starts"),
            "shares": ("threads do not matter", "on several threads"),
            "spreads": ("a NaN harms", "beside a problem with NaN"),
            "overspends": ("keeps to a budget", "9 iterations on a budget of 0"),
            "moves": ("a joint that may not move", "has moved"),
            "degenerate": ("a target at the root", "not finite"),
            "crashes": ("writes its outputs", "panda: it crashes"),
            "hangs": ("writes its outputs", "it hangs"),
            "exits": ("writes its outputs", "ends the process"),
        }.items():
            with self.subTest(flaw):
                pattern = f"FAIL .*{re.escape(rule)}.*\n.*{re.escape(cause)}"
                self.assertRegex(self.check(flaw, 1).stdout, pattern)

    def test_memory_that_grows_is_a_failure(self):
        if build_option("b_sanitize") in ("none", "undefined", []):
            self.assertIn("the heap grows", self.check("leaks", 1).stdout)
        else:  # a sanitizer has replaced the allocator
            self.assertIn("cannot see the heap", self.check("none", 0).stdout)

    def test_a_solver_that_takes_nothing_does_not_pass(self):
        done = self.check("refuses", 1)
        self.assertIn("takes no task", done.stdout)
        self.assertIn("nothing was checked", done.stderr)

    def test_bad_requests_are_refused(self):
        self.refused("check", saying="--plugin")
        self.refused(
            "check", "--plugin", FLAWED, "--solver", "lm", saying="no solver of the plugin"
        )
        self.refused("check", "--plugin", FLAWED, "--solver", "flawed:flow=1", saying="'flaw'")


if __name__ == "__main__":
    unittest.main()
