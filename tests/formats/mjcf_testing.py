"""What the tests of MJCF share: the helper programs' rows, and random models."""

import collections
import itertools
import subprocess

import numpy as np


def rows_by_kind(program, model):
    done = subprocess.run([program, model], capture_output=True, text=True, check=False)
    if done.returncode != 0:
        raise AssertionError(f"{program} refused {model}: {done.stderr}")
    found = collections.defaultdict(list)
    for line in done.stdout.splitlines():
        kind, *cells = line.split("\t")
        found[kind].append(cells)
    return found


def element(tag, *children, **attributes):
    """Attributes that are None are left out, and `cls` stands for `class`."""
    words = [tag]
    for key, value in attributes.items():
        if value is not None:
            text = " ".join(map(str, np.atleast_1d(value)))
            words.append(f'{"class" if key == "cls" else key}="{text}"')
    return f"<{' '.join(words)}>{''.join(children)}</{tag}>\n"


class RandomModel:
    """Writes a model that draws on every feature, in several files, through `write`."""

    CLASSES = ("main", "outer", "inner", "other")
    INERTIA = '<inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/>'

    def __init__(self, seed, write, name, attaches=True):
        self.random = np.random.default_rng(seed)
        self.write, self.name = write, name
        self.count = 0
        self.scalars, self.bodies = [], []
        self.degrees = self.chance(0.5)
        self.part = RandomModel(seed + 1000, write, name + "-part", False) if attaches else None
        self.path = write(name + ".xml", self.model())

    def chance(self, share):
        return self.random.random() < share

    def pick(self, options):
        return options[self.random.integers(len(options))]

    def maybe(self, value):
        return value if self.chance(0.5) else None

    def vector(self, count=3):
        return self.random.uniform(-1, 1, count)

    def angles(self, count):
        return self.vector(count) * (170 if self.degrees else 3)

    def fresh(self, word):
        self.count += 1
        return f"{word}{self.count}"

    def placement(self):
        turn = self.pick(
            [
                {},
                {"quat": self.vector(4)},
                {"axisangle": [*self.vector(), *self.angles(1)]},
                {"euler": self.angles(3)},
                {"xyaxes": self.vector(6)},
                {"zaxis": self.vector()},
                {"zaxis": [0, 0, -1]},
            ]
        )
        return {"pos": self.maybe(self.vector()), **turn}

    def defaults(self, name, *nested):
        joint = element(
            "joint",
            axis=self.maybe(self.vector()),
            pos=self.maybe(self.vector()),
            ref=self.maybe(self.vector(1)),
            type=self.maybe(self.pick(["hinge", "slide"])),
        )
        geom = element(
            "geom",
            size=self.random.uniform(0.01, 0.1, 3 if name == "main" else self.pick([1, 2])),
            contype=self.maybe(self.pick([0, 1, 2])),
            **self.placement(),
        )
        site = element("site", **self.placement())
        return element("default", *nested, joint, geom, site, cls=name)

    def joint(self):
        name = self.fresh("j")
        self.scalars.append(name)
        return element(
            "joint",
            name=name,
            cls=self.maybe(self.pick(self.CLASSES)),
            type=self.maybe(self.pick(["hinge", "slide"])),
            axis=self.maybe(self.vector()),
            pos=self.maybe(self.vector()),
            ref=self.maybe(self.vector(1)),
            range=self.maybe(np.sort(self.angles(2))),
            limited=self.pick([None, None, "false", "auto"]),
        )

    def geom(self):
        kind = self.pick(["sphere", "capsule", "cylinder", "box"])
        spans = kind != "sphere" and self.chance(0.4)
        return element(
            "geom",
            type=kind,
            cls=self.maybe(self.pick(self.CLASSES)),
            size=self.maybe(self.random.uniform(0.01, 0.1, self.pick([1, 2, 3]))),
            conaffinity=self.maybe(self.pick([0, 2])),
            **({"fromto": self.vector(6), "pos": [0, 0, 0]} if spans else self.placement()),
        )

    def framed(self, text):
        while self.chance(0.3):
            inherited = self.maybe(self.pick(self.CLASSES))
            text = element("frame", text, childclass=inherited, **self.placement())
        return text

    def included(self, text):
        if not self.chance(0.2):
            return text
        name = f"{self.name}-pieces/{self.fresh('piece')}.xml"
        self.write(name, element("mujocoinclude", text))
        return element("include", file=name)

    def joints(self, depth):
        if depth == 0 and self.chance(0.3):
            free = element("joint", name=self.fresh("free"), type="free")
            return self.pick([free, element("freejoint", name=self.fresh("free"))])
        if self.chance(0.2):
            ball = element("joint", name=self.fresh("ball"), type="ball", pos=self.vector())
            return element("joint", name=self.fresh("j"), type="slide") + self.framed(ball)
        return "".join(self.framed(self.joint()) for _ in range(self.pick([0, 1, 1, 2, 3])))

    def body(self, depth):
        name = self.fresh("b")
        self.bodies.append(name)
        parts = [self.INERTIA, self.joints(depth), self.framed(self.geom())]
        site = element("site", name=self.fresh("s"), **self.placement())
        parts.append(self.framed(site))
        for _ in range(self.pick([1, 2]) if depth < 3 else 0):
            parts.append(self.included(self.framed(self.body(depth + 1))))
        inherited = self.maybe(self.pick(self.CLASSES))
        return element("body", *parts, name=name, childclass=inherited, **self.placement())

    def copies(self):
        """Its names change, so no equality or exclusion outside it refers to them."""
        scalars, bodies = list(self.scalars), list(self.bodies)
        attach = element("attach", model="part", body=self.part.bodies[1], prefix="p/")
        text = self.framed(self.body(3)) + self.framed(attach)
        for count in (2, self.pick([2, 10])):
            text = element(
                "replicate",
                text,
                count=count,
                offset=self.vector(),
                euler=self.maybe(self.angles(3)),
                sep=self.maybe("-"),
            )
            text = text if count == 2 else self.framed(text)
        self.scalars, self.bodies = scalars, bodies
        return element("body", self.INERTIA, text, name="holder", **self.placement())

    def equalities(self):
        names = list(self.random.permutation(self.scalars))[:3]
        return [
            element("joint", joint1=one, joint2=other, polycoef=self.maybe(self.vector(2)))
            for one, other in itertools.pairwise(names)
        ]

    def model(self):
        order = "".join(self.pick("xyzXYZ") for _ in range(3))
        angle = self.pick([None, "degree"]) if self.degrees else "radian"
        classes = self.defaults("outer", self.defaults("inner")), self.defaults("other")
        sections = [
            self.defaults("main", *classes),
            element("worldbody", self.framed(self.body(0)), self.geom()),
            self.included(element("worldbody", self.body(0))),
            element("compiler", angle=angle, eulerseq=order),
            element("size", memory="50M"),
        ]
        if self.part:
            sections.append(element("asset", element("model", name="part", file=self.part.path.name)))
            sections.append(element("worldbody", self.copies()))
        one, other = self.random.choice(self.bodies, 2, replace=False)
        sections.append(element("contact", element("exclude", body1=one, body2=other)))
        return element("mujoco", *sections, element("equality", *self.equalities()))
