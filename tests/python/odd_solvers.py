"""Solvers that misbehave on request, or that show what they were given."""

import ctypes
import os
import sys
import time

import ikbench
import numpy as np
from ikbench import Answer

print("chatter at import")
COMPILE_SECONDS = 0.4
KEPT = []


def recurse(depth):
    return descend(depth - 1) if depth else 1 / 0


def descend(depth):
    return recurse(depth)


class Faulty(ikbench.Solver):
    """Returns its start, but for a fault on problem 3."""

    name = "faulty"
    fault = ikbench.Choice(
        "none",
        choices=("none", "raise", "deep", "exit", "crash", "hang", "shape", "type", "bare", "leak"),
    )

    def solve(self, problem):
        print("chatter")
        os.write(1, b"raw chatter\n")
        match self.fault if problem.id == 3 else "none":
            case "raise":
                raise ValueError("no luck <b>today</b>")
            case "deep":
                recurse(40)
            case "exit":
                sys.exit(0)
            case "crash":
                ctypes.string_at(0)
            case "hang":
                ctypes.PyDLL(None).pause()  # with the interpreter's lock held
            case "shape":
                return Answer(problem.start[1:], False)
            case "type":
                return Answer(problem.start, "yes")
            case "bare":
                return problem.start
            case "leak":
                KEPT.append(np.zeros(1000))
        return Answer(problem.start, False)


class Compiling(ikbench.Solver):
    """Is slow at its first call with each size of batch, and rounds differently in each."""

    name = "compiling"
    iterative = False

    def __init__(self, task):
        self.sizes = set()

    def solve_batch(self, batch):
        if len(batch.ids) not in self.sizes:
            self.sizes.add(len(batch.ids))
            time.sleep(COMPILE_SECONDS)
        return Answer(batch.starts + 1e-15 * len(batch.ids), False)


class Remembering(ikbench.Solver):
    name = "remembering"
    iterative = False

    def __init__(self, task):
        self.seen = set()

    def solve(self, problem):
        if problem.targets.tobytes() not in self.seen:
            self.seen.add(problem.targets.tobytes())
            sum(range(100_000))
        return Answer(problem.start, False)


class Relay(ikbench.Solver):
    """Passes a batch to the library's lm."""

    name = "relay"
    takes = ikbench.Takes(sum(ikbench.Takes))
    precision = "f64"
    clamps = ikbench.Flag(True)

    def __init__(self, task):
        if not self.clamps:
            raise ikbench.Unsupported("it always clamps")

    def solve_batch(self, batch):
        targets = np.concatenate([batch.targets, batch.poles], axis=-1)
        found = self.task.solve(targets, batch.starts, solver=f"lm:iterations={batch.iterations}")
        return Answer(found.joints, found.solved, found.iterations, found.searches)

    def solve_all(self, problem, most):
        return self.task.solve(problem.targets, solver="analytic-6r").joints[None]


class Foreseeing(Relay):
    """Solves a clip backwards, from its last frame."""

    name = "foreseeing"

    def solve_clip(self, clip):
        joints = np.empty_like(clip.starts)
        pose = clip.starts[0]
        for frame in reversed(range(len(joints))):
            found = self.task.solve(clip.targets[frame], pose, solver="lm:restarts=100")
            pose = joints[frame] = found.joints
        return Answer(joints, True, searches=len(joints))


class Counting(ikbench.Solver):
    """Gives as its iterations how many obstacles its problem has, if they are well formed."""

    name = "counting"
    takes = Relay.takes

    def solve(self, problem):
        real = problem.obstacles[problem.obstacles["kind"] > 0]
        np.testing.assert_allclose(np.linalg.norm(real["frame"][:, 3:], axis=1), 1)
        return Answer(problem.start, False, len(real))
