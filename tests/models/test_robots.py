"""A robot's shapes and pairs: URDF, YAML rigs, SRDF and files of spheres."""

import math
import re
import unittest

from ikbench_testing import rows
from model_testing import BALL, ModelTest, collision, gantry

POINT = {"obstacles": [{"type": "sphere", "radius": 0, "position": [2, 0, 0]}]}
SIDEWAYS = f"0 {math.pi / 2} 0"
THREE_BALLS = gantry(base=collision(BALL, "1 0 0"), carriage=collision(BALL, "-2 0 0"))


def sphere(x, radius):
    return {"center": [x, 0, 0], "radius": radius}


class Shapes(ModelTest):
    def test_each_urdf_shape_has_its_size_and_place(self):
        cases = [
            (collision(BALL, "0.5 0 0"), 1.4),
            (collision('<box size="0.2 0.4 0.6"/>'), 1.9),
            (collision('<box size="0.2 0.4 0.6"/>', rpy=SIDEWAYS), 1.7),
            (collision('<cylinder radius="0.1" length="1"/>', rpy=SIDEWAYS), 1.5),
            (collision('<capsule radius="0.1" length="1"/>', rpy=SIDEWAYS), 1.4),
            (collision(BALL) + collision(BALL, "1 0 0"), 0.9),
        ]
        scene = self.yaml("scene.yaml", POINT)
        for shapes, expected in cases:
            with self.subTest(shapes):
                self.assert_clearance(expected, *self.task(gantry(head=shapes)), "--scene", scene)

    def test_an_unusable_shape_stops_only_a_task_with_collisions(self):
        cases = {
            collision('<mesh filename="a.stl"/>'): "ikbench spheres",
            collision('<cone radius="1"/>'): "<cone> is no sphere",
            collision('<sphere radius="-1"/>'): "negative radius",
            collision('<sphere radius="${r}"/>'): "not '${r}'",
            collision("<box/>"): "has no size",
            collision(BALL + BALL): "a second shape",
            "<collision/>": "has no shape",
        }
        for shapes, cause in cases.items():
            with self.subTest(cause):
                task = [*self.task(gantry(finger=shapes)), "--count", 1]
                self.assertEqual(self.ikbench("solve", *task).stderr.count("warning"), 0)
                self.refused("solve", *task, "--self-collision", saying=["finger", cause])

    def test_a_rig_without_shapes_is_refused(self):
        self.refused("solve", *self.task(gantry(head="")), "--self-collision", saying="--spheres")

    def test_a_link_off_the_chain_counts_where_it_is_held(self):
        urdf = gantry(finger=collision(BALL))
        above = [{"type": "sphere", "radius": 0, "position": [0, 0, 2]}]
        self.assert_clearance(1.9, self.scenario({"obstacles": above}, urdf))
        self.assert_clearance(1.4, self.scenario({"obstacles": above, "hold": {"lift": 0.5}}, urdf))
        self.refused("solve", self.scenario({"hold": {"x": 1}}), saying="the task has this joint")

    def test_a_yaml_rig_has_shapes_in_its_own_unit(self):
        slider = {"type": "slider", "limits": [-500, 500]}
        rig = {
            "unit": "cm",
            "joints": [{"name": "y", "axis": "y", **slider}, {"name": "x", **slider}],
            "shapes": {
                "x": {"type": "capsule", "radius": "10mm", "from": [0, 0, 0], "to": [5, 0, 0]}
            },
        }
        table = {"cuboid": {"wall": {"dims": [0.2, 1, 1], "pose": [1, 0, 0, 1, 0, 0, 0]}}}
        self.assert_clearance(
            84, "--rig", self.yaml("rig.yaml", rig), "--scene", self.yaml("c.yml", table)
        )

    def test_built_in_robots_are_free_in_most_poses_but_not_all(self):
        limbs = ["left_hand", "right_hand", "left_foot", "right_foot"]
        for rig, tips in {"panda": ["panda_link8"], "ur5": ["tool0"], "biped": limbs}.items():
            with self.subTest(rig):
                task = ["--rig", rig, "--tip", *tips, "--start", "random", "--count", 300]
                self.ikbench("export", *task, "--out", rig)
                done = self.ikbench(
                    "judge", *task, "--self-collision", "--answers", f"{rig}/starts.csv"
                )
                self.assertNotIn("warning", done.stderr)
                free = sum(float(row["clearance"]) >= 0 for row in rows(done.stdout))
                self.assertTrue(150 < free < 300, free)


