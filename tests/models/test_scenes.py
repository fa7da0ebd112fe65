"""Obstacles from our own YAML, MoveIt and cuRobo, in the base's frame."""

import math
import unittest

from ikbench_testing import rows
from model_testing import BALL, ModelTest, collision, gantry

HALF = math.sqrt(0.5)


def ball(x, **keys):
    return {"type": "sphere", "radius": 0.5, "position": [x, 0, 0], **keys}


def moveit_object(kind="sphere", sizes=(0.5,), at=(2, 0, 1), **keys):
    return {
        "id": "thing",
        "primitives": [{"type": kind, "dimensions": sizes}],
        "primitive_poses": [{"position": at, "orientation": [0, 0, 0, 1]}],
        **keys,
    }


class OwnScenes(ModelTest):
    def test_each_shape(self):
        place = {"position": [2, 0, 0], "rotation": [0, "90deg", 0]}
        cases = [
            (ball(2), 1.4),
            ({"type": "box", "size": [1, 1, "20cm"], **place}, 1.8),
            ({"type": "cylinder", "radius": 0.1, "length": 1, **place}, 1.4),
            ({"type": "capsule", "radius": 0.1, "length": 1, **place}, 1.3),
            ({"type": "cylinder", "radius": 0.3, "from": [1, 0, 0], "to": [3, 0, 0]}, 0.9),
        ]
        for shape, expected in cases:
            with self.subTest(shape):
                self.assert_clearance(expected, self.scenario({"obstacles": [shape]}))

    def test_each_row_of_a_table_has_its_own_obstacles(self):
        problems = [{"obstacles": [ball(1)]}, {}, {"obstacles": [ball(3), ball(-0.5)]}]
        scene = self.yaml("scene.yaml", {"obstacles": [ball(2)], "problems": problems})
        judged = self.judged(*self.task(), "--scene", scene, places=[(0, 0)] * 3)
        self.assertEqual([round(float(row["clearance"]), 9) for row in judged], [0.4, 1.4, -0.1])
        self.assertEqual([row["outcome"] for row in judged], ["solved", "solved", "colliding"])
        two = self.write("two.csv", "x,y,z\n0,0,0\n0,0,0\n")
        self.refused("solve", *self.task(), "--scene", scene, "--targets", two, saying="3 problems")

    def test_a_base_may_stand_in_an_obstacle_that_still_stops_the_rest(self):
        scenario = self.scenario(
            {"obstacles": [ball(2, name="post")]}, gantry(base=collision(BALL, "2 0 0"))
        )
        self.assertIn(
            "'base' and 'post' overlap", self.ikbench("solve", scenario, "--count", 1).stderr
        )
        self.assert_clearance(1.4, scenario)
        self.assert_clearance(-0.6, scenario, at=(2, 0))

    def test_an_obstacle_that_a_moving_link_never_leaves_is_refused(self):
        room = [ball(0, radius=9, name="room")]
        self.refused("solve", self.scenario({"obstacles": room}), saying=["'head'", "'room'"])
        self.refused(
            "solve",
            self.scenario({"problems": [{"obstacles": room}]}),
            saying=["problem 0", "'room'"],
        )

    def test_bad_obstacles_are_refused(self):
        cases = [
            ([ball(2, radius=-1)], "a size must be from 0"),
            ([ball(2, length=1)], "a sphere has no axis"),
            ([ball(2, type="cone")], "unknown value 'cone'"),
            ([ball(2, postion=1)], "did you mean 'position'"),
            ([ball(1e300)], "farther off"),
            ([ball(2)] * 1025, "at most 1024"),
        ]
        for obstacles, cause in cases:
            self.refused(
                "solve", self.scenario({"obstacles": obstacles}), saying=["s.yaml:1", cause]
            )
        self.refused(
            "solve", *self.task(), "--scene", self.yaml("x.yaml", {"a": 1}), saying="no scene"
        )

    def test_workers_find_files_beside_the_scenario_and_a_changed_scene_is_another_run(self):
        self.write("cell/r.urdf", gantry())
        self.yaml("cell/scene.yaml", {"obstacles": [ball(2)]})
        keys = {"rig": "r.urdf", "goals": [{"tip": "head"}], "collisions": {"scene": "scene.yaml"}}
        run = ["run", self.yaml("cell/s.yaml", keys), "--count", 20, "--no-timing", "--out", "run"]
        quick = ["--isa", "scalar", "--threads", 1, "--precision", "f64"]
        self.assertIn("100%", self.ikbench(*run, *quick, "--solver", "auto").stdout)
        self.yaml("cell/scene.yaml", {"obstacles": [ball(2.5)]})
        self.refused(*run, *quick, "--add", "--solver", "lm", saying="'s'")


