"""A solver's options. One declaration gives parsing, validation, help, sweeps and tuning.

Declare each as an attribute of the class. On a solver, that attribute is the option's value.
"""

import math
from dataclasses import KW_ONLY, dataclass
from typing import ClassVar, Generic, TypeVar, overload

Value = TypeVar("Value")


@dataclass(frozen=True)
class Option(Generic[Value]):
    initial: Value
    _: KW_ONLY
    help: str = ""

    kind: ClassVar[int]  # an ikb_option_kind

    @overload
    def __get__(self, solver: None, owner: type) -> "Option[Value]": ...
    @overload
    def __get__(self, solver: object, owner: type) -> Value: ...
    def __get__(self, solver: object, owner: type) -> "Option[Value] | Value":
        return self if solver is None else self.initial

    def encode(self, value: Value) -> float:
        """A value as the C interface has it."""
        return float(value)  # type: ignore[arg-type]

    def decode(self, number: float) -> Value:
        raise NotImplementedError

    def ranges(self) -> tuple[float, float, float, float]:
        """The least and the most that it may be, and that tuning tries."""
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class _Ranged(Option[Value]):
    least: float = 0
    most: float = math.inf
    tune: tuple[float, float] | None = None  # the range worth searching

    def ranges(self) -> tuple[float, float, float, float]:
        low, high = self.tune or (0, 0)
        if self.tune and not (self.least <= low < high <= self.most and math.isfinite(high - low)):
            raise ValueError("tune must be a finite range within least and most")
        return self.least, self.most, low, high


class Number(_Ranged[float]):
    """Number(0.1, least=0, most=10, tune=(0.001, 1), help="...")"""

    kind = 0

    def decode(self, number: float) -> float:
        return number


class Integer(_Ranged[int]):
    """Integer(30, least=1, most=1000, tune=(5, 100), help="...")"""

    kind = 1

    def encode(self, value: int) -> float:
        if value != int(value):
            raise ValueError(f"{value!r} is no whole number")
        return float(value)

    def decode(self, number: float) -> int:
        return int(number)

    def ranges(self) -> tuple[float, float, float, float]:
        least, most, low, high = super().ranges()
        return least, min(most, 2**31 - 1), low, high


@dataclass(frozen=True, kw_only=True)
class Flag(Option[bool]):
    """Flag(False, tune=True, help="..."). A spec says on or off."""

    tune: bool = False
    kind = 2

    def decode(self, number: float) -> bool:
        return bool(number)

    def ranges(self) -> tuple[float, float, float, float]:
        return 0, 1, 0, self.tune


@dataclass(frozen=True, kw_only=True)
class Choice(Option[str]):
    """Choice("first", choices=("first", "second"), tune=True, help="...")"""

    choices: tuple[str, ...]
    tune: bool = False
    kind = 3

    def encode(self, value: str) -> float:
        if isinstance(self.choices, str) or any(set(each) & set("|,:=") for each in self.choices):
            raise ValueError("choices must be a tuple of words without '|', ',', ':' or '='")
        if value not in self.choices:
            raise ValueError(f"{value!r} is not among its choices")
        return self.choices.index(value)

    def decode(self, number: float) -> str:
        return self.choices[int(number)]

    def ranges(self) -> tuple[float, float, float, float]:
        last = len(self.choices) - 1
        return 0, last, 0, last if self.tune else 0
