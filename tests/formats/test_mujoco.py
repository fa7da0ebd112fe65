"""MJCF as ikbench reads it, against MuJoCo itself: frames, ranges, geoms and which pairs collide."""

import itertools
import re
import sys
import unittest

import numpy as np
from formats_testing import FormatTest
from ikbench_testing import rows
from mjcf_testing import RandomModel, element, rows_by_kind
from scipy.spatial.transform import Rotation

REFERENCE, LIST_GEOMETRY = sys.argv[1:3]
TOLERANCE = 1e-9
FREE, BALL = 0, 1
ELLIPSOID = 4
SHAPE_OF_GEOM = {2: 1, 3: 2, 6: 3, 5: 4, 7: 0}  # sphere, capsule, box, cylinder, mesh
TETRAHEDRON = 'vertex="0 0 0 90 0 0 0 70 0 0 0 50"'


def floats(cells):
    return np.array(cells, dtype=float)


def turn_of(wxyz):
    return Rotation.from_quat(np.roll(wxyz, -1))


def joint_columns(joint, pose, rest):
    """MuJoCo places a free body in the world, and a floating joint is relative to rest."""
    name, kind, at = joint[0], int(joint[1]), int(joint[2])
    turns = [f"{name}.q{axis}" for axis in "xyzw"]
    if kind == BALL:
        return dict(zip(turns, turn_of(pose[at : at + 4]).as_quat(), strict=True))
    if kind == FREE:
        back = turn_of(rest[at + 3 : at + 7]).inv()
        shift = back.apply(pose[at : at + 3] - rest[at : at + 3])
        values = [*shift, *(back * turn_of(pose[at + 3 : at + 7])).as_quat()]
        return dict(zip([f"{name}.{axis}" for axis in "xyz"] + turns, values, strict=True))
    return {name: pose[at]}


def frame_gap(point, turn, cells):
    """The larger of the distance and the angle."""
    wanted = floats(cells)
    angle = (turn.inv() * Rotation.from_quat(wanted[..., 3:7])).magnitude()
    return np.maximum(np.linalg.norm(point - wanted[..., :3], axis=-1), angle)


