"""Moves poses by velocities, in the sense that ikb_jacobian() gives their rates."""

from collections.abc import Sequence

import numpy as np

from ._arrays import Floats
from .rig import Joint

# Of each kind of joint: the values that a rate adds to, and whether a quaternion follows them.
_LAYOUTS = {"hinge": (1, False), "slider": (1, False), "ball": (0, True), "floating": (3, True)}


class Velocities:
    def __init__(self, joints: Sequence[Joint]) -> None:
        added: list[tuple[int, int]] = []
        turned: list[tuple[int, int]] = []
        movable: list[bool] = []
        for joint in (each for each in joints if each.column >= 0):
            plain, turns = _LAYOUTS[joint.kind]
            added += [(joint.column + i, joint.freedom + i) for i in range(plain)]
            turned += [(joint.column + plain, joint.freedom + plain)] * turns
            movable += [joint.moves] * (plain + 3 * turns)
        self.movable = np.array(movable)
        self._values, self._rates = np.array(added, int).reshape(-1, 2).T
        firsts = np.array(turned, int).reshape(-1, 2)
        self._rotations = firsts[:, :1] + np.arange(4)
        self._spins = firsts[:, 1:] + np.arange(3)

    def integrate(self, poses: Floats, velocities: Floats) -> Floats:
        if not len(self._rotations):
            return poses + velocities
        shape = np.broadcast_shapes(poses.shape[:-1], velocities.shape[:-1])
        moved = np.array(np.broadcast_to(poses, (*shape, poses.shape[-1])))
        moved[..., self._values] += velocities[..., self._rates]
        rotations, spins = moved[..., self._rotations], velocities[..., self._spins]
        angles = np.linalg.norm(spins, axis=-1, keepdims=True)
        turn, turn_w = spins * np.sinc(angles / (2 * np.pi)) / 2, np.cos(angles / 2)
        axis, w = rotations[..., :3], rotations[..., 3:]
        moved[..., self._rotations[:, :3]] = w * turn + turn_w * axis + np.cross(axis, turn)
        moved[..., self._rotations[:, 3:]] = w * turn_w - (axis * turn).sum(-1, keepdims=True)
        return moved
