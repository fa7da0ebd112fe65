"""Loads scenarios, with settings that stand for the program's flags."""

import os
import warnings
from collections.abc import Iterable
from numbers import Integral, Real
from typing import Any

from . import _core

FilePath = str | os.PathLike[str]


def _text(name: str, value: object) -> bytes:
    if isinstance(value, str | os.PathLike):
        return os.fsencode(value)
    if isinstance(value, Real):
        return (str(value) if isinstance(value, Integral) else repr(float(value))).encode()
    if isinstance(value, Iterable) and not isinstance(value, bytes):
        return b",".join(_text(name, each) for each in value)
    raise TypeError(f"{name} must be a text, a path or numbers, not {type(value).__name__}")


def load(source: FilePath, settings: dict[str, Any]) -> list[dict[str, Any]]:
    """The facts of each scenario. An empty source makes one of the settings alone."""
    given = {name: value for name, value in settings.items() if value is not None}
    tips = given.pop("tips", ())
    tips = (tips,) if isinstance(tips, str) else tuple(tips)
    switches = [bool(given.pop(name, False)) for name in ("track", "self_collision")]
    texts = tuple((name, _text(name, value)) for name, value in given.items())
    noted: list[str] = []
    found = _core.load_suite(os.fsencode(source), texts, tips, switches[0], switches[1], noted)
    for message in noted:
        warnings.warn(message, stacklevel=3)
    return found
