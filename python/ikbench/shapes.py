"""Obstacles, as arrays of records. Arguments broadcast, so one call can make a million.

A frame is x, y, z, or x, y, z, qx, qy, qz, qw, and places a shape's centre in the base's frame.
"""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ._arrays import floats, rows_of

# As ikb_shape. A record of zeros is no shape, and fills the places that a problem leaves empty.
SHAPE = np.dtype([("frame", "f8", 7), ("half", "f8", 3), ("radius", "f8"), ("kind", "i8")])
Shapes = NDArray[np.void]
_SPHERE, _CAPSULE, _BOX, _CYLINDER = range(1, 5)


def _shapes(kind: int, frame: ArrayLike, size: ArrayLike, radius: ArrayLike) -> Shapes:
    frame, radius = floats(frame, "frame"), floats(radius, "radius")
    size = rows_of(size, "size", 3)
    if frame.shape[-1:] not in ((3,), (7,)):
        raise ValueError(f"a frame has 3 or 7 numbers, so its shape cannot be {frame.shape}")
    shapes = np.zeros(np.broadcast_shapes(frame.shape[:-1], size.shape[:-1], radius.shape), SHAPE)
    shapes["frame"][..., 6] = 1
    shapes["frame"][..., : frame.shape[-1]] = frame
    shapes["half"], shapes["radius"], shapes["kind"] = size / 2, radius, kind
    return shapes


def _along_z(length: ArrayLike) -> ArrayLike:
    return floats(length, "length")[..., np.newaxis] * (0, 0, 1)


def sphere(frame: ArrayLike, radius: ArrayLike) -> Shapes:
    return _shapes(_SPHERE, frame, (0, 0, 0), radius)


def box(frame: ArrayLike, size: ArrayLike) -> Shapes:
    """`size` is the whole length of each side."""
    return _shapes(_BOX, frame, size, 0)


def capsule(frame: ArrayLike, radius: ArrayLike, length: ArrayLike) -> Shapes:
    """`length` lies along z, between the centres of the two ends."""
    return _shapes(_CAPSULE, frame, _along_z(length), radius)


def cylinder(frame: ArrayLike, radius: ArrayLike, length: ArrayLike) -> Shapes:
    """`length` lies along z."""
    return _shapes(_CYLINDER, frame, _along_z(length), radius)


def shapes_from(given: ArrayLike) -> Shapes:
    """From an array of them, or a list whose items become the last axis."""
    if isinstance(given, list | tuple):
        items = [shapes_from(each) for each in given]
        return np.stack(np.broadcast_arrays(*items), -1) if items else np.empty(0, SHAPE)
    shapes = np.asarray(given)
    if shapes.dtype != SHAPE:
        raise TypeError("obstacles must come from ikbench.sphere, box, capsule or cylinder")
    return shapes