class Pairs(ModelTest):
    def pairs(self, *words, urdf=THREE_BALLS):
        printed = self.ikbench("inspect", "--rig", self.write("r.urdf", urdf), *words).stdout
        found = re.findall(r"^  (\w+) +(\w+) and (\w+)$", printed, re.MULTILINE)
        return {f"{first} {second}": standing for standing, first, second in found}

    def srdf(self, rules):
        return self.write("r.srdf", f'<robot name="r">\n{rules}</robot>')

    def test_without_an_srdf_adjacent_links_are_left_out(self):
        self.assertEqual(
            self.pairs("--self-collision"),
            {"base head": "checked", "base carriage": "adjacent", "carriage head": "adjacent"},
        )

    def test_an_srdf_says_which_pairs_are_checked(self):
        srdf = self.srdf('<disable_collisions link1="head" link2="base" reason="Never"/>')
        self.assertEqual(
            self.pairs("--srdf", srdf),
            {"base head": "disabled", "base carriage": "checked", "carriage head": "checked"},
        )
        self.assert_clearance(1.8, *self.task(THREE_BALLS), "--srdf", srdf)
        self.assert_clearance(0.8, *self.task(THREE_BALLS), "--srdf", self.srdf(""))

    def test_disabling_beats_enabling_which_beats_a_default_in_any_order(self):
        srdf = self.srdf(
            '<disable_collisions link1="head" link2="base"/>'
            '<enable_collisions link1="head" link2="base"/>'
            '<enable_collisions link1="head" link2="carriage"/>'
            '<disable_default_collisions link="carriage"/>'
        )
        self.assertEqual(
            self.pairs("--srdf", srdf),
            {"base head": "disabled", "base carriage": "disabled", "carriage head": "checked"},
        )

    def test_a_pair_that_always_overlaps_is_named_and_left_out(self):
        task = self.task(gantry(base=collision('<box size="9 9 1"/>')))
        done = self.ikbench("solve", *task, "--srdf", self.srdf(""), "--count", 5)
        self.assertIn("'base' and 'head' overlap in each of 1000", done.stderr)
        self.assertEqual({row["outcome"] for row in rows(done.stdout)}, {"solved"})

    def test_a_pair_that_is_seldom_free_stays_checked_under_an_srdf(self):
        urdf = gantry(base=collision('<box size="5.7 9 1"/>'))
        self.assertEqual(self.pairs("--srdf", self.srdf(""), urdf=urdf), {"base head": "checked"})

    def test_bad_srdfs_are_refused_and_strange_names_draw_a_warning(self):
        task = [*self.task(), "--count", 1, "--srdf"]
        self.refused("solve", *task, "r.urdf", saying="should be an SRDF")
        self.refused(
            "solve", *task, self.srdf('<disable_collisions link1="a"/>'), saying=[":2:", "link2"]
        )
        self.refused("solve", *task, self.srdf("<xacro:arm/>"), saying="unexpanded xacro")
        odd = self.srdf('<disable_collisions link1="hed" link2="base"/><disable_colisions/>')
        warnings = self.ikbench("solve", *task, odd).stderr
        self.assertIn("'hed'", warnings)
        self.assertIn("did you mean 'disable_collisions'", warnings)

    def test_the_scenario_can_disable_pairs_and_keep_a_margin(self):
        self.assert_clearance(0.75, self.scenario({"margin": "5cm"}, THREE_BALLS))
        self.assert_clearance(
            1.9,
            self.scenario(
                {**POINT, "self": True, "disable": [["base", "head"]]},
                gantry(base=collision(BALL, "-1 0 0")),
            ),
        )
        self.refused(
            "solve", self.scenario({"disable": [["head", "hed"]]}), saying="did you mean 'head'"
        )


class SphereFiles(ModelTest):
    def spheres(self, **keys):
        links = {"head": [sphere(0, 0.2), sphere(5, -10)], "base": [sphere(-1, 0.1)]}
        section = {"collision_spheres": links, "self_collision_ignore": {}, **keys}
        return self.yaml("robot.yml", {"robot_cfg": {"kinematics": section}})

    def test_spheres_replace_the_rigs_shapes(self):
        meshes = gantry(head=collision('<mesh filename="a.stl"/>'))
        self.assert_clearance(0.7, *self.task(meshes), "--spheres", self.spheres())

    def test_each_buffer_counts_only_where_curobo_counts_it(self):
        spheres = self.spheres(
            self_collision_buffer={"head": 0.05, "base": 0.02}, collision_sphere_buffer=0.1
        )
        task = [*self.task(), "--spheres", spheres, "--scene", self.yaml("scene.yaml", POINT)]
        self.assert_clearance(0.63, *task)
        self.assert_clearance(0.2, *task, at=(1.5, 0))

    def test_a_curobo_file_is_a_rig_with_its_own_base_tips_links_and_locks(self):
        self.write("r.urdf", gantry())
        cart = {
            "parent_link_name": "floor",
            "child_link_name": "ground",
            "joint_name": "roll",
            "joint_type": "Y_PRISM_NEG",
            "joint_limits": [-1, 1],
        }
        tool = {
            "parent_link_name": "finger",
            "joint_type": "FIXED",
            "fixed_transform": [0.25, 0, 0, 1, 0, 0, 0],
        }
        rig = self.spheres(
            urdf_path="robot/elsewhere/r.urdf",
            base_link="floor",
            tool_frames=["tool"],
            extra_links={"cart": cart, "tool": tool},
            lock_joints={"lift": 0.5, "y": 2},
        )
        targets = self.write("t.csv", "x,y,z\n1,1.5,1.5\n")
        (row,) = rows(self.ikbench("solve", "--rig", rig, "--targets", targets).stdout)
        self.assertEqual((row["outcome"], list(row)[-2:]), ("solved", ["roll", "x"]))
        self.assertAlmostEqual(float(row["roll"]), 0.5, places=3)
        self.assertAlmostEqual(float(row["x"]), 0.75, places=3)

    def test_bad_files_are_refused_by_place(self):
        cases = [
            ({"collision_spheres": {"hed": [sphere(0, 1)]}}, "did you mean 'head'"),
            ({"collision_spheres": {"head": [{"center": [0, 0, 0]}]}}, "'radius' is missing"),
            ({"lock_joints": {"z": 0}}, "no such joint"),
        ]
        for keys, cause in cases:
            self.refused(
                "solve",
                *self.task(),
                "--spheres",
                self.spheres(**keys),
                saying=["robot.yml:1", cause],
            )
        many = self.spheres(collision_spheres={"head": [sphere(0, 1)] * 4097})
        self.refused("solve", *self.task(), "--spheres", many, saying="the most is 4096")


if __name__ == "__main__":
    unittest.main()
