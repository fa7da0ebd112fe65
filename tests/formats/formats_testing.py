"""What the tests of file formats share: running fk, and kinematics of their own to check it."""

import numpy as np
from ikbench_testing import CommandTest, rows
from scipy.spatial.transform import Rotation


def transform(translation=(0, 0, 0), rotation=None, scale=(1, 1, 1)):
    """A 4x4 matrix."""
    matrix = np.eye(4)
    matrix[:3, :3] = (np.eye(3) if rotation is None else rotation.as_matrix()) @ np.diag(scale)
    matrix[:3, 3] = translation
    return matrix


def numbers(row, keys):
    return np.array([float(row[key]) for key in keys])


def position(row):
    return numbers(row, "xyz")


def rotation(row):
    return Rotation.from_quat(numbers(row, ["qx", "qy", "qz", "qw"]))


def saved_forms(text):
    """One text as editors and other systems save it. Its letters must be in Windows-1252."""
    lines = text.splitlines()
    mixed = "".join(line + ("\r\n", "\n", "\r")[i % 3] for i, line in enumerate(lines))
    return {
        "UTF-8 with a mark": text.encode("utf-8-sig"),
        "UTF-16 with a mark": text.encode("utf-16"),
        "UTF-16 LE": text.encode("utf-16-le"),
        "UTF-16 BE with a mark": b"\xfe\xff" + text.encode("utf-16-be"),
        "UTF-32": text.encode("utf-32"),
        "Windows-1252": text.encode("cp1252"),
        "CRLF": text.replace("\n", "\r\n").encode(),
        "CR": text.replace("\n", "\r").encode(),
        "mixed line ends": mixed.encode(),
        "no last line end": text.rstrip("\n").encode(),
    }


class FormatTest(CommandTest):
    def fk(self, rig, *words):
        """The links of the first row, by name."""
        table = rows(self.ikbench("fk", "--rig", rig, *words).stdout)
        return {row["name"]: row for row in table if row["row"] == "0"}

    def assert_at(self, row, expected, tolerance=1e-12):
        np.testing.assert_allclose(position(row), expected, rtol=0, atol=tolerance)

    def assert_frame(self, row, matrix, tolerance=1e-12):
        self.assert_at(row, matrix[:3, 3], tolerance)
        np.testing.assert_allclose(
            rotation(row).as_matrix(), matrix[:3, :3], rtol=0, atol=tolerance
        )

    def assert_one_warning(self, done, *phrases):
        self.assertEqual(done.stderr.count("warning: "), 1, done.stderr)
        for phrase in phrases:
            self.assertIn(phrase, done.stderr)

    def assert_reads_however_saved(self, text, ending, *words):
        plain = self.ikbench("fk", "--rig", self.write("plain" + ending, text), *words).stdout
        for form, content in saved_forms(text).items():
            with self.subTest(form):
                path = self.write(f"my rigs/pièce 1{ending.upper()}", content)
                self.assertEqual(self.ikbench("fk", "--rig", path, *words).stdout, plain)

    def assert_file_refused(self, name, content, *phrases):
        """The message must name the file, too."""
        self.refused("fk", "--rig", self.write(name, content), saying=[name, *phrases])
