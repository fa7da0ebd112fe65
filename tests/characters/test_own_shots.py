"""A user's own shot: terrain, tracks of targets, another file's clip, and legs that step."""

import itertools
import math
import struct
import unittest
import zlib

from figures import BONES, FRAMES, about, along_x, apply, bvh, product, walk
from ikbench_testing import CommandTest, build_option, rows

ANKLE_HEIGHT = 0.08  # of the built-in humanoid


def place(row, owner):
    return [float(row[f"{owner}.{axis}"]) for axis in "xyz"]


def table(records):
    lines = [records[0].keys(), *(record.values() for record in records)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


class ShotTest(CommandTest):
    def exported(self, *words, name="targets", count=1):
        out = self.folder / f"export{len(list(self.folder.iterdir()))}"
        self.ikbench("export", *words, "--count", count, "--out", out)
        return rows((out / f"{name}.csv").read_text())

    def baked(self, *words):
        """Each bone's path."""
        self.ikbench("bake", *words, "--out", "baked.bvh", "--force")
        paths = {}
        for row in rows(self.ikbench("fk", "--rig", "baked.bvh", "--clip", 0).stdout):
            paths.setdefault(row["name"], []).append([float(row[axis]) for axis in "xyz"])
        return paths

    def scenario(self, character, extends="stairs"):
        return self.write("shot.yaml", f"extends: {extends}\ncharacter: {character}\n")

    def assert_alike(self, these, those, within=1e-6):
        for one, other in zip(these, those, strict=True):
            for column in one:
                self.assertAlmostEqual(float(one[column]), float(other[column]), delta=within)

    def footholds(self, targets):
        """Where an ankle stays for a tenth of a second."""
        paths = [[place(row, foot) for row in targets] for foot in ["LeftFoot", "RightFoot"]]
        held = [a for path in paths for a, b in zip(path, path[6:]) if math.dist(a, b) < 1e-9]
        self.assertGreater(len({round(z, 2) for _, _, z in held}), 2)
        return held


def png(samples, depth=16, colour=0):
    def chunk(kind, body):
        return (
            struct.pack(">I", len(body)) + kind + body + struct.pack(">I", zlib.crc32(kind + body))
        )

    width = len(samples[0]) // (3 if colour == 2 else 1)
    form = "H" if depth == 16 else "B"
    data = b"".join(b"\0" + struct.pack(f">{len(row)}{form}", *row) for row in samples)
    head = struct.pack(">IIBBBBB", width, len(samples), depth, colour, 0, 0, 0)
    gamma = chunk(b"gAMA", struct.pack(">I", 45455))
    body = chunk(b"IDAT", zlib.compress(data)) + chunk(b"IEND", b"")
    return b"\x89PNG\r\n\x1a\n" + chunk(b"IHDR", head) + gamma + body


def obj(quads):
    lines = [[*(f"v {x} {y} {z}" for x, y, z in quad), "f -4 -3 -2 -1"] for quad in quads]
    return "\n".join(itertools.chain(*lines)) + "\n"


Z_UP_FBX = """; FBX 7.4.0 project file
FBXHeaderExtension: {
FBXVersion: 7400
}
GlobalSettings: {
Properties70: {
P: "UpAxis", "int", "Integer", "",2
P: "FrontAxis", "int", "Integer", "",1
P: "FrontAxisSign", "int", "Integer", "",-1
P: "UnitScaleFactor", "double", "Number", "",1
}
}
Objects: {
Geometry: 1, "Geometry::Slope", "Mesh" {
Vertices: *12 {
a: %s
}
PolygonVertexIndex: *4 {
a: 0,1,2,-4
}
}
Model: 2, "Model::Slope", "Mesh" {
Version: 232
}
}
Connections: {
C: "OO",2,0
C: "OO",1,2
}
"""


class RawTerrain(ShotTest):
    """One slope, 10 m each way: it rises by 0.4 m to the figure's left and 0.6 m ahead of it."""

    SIZE = ("--terrain-size", "10m,10m,1m")
    LEVELS = ((0, 2), (3, 5))  # in fifths of white

    def setUp(self):
        super().setUp()
        heights = [13107 * level for row in self.LEVELS for level in row]
        self.write("slope.r16", struct.pack("<4H", *heights))

    def on_slope(self):
        return self.exported("stairs", "--terrain", "slope.r16", *self.SIZE)


class Terrain(RawTerrain):
    def assert_stands_on(self, targets, middle, leftwards, ahead):
        over = ANKLE_HEIGHT * math.sqrt(1 + leftwards**2 + ahead**2)
        for x, y, z in self.footholds(targets):
            self.assertAlmostEqual(y, middle + leftwards * x + ahead * z + over, delta=1e-6)

    def test_feet_stand_on_a_height_map(self):
        self.assert_stands_on(self.on_slope(), 0.5, 0.04, 0.06)

    def test_it_is_moved_and_turned_in_the_rigs_world(self):
        keys = "file: slope.r16, size: [20, 10, 100cm], position: [0, -2, 1], turn: 90deg"
        targets = self.exported(self.scenario(f"{{terrain: {{{keys}}}}}"))
        self.assert_stands_on(targets, 0.5 - 2 + 0.02, 0.06, -0.02)

    def test_mistakes_are_named(self):
        self.write("odd.raw", b"12345")
        self.write("dot.raw", b"12")
        for words, saying in [
            (["slope.r16"], "--terrain-size 20m,20m,2m"),
            (["slope.r16", "--terrain-size", "1m,0,1m"], "above 0"),
            (["odd.raw", *self.SIZE], "no square"),
            (["dot.raw", *self.SIZE], "2 to 8193"),
            (["photo.jpg", *self.SIZE], "16-bit grey PNG"),
        ]:
            self.refused("solve", "stairs", "--terrain", *words, saying=saying)
        self.refused("solve", "ur5", "--terrain", "slope.r16", saying="is for a character")
        away = self.scenario("{terrain: {file: slope.r16, size: [2, 2, 1], position: [9, 0, 0]}}")
        self.refused("solve", away, saying=["shot.yaml:2", "never over", "2 m wide"])
        for size, saying in [("2m,2m,1m", "beyond the terrain"), ("9m,9m,90m", "within one step")]:
            how = ["--terrain", "slope.r16", "--terrain-size", size, "--count", 1]
            self.assertIn(saying, self.ikbench("solve", "stairs", *how).stderr)


class MeshesAndImages(RawTerrain):
    def test_every_form_of_one_slope_gives_the_same_targets(self):
        wanted = self.on_slope()
        for image in [
            png([[13107 * level for level in row] for row in self.LEVELS]),
            png([[51 * level for level in row for _ in "rgb"] for row in self.LEVELS], 8, 2),
        ]:
            self.write("slope.PNG", image)
            self.assert_alike(self.exported("stairs", "--terrain", "slope.PNG", *self.SIZE), wanted)
        corners = [(-5, 0, -5), (-5, 0.6, 5), (5, 1, 5), (5, 0.4, -5)]
        self.write("slope.obj", obj([[(100 * x, -100 * z, 100 * y) for x, y, z in corners]]))
        mesh = self.scenario("{terrain: {file: slope.obj, unit: cm, up: z}}")
        self.assert_alike(self.exported(mesh), wanted)
        if build_option("fbx") != "disabled":
            vertices = ",".join(f"{100 * x},{-100 * z},{100 * y}" for x, y, z in corners)
            self.write("slope.fbx", Z_UP_FBX % vertices)
            self.assert_alike(self.exported("stairs", "--terrain", "slope.fbx"), wanted)

    def test_a_sole_keeps_off_the_edges_of_a_staircase(self):
        tread, rise = 0.33, 0.08
        ends = [(-2, 0), (-2, 1), (2, 1), (2, 0)]
        steps = [[(x, i * rise, (i + k) * tread) for x, k in ends] for i in range(-9, 20)]
        cellar = [(x, -3, 20 * k - 10) for x, k in ends]
        self.write("stairs.obj", obj([*steps, cellar]))
        for scenario in ["stairs", "vr-3-point-legs"]:
            how = [
                self.scenario("{motion: walk, frames: 180}", scenario),
                "--terrain",
                "stairs.obj",
            ]
            for _, y, z in self.footholds(self.exported(*how)):
                heel, toes = math.floor((z - 0.05) / tread), math.floor((z + 0.2) / tread)
                self.assertEqual(heel, toes)
                self.assertAlmostEqual(y, heel * rise + ANKLE_HEIGHT, delta=1e-6)

    def test_bad_files_are_named(self):
        self.write("colour.png", png([[0] * 6, [0, 0, 0, 9, 0, 0]], 8, 2))
        self.write("short.png", png([[0, 0], [0, 0]])[:-20])
        self.write("huge.png", png([[0] * 8194] * 2, 8))
        for name, saying in [
            ("colour", "row 2, column 2"),
            ("short", "cut short"),
            ("huge", "8193"),
        ]:
            self.refused("solve", "stairs", "--terrain", f"{name}.png", *self.SIZE, saying=saying)
        self.write("wall.obj", obj([[(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]]))
        self.refused("solve", "stairs", "--terrain", "wall.obj", saying=["wall.obj", "up: z"])


def kicking(name, frame):
    """The same body above, on legs that do something else, off the floor and out of their plane."""
    turn, shift = walk(name, frame)
    if name.endswith(("Pelvis", "Leg", "Foot", "Toe")):
        turn = product(about(0, -40 + 10 * math.sin(frame / 3)), about(2, 25))
    return turn, shift


class SteppingLegs(ShotTest):
    def test_they_never_see_the_sources_legs(self):
        self.write("walking.bvh", bvh())
        self.write("kicking.bvh", bvh(motion=kicking))

        def seen(scenario, name):
            rigs = ["walking.bvh", "kicking.bvh"]
            return [self.exported(scenario, "--rig", rig, name=name) for rig in rigs]

        self.assertEqual(*seen("vr-3-point-legs", "targets"))
        self.assertEqual(*seen("vr-3-point-legs", "starts"))
        self.assertNotEqual(*seen("vr-6-point", "targets"))

    def test_they_follow_a_table_of_three_trackers_and_never_look_ahead(self):
        source = self.exported(self.scenario("{motion: walk, frames: 180}", "vr-3-point"))
        self.write("trackers.csv", table(source))
        how = ["vr-3-point-legs", "--targets", "trackers.csv", "--track"]
        targets = self.exported(*how, count=180)
        self.assertEqual(self.exported(*how, count=70), targets[:70])
        for _, y, _ in self.footholds(targets):
            self.assertAlmostEqual(y, ANKLE_HEIGHT, delta=1e-6)
        for row in targets[30:]:
            head, feet = place(row, "Head"), [place(row, "LeftFoot"), place(row, "RightFoot")]
            self.assertLess(max(math.dist(head[::2], foot[::2]) for foot in feet), 0.45)
            self.assertGreater(math.dist(*feet), 0.1)
        solved = rows(self.ikbench("solve", *how, "--solver", "composed").stdout)
        self.assertEqual({row["outcome"] for row in solved}, {"solved"})


class Tracks(ShotTest):
    def test_a_table_by_roles_is_scored_and_baked_as_a_character(self):
        targets = self.exported(self.scenario("{ground: flat}"))
        text = table([{"time": i / 30} | row for i, row in enumerate(targets)])
        self.write("shot.csv", text.replace("LeftFoot", "left_foot").replace("Hips", "hips"))
        how = ["stairs", "--targets", "shot.csv", "--track"]
        paths = self.baked(*how, "--solver", "composed")
        for row, foot, hips, hand in zip(
            targets, paths["LeftFoot"], paths["Hips"], paths["LeftHand"], strict=True
        ):
            self.assertLess(math.dist(foot, place(row, "LeftFoot")), 1e-3)
            self.assertLess(math.dist(hand, hips), 0.45)  # it hangs, and is in no T-pose

        answers = rows(self.ikbench("solve", *how, "--solver", "composed").stdout)
        for frame, row in enumerate(answers):
            row["Hips.x"] = float(row["Hips.x"]) + 0.05 * frame / 30
        self.write("drifting.csv", table(answers))
        self.ikbench("judge", *how, "--answers", "drifting.csv", "--out", "judged", "--name", "a")
        (summary,) = rows((self.folder / "judged/summary.csv").read_text())
        self.assertAlmostEqual(float(summary["foot_slide"]), 50, delta=0.1)
        self.assertGreater(float(summary["pole_error"]), 5)
        self.assertEqual(float(summary["backward_bend_rate"]), 0)

    def test_a_named_clip_plays_under_the_table_at_its_times(self):
        self.write("walk.bvh", bvh())
        frames = [0, 1, 3, *range(6, 60, 2)]  # uneven, and so baked at every second frame
        hand = [(0.3, 1.3, 0.02 * frame + 0.3) for frame in frames]
        lines = [f"{frame / 60},{x},{y},{z}\n" for frame, (x, y, z) in zip(frames, hand)]
        self.write("hand.csv", "time,x,y,z\n" + "".join(lines))
        shot = self.write(
            "shot.yaml",
            "rig: walk.bvh\ngoals: {tip: left_hand, chain_length: 3}\n"
            "targets: {file: hand.csv, frames: all, clip: 0}\n",
        )
        paths = self.baked(shot, "--solver", "lm")
        filed = rows(self.ikbench("fk", "--rig", "walk.bvh", "--clip", 0).stdout)
        foot = [[float(row[a]) for a in "xyz"] for row in filed if row["name"] == "RightFoot"]
        for i, frame in enumerate(frames):
            self.assertLess(math.dist(paths["RightFoot"][i], foot[2 * i]), 1e-4)
            if frame == 2 * i:
                self.assertLess(math.dist(paths["LeftHand"][i], hand[i]), 1e-4)

    def test_a_target_beyond_a_held_shoulders_arm_is_unreachable(self):
        self.write("far.csv", "x,y,z\n0.4,1.3,0.3\n0.4,1.3,0.9\n")
        task = "rig: humanoid\ngoals: {tip: left_hand, chain_length: 3}\n"
        how = [self.write("arm.yaml", task), "--targets", "far.csv", "--track", "--solver", "lm"]
        outcomes = [row["outcome"] for row in rows(self.ikbench("solve", *how).stdout)]
        self.assertEqual(outcomes, ["solved", "unreachable"])

    def test_keys_that_would_change_the_targets_are_refused(self):
        self.write("trackers.csv", table(self.exported("vr-3-point")))
        how = ["--targets", "trackers.csv", "--track"]
        self.refused("solve", "vr-3-point-noisy", *how, saying="noise: does not apply")


def in_a_pose(name):
    """How a bone is turned from the T-pose, in a skeleton that rests with its arms down."""
    is_arm = name.endswith(("Arm", "Hand"))
    return about(2, (-40 if name.startswith("Left") else 40) if is_arm else 0)


def saved_otherwise():
    """The walk in centimetres with Z up, on other names, other bone frames and an A-pose."""
    z_up = about(0, 90)

    def into_file(vector):
        return [100 * x for x in apply(z_up, vector)]

    def motion(name, frame):
        turn, shift = walk(name, frame)
        parent = next(bone[1] for bone in BONES if bone[0] == name) or "Hips"
        turn = product(in_a_pose(parent), product(turn, list(zip(*in_a_pose(name)))))
        return product(z_up, product(turn, about(0, -90))), into_file(shift)

    bones = [(n, p, into_file(apply(in_a_pose(p or n), offset))) for n, p, offset in BONES]
    text = bvh(bones, motion)
    for side, part in itertools.product(["Left", "Right"], OTHER_NAMES):
        text = text.replace(f"{side}{part}\n", f"{OTHER_NAMES[part]}_{side[0].lower()}\n")
    return text


OTHER_NAMES = {"Arm": "upperarm", "ForeArm": "lowerarm", "Hand": "hand", "UpLeg": "thigh"}
OTHER_NAMES |= {"Leg": "calf", "Foot": "foot", "Toe": "ball"}


class Retargeting(ShotTest):
    WHOLE = ("vr-6-point", "--source", "--whole")

    def assert_same_paths(self, these, those, within):
        for bone, _, _ in BONES:
            gap = max(map(math.dist, these[bone], those[bone]))
            self.assertLess(gap, within, bone)

    def test_names_rest_poses_bone_frames_units_and_axes_do_not_matter(self):
        self.write("plain.bvh", bvh())
        self.write("other.bvh", saved_otherwise())
        self.write("along.bvh", bvh(frame_of=along_x))
        how = [*self.WHOLE, "--rig", "plain.bvh"]
        own = self.baked(*how)
        carried = self.baked(*how, "--retarget", "plain.bvh")
        floor = own["Hips"][0][1] - carried["Hips"][0][1]
        self.assertLess(abs(floor), 0.1)
        lowered = {bone: [(x, y - floor, z) for x, y, z in path] for bone, path in own.items()}
        self.assert_same_paths(carried, lowered, 1e-4)
        self.assert_same_paths(self.baked(*how, "--retarget", "other.bvh"), carried, 1e-4)
        self.assert_same_paths(self.baked(*how, "--retarget", "along.bvh"), carried, 0.03)

    def test_fingers_follow_their_namesakes(self):
        def hand(prefix):
            first, second = f"{prefix}Index1", f"{prefix}Index2"
            return [*BONES, (first, "LeftHand", (0.1, 0, 0)), (second, first, (0.04, 0, 0))]

        def curling(name, frame):
            return (about(2, -frame), (0, 0, 0)) if name == "Index1" else walk(name, frame)

        self.write("curling.bvh", bvh(hand(""), curling))
        self.write("open.bvh", bvh(hand("rig:")))
        paths = self.baked(*self.WHOLE, "--rig", "open.bvh", "--retarget", "curling.bvh")
        span = math.dist(paths["LeftHand"][-1], paths["rig:Index2"][-1])
        curl = math.radians(FRAMES - 1)
        self.assertAlmostEqual(
            span, math.hypot(0.1 + 0.04 * math.cos(curl), 0.04 * math.sin(curl)), 5
        )

    def test_planted_feet_stay_planted_on_other_proportions(self):
        source = self.baked("humanoid-walk", "--source")
        (self.folder / "baked.bvh").rename(self.folder / "walk.bvh")
        sizes = {"UpLeg": 1.8, "Leg": 0.4, "Foot": 0.7, "Toe": 1, "Chest": 1.6, "Hand": 1.5}
        dwarf = [
            (n, p, [x * sizes.get(n.removeprefix("Left").removeprefix("Right"), 1) for x in offset])
            for n, p, offset in BONES
        ]
        dwarf[0] = ("Hips", None, (0, 0.598, 0))  # its toes are on the floor
        self.write("dwarf.bvh", bvh(dwarf, lambda name, frame: (about(0, 0), (0, 0, 0))))
        paths = self.baked(*self.WHOLE, "--rig", "dwarf.bvh", "--retarget", "walk.bvh")
        late = len(source["Hips"]) - len(paths["Hips"])
        planted = 0
        for side, f in itertools.product(["Left", "Right"], range(1, len(paths["Hips"]))):
            for own, bone in [("Foot", "Foot"), ("ToeBase", "Toe")]:
                if math.dist(*source[side + own][late + f - 1 :][:2]) < 1e-6:
                    planted += 1
                    self.assertLess(60 * math.dist(*paths[side + bone][f - 1 :][:2]), 0.005)
        self.assertGreater(planted, 150)
        strides = [math.dist(p["Hips"][-100][::2], p["Hips"][-1][::2]) for p in (paths, source)]
        self.assertAlmostEqual(strides[0] / strides[1], (0.4 * 0.42 + 0.7 * 0.4) / 0.85, delta=0.01)

    def test_what_cannot_be_carried_over_is_named(self):
        self.write("walk.bvh", bvh())
        self.write("tail.bvh", bvh(BONES[:3]))
        self.refused("solve", "stairs", "--clip", "walk.bvh", saying="--retarget")
        self.refused("solve", "stairs", "--retarget", "tail.bvh", saying=["tail.bvh", "humanoid"])
        self.refused("solve", "stairs", "--retarget", "walk.bvh", "--clip", 3, saying="walk.bvh")


if __name__ == "__main__":
    unittest.main()
