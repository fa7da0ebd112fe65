"""Arms and paths for the tests of tracking, with kinematics of their own."""

import numpy as np
from ikbench_testing import CommandTest, rows
from scipy.spatial.transform import Rotation

X, Y, Z = np.eye(3)
ONE_BUILD = ["--isa", "best", "--precision", "f64", "--threads", "1"]


class Arm:
    """Hinges j0, j1, ..., each with an offset from the last and an axis; then a tool."""

    def __init__(self, offsets, axes, limit, speed):
        self.offsets, self.axes = np.array(offsets, float), np.array(axes, float)
        self.limits = np.broadcast_to(limit, len(axes))
        self.speeds = np.broadcast_to(speed, len(axes))
        self.names = [f"j{i}" for i in range(len(axes))]

    def urdf(self):
        def words(vector):
            return " ".join(map(repr, vector.tolist()))

        links = ["base", *(f"l{i}" for i in range(len(self.axes))), "tool"]
        text = "".join(f'<link name="{link}"/>' for link in links)
        for i, offset in enumerate(self.offsets):
            kind, rest = "fixed", ""
            if i < len(self.axes):
                limit, speed = float(self.limits[i]), float(self.speeds[i])
                kind = "revolute" if limit < np.inf else "continuous"
                ends = f'lower="{-limit}" upper="{limit}"' if limit < np.inf else ""
                rest = f'<axis xyz="{words(self.axes[i])}"/><limit {ends} velocity="{speed}"/>'
            text += (
                f'<joint name="j{i}" type="{kind}"><parent link="{links[i]}"/>'
                f'<child link="{links[i + 1]}"/><origin xyz="{words(offset)}"/>{rest}</joint>\n'
            )
        return f'<robot name="arm">{text}</robot>'

    def place(self, pose):
        """The tool's position and rotation, and the Jacobian."""
        position, rotation, pivots = np.zeros(3), Rotation.identity(), []
        for offset, axis, angle in zip(self.offsets, self.axes, pose):
            position = position + rotation.apply(offset)
            pivots.append((position, rotation.apply(axis)))
            rotation = rotation * Rotation.from_rotvec(axis * angle)
        position = position + rotation.apply(self.offsets[-1])
        columns = [[*np.cross(axis, position - pivot), *axis] for pivot, axis in pivots]
        return position, rotation, np.array(columns).T

    def targets(self, poses):
        return np.array([[*at, *turn.as_quat()] for at, turn, _ in map(self.place, poses)])


def six_hinges(limit=3.1, speed=2.0):
    """With a spherical wrist."""
    offsets = [0.3 * Z, 0.1 * X, 0.5 * Z, 0.4 * X + 0.1 * Z, 0 * X, 0 * X, 0.1 * X]
    return Arm(offsets, [Z, Y, Y, X, Y, X], limit, speed)


def smooth_poses(times):
    """For six_hinges(). The wrist's middle joint passes through zero at half a second."""
    rates = np.array([0.5, 0.2, -0.3, 0.9, 0.8, -0.6])
    return np.array([0.3, 0.4, -0.2, 1.9, -0.403, 1.1]) + np.outer(times, rates)


POSE = ["x", "y", "z", "qx", "qy", "qz", "qw"]


class PathTest(CommandTest):
    def table(self, name, header, *columns):
        lines = [",".join(map(repr, row)) for row in np.column_stack(columns).tolist()]
        return self.write(name, "\n".join([",".join(header), *lines, ""]))

    def task(self, arm, poses, times=None, clips=None):
        """The flags that track the tool of these poses."""
        stamps = {k: v for k, v in (("clip", clips), ("time", times)) if v is not None}
        self.table("path.csv", [*stamps, *POSE], *stamps.values(), arm.targets(poses))
        self.write("arm.urdf", arm.urdf())
        return ["--rig", "arm.urdf", "--tip", "tool", "--targets", "path.csv", "--track"]

    def solve(self, names, *words):
        """The answers, and whether each is solved."""
        found = rows(self.ikbench("solve", *words).stdout)
        poses = np.array([[float(row[name]) for name in names] for row in found])
        return poses, np.array([row["outcome"] == "solved" for row in found])

    def summary(self, folder="out"):
        return rows((self.folder / folder / "summary.csv").read_text())
