"""Builds stores whose contents a test chooses, straight from the schema."""

import json
import sqlite3

import numpy as np
from ikbench_testing import SOURCE, CommandTest, rows

OUTCOMES = [
    "solved",
    "unfinished",
    "saddle",
    "limit_trapped",
    "local_minimum",
    "undetermined",
    "unreachable",
    "invalid",
    "crashed",
]
SOLVED, UNFINISHED, SADDLE, TRAPPED, MINIMUM, _, UNREACHABLE, INVALID, CRASHED = range(9)
VERDICT = np.dtype(
    [("position", "<f4"), ("rotation", "<f4"), ("excess", "<f4"), ("iterations", "<i4")]
    + [(name, "u1") for name in ("outcome", "reachability", "claimed", "searches")]
)
SAMPLE = np.dtype(
    [("position", "<f4"), ("rotation", "<f4"), ("iterations", "<i4")]
    + [("valid", "u1"), ("solved", "u1"), ("unused", "<u2")]
)
STEADY = np.array([1.004, 0.998, 1.0, 1.007, 0.995, 1.002, 0.999, 1.003, 0.997])


def verdicts(outcomes):
    """Honest answers to reachable targets, with these outcomes."""
    made = np.zeros(len(outcomes), VERDICT)
    made["outcome"] = outcomes
    made["position"] = np.where(made["outcome"] == SOLVED, 1e-4, 0.1)
    made["claimed"] = made["outcome"] == SOLVED
    made["iterations"] = 10
    made["reachability"] = made["searches"] = 1
    return made


def failing(problems, count=1000):
    """Verdicts that are solved but for these problems."""
    outcomes = np.full(count, SOLVED)
    outcomes[list(problems)] = UNFINISHED
    return verdicts(outcomes)


class Store:
    """A complete run. Solvers are added to the latest scenario."""

    def __init__(self, folder, cpu="Test CPU", state="complete"):
        folder.mkdir(parents=True)
        self.db = sqlite3.connect(folder / "results.db", isolation_level=None)
        self.db.executescript(
            "PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY; PRAGMA user_version = 2;"
            + (SOURCE / "bench/store/schema.sql").read_text()
        )
        for key, value in {"version": "0.1.0", "started": "2026-01-02", "state": state}.items():
            self.insert("run", key=key, value=value)
        self.machine(cpu)
        self.latest = None

    def insert(self, table, **values):
        marks = ", ".join("?" * len(values))
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})"
        return self.db.execute(sql, list(values.values())).lastrowid

    def machine(self, cpu):
        return self.insert(
            "machines", cpu=cpu, cores=2, system="Linux", compiler="cc 1", build="-O3", blas="none"
        )

    def scenario(self, name="arm", **columns):
        usual = {"description": "", "yaml": "", "identity": "", "problem_hash": "abc", "seed": 1}
        usual |= {"problems": 1000, "frames": 1, "goals": 1, "freedoms": 6, "reach": 1}
        usual |= {"tol_pos": 1e-3, "tol_rot": 1e-2, "tol_energy": 0}
        self.latest = self.insert("scenarios", name=name, **usual | columns)
        return self

    def solver(self, spec, answers=(), ns=(), latencies=(), unit=300, **columns):
        """`ns` holds each round's time, or is one number for steady rounds."""
        columns = {"isa": "scalar", "precision": "f64", "threads": 1, "label": spec} | columns
        variant = self.insert("variants", scenario=self.latest, solver=spec, **columns)
        for first in range(0, len(answers), unit):
            part = answers[first : first + unit]
            self.insert(
                "units",
                variant=variant,
                first=first,
                count=len(part),
                problem_hash="",
                answer_hash="",
                verdicts=part.tobytes(),
            )
        self.time(variant, ns)
        if len(latencies):
            blob = np.asarray(latencies, "<f4").tobytes()
            self.insert("latencies", variant=variant, machine=1, ns=blob)
        return variant

    def time(self, variant, ns, machine=1, first_round=0, **columns):
        for number, value in enumerate(ns * STEADY if np.isscalar(ns) else ns, first_round):
            self.insert(
                "timings",
                variant=variant,
                machine=machine,
                round=number,
                problems=1000,
                repeats=1,
                ns_per_solve=float(value),
                **columns,
            )

    def motion(self, variant, figure, per_clip, frames):
        """Gives each clip's value of a motion figure."""
        self.db.execute("INSERT OR IGNORE INTO motion_figures VALUES (?, ?, '', '')", [figure] * 2)
        for clip, value in enumerate(per_clip):
            self.insert(
                "motion_tallies",
                variant=variant,
                first=clip * frames,
                figure=figure,
                sum=float(value) * frames,
                weight=frames,
            )

    def trace(self, variant, ns_per_iteration):
        for budget in (1, 2, 4, 8, 16):
            samples = np.zeros(50, SAMPLE)
            samples["position"] = np.linspace(0.1, 1, 50) * 0.5**budget
            samples["valid"] = 1
            samples["solved"] = samples["position"] < 1e-3
            self.insert(
                "traces",
                variant=variant,
                budget=budget,
                ns_per_solve=budget * ns_per_iteration,
                samples=samples.tobytes(),
            )

    def everything(self, names):
        """Gives the latest scenario these solvers, each with data for every kind of figure."""
        random = np.random.default_rng(1)
        for problem, (x, y, z) in enumerate(random.normal(size=(100, 3))):
            self.insert("targets", scenario=self.latest, problem=problem, x=x, y=y, z=z)
        self.db.execute("INSERT OR IGNORE INTO motion_figures VALUES ('pop_rate', 'Pops', '', '')")
        for rank, name in enumerate(names, 1):
            answers = verdicts(random.choice(9, 1000, p=[0.68] + [0.04] * 8))
            variant = self.solver(name, answers, 500.0 * rank, random.uniform(1e3, 1e4, 100))
            self.trace(variant, 50.0 * rank)
            self.insert("trapped_joints", variant=variant, first=0, joint=name, count=3)
            self.insert("faults", variant=variant, problem=7, cause=name)
            self.insert(
                "motion_tallies", variant=variant, first=0, figure="pop_rate", sum=rank, weight=100
            )
            for kind in ("bone", "ground", "target", "knee", "pop"):
                for x, y in random.uniform(size=(3, 2)):
                    self.insert("sketches", variant=variant, kind=kind, frame=0, line=0, x=x, y=y)
            for threads, batch in ((1, 8), (1, 64), (2, 8), (2, 64)):
                for cache, penalty in (("warm", 1), ("cold", 2)):
                    for number, noise in enumerate((1, 0.5, 9)):
                        setting = (variant, 1, threads, 0, batch, cache, number)
                        ns = noise * rank * penalty * (100 + 800 / batch) / threads
                        self.db.execute(
                            "INSERT INTO throughput_points VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
                            (*setting, ns),
                        )


class StoreTest(CommandTest):
    def store(self, name="run", **settings):
        made = Store(self.folder / name, **settings)
        self.addCleanup(made.db.close)
        return made

    def report(self, *words):
        """The report as JSON, which needs no figures."""
        self.done = self.ikbench("report", *(words or ["run"]), "--format", "json", "--out", "out")
        return json.loads((self.folder / "out/report.json").read_text())

    def standings(self, *words):
        return {row["solver"]: row["standing"] for row in self.report(*words)["summary"]}

    def said(self):
        """What the last report printed, on one line."""
        return " ".join(self.done.stdout.split())

    def table(self, path):
        return rows((self.folder / path).read_bytes().decode())
