"""Tables as people save them. One reader serves joints, targets and answers; this drives it
through fk, on sliders whose tip shows the values that were read."""

import io
import unicodedata
import unittest

import numpy as np
from formats_testing import FormatTest, position, rotation, saved_forms
from ikbench_testing import rows
from test_urdf import LIMIT, joint, robot

RIG = robot(
    ["base", "a", "b", "c", "tip"],
    joint("slide", "base", "a", "prismatic"),
    joint("élan", "a", "b", "prismatic", '<axis xyz="0 1 0"/>' + LIMIT),
    joint("lift_2", "b", "c", "prismatic", '<axis xyz="0 0 1"/>' + LIMIT),
    joint("turn", "c", "tip"),
)
VALUES = [[0.5, -1.25, 1250.5], [2, 0.125, -3]]
HEADER, ROWS = "slide,élan,lift_2\n", "0.5,-1.25,1250.5\n2,0.125,-3\n"
PLAIN = HEADER + ROWS
SEMICOLONS = PLAIN.replace(",", ";")


def numpy_saved(**options):
    text = io.StringIO()
    np.savetxt(text, VALUES, **options)
    return text.getvalue()


def each_line(pattern, text=PLAIN):
    return "".join(pattern.format(*line.split(",")) + "\n" for line in text.splitlines())


SAME_VALUES = {
    **saved_forms(PLAIN),
    "semicolons": SEMICOLONS,
    "semicolons and decimal commas": SEMICOLONS.replace(".", ","),
    "a sep= line": "sep=;\n" + SEMICOLONS,
    "tabs": PLAIN.replace(",", "\t"),
    "tabs and decimal commas": PLAIN.replace(",", "\t").replace(".", ","),
    "Excel's Unicode text": PLAIN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
    "aligned with spaces": each_line("  {:>8} {:>8}   {:<8}"),
    "aligned with tabs": each_line("{}\t\t{}\t{}"),
    "spaces after commas": each_line("{}, {} ,\u00a0{}"),
    "quotes": each_line('"{}","{}","{}"'),
    "quoted decimal commas": each_line('"{}","{}","{}"').replace(".", ","),
    "both decimal marks": SEMICOLONS.replace("0.5\n2", "0,5\n2"),
    "thousands": PLAIN.replace("1250.5", '"1,250.5"'),
    "German thousands": SEMICOLONS.replace(".", ",").replace("1250", "1.250"),
    "French thousands": SEMICOLONS.replace(".", ",").replace("1250", "1\u202f250"),
    "upper case": PLAIN.upper(),
    "other punctuation": "Slide,elan,Lift 2\n" + ROWS,
    "decomposed accents": unicodedata.normalize("NFD", PLAIN),
    "column order": each_line("{2},{0},{1}"),
    "a title": "Poses for the slide, run 2\nExported,2024\n\n" + PLAIN,
    "a title in cells": 'Poses,,\n"An open quote,,\n,,\n' + PLAIN,
    "empty rows": PLAIN.replace("\n", "\n\n,,\n  \n"),
    "comments": "# made by hand\n" + PLAIN.replace("\n", "\n# 1,2,3\n"),
    "a pandas index": ",slide,élan,lift_2\n0,0.5,-1.25,1250.5\n1,2,0.125,-3\n",
    "a pandas index, saved twice": "Unnamed: 0," + PLAIN.replace("\n", "\n7,", 2),
    "trailing commas": PLAIN.replace("\n", ",\n"),
    "NumPy": numpy_saved(header="slide élan lift_2"),
    "NumPy with commas": numpy_saved(header="Poses\nslide,élan,lift_2", delimiter=","),
    "NumPy with commas in the header alone": numpy_saved(header="slide, élan, lift_2"),
    "two files joined": HEADER + ROWS.replace("\n", "\n\ufeff" + HEADER, 1),
    "units": "slide (mm),élan [cm],lift_2_m\n500,-125,1250.5\n2000,12.5,-3\n",
    "units between spaces": "slide (mm) élan (m) lift_2 (m)\n500 -1.25 1250.5\n2000 0.125 -3\n",
    "a row of units": HEADER + "mm,[m],-\n500,-1.25,1250.5\n2000,0.125,-3\n",
    "number spellings": HEADER + "+.5,\u22121.25,1.2505D+3\n2.,125E-3,-03\n",
}


