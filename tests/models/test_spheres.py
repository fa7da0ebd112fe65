"""ikbench spheres, checked against the shapes themselves."""

import itertools
import re
import unittest

import numpy as np
from ikbench_testing import rows
from model_testing import BALL, ModelTest, collision, gantry, joint, robot

CORNERS = np.array(list(itertools.product([0, 1], repeat=3)))
FACES = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]

COLLADA = """<?xml version="1.0"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
<asset><unit meter="0.01"/><up_axis>Z_UP</up_axis></asset>
<library_geometries><geometry id="g"><mesh>
<source id="p"><float_array id="a" count="24">{corners}</float_array><technique_common>
<accessor source="#a" count="8" stride="3"><param name="X" type="float"/>
<param name="Y" type="float"/><param name="Z" type="float"/></accessor></technique_common></source>
<vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
<polylist count="6"><input semantic="VERTEX" source="#v" offset="0"/>
<vcount>4 4 4 4 4 4</vcount><p>{faces}</p></polylist></mesh></geometry></library_geometries>
<library_visual_scenes><visual_scene id="s"><node><translate>0 0 100</translate>
<instance_geometry url="#g"/></node></visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#s"/></scene></COLLADA>"""


def box_obj(size, faces=FACES):
    corners = [f"v {x} {y} {z}\n" for x, y, z in CORNERS * size]
    return "".join(corners + ["f " + " ".join(str(i + 1) for i in face) + "\n" for face in faces])


class SphereTest(ModelTest):
    def fit(self, urdf, *words, name="r.urdf", draws=False):
        rig = self.write(name, urdf)
        command = ["spheres", "--rig", rig, "--out", "s.yaml", "--force", *words]
        return self.ikbench(*command, env={} if draws else {"PATH": ""}).stdout

    def spheres(self, link):
        """Rows of x, y, z and radius."""
        text = (self.folder / "s.yaml").read_text().split(f'"{link}":\n')[1].split('\n  "')[0]
        found = re.findall(r"center: \[(\S+), (\S+), (\S+)\], radius: (\S+)}", text)
        return np.array(found, dtype=float)

    def assert_holds(self, link, points):
        spheres = self.spheres(link)
        gaps = np.linalg.norm(points[:, None] - spheres[:, :3], axis=2) - spheres[:, 3]
        self.assertLessEqual(gaps.min(axis=1).max(), 1e-7)

    def assert_fits_box(self, lower, upper, most_bulge):
        """Gives the true bulge of the head's spheres, whose centres must lie in the box."""
        lower, upper = np.array(lower), np.array(upper)
        grid = np.array(list(itertools.product(np.linspace(0, 1, 15), repeat=3)))
        self.assert_holds("head", lower + grid[(grid % 1 == 0).any(axis=1)] * (upper - lower))
        spheres = self.spheres("head")
        depths = np.minimum(spheres[:, :3] - lower, upper - spheres[:, :3]).min(axis=1)
        self.assertGreaterEqual(depths.min(), -1e-5)
        bulge = (spheres[:, 3] - depths).max()
        self.assertLessEqual(bulge, most_bulge)
        return bulge

    def figures(self, printed, link):
        """Spheres, share covered, gap and bulge."""
        line = re.search(rf"^{link} +(\d+) +(\S+)% +(\S+) mm +(\S+) mm$", printed, re.MULTILINE)
        return [float(each) for each in line.groups()]


class Shapes(SphereTest):
    def test_a_box_is_held_and_the_stated_bulge_is_true(self):
        printed = self.fit(
            gantry(head=collision('<box size="0.4 0.1 0.1"/>')), "--count", 4, draws=True
        )
        # Four cubes' own spheres would stand out by 36.6 mm.
        bulge = self.assert_fits_box([-0.2, -0.05, -0.05], [0.2, 0.05, 0.05], 0.039)
        count, covered, gap, stated = self.figures(printed, "head")
        self.assertEqual((count, covered, gap), (4, 100, 0))
        self.assertAlmostEqual(stated, 1000 * bulge, delta=1)
        self.assertIn(b"PNG", (self.folder / "s-pictures/links.png").read_bytes()[:4])

    def test_a_bulge_chooses_the_count_and_a_links_own_spheres_stay(self):
        can = collision('<cylinder radius="0.05" length="0.3"/>')
        printed = self.fit(gantry(head=can, base=collision(BALL, "1 0 0")), "--bulge", "2cm")
        self.assertLessEqual(self.figures(printed, "head")[3], 20)
        places = itertools.product(np.linspace(0, 7, 50), np.linspace(-0.15, 0.15, 31))
        self.assert_holds(
            "head", np.array([(0.05 * np.cos(a), 0.05 * np.sin(a), z) for a, z in places])
        )
        self.assertEqual(self.spheres("base").tolist(), [[1, 0, 0, 0.1]])

    def test_given_spheres_are_measured(self):
        rig = self.write("r.urdf", gantry(head=collision('<box size="2 2 2"/>')))
        given = self.yaml(
            "g.yaml", {"collision_spheres": {"head": [{"center": [0, 0, 0], "radius": 1.2}]}}
        )
        printed = self.ikbench("spheres", "--rig", rig, "--spheres", given).stdout
        _, covered, gap, bulge = self.figures(printed, "head")
        self.assertAlmostEqual(covered, 100 * np.pi * (1.2**2 - 1) / 4, delta=1.5)
        self.assertAlmostEqual(gap, 1000 * (np.sqrt(3) - 1.2), delta=0.1)
        self.assertAlmostEqual(bulge, 200, delta=5)

    def test_a_pair_is_said_never_to_touch_only_if_no_pose_touches(self):
        """The hand reaches 2 from the shoulder, so the nearer post is touched by one pose only."""
        for post, is_left_out in (2.1999, False), (2.21, True):
            links = {
                "post": collision(BALL, f"{post} 0 0"),
                "upper": collision(BALL),
                "hand": collision(BALL, "1 0 0"),
            }
            hinge = {"kind": "revolute", "axis": "0 0 1", "limits": (-2, 2.9)}
            self.fit(
                robot(
                    links,
                    joint("a", "post", "upper", **hinge),
                    joint("b", "upper", "hand", xyz="1 0 0", **hinge),
                )
            )
            self.assertEqual(
                '"hand"  # proved never' in (self.folder / "s.yaml").read_text(), is_left_out
            )

    def test_an_edited_file_is_not_replaced(self):
        self.write("r-spheres.yaml", "mine")
        self.refused("spheres", "--rig", self.write("r.urdf", gantry()), saying="--force")