class MoveItScenes(ModelTest):
    def scene(self, *objects, **keys):
        return self.yaml("scene.yaml", {"world": {"collision_objects": objects}, **keys})

    def check(self, expected, *objects, urdf=None, **keys):
        self.assert_clearance(expected, *self.task(urdf), "--scene", self.scene(*objects, **keys))

    def test_the_world_is_the_rigs_root_and_not_the_base(self):
        self.check(1.4, moveit_object())

    def test_a_cylinder_gives_its_height_first(self):
        self.check(1.7, moveit_object("cylinder", [1, 0.2]))

    def test_a_primitive_is_placed_from_its_objects_pose(self):
        pose = {"position": [3, 0, 1], "orientation": [0, 0, HALF, HALF]}
        self.check(1.7, moveit_object("box", [2, 0.4, 1], at=[0, 1, 0], pose=pose))

    def test_an_echoed_topic_reads_the_same(self):
        unset = dict.fromkeys("xyzw", 0)
        echoed = moveit_object(2, operation=0, meshes=[], header={"frame_id": "/world"})
        echoed["primitive_poses"] = [{"position": {"x": 2, "y": 0, "z": 1}, "orientation": unset}]
        self.check(1.4, echoed, link_padding=[{"link_name": "head", "padding": 0}])

    def test_frames_are_links_at_the_scenes_state_or_fixed_frames(self):
        state = {"joint_state": {"name": ["x"], "position": [1]}}
        on_head = moveit_object(at=[2, 0, 0], header={"frame_id": "head"})
        self.check(2.4, on_head, robot_state=state)
        desk = {
            "header": {"frame_id": "desk"},
            "child_frame_id": "map",
            "transform": {"translation": [-1, 0, 0]},
        }
        self.check(0.4, moveit_object(header={"frame_id": "desk"}), fixed_frame_transforms=[desk])

    def test_a_virtual_joint_moves_the_robot(self):
        moved = {"joint_names": ["virtual"], "transforms": [{"translation": [0.5, 0, 0]}]}
        self.check(0.9, moveit_object(), robot_state={"multi_dof_joint_state": moved})

    def test_the_state_holds_joints_off_the_chain(self):
        state = {"joint_state": {"name": ["lift"], "position": [0.75]}}
        self.check(
            0.65,
            moveit_object(at=[0, 0, 3]),
            urdf=gantry(finger=collision(BALL)),
            robot_state=state,
        )

    def test_an_attached_object_moves_with_its_link(self):
        held = {"link_name": "head", "object": moveit_object(sizes=[0.2], at=[0.5, 0, 0], id="cup")}
        scene = self.scene(moveit_object(), robot_state={"attached_collision_objects": [held]})
        self.assert_clearance(0.3, *self.task(), "--scene", scene, at=(0.5, 0))

    def test_the_matrix_lets_a_link_touch_an_object(self):
        objects = [moveit_object(), moveit_object(at=[-3, 0, 1], id="far")]
        allowed = {"entry_names": ["head", "thing"], "entry_values": [[False, True], [True, False]]}
        self.check(2.4, *objects, allowed_collision_matrix=allowed)
        default = {"default_entry_names": ["thing"], "default_entry_values": [True]}
        self.check(2.4, *objects, allowed_collision_matrix=default)
        overridden = {**allowed, **default, "entry_values": [{"enabled": [False, False]}] * 2}
        self.check(1.4, *objects, allowed_collision_matrix=overridden)

    def test_what_cannot_be_read_is_refused_by_name(self):
        cases = [
            (moveit_object(meshes=[{"vertices": []}]), "'thing' has meshes"),
            (moveit_object(planes=[{"coef": [0, 0, 1, 0]}]), "'thing' has planes"),
            (moveit_object(4, [1, 1]), "'thing' has a 'cone'"),
            (moveit_object(operation=1), "not a diff"),
            (moveit_object(header={"frame_id": "camera"}), "'camera' is no link"),
            (moveit_object(primitive_poses=[]), "'primitive_poses' has 0"),
            (moveit_object("box"), "a list of 3"),
        ]
        for thing, cause in cases:
            self.refused("solve", *self.task(), "--scene", self.scene(thing), saying=cause)
        cloud = self.scene(world={"octomap": {"octomap": {"data": [1]}}})
        self.refused("solve", *self.task(), "--scene", cloud, saying="octomap")
        padded = self.scene(link_padding=[{"link_name": "head", "padding": 0.01}])
        self.refused("solve", *self.task(), "--scene", padded, saying="padding")


