"""The manual keeps up with the registry."""

import re
import unittest

from ikbench_testing import SOURCE, CommandTest


class Documented(CommandTest):
    def test_every_solver_and_option_is_in_the_manual(self):
        manual = "".join(page.read_text() for page in SOURCE.glob("docs/*solvers.md"))
        solvers = re.findall(
            r"^\| `([\w-]+)`", self.ikbench("list", "solvers", "--markdown").stdout, re.MULTILINE
        )
        self.assertIn("fabrik", solvers)
        tables = self.ikbench("list", "solvers", "--markdown", *solvers).stdout
        names = set(solvers + re.findall(r"^\| `([\w-]+)`", tables, re.MULTILINE))
        self.assertIn("restarts", names)
        self.assertEqual([name for name in names if not re.search(f"`{name}[`=:]", manual)], [])


if __name__ == "__main__":
    unittest.main()
