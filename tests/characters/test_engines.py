"""The engines suite: starts from the animation, foot IK, foot locking, creatures and presets."""

import json
import math
import shutil
import unittest

from ikbench_testing import CommandTest, rows

QUICK = ["--no-timing", "--isa", "best", "--threads", 1, "--precision", "f64"]
SOFT = "two-bone:soften=0.05"
ONE_CLIP = ["--count", 1]
KINKED_LEG = """
rig:
  joints:
    - {name: hip, type: ball, axis: y}
    - {name: knee, type: hinge, axis: x, position: [0.0001, -1, 0], limits: [0, 150deg]}
    - {name: foot, type: fixed, position: [-0.0001, -1, 0]}
goals: [{tip: foot, pole: [0, -1, 1]}]
targets: {file: t.csv}
"""


def beast(legs):
    """A cycle on the spot, Z up, with a tail that drags and a twist bone in each thigh."""

    def chain(name, offsets):
        if len(offsets) == 1:
            return f"End Site {{ OFFSET {offsets[0]} }}"
        below = chain(name + "_", offsets[1:])
        return f"JOINT {name} {{ OFFSET {offsets[0]} CHANNELS 1 Xrotation {below} }}"

    bones = ["0 0 -2", "0 0 -2", "0 0 -4", "0 1 -0.5"]
    limbs = [chain(f"L{i}", [f"{i % 2 * 2 - 1} {i // 2 * 5} 0", *bones]) for i in range(legs)]
    tail = chain("Tail", ["0 -1 0", "0 -5 -1", "0 -1 -7"])

    def angles(time):
        for leg in range(legs):
            phase = (time + (leg + leg // 2) / 2) % 1
            swing = max(0, phase - 0.6) / 0.4
            ahead = 2 - 4 * phase / 0.6 if phase < 0.6 else -2 * math.cos(math.pi * swing)
            down = 7.3 - math.sin(math.pi * swing)
            bend = math.acos(math.hypot(ahead, down) / 8)
            lean = math.atan2(ahead, down)
            yield from map(math.degrees, [lean + bend, 0, -2 * bend, bend - lean])

    frames = [" ".join(map(str, [0, 0, 7.8, *angles(f / 60), 0, 0])) for f in range(61)]
    text = (
        "HIERARCHY\nROOT Body { OFFSET 0 0 0 CHANNELS 3 Xposition Yposition Zposition "
        + " ".join([*limbs, tail])
        + " }"
    )
    for word in ["{", "}", "OFFSET", "CHANNELS", "JOINT", "End Site"]:
        text = text.replace(f" {word}", f"\n{word}")
    return f"{text}\nMOTION\nFrames: 61\nFrame Time: {1 / 60}\n" + "\n".join(frames) + "\n"


class EngineTest(CommandTest):
    def summary(self, *words):
        """The run's output, and its numbers by scenario and solver."""
        no_gnuplot = {"PATH": str(self.folder)}
        said = self.ikbench("run", *words, *QUICK, "--out", "run", env=no_gnuplot).stdout
        table = rows((self.folder / "run/summary.csv").read_text())
        return " ".join(said.split()), {(row["scenario"], row["solver"]): row for row in table}

    def assert_below(self, row, **bounds):
        for column, bound in bounds.items():
            self.assertLessEqual(float(row[column]), bound, column)


class StartFromAnimation(EngineTest):
    def test_a_solver_that_takes_no_step_answers_with_the_exported_starts(self):
        self.ikbench("export", "foot-ik", *ONE_CLIP, "--out", "x")
        starts = rows((self.folder / "x/starts.csv").read_text())
        idle = "lm:iterations=0,poles=ignore"
        answers = rows(self.ikbench("solve", "foot-ik", *ONE_CLIP, "--solver", idle).stdout)
        self.assertGreater(len({row["LeftLeg"] for row in starts}), 100)
        for start, answer in zip(starts, answers, strict=True):
            self.assertAlmostEqual(float(start["LeftLeg"]), float(answer["LeftLeg"]), places=3)
        self.assertEqual(
            json.loads((self.folder / "x/task.json").read_text())["start"], "animation"
        )

    def test_the_exported_starts_are_no_answers(self):
        self.ikbench("export", "foot-lock", *ONE_CLIP, "--out", "x")
        verdicts = self.ikbench("judge", "x/scenario.yaml", "--answers", "x/starts.csv").stdout
        self.assertEqual({row["outcome"] for row in rows(verdicts)}, {"unfinished"})

    def test_it_is_refused_where_it_would_be_the_answer_or_there_is_none(self):
        for name, why in [
            ("humanoid-walk", "would be the answer"),
            ("vr-3-point-legs", "know nothing"),
            ("ur5", "no animation"),
        ]:
            self.refused("solve", name, "--start", "animation", saying=why)

    def test_it_is_refused_where_the_goal_is_on_a_limb_that_nothing_moves(self):
        text = "extends: unreal\nbase: right_clavicle\ngoals: [{tip: right_hand}]\n"
        self.refused("solve", self.write("s.yaml", text), saying="would be the answer")
        text += "character: {spaces: [{at: 0.1, goal: right_hand, space: prop}]}\n"
        solved = self.ikbench("solve", self.write("s.yaml", text), *ONE_CLIP, "--solver", "lm")
        self.assertGreater(int(rows(solved.stdout)[-1]["iterations"]), 0)

    def test_a_table_of_targets_corrects_the_clip(self):
        self.write("beast.bvh", beast(4))
        self.write("t.csv", "time,x,y,z\n0.1,-1,0,2\n0.4,-1,1,2\n")
        task = "rig: beast.bvh\ngoals: {tip: L0___}\ntargets: {file: t.csv, frames: all, clip: 0}\n"
        how = ["--start", "animation", "--solver", "lm:iterations=0", "--precision", "f64"]
        answers = self.write(
            "a.csv", self.ikbench("solve", self.write("s.yaml", task), *how).stdout
        )
        fk = ["fk", "--rig", "beast.bvh", "--tip", "L0___"]
        [_, answered] = rows(self.ikbench(*fk, "--joints", answers).stdout)
        [animated] = rows(self.ikbench(*fk, "--time", 0.4).stdout)
        self.assertAlmostEqual(float(answered["y"]), float(animated["y"]), places=6)

    def test_a_crowd_starts_from_it_too(self):
        how = ["--solver", "two-bone", "--characters", 4, "--frames", 100, "--frame", "20us"]
        [row] = rows(self.ikbench("budget", "foot-lock", *ONE_CLIP, *how, "--csv").stdout)
        self.assertEqual(float(row["solved_rate"]), 1)


class Feet(EngineTest):
    def test_knees_pop_and_the_report_says_that_soften_cures_them(self):
        how = ["--solver", "two-bone", "--solver", SOFT]
        said, table = self.summary("foot-ik", "--count", 360, *how)
        self.assertGreater(float(table["foot-ik", "two-bone"]["pop_rate"]), 0.02)
        self.assert_below(table["foot-ik", SOFT], pop_rate=0, foot_float=8)
        self.assertIn("Soft reach cures the pops of two-bone", said)
        listed = self.ikbench("explain", "run", "--solver", "two-bone").stdout
        self.assertIn("unreachable", listed)

    def test_a_lock_cuts_the_slide_of_the_cmu_walk_by_95_percent_without_pops(self):
        rig = ["--rig", self.public_rig("bvh/cmu_12_01_walk.bvh"), "--solver", "two-bone"]
        _, table = self.summary("foot-lock", *rig, *ONE_CLIP)
        row = table["foot-lock", "two-bone"]
        before = float(row["slide_before"])
        self.assertAlmostEqual(before, 47, delta=1)
        self.assert_below(row, slide_after=0.05 * before, pop_rate=0, jump_rate=0, foot_float=1)

        # Read back as a capture of its own, with its contacts found afresh.
        self.ikbench("bake", "foot-lock", *rig, "--whole", "--out", "clean.bvh")
        shutil.rmtree(self.folder / "run")
        _, again = self.summary("foot-lock", "--rig", "clean.bvh", *rig[2:], *ONE_CLIP)
        self.assert_below(again["foot-lock", "two-bone"], slide_before=0.05 * before)

    def test_a_straight_leg_with_a_slight_kink_does_not_spin_to_its_pole(self):
        self.write("t.csv", "x,y,z\n0,-2.1,0\n")
        task = self.write("s.yaml", KINKED_LEG)
        for solver in ["two-bone", "lm", "ccd"]:
            how = ["--solver", solver, "--start", "rest", "--precision", "f64"]
            [row] = rows(self.ikbench("solve", task, *how).stdout)
            turn = 2 * math.acos(min(abs(float(row["hip.qw"])), 1))
            self.assertLess(turn, math.radians(1), solver)

    def test_a_games_cycle_climbs_stairs_without_wringing_its_legs(self):
        rig = ["--rig", self.public_rig("../more-rigs/gltf/CesiumMan.glb"), *ONE_CLIP]
        _, table = self.summary("foot-ik", "foot-lock", *rig, "--solver", SOFT)
        for name in ["foot-ik", "foot-lock"]:
            self.assert_below(table[name, SOFT], pop_rate=0, jump_rate=0, twist_drift=1)

    def test_a_paw_that_skids_in_a_gallop_gets_footholds_too(self):
        rig = ["--rig", self.public_rig("gltf/Fox.glb"), "--clip", "Run", *ONE_CLIP]
        _, table = self.summary("foot-ik", *rig, "--solver", "two-bone")
        self.assert_below(table["foot-ik", "two-bone"], twist_drift=1, ground_penetration=0.1)

    def test_a_lock_lets_a_runners_heel_rise(self):
        rig = self.public_rig("../more-rigs/fbx/kenney_character.fbx")
        self.ikbench("bake", "foot-lock", "--rig", rig, "--whole", "--out", "run.fbx")
        fk = ["fk", "--rig", "run.fbx", "--tip", "LeftFoot", "--clip"]
        locked, filed = (rows(self.ikbench(*fk, clip).stdout) for clip in (0, 1))
        for one, other in zip(locked, filed, strict=True):
            cosine = sum(float(one[f"q{c}"]) * float(other[f"q{c}"]) for c in "xyzw")
            self.assertGreater(abs(cosine), math.cos(math.radians(10) / 2))

    def test_pops_that_the_clip_has_are_not_the_solvers(self):
        rig = ["--rig", self.public_rig("gltf/Fox.glb"), *ONE_CLIP]
        said, table = self.summary("foot-ik", *rig, "--solver", SOFT)
        self.assert_below(table["foot-ik", SOFT], pop_rate=0.05)
        self.assertNotIn("least", said)

    def test_a_table_is_refused_with_the_way_to_follow_it(self):
        self.ikbench("export", "stairs", *ONE_CLIP, "--out", "x")
        table = ["--targets", "x/targets.csv", "--track"]
        self.refused("solve", "foot-ik", *table, saying=["stairs", "--start animation"])
        followed = self.ikbench("solve", "stairs", *table, "--start", "animation")
        self.assertIn("no clip is named", followed.stderr)

    def test_the_fox_walks_up_stairs_and_its_paws_are_pinned(self):
        rig = ["--rig", self.public_rig("gltf/Fox.glb"), "--solver", "two-bone", *ONE_CLIP]
        _, table = self.summary("foot-lock", *rig)
        row = table["foot-lock", "two-bone"]
        self.assert_below(row, slide_after=0.05 * float(row["slide_before"]), jump_rate=0)
        self.ikbench("bake", "foot-ik", *rig, "--out", "fox.glb")
        for paw in ["b_LeftHand_011", "b_RightFoot02_022"]:
            path = rows(self.ikbench("fk", "--rig", "fox.glb", "--clip", 0, "--tip", paw).stdout)
            self.assertGreater(float(path[-1]["z"]) - float(path[0]["z"]), 150)
            self.assertGreater(float(path[-1]["y"]) - float(path[0]["y"]), 20)


class Creatures(EngineTest):
    def tips(self, *words):
        self.ikbench("export", *words, *ONE_CLIP, "--out", "x")
        header = (self.folder / "x/targets.csv").read_text().split("\n")[0].split(",")
        return [name.removesuffix(".qw") for name in header if name.endswith(".qw")]

    def test_six_legs_are_found_and_a_tail_is_not(self):
        self.write("beast.bvh", beast(6))
        self.assertEqual(self.tips("foot-ik", "--rig", "beast.bvh"), [f"L{i}___" for i in range(6)])
        listed = self.ikbench("inspect", "--rig", "beast.bvh").stdout
        self.assertIn("6 legs, up 0 0 1", listed)
        self.assertIn("  L5  L5__  L5___\n", listed)

    def test_a_cycle_on_the_spot_is_carried_so_that_its_feet_stand(self):
        self.write("beast.bvh", beast(4))
        _, table = self.summary("foot-ik", "--rig", "beast.bvh", "--solver", "two-bone", *ONE_CLIP)
        row = table["foot-ik", "two-bone"]
        self.assert_below(row, slide_before=5, slide_after=10, foot_float=2, jump_rate=0)

    def test_a_whole_cycle_is_baked_once_unless_it_is_to_repeat(self):
        self.write("beast.bvh", beast(4))
        for feet, frames in [("{}", 61), ("{repeat: 2.5}", 181)]:
            text = f"extends: foot-ik\nrig: beast.bvh\ncharacter: {{feet: {feet}}}\n"
            self.ikbench("bake", self.write("s.yaml", text), "--whole", "--force", "--out", "a.bvh")
            self.assertIn(f"Frames: {frames}\n", (self.folder / "a.bvh").read_text())

    def test_feet_can_be_named(self):
        self.write("beast.bvh", beast(4))
        head = "extends: foot-lock\nrig: beast.bvh\ncharacter: {feet: {bones: %s}}\n"
        task = self.write("s.yaml", head % "[L3___, L0___]")
        self.assertEqual(self.tips(task), ["L3___", "L0___"])
        self.refused("solve", self.write("s.yaml", head % "[L1]"), saying=["'L1'", "two bones"])

    def test_what_has_no_legs_or_no_clip_is_refused(self):
        self.refused("solve", "foot-ik", "--rig", self.write("b.bvh", beast(1)), saying="no pair")
        self.refused("solve", "foot-ik", "--rig", "ur5", saying="the rig has none")
        task = self.write("s.yaml", "extends: stairs\ngoals: [{tip: feet}]\n")
        self.refused("solve", task, saying="needs character: {feet: {}}")


class Presets(EngineTest):
    def test_every_solver_runs_and_is_said_to_be_ours(self):
        _, table = self.summary("unreal", "unity", "godot", "blender", *ONE_CLIP)
        self.assertEqual(len(table), 11)
        for key, row in table.items():
            self.assertRegex(row["label"], "^Our ")
            self.assertGreater(float(row["solved_rate"]), 0.2, key)

    def test_max_step_caps_each_joints_turn(self):
        self.write("t.csv", "x,y,z\n1,0.5,0.2\n")
        task = ["--rig", "two-bone", "--targets", "t.csv", "--start", "rest", "--precision", "f64"]
        for method in ["ccd", "fabrik"]:
            spec = f"{method}:textbook=on,iterations=3,max-step=0.01"
            [row] = rows(self.ikbench("solve", *task, "--solver", spec).stdout)
            turns = [2 * math.acos(float(row["upper.qw"])), abs(float(row["lower"]))]
            self.assertAlmostEqual(max(turns), 0.03, places=4, msg=method)


if __name__ == "__main__":
    unittest.main()
