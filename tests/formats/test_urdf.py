"""Reading URDF: its joints, its defaults, the ways it is saved, and what is refused."""

import unittest

import numpy as np
from formats_testing import FormatTest, transform
from ikbench_testing import rows
from scipy.spatial.transform import Rotation

LIMIT = '<limit lower="-1" upper="1" effort="1" velocity="1"/>'


def joint(name, parent, child, kind="revolute", body=LIMIT):
    return (
        f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
        f"{body}</joint>"
    )


def robot(links, *joints):
    """Each link and joint has a line of its own, from line 2; joints come first."""
    lines = ['<robot name="r">', *joints, *(f'<link name="{name}"/>' for name in links)]
    return "\n".join([*lines, "</robot>\n"])


def one_joint(body, kind="revolute"):
    return robot("ab", joint("j", "a", "b", kind, body))


ARM = robot(
    ["base", "épaule", "tool"],
    joint("j1", "base", "épaule", body='<origin xyz="0.5 -0.25 1" rpy="0 1.5 0"/>' + LIMIT),
    joint("j2", "épaule", "tool", "fixed", '<origin xyz="1 0 0"/>'),
)


class Urdf(FormatTest):
    def posed(self, text, **values):
        table = ",".join(values) + "\n" + ",".join(map(str, values.values())) + "\n"
        return self.fk(self.write("r.urdf", text), "--joints", self.write("joints.csv", table))

    def test_absent_axis_is_x_and_absent_origin_is_identity(self):
        links = self.posed(one_joint(LIMIT), j=0.7)
        self.assert_frame(links["b"], transform(rotation=Rotation.from_rotvec([0.7, 0, 0])))

    def test_oblique_axis_is_normalised(self):
        links = self.posed(one_joint('<axis xyz="0 3 4"/>' + LIMIT, "prismatic"), j=2)
        self.assert_at(links["b"], [0, 1.2, 1.6])

    def test_joints_inside_transmission_and_gazebo_are_ignored(self):
        others = '<transmission><joint name="j"/></transmission><gazebo><joint/><link/></gazebo>'
        text = robot("ab", joint("j", "a", "b"), others)
        self.assertEqual(list(self.fk(self.write("r.urdf", text))), ["a", "b"])

    def test_mimic_follows_a_later_leader_past_its_own_limits(self):
        mimic = '<mimic joint="lead" multiplier="-3" offset="0.5"/>' + LIMIT
        text = robot("abc", joint("follow", "a", "b", "prismatic", mimic), joint("lead", "a", "c"))
        self.assert_at(self.posed(text, lead=2)["b"], [-5.5, 0, 0])

    def test_planar_joint_slides_twice_and_turns(self):
        text = one_joint('<origin xyz="0 0 1"/><axis xyz="0 0 1"/>', "planar")
        links = self.posed(text, **{"j.x": 2, "j.y": 3, "j.angle": 0.5})
        self.assertEqual(list(links), ["a", "b"])
        self.assert_frame(links["b"], transform([2, 3, 1], Rotation.from_rotvec([0, 0, 0.5])))

    def test_floating_and_spherical_joints_take_quaternions(self):
        turn = {"j.qx": 0.6, "j.qy": 0, "j.qz": 0, "j.qw": 0.8}
        expected = Rotation.from_quat(list(turn.values()))
        links = self.posed(one_joint("", "floating"), **turn, **{"j.y": 2})
        self.assert_frame(links["b"], transform([0, 2, 0], expected))
        links = self.posed(one_joint("", "spherical"), **turn)
        self.assert_frame(links["b"], transform(rotation=expected))

    def test_joint_may_share_the_root_links_name(self):
        links = self.posed(robot("ab", joint("a", "a", "b", "prismatic")), a=0.5)
        self.assert_at(links["b"], [0.5, 0, 0])

    def test_random_trees_match_a_product_of_matrices(self):
        random = np.random.default_rng(1)
        for _ in range(10):
            frames, joints, values = [np.eye(4)], [], {}
            for i in range(1, 20):
                parent = random.integers(i)
                kind = random.choice(["revolute", "continuous", "prismatic", "fixed"])
                xyz, rpy, axis = random.normal(size=(3, 3))
                body = '<origin xyz="{} {} {}" rpy="{} {} {}"/><axis xyz="{} {} {}"/>'
                body = body.format(*xyz, *rpy, *axis) + LIMIT
                joints.append(joint(f"j{i}", parent, i, kind, body))
                value = 0 if kind == "fixed" else values.setdefault(f"j{i}", 3 * random.normal())
                move = value * axis / np.linalg.norm(axis)
                motion = transform(rotation=Rotation.from_rotvec(move))
                motion = transform(move) if kind == "prismatic" else motion
                frames.append(
                    frames[parent] @ transform(xyz, Rotation.from_euler("xyz", rpy)) @ motion
                )
            links = self.posed(robot(range(20), *random.permutation(joints)), **values)
            for i, expected in enumerate(frames):
                self.assert_frame(links[str(i)], expected)

    def test_encodings_line_ends_and_paths(self):
        self.assertIn("épaule", self.fk(self.write("r.urdf", ARM)))
        self.assert_reads_however_saved('<?xml version="1.0" encoding="UTF-8"?>\n' + ARM, ".urdf")

    def test_number_spellings(self):
        for xyz in ["+.5 -25e-2 1.", " 5E-1\t-0.250\n1D0 ", "0.5 \u22120.25 1", "0,5 -0,25 1"]:
            text = one_joint(f'<origin xyz="{xyz}"/>', "fixed")
            self.assert_at(self.fk(self.write("r.urdf", text))["b"], [0.5, -0.25, 1])

    def test_sloppy_declarations_draw_a_warning(self):
        plain = self.ikbench("fk", "--rig", self.write("r.urdf", '<?xml version="1.0" ?>' + ARM))
        self.assertEqual(plain.stderr, "")
        for start in [
            '\n <?xml version="1.0"?>',
            '<!-- licence --><?xml version="1.0"?>',
            '<?xml encoding="utf-8"?>',
            "<?xml version=1.0?>",
            '<?XML version="1.0"?>',
            '<?xml version="1.0">',
        ]:
            with self.subTest(start):
                done = self.ikbench("fk", "--rig", self.write("r.urdf", start + ARM))
                self.assertEqual(done.stdout, plain.stdout)
                self.assertIn("warning: ", done.stderr)
                self.assertIn("XML declaration", done.stderr)

    def test_comments_may_hold_dashes_joints_and_other_code_pages(self):
        comment = f"<!---- {joint('j1', 'x', 'y')} -- 関節 ---->".encode("shift_jis")
        text = one_joint(LIMIT).encode().replace(b"</robot>", comment + b"</robot>")
        self.assertEqual(list(self.fk(self.write("r.urdf", text))), ["a", "b"])

    def test_what_leaves_a_default_in_place_draws_a_warning(self):
        for body, warning in [
            ('<orign xyz="1 0 0"/>' + LIMIT, "did you mean 'origin'"),
            ('<origin ryp="1 0 0"/>' + LIMIT, "did you mean 'rpy'"),
            ("", "has no <limit>"),
            ('<limit effort="1" velocity="1"/>', "cannot move"),
            (LIMIT + LIMIT, "a second <limit>"),
        ]:
            done = self.ikbench("fk", "--rig", self.write("r.urdf", one_joint(body)))
            self.assertIn(warning, done.stderr)

    def read_with_one_warning(self, text, *phrases):
        done = self.ikbench("fk", "--rig", self.write("r.urdf", text))
        self.assert_one_warning(done, *phrases)
        return {row["name"]: row for row in rows(done.stdout)}

    def test_quaternion_draws_a_warning_where_other_tools_would_not_use_it(self):
        turned = '<origin quat_xyzw="0 0 0.6 0.8"/>' + LIMIT
        text = robot("abc", joint("j", "a", "b", body=turned), joint("k", "a", "c", body=turned))
        newer = text.replace('name="r"', 'name="r" version="1.1"')
        self.assertEqual(self.ikbench("fk", "--rig", self.write("r.urdf", newer)).stderr, "")
        both = newer.replace("<origin", '<origin rpy="0 0 1"')
        for content, phrase in [(text, "URDF 1.0 ignore"), (both, "both rpy and quat_xyzw")]:
            links = self.read_with_one_warning(content, phrase, "1 more like it: k")
            self.assert_frame(links["b"], transform(rotation=Rotation.from_quat([0, 0, 0.6, 0.8])))

    def test_what_other_tools_forgive_is_read_with_one_warning(self):
        def in_base(body):
            return ARM.replace('<link name="base"/>', f'<link name="base">{body}</link>')

        def at_top(body):
            return ARM.replace("</robot>", body + "</robot>")

        for text, phrase in [
            (in_base("<visual><xacro:paint/><xacro:shine/></visual>"), "<xacro:paint>"),
            (at_top('<xacro:include filename="colours.xacro"/>'), "<xacro:include>"),
            (at_top(joint("weld", "world", "base", "fixed")), "parent 'world'"),
            (in_base('<visual name="R&D &amp; more"/>'), "bare '&'"),
            (ARM + "</robot>", "follows </robot>"),
            (
                ARM.replace("</joint>", "<motor/><gear/>" * 29 + "</joint>"),
                "115 more like it: gear",
            ),
        ]:
            with self.subTest(phrase):
                links = self.read_with_one_warning(text, phrase)
                self.assert_at(links["épaule"], [0.5, -0.25, 1])

    def test_infinite_limits_are_none(self):
        rig = self.write("r.urdf", one_joint('<limit lower="-inf" upper="inf"/>'))
        free = self.write("free.urdf", one_joint("", "continuous"))
        printed = [self.ikbench("inspect", "--rig", each).stdout for each in (rig, free)]
        self.assertEqual(*printed)

    def test_bad_joint_refuses_only_the_tasks_that_use_it(self):
        for body, phrase in [
            ('<limit lower="2.7" upper="-2.7"/>', "above its upper"),
            ('<limit lower="low" upper="1"/>', "finite number"),
            ('<axis xyz="0 0 0"/>', "axis is zero"),
            ('<mimic joint="absent"/>', "no such joint"),
            ('<mimic joint="pan"/>', "itself"),
            ('<mimic joint="j2"/>', "only hinges and sliders"),
        ]:
            extra = joint("pan", "base", "camera", body=body) + '<link name="camera"/>'
            extra += joint("echo", "base", "twin", body='<mimic joint="pan"/>')
            text = ARM.replace("</robot>", extra + '<link name="twin"/></robot>')
            task = "solve", "--rig", self.write("r.urdf", text), "--count", 1, "--tip"
            with self.subTest(phrase):
                done = self.ikbench(*task, "tool")
                self.assert_one_warning(done, "joint 'pan'", phrase)
                self.assertEqual(rows(done.stdout)[0]["outcome"], "solved")
                for tip in ["camera", "twin"]:
                    self.refused(*task, tip, saying=["joint 'pan'", phrase])

    def test_answer_that_takes_a_mimic_joint_past_its_limit_draws_one_warning(self):
        follows = '<mimic joint="j" multiplier="2"/>' + LIMIT
        sliders = joint("j", "a", "b", "prismatic"), joint("k", "b", "c", "prismatic", follows)
        task = "solve", "--rig", self.write("r.urdf", robot("abc", *sliders)), "--tip", "c"
        within = self.ikbench(*task, "--targets", self.write("t.csv", "x,y,z\n1.2,0,0\n"))
        self.assertEqual(within.stderr, "")
        past = self.ikbench(*task, "--targets", self.write("t.csv", "x,y,z\n2.1,0,0\n2.4,0,0\n"))
        self.assert_one_warning(past, "mimic joint 'k'", "1.4")

    def test_unit_on_only_some_columns_draws_a_warning(self):
        task = "solve", "--rig", self.write("r.urdf", ARM), "--tip", "tool", "--targets"
        for table, phrase in [
            ("x (mm),y,z\n100,200,300\n", "'y' has none and is read in metres"),
            ("x,y,z\n,,mm\n100,200,300\n", "'z' has a unit"),
            ("x,y,z,roll,pitch,yaw (deg)\n1,2,3,1,2,3\n", "'roll' has none and is read in radians"),
        ]:
            self.assert_one_warning(self.ikbench(*task, self.write("t.csv", table)), phrase)
        self.assertEqual(self.ikbench(*task, self.write("t.csv", "x (m),y,z\n1,2,3\n")).stderr, "")

    def test_names_stay_text_in_the_output(self):
        text = robot(["=1+1", "a,&quot;b"], joint("j", "=1+1", "a,&quot;b"))
        table = rows(self.ikbench("fk", "--rig", self.write("r.urdf", text)).stdout)
        self.assertEqual([row["name"] for row in table], ["'=1+1", 'a,"b'])

    def test_bad_files_are_refused_with_place_and_cause(self):
        laughs = '<!DOCTYPE r [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]>\n<robot name="&b;"/>'
        ab, ba, bc = joint("j", "a", "b"), joint("k", "b", "a"), joint("k", "b", "c")
        follows = '<mimic joint="{}"/>'.format
        mimics = joint("j", "a", "b", body=follows("k")), joint("k", "b", "c", body=follows("j"))
        for text, *phrases in [
            ("", "empty"),
            (ARM[:150], ":2:", "truncated"),
            (ARM.replace("</robot>", ""), "truncated"),
            (robot("ab", ab, ba), ":3:", "cycle"),
            (robot("abc", ab, ba), "cycle"),
            (robot("ab", joint("j", "b", "b")), "cycle"),
            (robot("abc", ab, joint("k", "c", "b")), ":3:", "child of both"),
            (robot("abc", *mimics), "cycle of mimic"),
            (robot("abb", ab), ":5:", "duplicate link 'b'"),
            (robot("abc", ab, ab), ":3:", "duplicate joint 'j'"),
            (robot("abc", bc), "both root links"),
            (robot(["base", "b"], joint("j", "bsae", "b")), ":2:", "did you mean 'base'"),
            (robot(""), "no <link>"),
            (one_joint(LIMIT, "revolut"), "did you mean 'revolute'"),
            (one_joint(follows("k")), "no such joint"),
            (one_joint('<origin xyz="0 nan 0"/>'), ":2:", "finite"),
            (one_joint('<origin rpy="0 1e999 0"/>'), "finite"),
            (one_joint('<origin xyz="0 0"/>'), "3 finite numbers"),
            (one_joint('<origin xyz="0 0 0 0"/>'), "3 finite numbers"),
            (one_joint('<origin xyz="0,0,1"/>'), "between spaces"),
            (one_joint('<axis xyz="0 0 0"/>'), ":2:", "axis is zero"),
            (one_joint('<limit lower="1" upper="-1"/>'), ":2:", "joint 'j'", "above its upper"),
            (one_joint('<origin xyz="${x} 0 0"/>'), "xacro '"),
            (robot("a", '<xacro:include filename="x"/>'), "> robot.urdf"),
            (laughs, ":1:", "entity"),
            (robot("a", "<x>" * 100000), ":2:", "limit of 256"),
            (robot(range(100002)), "limit of 100000"),
            ("<sdf/>", "<robot>"),
            ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        ]:
            with self.subTest(phrases):
                self.assert_file_refused("r.urdf", text, *phrases)

    def test_files_that_cannot_be_read_are_refused(self):
        self.refused("fk", "--rig", "absent.urdf", saying=["absent.urdf"])
        (self.folder / "folder.urdf").mkdir()
        self.refused("fk", "--rig", "folder.urdf", saying=["folder.urdf", "directory"])
        self.assert_file_refused("r.stl", "solid cube\n", "not URDF, MJCF, BVH")
        self.assert_file_refused("r.urdf", ARM.encode("utf-16")[:-1], "truncated")
        with (self.folder / "huge.urdf").open("wb") as sparse:
            sparse.truncate(2**30 + 1)
        self.refused("fk", "--rig", "huge.urdf", saying="limit of 1024 MiB")

    def test_inspect_prints_tree_limits_units_and_reach(self):
        printed = self.ikbench("inspect", "--rig", self.write("r.urdf", ARM)).stdout
        for phrase in ["units    metres", "reach    1, to tool", "j1: hinge about 1 0 0, -1 to 1"]:
            self.assertIn(phrase, printed)
        tree = [line.split()[0] for line in printed.split("\n\n")[1].splitlines()]
        self.assertEqual(tree, ["link", "base", "épaule", "tool"])


if __name__ == "__main__":
    unittest.main()
