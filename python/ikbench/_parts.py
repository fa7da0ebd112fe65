"""Shares the rows of arrays among threads."""

import math
import operator
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from numpy.typing import NDArray

# Enough that lanes seldom run empty, and few enough to stay in cache and to heed Ctrl-C soon.
MOST_ROWS = 8192
_LEAST_ROWS = 64
_PARTS_PER_THREAD = 4

Arrays = Sequence[NDArray[Any] | None]


def in_parts(
    call: Callable[..., None], shape: tuple[int, ...], arrays: Arrays, threads: int, unit: int = 1
) -> None:
    """Calls `call(first_row, *parts)` over arrays whose leading axes have this shape.

    A part is a multiple of `unit` rows.
    """
    count = math.prod(shape)
    if threads == 1 and count <= MOST_ROWS:
        call(0, *arrays)
        return
    if operator.index(threads) < 1:
        raise ValueError(f"threads must be at least 1, not {threads}")
    share = count if threads == 1 else count // (threads * _PARTS_PER_THREAD)
    step = max(min(max(share, _LEAST_ROWS), MOST_ROWS) // unit, 1) * unit
    tables = [
        None if each is None else each.reshape(count, *each.shape[len(shape) :]) for each in arrays
    ]

    def work(first: int) -> None:
        try:
            call(first, *(None if each is None else each[first : first + step] for each in tables))
        except ValueError as error:
            if first > 0:
                error.add_note(f"This counts from row {first}.")
            raise

    firsts = range(0, max(count, 1), step)
    if threads == 1:
        for first in firsts:
            work(first)
        return
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(work, firsts))  # on an exception, map cancels the parts that are waiting
