"""A new file has its format's units and axes, and a whole clip its own length and rate."""

import resource
import subprocess
import unittest

import numpy as np
from bake_testing import BakeTest
from figures import BONES, about, bvh, product, walk
from ikbench_testing import IKBENCH

FRAMES = 18
Z_TO_Y = np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]])
SOURCE = ["vr-6-point", "--whole", "--source", "--force"]


def figure(scale=1, turn=None):
    def motion(name, frame):
        own, shift = walk(name, frame)
        if name == "Hips" and turn:
            own, shift = product(turn, own), np.dot(turn, shift)
        return own, np.multiply(shift, scale)

    return bvh(
        [(name, above, np.multiply(at, scale)) for name, above, at in BONES], motion, frames=FRAMES
    )


class Conversions(BakeTest):
    def bones(self, file):
        return {bone: at for bone, at in self.played(file).items() if not bone.endswith("/End")}

    def test_a_robot_stands_along_y(self):
        how = ["panda-path", "--solver", "lm", "--count", 1]
        answers = self.write("a.csv", self.ikbench("solve", *how).stdout)
        judged = self.places("--rig", "panda", "--joints", answers)
        self.assertIn("up       Z\n", self.ikbench("inspect", "--rig", "panda").stdout)
        for out in ["arm.glb", "arm.bvh"]:
            self.ikbench("bake", *how, "--out", out)
            self.assert_places(self.played(out), judged, 1e-6, Z_TO_Y)

    def test_a_figure_that_states_no_unit_gets_a_persons_height(self):
        metres = self.bones(self.write("m.bvh", figure()))
        self.write("cm.bvh", figure(100))
        said = self.ikbench("bake", *SOURCE, "--rig", "cm.bvh", "--out", "a.glb").stderr
        self.assertIn("taking it for 1 cm", said)
        self.assert_places(self.played("a.glb"), metres, 1e-5)

        self.write("odd.bvh", figure(14))
        self.ikbench("bake", *SOURCE, "--rig", "odd.bvh", "--out", "a.glb")
        self.assertIn("humanoid 1.8 tall", self.ikbench("inspect", "--rig", "a.glb").stdout)
        said = self.ikbench("bake", *SOURCE, "--rig", "odd.bvh", "--unit", "5cm", "--out", "a.glb")
        self.assertEqual(said.stderr, "")
        self.assert_places(self.played("a.glb"), metres, 1e-5, 0.7 * np.eye(3))
        self.refused("bake", "stairs", "--unit", "0", "--out", "b.glb", saying="--unit")

    def test_a_capture_along_z_is_stood_up_unless_it_goes_back_as_bvh(self):
        filed = self.bones(self.write("z.bvh", figure(100, about(0, 90))))
        for out, turn in [("a.glb", 0.01 * Z_TO_Y), ("a.bvh", None)]:
            self.ikbench("bake", *SOURCE, "--rig", "z.bvh", "--out", out)
            self.assert_places(self.played(out), filed, 1e-5, turn)

    def test_a_full_disk_loses_nothing(self):
        for name in ["kept.glb", "kept.bvh"]:
            kept = self.write(name, "mine")
            done = subprocess.run(
                [IKBENCH, "bake", "limb-pole", "--source", "--force", "--out", kept],
                preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
                capture_output=True,
                text=True,
                check=False,
            )
            self.assertEqual(done.returncode, 1)
            self.assertIn(f"cannot write {kept}", done.stderr)
            self.assertEqual(kept.read_text(), "mine")
        self.assertEqual(len(list(self.folder.iterdir())), 2)


def capture(motion, frame_time="0.02"):
    return bvh(motion=motion, frames=FRAMES).replace(f"{1 / 60:.15f}", frame_time)


def opening(pose):
    """The walk, with other turns in its first frame."""

    def motion(name, frame):
        turn, shift = walk(name, frame)
        return (pose(name) if frame == 0 else turn), shift

    return motion


def at_rest(_):
    return about(0, 0)


def a_pose(name):
    """No bone is at rest."""
    return about(2, {"LeftArm": -45, "RightArm": 45}.get(name, 2))


def crouch(name):
    return about(0, 100 if name.endswith(("Leg", "Arm")) else 5)


def out_of_rest(name, frame):
    return about(0, 3 * frame if name.endswith("Arm") and frame < 20 else 0), walk(name, frame)[1]


class WholeClips(BakeTest):
    def assert_starts_at(self, first, text):
        rig = self.write("in.bvh", text)
        how = ["vr-6-point", "--rig", rig, "--whole", "--source", "--force"]
        self.ikbench("bake", *how, "--out", "out.bvh")
        filed = {bone: places[first:] for bone, places in self.played(rig).items()}
        self.assert_places(self.played("out.bvh"), filed, 1e-6)

    def test_a_t_pose_or_an_a_pose_is_dropped(self):
        self.assert_starts_at(1, capture(opening(at_rest)))
        self.assert_starts_at(1, capture(opening(a_pose)))

    def test_a_jump_from_another_pose_is_kept(self):
        self.assert_starts_at(0, capture(opening(crouch)))

    def test_a_t_pose_that_the_motion_starts_from_is_kept(self):
        self.assert_starts_at(0, capture(out_of_rest))

    def test_the_rate_is_the_clips_own_unless_the_scenario_has_one(self):
        self.assert_starts_at(0, capture(walk, "0.04"))
        self.assertIn("Frame Time: 0.04\n", (self.folder / "out.bvh").read_text())
        task = self.write("fast.yaml", "extends: vr-6-point\ncharacter: {rate: 50}\n")
        self.ikbench("bake", task, "--rig", "in.bvh", "--whole", "--source", "--out", "fast.bvh")
        self.assertIn(f"Frames: {2 * FRAMES - 1}\n", (self.folder / "fast.bvh").read_text())

    def test_a_clip_past_the_bound_on_memory_is_refused(self):
        rig = self.write("slow.bvh", capture(walk, "10"))
        task = self.write("fast.yaml", "extends: vr-6-point\ncharacter: {rate: 1000}\n")
        words = ["bake", task, "--rig", rig, "--whole", "--out", "a.glb"]
        self.refused(*words, saying=["170001 frames", "the limit is 512 MB", "lower 'rate'"])


if __name__ == "__main__":
    unittest.main()
