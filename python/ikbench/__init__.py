"""Inverse-kinematics solvers, and a benchmark for yours."""

from ._commands import CommandError
from ._core import Unsupported
from ._core import version as __version__
from .answers import Answers, Solutions, Verdicts
from .options import Choice, Flag, Integer, Number
from .plugin import Answer, Batch, Problem, Solver, Takes
from .rig import Goal, Joint
from .runs import Run, run
from .scenario import Problems, Scenario, load_suite
from .shapes import box, capsule, cylinder, sphere
from .task import Task, solvers

__all__ = [
    "Answer",
    "Answers",
    "Batch",
    "Choice",
    "CommandError",
    "Flag",
    "Goal",
    "Integer",
    "Joint",
    "Number",
    "Problem",
    "Problems",
    "Run",
    "Scenario",
    "Solutions",
    "Solver",
    "Takes",
    "Task",
    "Unsupported",
    "Verdicts",
    "__version__",
    "box",
    "capsule",
    "cylinder",
    "load_suite",
    "run",
    "solvers",
    "sphere",
]