class JointTables(FormatTest):
    def words(self, content):
        return "fk", "--rig", self.write("r.urdf", RIG), "--joints", self.write("my t.csv", content)

    def read(self, content, *words):
        """The tip's rows, and the warnings."""
        done = self.ikbench(*self.words(content), *words)
        return [row for row in rows(done.stdout) if row["name"] == "tip"], done.stderr

    def assert_values(self, content, *words, expected=VALUES, warning=""):
        tips, warnings = self.read(content, *words)
        np.testing.assert_allclose([position(tip) for tip in tips], expected, rtol=1e-15)
        self.assertEqual([int(tip["row"]) for tip in tips], list(range(len(expected))))
        self.assertEqual(bool(warnings), bool(warning), warnings)
        self.assertIn(warning, warnings)

    def test_every_way_of_saving_gives_the_same_values(self):
        for form, content in SAME_VALUES.items():
            with self.subTest(form):
                self.assert_values(content)

    def test_degrees_in_a_header(self):
        for heading in ["turn (deg)", "turn [°]", "turn_degrees"]:
            (tip,), _ = self.read(f"{heading}\n90\n")
            self.assertAlmostEqual(rotation(tip).as_rotvec()[0], np.pi / 2, places=14)

    def test_one_column_with_decimal_commas(self):
        self.assert_values("slide\n1\n0,5\n", expected=[[1, 0, 0], [0.5, 0, 0]])

    def test_columns_flag_names_a_bare_table_or_renames_a_header(self):
        for content in [ROWS, numpy_saved(), "a,b,c\n" + ROWS]:
            self.assert_values(content, "--columns", "slide,élan,lift_2")
        self.refused(*self.words(ROWS), saying=["my t.csv:1:", "--columns"])

    def test_column_that_names_no_joint_draws_a_warning(self):
        self.assert_values("sldie,élan\n1,2\n", expected=[[0, 2, 0]], warning="mean 'slide'")
        self.assert_values("p,q\n1,2\n", expected=[[0, 0, 0]], warning="column 'q'")
        notes = "note," + PLAIN.replace("\n", '\n"two ""quoted"",\nlines",', 2)
        self.assert_values(notes, warning="column 'note'")

    def test_the_verdicts_that_solve_prints_draw_no_warning(self):
        header = "problem,outcome,position_error,rotation_error,clearance,iterations,slide\n"
        self.assert_values(header + "0,solved,0,0,inf,3,1\n", expected=[[1, 0, 0]])

    def test_rows_that_are_skipped_but_look_like_data_draw_a_warning(self):
        table = ",slide\nfirst,1\n"
        self.assert_values(table + "Total,1\n", expected=[[1, 0, 0]], warning=":3: skipping")
        self.assert_values(table + "#2,5\n", expected=[[1, 0, 0]], warning=":3: skipping")

    def test_bad_and_ambiguous_tables_are_refused_with_place_and_cause(self):
        for content, *phrases in [
            ("", "empty"),
            (HEADER, ":1:", "no rows"),
            (PLAIN[:-4], ":3:", "truncated"),
            (PLAIN + '1,2,"3\n', ":4:", "quote"),
            (PLAIN + 'x","\n' * 100000, ":4:", "within 100 lines"),
            (PLAIN + "1,2\n1,2,3\n", ":4:", "2 cells"),
            (HEADER + "0,5,1,25,3,5\n", ":2:", "decimal commas"),
            (PLAIN + "1,nan,3\n", ":4:", "'élan'", "finite"),
            (PLAIN + "1,2,-inf\n", ":4:", "finite"),
            (PLAIN + "1,2,1e999\n", ":4:", "finite"),
            (PLAIN + "#N/A,2,3\n", ":4:", "finite"),
            (PLAIN + "1,,3\n", ":4:", "empty"),
            (PLAIN + "1,2,3 or so\n", ":4:", "not a number"),
            (PLAIN + "1,2,0x10\n", ":4:", "not a number"),
            (ROWS + PLAIN, ":1:", "above the header"),
            ("slide,SLIDE\n1,2\n", ":1:", "duplicate"),
            ("slide (deg)\n1\n", ":1:", "a length takes"),
            ("slide (furlongs)\n1\n", "furlongs"),
            ("slide;élan\n1.250;0,5\n", "one decimal mark"),
            ("slide\télan\n1,250\t3\n", ":2:", "decimals or thousands"),
            (PLAIN.replace("2,", "\0"), "NUL"),
            (b"PK\x03\x04\x14\0", "save the sheet as CSV"),
            ("title\n" * 1001 + PLAIN, "first 1000 lines"),
        ]:
            with self.subTest(phrases):
                self.refused(*self.words(content), saying=["my t.csv", *phrases])


if __name__ == "__main__":
    unittest.main()
