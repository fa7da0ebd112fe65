"""From what a caller gives to what the extension reads."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_DOUBLE = np.dtype(np.float64)


def floats(values: ArrayLike, name: str) -> Floats:
    """`values` as contiguous doubles, copied only if they are something else."""
    try:
        array = np.asarray(values, order="C")
    except (TypeError, ValueError) as error:
        raise type(error)(f"{name} must be an array of numbers: {error}") from None
    if array.dtype is _DOUBLE and array.flags.aligned:
        return array
    if array.dtype.kind not in "fiu":
        given = array.dtype if array.ndim else type(values).__name__
        raise TypeError(f"{name} must be an array of real numbers, not of {given}")
    return array.astype(np.float64)


def rows_of(values: ArrayLike, name: str, size: int) -> Floats:
    """As `floats`, for an array whose last axis has `size` numbers."""
    array = floats(values, name)
    if array.shape[-1:] != (size,):
        raise ValueError(f"{name} must have the shape ({size},) or (n, {size}), not {array.shape}")
    return array