class MujocoTest(FormatTest):
    def compare_frames(self, path, theirs, leaders):
        rest = floats(theirs["rest"][0])
        table = []
        for pose in map(floats, theirs["pose"]):
            free = [joint for joint in theirs["joint"] if not leaders[joint[0]]]
            table.append({k: v for j in free for k, v in joint_columns(j, pose, rest).items()})
        lines = [",".join(table[0]), *(",".join(map(str, row.values())) for row in table)]
        joints = self.write("joints.csv", "\n".join(lines))
        printed = rows(self.ikbench("fk", "--rig", path, "--joints", joints).stdout)
        ours = {(row["row"], row["name"]): row for row in printed}
        bodies = {cells[1] for cells in theirs["frame"]}
        wanted = {(row, name): cells for row, name, *cells in theirs["frame"]}
        for row, name, *cells in theirs["site"]:
            wanted[row, name + "#site" * (name in bodies)] = cells
        self.assertEqual(set(ours), set(wanted))
        got = floats([[ours[k][c] for c in ("x", "y", "z", "qx", "qy", "qz", "qw")] for k in wanted])
        gap = frame_gap(got[:, :3], Rotation.from_quat(got[:, 3:]), list(wanted.values())).max()
        self.assertLess(gap, TOLERANCE)
        return gap

    def compare_ranges(self, theirs, ours):
        """A leader's range is narrowed by those of its followers."""
        ranges = {name: floats(limits) for name, _, *limits in ours["joint"]}
        leading = {joint[1] for joint in ours["joint"]}
        for name, kind, _, limited, *limits in theirs["joint"]:
            if int(kind) > BALL and name not in leading:
                wanted = floats(limits) if limited == "1" else [-np.inf, np.inf]
                np.testing.assert_allclose(ranges[name], wanted, rtol=1e-14, err_msg=name)

    def compare_geoms(self, theirs, ours):
        self.assertEqual(len(ours["shape"]), len(theirs["geom"]))
        by_body = [sorted(each, key=lambda c: c[0]) for each in (ours["shape"], theirs["geom"])]
        for shape, geom in zip(*by_body, strict=True):
            kind, values, size = int(shape[3]), floats(shape[4:]), floats(geom[9:])
            if int(geom[1]) == ELLIPSOID:
                np.testing.assert_allclose(values[:3], floats(geom[2:5]), atol=TOLERANCE)
                self.assertAlmostEqual(values[9] + values[10], max(size))
                continue
            self.assertEqual((shape[0], shape[1], kind), (geom[0], "", SHAPE_OF_GEOM[int(geom[1])]))
            gap = frame_gap(values[:3], Rotation.from_quat(values[3:7]), geom[2:9])
            self.assertLess(gap, TOLERANCE, shape[0])
            half, radius = values[7:10], values[10]
            got = {0: [], 1: [radius], 3: half}.get(kind, [radius, half[2]])
            np.testing.assert_allclose(got, size[: len(got)], rtol=1e-12)

    def compare_pairs(self, theirs, ours):
        pairs = map(frozenset, itertools.combinations({shape[0] for shape in ours["shape"]}, 2))
        checked = set(pairs) - set(map(frozenset, ours["excluded"]))
        self.assertEqual(checked, set(map(frozenset, theirs["checked"])))

    def compare(self, path, given_to_mujoco=None):
        theirs = rows_by_kind(REFERENCE, given_to_mujoco or path)
        ours = rows_by_kind(LIST_GEOMETRY, path)
        self.assertCountEqual([joint[:1] for joint in ours["joint"] if joint[1]], theirs["follower"])
        self.compare_ranges(theirs, ours)
        self.compare_geoms(theirs, ours)
        gap = self.compare_frames(path, theirs, {joint[0]: joint[1] for joint in ours["joint"]})
        return gap, theirs, ours

    def test_public_models(self):
        paths = sorted(self.public_rig("../problems/mjcf").glob("*.xml"))
        self.assertGreaterEqual(len(paths), 5)
        for path in paths:
            with self.subTest(path.name):
                # MuJoCo needs the meshes and textures, so it gets stand-ins.
                text = re.sub(r"<texture [^>]*>|\stexture=\"[^\"]*\"", "", path.read_text())
                text = re.sub(
                    r"(<mesh [^>]*?)file=\"([^\"]*?)\.\w+\"([^>]*>)",
                    lambda m: (
                        m[1] + ("" if "name=" in m[0] else f'name="{m[2]}" ') + TETRAHEDRON + m[3]
                    ),
                    text,
                )
                gap, _, _ = self.compare(path, self.write(path.name, text))
                print(f"{path.name}: {gap:.1e}")

    def test_random_models_with_every_feature(self):
        worst = 0
        for seed in range(12):
            with self.subTest(seed=seed):
                model = RandomModel(seed, self.write, f"model{seed}", attaches=seed % 3 == 0)
                gap, theirs, ours = self.compare(model.path)
                self.compare_pairs(theirs, ours)
                worst = max(worst, gap)
        print(f"random models: {worst:.1e}")

    def test_what_has_no_name_is_numbered_as_in_mujoco(self):
        def body(*inner):
            return element("body", *inner, '<joint axis="1 2 3"/><geom size="1"/>', pos="1 0 0")

        site = '<site name="span" type="capsule" size="1" fromto="0 1 2 3 1 4"/><site/>'
        world = element("worldbody", body(body(site), body(body())), body())
        self.compare(self.write("bare.xml", element("mujoco", world)))

    def test_a_whole_model_or_one_frame_can_be_attached(self):
        arm = '<body name="a" pos="1 0 0"><joint name="j"/><geom size="1"/></body>'
        frame = element("frame", arm, name="f", euler="0 30 0", pos="0 0 1")
        self.write("parts/arm.xml", element("mujoco", element("worldbody", frame), model="m"))
        for part in ({}, {"frame": "f"}, {"body": "a"}):
            with self.subTest(part):
                attach = element("attach", model="m", prefix="x", **part)
                assets = element("asset", '<model file="parts/arm.xml"/>')
                world = element("worldbody", element("body", attach, name="root", pos="0 2 0"))
                self.compare(self.write("scene.xml", element("mujoco", assets, world)))

    def test_each_copy_has_the_equalities_and_exclusions_within_it(self):
        solid = '<body name="{0}" pos="1 0 0"><joint name="{0}"/><geom size="1"/></body>'.format
        copies = element("replicate", solid("a"), solid("b"), count=3, offset="0 1 0")
        rules = """<equality><joint joint1="a" joint2="b" polycoef="0.1 2"/></equality>
            <contact><exclude body1="a" body2="b"/></contact>"""
        path = self.write("copies.xml", element("mujoco", element("worldbody", copies), rules))
        _, theirs, ours = self.compare(path)
        self.compare_pairs(theirs, ours)
        self.assertEqual((len(theirs["follower"]), len(ours["excluded"])), (3, 3))

    def test_an_include_may_be_beside_the_file_that_includes_it(self):
        link = '<body pos="1 2 3"><joint/><geom size="1"/></body>'
        self.write("arm/links.xml", element("mujoco", link))
        world = element("worldbody", element("include", file="links.xml"))
        self.write("arm/arm.xml", element("mujoco", world))
        self.compare(self.write("scene.xml", element("mujoco", '<include file="arm/arm.xml"/>')))


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
