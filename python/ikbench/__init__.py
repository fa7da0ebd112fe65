"""Inverse-kinematics solvers, and a benchmark for yours."""

from ._core import Unsupported
from ._core import version as __version__
from .options import Choice, Flag, Integer, Number
from .plugin import Answer, Batch, Problem, Solver, Takes
from .rig import Goal, Joint
from .task import Answers, Task, Verdicts

__all__ = [
    "Answer",
    "Answers",
    "Batch",
    "Choice",
    "Flag",
    "Goal",
    "Integer",
    "Joint",
    "Number",
    "Problem",
    "Solver",
    "Takes",
    "Task",
    "Unsupported",
    "Verdicts",
    "__version__",
]
