"""--whole keeps a clip's length and rate, less only a frame that is a T-pose."""

import unittest

from bake_testing import BakeTest
from figures import FRAMES, about, bvh, walk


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
        self.assert_starts_at(1, bvh(motion=opening(at_rest)))
        self.assert_starts_at(1, bvh(motion=opening(a_pose)))

    def test_a_jump_from_another_pose_is_kept(self):
        self.assert_starts_at(0, bvh(motion=opening(crouch)))

    def test_a_t_pose_that_the_motion_starts_from_is_kept(self):
        self.assert_starts_at(0, bvh(motion=out_of_rest))

    def test_the_rate_is_the_clips_own_unless_the_scenario_has_one(self):
        self.assert_starts_at(0, bvh().replace(f"{1 / 60:.15f}", "0.04"))
        self.assertIn("Frame Time: 0.04\n", (self.folder / "out.bvh").read_text())
        task = self.write("fast.yaml", "extends: vr-6-point\ncharacter: {rate: 50}\n")
        self.ikbench("bake", task, "--rig", "in.bvh", "--whole", "--source", "--out", "fast.bvh")
        self.assertIn(f"Frames: {2 * FRAMES - 1}\n", (self.folder / "fast.bvh").read_text())

    def test_a_clip_past_the_bound_on_memory_is_refused(self):
        rig = self.write("slow.bvh", bvh().replace(f"{1 / 60:.15f}", "2"))
        task = self.write("fast.yaml", "extends: vr-6-point\ncharacter: {rate: 1000}\n")
        words = ["bake", task, "--rig", rig, "--whole", "--out", "a.glb"]
        self.refused(*words, saying=["178001 frames", "the limit is 512 MB", "lower 'rate'"])


if __name__ == "__main__":
    unittest.main()
