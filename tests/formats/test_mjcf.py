"""MJCF without MuJoCo: couplings, warnings, refusals, limits and shapes. See also test_mujoco.py."""

import sys
import unittest

import numpy as np
from formats_testing import FormatTest
from ikbench_testing import rows
from mjcf_testing import element, rows_by_kind

LIST_GEOMETRY = sys.argv[1]
ARM = """<mujoco>
  <!-- pièce -->
  <worldbody>
    <body name="upper" pos="0 0 1">
      <joint name="shoulder" axis="0 1 0" range="-90 90"/>
      <body name="lower" pos="0.5 0 0">
        <joint name="elbow" axis="0 1 0" pos="-0.1 0 0"/>
        <site name="tool" pos="0.4 0 0"/>
      </body>
    </body>
  </worldbody>
</mujoco>
"""


def model(bodies, *sections):
    return element("mujoco", element("worldbody", bodies), *sections)


def body(inner="", **attributes):
    return element("body", inner, **attributes)


def sliders(*equalities):
    """Bodies a, b and c, each on a slider along x of its own name."""
    extras = {"a": {"ref": 1}, "b": {"range": [-1, 1]}, "c": {}}
    joints = {n: element("joint", name=n, type="slide", axis="1 0 0", **extras[n]) for n in extras}
    bodies = "".join(body(joint, name=name) for name, joint in joints.items())
    return model(bodies, element("equality", *equalities))


def coupling(first, second, polycoef=None, **more):
    return element("joint", joint1=first, joint2=second, polycoef=polycoef, **more)


