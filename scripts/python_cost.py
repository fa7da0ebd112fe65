"""Measures what solving through the Python package costs beside the C library.

    PYTHONPATH=build/python /usr/bin/python3 scripts/python_cost.py

Each round times `auto` on the Panda in `ikbench run`, and then on the same problems from Python.
"""

import statistics
import tempfile
import time
from typing import Any, NamedTuple

import ikbench
import numpy as np
from ikbench.task import Precision
from numpy.typing import NDArray

COUNT = 1_000_000
RUN_COUNT = 16_384  # the most that a run times at once, whatever its count
ROUNDS = 11


class Cost(NamedTuple):
    """Nanoseconds for each problem."""

    batch: float
    query: float  # the median


def cost_in_c(precision: Precision) -> Cost:
    how: dict[str, Any] = {"solver": "auto", "isa": "best", "precision": precision, "threads": 1}
    with tempfile.TemporaryDirectory() as folder:
        run = ikbench.run("panda", quiet=True, count=RUN_COUNT, out=f"{folder}/run", **how)
        latencies = run.verdicts()["latency_ns"]
        return Cost(run.summary()["ns_per_solve"][0], float(np.nanmedian(latencies)))


def cost_in_python(task: ikbench.Task, targets: NDArray[np.float64], precision: Precision) -> Cost:
    start = time.perf_counter_ns()
    task.solve(targets, precision=precision)
    batch = (time.perf_counter_ns() - start) / len(targets)
    queries = []
    for target in targets[:2000]:
        start = time.perf_counter_ns()
        task.solve(target, precision=precision)
        queries.append(time.perf_counter_ns() - start)
    return Cost(batch, statistics.median(queries))


def main() -> None:
    problems = ikbench.Scenario("panda", count=COUNT).problems()
    targets = np.ascontiguousarray(problems.targets)
    print("| precision | a million poses: Python over C | C, each | one call adds |")
    print("|---|---|---|---|")
    precisions: list[Precision] = ["f32", "f64"]
    for precision in precisions:
        rounds = [
            (cost_in_c(precision), cost_in_python(problems.task, targets, precision))
            for _ in range(ROUNDS)
        ]
        ratio = statistics.median(python.batch / c.batch for c, python in rounds)
        each = statistics.median(c.batch for c, _ in rounds)
        added = statistics.median(python.query - c.query for c, python in rounds)
        print(f"| {precision} | {ratio:.2f}× | {each:.0f} ns | {added / 1000:.1f} µs |")


if __name__ == "__main__":
    main()
