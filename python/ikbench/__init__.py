"""Inverse-kinematics solvers, and a benchmark for yours."""

from ._core import Unsupported
from ._core import version as __version__
from .rig import Goal, Joint
from .task import Answers, Task, Verdicts

__all__ = ["Answers", "Goal", "Joint", "Task", "Unsupported", "Verdicts", "__version__"]
