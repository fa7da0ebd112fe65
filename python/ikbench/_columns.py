"""Reads the blocks of columns that `ikbench columns` writes; bench/report/output/row_stream.h
lays them out."""

import json
from collections import defaultdict
from typing import IO, Any

import numpy as np
from numpy.typing import NDArray

Columns = dict[str, NDArray[Any]]


def _typed(cells: NDArray[np.float64], column: dict[str, Any]) -> NDArray[Any]:
    """Rows share their strings, so a column of text takes no more room than one of numbers."""
    if "texts" in column:
        return np.array(column["texts"], dtype=object).take(cells.astype(np.intp))
    return cells.astype(np.int64) if column["whole"] else cells


def read_columns(stream: IO[bytes]) -> Columns:
    parts: defaultdict[str, list[NDArray[Any]]] = defaultdict(list)
    while heading := stream.readline():
        block = json.loads(heading)
        for column in block["columns"]:
            cells = np.frombuffer(stream.read(8 * block["rows"]), np.float64, block["rows"])
            parts[column["name"]].append(_typed(cells, column))
    return {name: np.concatenate(parts.pop(name)) for name in list(parts)}