class CuroboScenes(ModelTest):
    def test_each_shape_with_w_first_in_its_pose(self):
        pose = [2, 0, 0, HALF, 0, HALF, 0]
        cases = [
            ("cuboid", {"dims": [1, 1, 0.2]}, 1.8),
            ("sphere", {"radius": 0.5}, 1.4),
            ("cylinder", {"radius": 0.1, "height": 1}, 1.4),
            ("capsule", {"radius": 0.1, "base": [0, 0, -1], "tip": [0, 0, 0]}, 0.8),
        ]
        for kind, keys, expected in cases:
            scene = self.yaml("c.yml", {kind: {"thing": {"pose": pose, **keys}}})
            self.assert_clearance(expected, *self.task(), "--scene", scene)

    def test_a_mesh_is_refused_by_name(self):
        scene = self.yaml("c.yml", {"mesh": {"kitchen": {"file_path": "k.obj"}}})
        self.refused("solve", *self.task(), "--scene", scene, saying="kitchen")


class Requests(ModelTest):
    def problem(self, name, start, goal, lift=0):
        folder, number = name.split("/")
        state = {"joint_state": {"name": ["x", "lift"], "position": [start, lift]}}
        goals = [{"joint_constraints": [{"joint_name": "x", "position": goal}]}]
        self.yaml(
            f"all/{folder}/scene{number}.yaml", {"world": {"collision_objects": [moveit_object()]}}
        )
        self.yaml(
            f"all/{folder}/request{number}.yaml", {"start_state": state, "goal_constraints": goals}
        )

    def test_colliding_problems_are_counted_and_the_rest_keep_their_order(self):
        self.problem("b/1", 0.3, 3.5)
        self.problem("a/10", 0.2, -2)
        self.problem("a/9", 0.1, -1)
        self.problem("a/2", 2, 0)
        self.problem("a/3", 0, 2)
        done = self.ikbench("export", *self.task(), "--problems", "all", "--out", "out")
        for phrase in "3 of 5", "a/request2.yaml (start", "a/request3.yaml (goal":
            self.assertIn(phrase, done.stderr)

        def column(table, name):
            return [row[name] for row in rows((self.folder / "out" / table).read_text())]

        self.assertEqual(column("targets.csv", "x"), ["-1", "-2", "3.5"])
        self.assertEqual(column("starts.csv", "x"), ["0.1", "0.2", "0.3"])
        reachable = [label == "reachable" for label in column("labels.csv", "reachability")]
        self.assertEqual(reachable, [True, True, False])  # the last goal is past its limit

    def test_bad_folders_are_refused(self):
        task = ["solve", *self.task(), "--problems"]
        self.refused(*task, "absent", saying="No such file")
        self.refused(*task, "r.urdf", saying="unpack")
        self.refused(*task, ".", saying="no sceneN.yaml")
        self.problem("a/1", 2, 2)
        self.refused(*task, "all", saying="every problem's start or goal collides")
        self.problem("a/2", 0, 0, lift=0.5)
        self.refused(*task, "all", saying=["request2.yaml", "move 'lift'"])
        (self.folder / "all/a/scene2.yaml").unlink()
        self.refused(*task, "all", saying="has no scene2.yaml")


if __name__ == "__main__":
    unittest.main()