class Meshes(SphereTest):
    def mesh(self, name, scale="1 1 1", xyz="0 0 0"):
        return gantry(head=collision(f'<mesh filename="{name}" scale="{scale}"/>', xyz))

    def test_a_mesh_in_a_package_is_scaled_mirrored_and_placed(self):
        self.write("arm/meshes/a.obj", box_obj([200, 100, 100]))
        urdf = self.mesh("package://arm/meshes/a.obj", "-0.001 0.001 0.001", "0 0 1")
        self.fit(urdf, "--count", 2, name="arm/urdf/r.urdf")
        self.assert_fits_box([-0.2, 0, 1], [0, 0.1, 1.1], 0.039)

    def test_a_mesh_may_be_open_and_inside_out(self):
        self.write("a.obj", box_obj([0.4, 0.1, 0.1], [face[::-1] for face in FACES[1:]]))
        self.fit(self.mesh("a.obj"), "--count", 4)
        self.assert_holds("head", CORNERS * [0.4, 0.1, 0.1])
        spheres = self.spheres(
            "head"
        )  # the end at x = 0 is open, and has nothing to stand out from
        depths = np.minimum(spheres[:, 1:3], 0.1 - spheres[:, 1:3]).min(axis=1)
        self.assertLessEqual((spheres[:, 3] - depths).max(), 0.039)

    def test_a_hollow_mesh_is_fitted_as_a_solid(self):
        self.write("a.obj", box_obj([0.4, 0.1, 0.1]))
        inner = collision('<mesh filename="a.obj" scale="0.95 0.8 -0.8"/>', "0.01 0.01 0.09")
        self.fit(gantry(head=collision('<mesh filename="a.obj"/>') + inner), "--count", 4)
        self.assert_fits_box([0, 0, 0], [0.4, 0.1, 0.1], 0.039)

    def test_collada_keeps_its_axes_and_applies_its_unit_and_nodes(self):
        corners = " ".join(map(str, (CORNERS * [10, 10, 20]).flat))
        faces = " ".join(map(str, itertools.chain(*FACES)))
        self.write("a.dae", COLLADA.format(corners=corners, faces=faces))
        self.fit(self.mesh("a.dae"), "--count", 2)
        self.assert_fits_box([0, 0, 1], [0.1, 0.1, 1.2], 0.039)

    def test_a_missing_or_bad_mesh_is_refused_by_name(self):
        self.write("bad.stl", "version https://git-lfs.github.com/spec/v1")
        cases = {
            "package://absent/a.stl": "--packages",
            "gone.stl": "gone.stl",
            "bad.stl": "bad.stl",
        }
        for name, cause in cases.items():
            self.refused(
                "spheres", "--rig", self.write("r.urdf", self.mesh(name)), saying=["'head'", cause]
            )

    def test_the_mesh_panda_has_free_answers_after_two_commands(self):
        rig = self.public_problem("panda-meshes/panda.urdf")
        self.ikbench("spheres", "--rig", rig, "--out", "s.yaml")
        scene = self.public_problem("curobo/collision_table.yml")
        model = ["--rig", rig, "--spheres", "s.yaml", "--scene", scene]
        answers = rows(self.ikbench("solve", *model, "--tip", "panda_hand", "--count", 200).stdout)
        self.assertEqual({row["outcome"] for row in answers}, {"solved"})
        self.assertGreaterEqual(min(float(row["clearance"]) for row in answers), 0)
        for link in "link0", "link5", "link6", "hand":
            text = (rig.parent / f"meshes/collision/{link}.obj").read_text()
            vertices = re.findall(r"^v +(\S+) (\S+) (\S+)", text, re.MULTILINE)
            self.assert_holds(f"panda_{link}", np.array(vertices, dtype=float))


if __name__ == "__main__":
    unittest.main()
