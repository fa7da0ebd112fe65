"""A small robot whose clearances can be worked out by hand."""

import json

from ikbench_testing import CommandTest, rows

BALL = '<sphere radius="0.1"/>'


def collision(geometry, xyz="0 0 0", rpy="0 0 0"):
    return (
        f'<collision><origin xyz="{xyz}" rpy="{rpy}"/><geometry>{geometry}</geometry></collision>'
    )


def joint(name, parent, child, kind="prismatic", xyz="0 0 0", axis="1 0 0", limits=(-3, 3)):
    return (
        f'<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>'
        f'<origin xyz="{xyz}"/><axis xyz="{axis}"/>'
        f'<limit lower="{limits[0]}" upper="{limits[1]}"/></joint>\n'
    )


def robot(links, *joints):
    written = "".join(f'<link name="{name}">{inside}</link>\n' for name, inside in links.items())
    return f'<robot name="r">\n{written}{"".join(joints)}</robot>\n'


def gantry(**shapes):
    """`head` slides along x on `carriage`, which slides along y. `finger` slides up from `head`."""
    links = dict.fromkeys(["ground", "base", "carriage", "head", "finger"], "")
    return robot(
        {**links, "head": collision(BALL), **shapes},
        joint("mount", "ground", "base", "fixed", xyz="0 0 1"),
        joint("y", "base", "carriage", axis="0 1 0"),
        joint("x", "carriage", "head"),
        joint("lift", "head", "finger", axis="0 0 1", limits=(0, 1)),
    )


class ModelTest(CommandTest):
    def task(self, urdf=None, base="base"):
        return ["--rig", self.write("r.urdf", urdf or gantry()), "--base", base, "--tip", "head"]

    def yaml(self, name, content):
        return self.write(name, json.dumps(content))

    def scenario(self, collisions, urdf=None, **keys):
        self.write("r.urdf", urdf or gantry())
        task = {"rig": "r.urdf", "base": "base", "goals": [{"tip": "head"}]}
        return self.yaml("s.yaml", {**task, "collisions": collisions, **keys})

    def judged(self, *words, places):
        """The judge's rows for the head at each x and y."""
        targets = self.write("t.csv", "x,y,z\n" + "".join(f"{x},{y},0\n" for x, y in places))
        answers = self.write("a.csv", "x,y\n" + "".join(f"{x},{y}\n" for x, y in places))
        return rows(
            self.ikbench("judge", *words, "--targets", targets, "--answers", answers).stdout
        )

    def assert_clearance(self, expected, *words, at=(0, 0)):
        (row,) = self.judged(*words, places=[at])
        self.assertAlmostEqual(float(row["clearance"]), expected, places=9)

    def public_problem(self, name):
        return self.public_rig("").parent / "problems" / name
