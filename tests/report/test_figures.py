"""Figures, their data and scripts, and names that must stay plain text in every format."""

import html.parser
import itertools
import json
import re
import resource
import shutil
import signal
import subprocess
import unittest
from xml.etree import ElementTree

from ikbench_testing import IKBENCH
from stores import StoreTest, failing

AWKWARD = [
    'a"b\'c\\101"1',
    "`touch ran`",
    "<script>x</script>",
    "a_b^c{d} 5%s $x$ #~&",
    "two\nlines",
    "=1+1",
    "@name;-2|*x*[y]",
    "< touch ran",
]
STRANGE = ["&#x1; ]]> \\U+0041", "Größe 腕 \x1b[31m"]

needs_gnuplot = unittest.skipUnless(shutil.which("gnuplot"), "gnuplot is not installed")


def texts(path):
    return [each.text for each in ElementTree.parse(path).iter("{http://www.w3.org/2000/svg}text")]


class Page(html.parser.HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.attributes, self.texts = [], [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append(tag)
        self.attributes += attrs

    def handle_data(self, data):
        self.texts.append(data)


class Figures(StoreTest):
    def series(self, figure, name):
        points = self.table(f"run/figures/{figure}.csv")
        return [(float(row["x"]), float(row["y"])) for row in points if row["series"] == name]

    @needs_gnuplot
    def test_every_kind_is_drawn_from_its_data_into_one_offline_page(self):
        store = self.store().scenario(series="chain", series_axis="bones", series_value=2)
        store.everything(["lm", "ccd"])
        store.scenario("long", series="chain", series_axis="bones", series_value=20)
        store.solver("lm", failing([]), 7000.0)
        store.db.execute("INSERT INTO kernels VALUES (1, 'solve', 'avx2', 'f32', 10, 200, 80)")
        self.assertNotIn("warning", self.ikbench("report", "run").stderr)

        kinds = "throughput threads batch latency profile outcomes workspace accuracy ladder strips"
        kinds += " knee convergence-iterations convergence-time convergence-bands"
        for kind in kinds.split():
            shown = " ".join(filter(None, texts(self.folder / f"run/figures/arm-{kind}.svg")))
            self.assertIn("ccd", shown, kind)
        self.assertEqual(self.series("scaling-chain-time", "lm"), [(2, 500), (20, 7000)])
        self.assertEqual(self.series("kernels", "avx2 f32")[0][0], 0.25)
        self.assertEqual(self.series("arm-batch", "lm, scalar f64")[0], (8, 5e6))
        self.assertEqual(self.series("arm-ladder", "lm")[-2:], [(400, 0.18), (800, 1)])

        page = Page(self.folder / "run/report.html")
        self.assertEqual(page.tags.count("svg"), len(list(self.folder.glob("run/figures/*.svg"))))
        links = [value for name, value in page.attributes if name.endswith(("href", "src"))]
        self.assertEqual([link for link in links if not link.startswith(("#", "data:"))], [])

    def test_a_profile_counts_problems_within_a_factor_of_the_fastest(self):
        store = self.store().scenario(problems=4)
        store.solver("a", failing([3], 4), 10.0, [100, 100, 900, 1])
        store.solver("b", failing([], 4), 10.0, [200, 400, 100, 100])
        self.ikbench("report", "run", env={"PATH": ""})
        for name, ratios in (("a", [1, 1, 9]), ("b", [2, 4, 1, 1])):
            for factor, share in self.series("arm-profile", name):
                self.assertEqual(share, sum(ratio <= factor for ratio in ratios) / 4)

    @needs_gnuplot
    def test_a_sweep_gives_heat_maps_a_front_and_one_row(self):
        store = self.store().scenario()
        for a, b in itertools.product((1, 2, 3), repeat=2):
            store.solver(
                f"dls:a={a},b={b}",
                failing(range(300 - 100 * a + 20 * b)),
                100.0 * a * b,
                options=f"a={a},b={b}",
                sweep="dls:a=1|2|3,b=1|2|3",
                sweep_keys="a,b",
            )
        self.ikbench("report", "run", "--format", "svg,csv")
        cells = self.table("run/figures/arm-sweep-dls-solved.csv")
        self.assertEqual({(c["column"], c["row"]): c["low"] for c in cells}["2", "3"], "0.84")
        self.assertIn("84.0%", texts(self.folder / "run/figures/arm-sweep-dls-solved.svg"))
        front = set(self.series("arm-pareto", "dls:a=1|2|3,b=1|2|3 (front)"))
        self.assertEqual(front, {(100, 0.78), (200, 0.88), (300, 0.98)})
        [best] = self.table("run/tables/arm-results.csv")
        self.assertEqual(best["solver"], "dls:a=3,b=1")

    @needs_gnuplot
    def test_a_paper_figure_has_its_width_its_colour_and_a_script_that_runs(self):
        store = self.store().scenario()
        for name in ("a", "b", "c"):
            store.solver(name, failing([]))
        self.ikbench("report", "run", "--format", "svg")
        self.ikbench("report", "run", "--format", "pdf,png", "--width", "3in", "--solver", "c")
        figures = self.folder / "run/selection/figures"
        self.assertEqual(
            int.from_bytes((figures / "arm-accuracy.png").read_bytes()[16:20], "big"), 864
        )
        self.assertTrue((figures / "arm-accuracy.pdf").read_bytes().startswith(b"%PDF"))
        subprocess.run(["gnuplot", "arm-accuracy.gp"], cwd=figures, check=True)
        self.assertIn("c", texts(figures / "arm-accuracy.svg"))
        whole, part = (
            re.findall(r"linespoints (lc \S+)", (folder / "arm-accuracy.gp").read_text())
            for folder in (self.folder / "run/figures", figures)
        )
        self.assertEqual(len(set(whole)), 3)
        self.assertEqual(part, whole[2:])

    @needs_gnuplot
    def test_a_figure_says_what_it_rests_on_and_whom_it_lacks(self):
        store = self.store().scenario()
        for name in ("a", "b"):
            store.trace(store.solver(name, failing(range(150)), 10.0, [100] * 100), 5.0)
        store.solver("untraced", failing([]), 10.0)
        store.solver("declined", skipped="it needs two bones")
        self.ikbench("report", "run", "--format", "svg")
        for figure, phrases in {
            "profile": ["on 100 problems, of the scenario's 1,000", "counts: untraced."],
            "convergence-time": ["on 50 problems", "budgets: untraced."],
            "outcomes": ["on 1,000 problems.", "not run: declined."],
        }.items():
            shown = " ".join(filter(None, texts(self.folder / f"run/figures/arm-{figure}.svg")))
            for phrase in phrases:
                self.assertIn(phrase, shown)

    @needs_gnuplot
    def test_a_figure_that_is_cut_short_is_a_failure(self):
        def fill_the_disk():
            signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
            resource.setrlimit(resource.RLIMIT_FSIZE, (6000, 6000))

        self.store().scenario().solver("lm", failing([]))
        for kind in ("pdf", "png"):
            done = subprocess.run(
                [IKBENCH, "report", "run", "--format", kind],
                cwd=self.folder,
                preexec_fn=fill_the_disk,
                capture_output=True,
                text=True,
                check=False,
            )
            self.assertEqual(done.returncode, 1, done.stderr)
            self.assertRegex(done.stderr, rf"run/figures/arm-\w+\.{kind}")

    def test_without_gnuplot_the_tables_are_written_with_advice(self):
        self.store().scenario().solver("lm", failing([]), 100.0)
        done = self.ikbench("report", "run", env={"PATH": ""})
        self.assertRegex(done.stderr, "gnuplot is not installed.*ikbench report")
        self.assertEqual(len(self.table("run/summary.csv")), 1)
        self.assertIn("table", Page(self.folder / "run/report.html").tags)
        self.ikbench("report", "run", "--format", "pdf", env={"PATH": ""}, status=1)


@needs_gnuplot
class Names(StoreTest):
    def setUp(self):
        super().setUp()
        store = self.store("`touch ran`", cpu=AWKWARD[2])
        store.scenario("../" + AWKWARD[2], description=AWKWARD[3])
        for name in AWKWARD + STRANGE:
            store.solver(name, failing([1]), 100.0, sweep=name, sweep_keys="k", options=f"k={name}")
        store.solver("absent", skipped=AWKWARD[0])
        store.db.execute("UPDATE scenarios SET description = description || CAST(x'ff' AS TEXT)")
        store.db.execute("UPDATE variants SET sweep = NULL WHERE id NOT IN (1, 4)")
        formats = "html,latex,markdown,csv,json"
        self.done = self.ikbench("report", "`touch ran`", "--format", formats, "--out", "out")
        self.out = self.folder / "out"
        self.flat = [name.replace("\n", " ") for name in AWKWARD]

    def test_names_stay_text(self):
        self.assertNotIn("warning", self.done.stderr)
        self.assertNotIn("\x1b", self.done.stdout)
        self.assertEqual(list(self.folder.rglob("ran")), [])
        drawn = {path.stem: texts(path) for path in self.out.glob("figures/*.svg")}
        page = Page(self.out / "report.html")
        self.assertEqual(page.tags.count("script"), 1)
        for name in self.flat:
            self.assertIn(name, drawn["script-x-script-outcomes"])
            self.assertIn(name, drawn["script-x-script-accuracy"])
            self.assertIn(name, page.texts)
        self.assertIn(self.flat[3], drawn["script-x-script-sweep-a-b-c-d-5-s-x-solved"])

        summary = json.loads((self.out / "report.json").read_text())["summary"]
        self.assertEqual([row["solver"] for row in summary], AWKWARD + STRANGE)
        cells = [row["solver"] for row in self.table("out/summary.csv")]
        self.assertEqual(cells, [re.sub("^(?=[=@])", "'", name) for name in AWKWARD + STRANGE])
        for path in self.out.rglob("*.csv"):
            for row in self.table(path):
                self.assertFalse(any(cell.startswith(("=", "@")) for cell in row.values()), path)

        markdown = (self.out / "report.md").read_text()
        self.assertNotRegex(markdown, r"(?<!\\)[<`]")
        self.assertIn(r"@name;-2\|\*x\*\[y\]", markdown)

    @unittest.skipUnless(shutil.which("pdflatex") and shutil.which("pdftotext"), "no LaTeX")
    def test_latex_compiles_and_shows_them(self):
        inputs = [
            f"\\input{{tables/{path.name}}}\\clearpage" for path in self.out.glob("tables/*.tex")
        ]
        (self.out / "paper.tex").write_text(
            "\\documentclass[twocolumn]{article}\\usepackage{booktabs}\\begin{document}"
            f"\\input{{methods}}{''.join(inputs)}\\end{{document}}"
        )
        command = ["pdflatex", "-halt-on-error", "-no-shell-escape", "paper.tex"]
        built = subprocess.run(command, cwd=self.out, capture_output=True, input=b"", check=False)
        self.assertEqual(built.returncode, 0, built.stdout[-1500:])
        shown = subprocess.check_output(["pdftotext", "paper.pdf", "-"], cwd=self.out).decode()
        for name in ("<script>x</script>", "two lines", "=1+1", "5%s", "#", "*x*[y]"):
            self.assertIn(name, shown)


if __name__ == "__main__":
    unittest.main()
