"""A task's joints and goals. Their fields are those of `ikb_joint` and `ikb_goal` in ikbench.h.

A frame is x, y, z, qx, qy, qz, qw. An index of a joint is into `Task.joints`, and -1 means none.
"""

from dataclasses import dataclass
from typing import Any

# In the order of ikb_joint_kind: what each value of a pose adds to the joint's name.
_SUFFIXES = {
    "fixed": (),
    "hinge": ("",),
    "slider": ("",),
    "ball": (".qx", ".qy", ".qz", ".qw"),
    "floating": (".x", ".y", ".z", ".qx", ".qy", ".qz", ".qw"),
}
_MATCHES = ("position", "pose", "orientation", "aim", "axis")  # as ikb_match


@dataclass(frozen=True)
class Joint:
    """A joint and its link, whose frame is the parent's times `origin` times the motion."""

    name: str
    link: str
    parent: int
    kind: str  # fixed, hinge, slider, ball or floating
    origin: tuple[float, ...]
    axis: tuple[float, ...]
    lower: float
    upper: float
    swing: float
    centre: tuple[float, ...]
    leader: int  # a mimic joint's value is multiplier * the leader's + offset
    multiplier: float
    offset: float
    stiffness: float
    preferred: tuple[float, ...]  # empty if it prefers nothing
    max_speed: float
    moves: bool  # false if it must keep its start value
    column: int  # where its values start in a pose
    freedom: int  # where its rates start in a velocity, and so its columns in a Jacobian

    @property
    def value_names(self) -> list[str]:
        """The names of its values in a pose, as in a table of joints."""
        return [self.name + suffix for suffix in _SUFFIXES[self.kind] if self.column >= 0]


@dataclass(frozen=True)
class Goal:
    """What the link of the joint `tip` must meet."""

    tip: int
    match: str  # position, pose, orientation, aim or axis
    position_weight: float
    rotation_weight: float
    forward: tuple[float, ...]
    up: tuple[float, ...]
    has_pole: bool
    pole_angle: float
    offset: tuple[float, ...]
    relative_to: int
    tol_pos: float  # 0 means the task's
    tol_rot: float
    within: tuple[tuple[float, float], ...]

    @property
    def reads_rotation(self) -> bool:
        """Whether a target needs more than a position."""
        return self.match not in ("position", "aim") or any(map(any, self.within))


def joint_from(fields: dict[str, Any]) -> Joint:
    fields["kind"] = list(_SUFFIXES)[fields["kind"]]
    return Joint(**fields)


def goal_from(fields: dict[str, Any]) -> Goal:
    fields["match"] = _MATCHES[fields["match"]]
    return Goal(**fields)