class MjcfTest(FormatTest):
    def read(self, text):
        return rows_by_kind(LIST_GEOMETRY, self.write("m.xml", text))

    def warned(self, text, *phrases):
        self.assert_one_warning(self.ikbench("fk", "--rig", self.write("m.xml", text)), *phrases)

    def test_the_root_element_tells_the_format(self):
        urdf = '<?xml version="1.0"?><!-- <mujoco> --><robot><link name="a"/><mujoco/></robot>'
        for name, text, kind in (("a.xml", urdf, "urdf"), ("a.urdf", ARM, "mjcf")):
            described = self.ikbench("inspect", "--rig", self.write(name, text)).stdout
            self.assertRegex(described, rf"format +{kind}")

    def test_it_reads_however_saved(self):
        self.assert_reads_however_saved(ARM, ".xml")

    def test_a_site_is_a_tip(self):
        rig, targets = self.write("arm.xml", ARM), self.write("t.csv", "x,y,z\n0.6,0,1.3\n")
        done = self.ikbench("solve", "--rig", rig, "--tip", "tool", "--targets", targets)
        (answer,) = rows(done.stdout)
        joints = self.write("j.csv", f"shoulder,elbow\n{answer['shoulder']},{answer['elbow']}\n")
        self.assert_at(self.fk(rig, "--joints", joints)["tool"], [0.6, 0, 1.3], 1e-5)

    def test_a_joint_that_has_a_leader_leads_the_next_equality(self):
        """a - 1 = 0.5 + 2 b, and a - 1 = 3 c."""
        rig = self.write("m.xml", sliders(coupling("a", "b", "0.5 2"), coupling("a", "c", "0 3")))
        links = self.fk(rig, "--joints", self.write("j.csv", "b\n0.2\n"))
        for name, x in (("a", 0.9), ("b", 0.2), ("c", 0.3)):
            self.assert_at(links[name], [x, 0, 0])

    def test_a_follower_bounds_its_leader_and_one_joint_alone_is_held(self):
        read = self.read(sliders(coupling("b", "c", "0 -4"), coupling("a", None, "0.5")))
        ranges = {name: [float(end) for end in ends] for name, _, *ends in read["joint"]}
        self.assertEqual((ranges["c"], ranges["a"]), ([-0.25, 0.25], [1.5, 1.5]))

    def test_an_inactive_equality_couples_nothing(self):
        read = self.read(sliders(coupling("a", "b", active="false")))
        self.assertEqual({joint[1] for joint in read["joint"]}, {""})

    def test_what_is_not_modelled_is_named(self):
        self.warned(sliders(coupling("a", "b", "0 1 2")), "joint 'a'", "not linear")
        self.warned(sliders(coupling("a", "b"), coupling("b", "a", "0 2")), "already couple")
        self.warned(sliders('<connect body1="a" body2="c"/>'), "loop closures", "'a'", "'c'")
        self.warned(sliders('<tendon tendon1="t"/>'), "<tendon> equality on 't'")
        self.warned(model(body('<joint type="ball" range="0 60"/>')), "narrowed", "42.9")
        self.warned(model(body(qaut="0 1 0 0")), "m.xml:1", "'qaut'", "did you mean 'quat'")
        self.warned(model(body("<jiont/>")), "did you mean 'joint'")
        self.warned(model(body('<site name="a"/>', name="a")), "'a#site'")

    def test_bad_models_are_refused_by_cause(self):
        cases = {
            "no <body>": model(""),
            "duplicate name 'a'": model(body(name="a") + body(name="a")),
            "duplicate name 'j'": model(body('<joint name="j"/>' * 2)),
            "pos must be 3 finite": model(body(pos="1 2")),
            "not 'nan 0 0'": model(body(pos="nan 0 0")),
            "quat is zero": model(body(quat="0 0 0 0")),
            "two rotations": model(body(quat="1 0 0 0", euler="0 0 0")),
            "parallel": model(body(xyaxes="1 0 0 2 0 0")),
            "axis is zero": model(body('<joint axis="0 0 0"/>')),
            "did you mean 'slide'": model(body('<joint type="slider"/>')),
            "lower limit first": model(body('<joint range="1 0"/>')),
            "autolimits": model(body('<joint range="0 1"/>'), '<compiler autolimits="false"/>'),
            "no class 'arm'": model(body("<joint/>", childclass="arm")),
            "child of the world": model(body(body("<freejoint/>"))),
            "no other": model(body("<freejoint/><joint/>")),
            "align": model(body('<freejoint align="true"/>')),
            "belongs in a <body>": model("<joint/>"),
            "<composite>": model(body('<composite type="cable"/>')),
            "<flexcomp>": model('<flexcomp name="f"/>'),
            "global": model(body(), '<compiler coordinate="global"/>'),
            "eulerseq": model(body(), '<compiler eulerseq="rpy"/>'),
            "no joint 'd'": sliders(coupling("a", "d")),
            "whole count": model(element("replicate", body(), count=1.5)),
            "no <model> asset 'arm'": model('<attach model="arm" prefix="a"/>'),
            "file that includes this one": "<mujocoinclude/>",
            "truncated": ARM[:150],
            "DOCTYPE": '<!DOCTYPE m [<!ENTITY a "b">]>' + ARM,
        }
        for phrase, text in cases.items():
            with self.subTest(phrase):
                self.assert_file_refused("bad.xml", text, phrase)

    def test_includes_are_bounded_and_faults_name_the_included_file(self):
        def including(name, times=1):
            return element("mujoco", element("include", file=name) * times)

        self.assert_file_refused("a.xml", including("absent.xml"), "absent.xml")
        self.assert_file_refused("a.xml", including("."), "not an ordinary file")
        self.write("b.xml", including("./a.xml"))
        self.assert_file_refused("a.xml", including("b.xml"), "b.xml:1", "includes itself")
        self.write("b.xml", "\n\n" + model(body(pos="1")))
        self.refused("fk", "--rig", "a.xml", saying="b.xml:3")
        for depth in range(20):
            self.write(f"deep{depth}.xml", including(f"deep{depth + 1}.xml"))
            self.write(f"wide{depth}.xml", including(f"wide{depth + 1}.xml", 10 * (depth < 8)))
        self.refused("fk", "--rig", "deep0.xml", saying="limit of 16")
        self.refused("fk", "--rig", "wide0.xml", saying="limit of 10000")
        assets = '<asset><model name="me" file="a.xml"/></asset>'
        self.assert_file_refused("a.xml", model('<attach model="me"/>', assets), "includes itself")

    def test_copies_are_bounded(self):
        for inner in ("<light/>" * 50, body()):
            copies = element("replicate", element("replicate", inner, count=9999), count=9999)
            self.assert_file_refused("a.xml", model(copies), "than the limit")

    def test_meshes_are_named_but_never_opened(self):
        sections = """<compiler meshdir="parts"/><default><mesh scale="2 2 2"/></default>
            <asset><mesh file="hand.stl" refpos="0 0 1"/></asset>"""
        geoms = '<geom type="mesh" mesh="hand"/><geom size="1" contype="0" conaffinity="0"/>'
        ((_, fault, mesh, _, *values),) = self.read(model(body(geoms), sections))["shape"]
        self.assertEqual((fault, mesh), ("", str(self.folder / "parts/hand.stl")))
        self.assertEqual(list(map(float, values[:10])), [0, 0, -2, 0, 0, 0, 1, 2, 2, 2])

    def test_other_geoms_become_a_shape_or_a_fault(self):
        geoms = """<geom type="plane"/><geom type="ellipsoid" size="3 1 2"/>
            <geom type="hfield"/><geom type="box" size="1"/><geom type="mesh" mesh="gone"/>"""
        plane, ellipsoid, *faulty = self.read(model(body(geoms)))["shape"]
        self.assertEqual(float(plane[6]) + float(plane[13]), 0)  # its top is the plane
        turn = [0, 0.5**0.5, 0, 0.5**0.5]
        np.testing.assert_allclose(np.array(ellipsoid[7:], float), [*turn, 0, 0, 1, 2])
        for shape, phrase in zip(faulty, ("hfield", "3 positive", "no mesh 'gone'"), strict=True):
            self.assertRegex(shape[1], f"m.xml:2: .*{phrase}")

    def test_a_pair_collides_whatever_the_filters(self):
        def solid(name, inner=""):
            geom = element("geom", name=name, size=1, contype=0, conaffinity=0)
            return body("<joint/>" + geom + inner, name=name)

        pairs = '<contact><pair geom1="a" geom2="b"/><pair geom1="b" geom2="c"/></contact>'
        read = self.read(model(solid("a", solid("b")) + solid("c") + solid("d"), pairs))
        self.assertEqual([shape[0] for shape in read["shape"]], ["a", "b", "c"])
        self.assertEqual(read["excluded"], [["a", "c"]])


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
