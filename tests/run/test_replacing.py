"""`judge --replace` changes the outside answers of one name, and nothing else."""

import shutil
import unittest

from run_testing import UNTIMED, RunTest


class Replacing(RunTest):
    def judge(self, run, answers, *words, name="mine", status=0):
        words = ["--answers", answers, "--out", run, "--name", name, *words]
        return self.ikbench("judge", "path.yaml", *words, status=status).stderr

    def contents(self, run):
        tables = self.query(run, "SELECT name FROM sqlite_master WHERE type = 'table'")
        return {
            name: self.query(run, f"SELECT * FROM {name}") for (name,) in tables if name != "run"
        }

    def test_it_leaves_the_run_that_the_new_answers_alone_would_have(self):
        good = self.ikbench("solve", "path.yaml").stdout
        poor = self.ikbench("solve", "path.yaml", "--solver", "dls:iterations=1").stdout
        header, *lines = poor.splitlines()
        self.write("good.csv", good)
        self.write("poor.csv", "\n".join([header + ",ns", *(line + ",900" for line in lines)]))
        self.write("short.csv", "problem\n0\n")
        self.ikbench("run", "path.yaml", *UNTIMED, "--out", "run")
        self.judge("run", "poor.csv", name="theirs")
        shutil.copytree(self.folder / "run", self.folder / "fresh")
        self.judge("fresh", "good.csv", "--replace")
        self.judge("run", "poor.csv")
        before = self.contents("run")
        self.assertTrue(before["timings"])

        self.assertIn("--replace", self.judge("run", "good.csv", status=2))
        refusal = self.judge("run", "good.csv", "--replace", name="lm", status=2)
        self.assertIn("only outside", refusal)
        self.judge("run", "short.csv", "--replace", status=2)
        self.judge("run", "good.csv", "--replace", "--seed", 7, status=2)
        self.refused("judge", "path.yaml", "--answers", "good.csv", "--replace", saying="--out")
        # A failure after the old answers were dropped brings them back.
        self.query(
            "run", "CREATE TRIGGER t AFTER INSERT ON units BEGIN SELECT RAISE(ABORT, 'no'); END"
        )
        self.judge("run", "good.csv", "--replace", status=1)
        self.query("run", "DROP TRIGGER t")
        self.assertEqual(self.contents("run"), before)

        self.judge("run", "good.csv", "--replace")
        self.assertEqual(self.contents("run"), self.contents("fresh"))
        self.assertEqual(self.quality("run"), self.quality("fresh"))


if __name__ == "__main__":
    unittest.main()
