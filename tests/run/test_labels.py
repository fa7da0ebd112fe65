"""Labels and forms: what a solver is called, and how it stands to its paper."""

import contextlib
import sqlite3
import unittest

from ikbench_testing import CommandTest, rows

SMALL = ("--count", 8, "--isa", "scalar", "--precision", "f64", "--threads", 1)


def solvers(*entries):
    return [word for entry in entries for word in ("--solver", entry)]


class Labels(CommandTest):
    def run_words(self, *words, scenario="chain-3"):
        return ("run", scenario, *SMALL, "--no-timing", "--out", "run", *words)

    def stored(self, *words, scenario="chain-3", column="label"):
        self.ikbench(*self.run_words(*words, scenario=scenario))
        return self.column(column)

    def column(self, name):
        with contextlib.closing(sqlite3.connect(self.folder / "run/results.db")) as store:
            return dict(store.execute(f"SELECT solver, {name} FROM variants"))

    def test_only_the_papers_method_wears_its_name_alone(self):
        expected = {
            "lm": ("LM+", "enhanced"),
            "lm:restarts=100": ("LM+ restarts=100", "enhanced"),
            "lm:textbook=off": ("LM+ textbook=off", "enhanced"),
            "lm:textbook=on": ("LM", "textbook"),
            "lm:textbook=on,lambda=1": ("LM lambda=1", "textbook"),
            "lm:textbook=on,max-step=0": ("LM max-step=0", "textbook"),
            "lm:textbook=on,max-step=1": ("LM max-step=1", "enhanced"),
            "lm:textbook=on,restarts=9": ("LM restarts=9", "enhanced"),
            "lm:textbook=on,damping=adaptive": ("LM damping=adaptive", "enhanced"),
            "lm:damping=sugihara": ("LM damping=sugihara", "textbook"),
            "auto": ("auto", "own"),
        }
        labels, forms = self.stored(*solvers(*expected)), self.column("form")
        self.assertEqual({spec: (labels[spec], forms[spec]) for spec in labels}, expected)
        departures = self.column("departures")
        self.assertIn("max-step=1", departures["lm:textbook=on,max-step=1"])
        for spec, form in forms.items():
            self.assertEqual(bool(departures[spec]), form == "enhanced", spec)

    def test_a_label_leaves_the_spec_as_it_is(self):
        entries = solvers("Mine = lm:restarts=2", "Für <b>=ccd", "ccd", "S=dls:lambda=0.1/0.2")
        expected = {
            "lm:restarts=2": "Mine",
            "ccd": "Für <b>",
            "dls:lambda=0.1": "S lambda=0.1",
            "dls:lambda=0.2": "S lambda=0.2",
        }
        self.assertEqual(self.stored(*entries), expected)
        summary = rows((self.folder / "run/summary.csv").read_text())
        self.assertEqual({row["solver"] for row in summary}, set(expected))
        self.ikbench(*self.run_words(*entries, "--resume"))
        for name in "Mine", "lm:restarts=2", "Mine=lm:restarts=2":
            told = self.ikbench("explain", "run", "--problem", 0, "--solver", name)
            self.assertIn("lm:restarts=2", told.stdout)

    def test_a_scenario_file_takes_labels_and_still_catches_a_stray_option(self):
        self.write("s.yaml", "extends: chain-3\nsolvers: [lm:restarts=1, limits=box]")
        self.refused("run", "s.yaml", saying="put quotes around")
        self.write("s.yaml", 'extends: chain-3\nsolvers: [A=lm, "B=lm:restarts=1"]')
        self.assertEqual(self.stored(scenario="s.yaml"), {"lm": "A", "lm:restarts=1": "B"})

    def test_one_label_means_one_spec(self):
        self.refused(*self.run_words(*solvers("A=lm", "A=dls")), saying="'A' is on both")
        self.refused(*self.run_words(*solvers("A=lm", "B=lm")), saying="both 'A' and 'B'")
        self.refused(*self.run_words(*solvers("auto=lm", "auto")), saying="'auto' is on both")
        for entry in "=lm", "A=", "a\nb=lm", "a" * 81 + "=lm":
            self.refused(*self.run_words(*solvers(entry)), saying="LABEL=SPEC")
        self.stored(*solvers("LM+=lm:restarts=1"))
        self.refused(*self.run_words("--add", *solvers("LM+=dls")), saying="is on both")
        self.assertEqual(self.stored("--add", *solvers("lm")), {"lm:restarts=1": "LM+", "lm": "lm"})

    def test_a_run_from_before_labels_resumes_with_its_own_solvers(self):
        self.stored(*solvers("lm"))
        self.refused(*self.run_words("--resume"), saying="use --add")
        with contextlib.closing(sqlite3.connect(self.folder / "run/results.db")) as store, store:
            store.execute("UPDATE variants SET label = NULL")
        self.assertIn("keeps the solvers", self.ikbench(*self.run_words("--resume")).stderr)

    def test_solve_takes_a_label(self):
        labelled, bare = (
            self.ikbench("solve", "chain-3", "--count", 3, "--solver", entry).stdout
            for entry in ("A=lm:restarts=1", "lm:restarts=1")
        )
        self.assertEqual(labelled, bare)

    def test_tuning_keeps_the_label_and_the_textbook_form(self):
        tune = ("tune", "chain-3", *SMALL, "--trials", 6, "--out", "tuned")
        self.ikbench(*tune, "--solver", "Mine=lm:textbook=on")
        self.assertEqual(list(self.stored(scenario="tuned/preset.yaml").values()), ["Mine"])
        self.assertEqual(list(self.column("form").values()), ["textbook"])


if __name__ == "__main__":
    unittest.main()
