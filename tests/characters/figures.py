"""Writes one small figure, and its walk, in the ways that files differ."""

import json
import math

# name, parent, offset in a T-pose with Y up, facing +Z
TRUNK = [
    ("Hips", None, (0, 0, 0)),
    ("Spine", "Hips", (0, 0.1, 0)),
    ("Chest", "Spine", (0, 0.25, 0)),
    ("Neck", "Chest", (0, 0.2, 0)),
    ("Head", "Neck", (0, 0.1, 0)),
]
SIDE = [
    ("*Shoulder", "Chest", (0.04, 0.14, 0)),
    ("*Arm", "*Shoulder", (0.14, 0, 0)),
    ("*ForeArm", "*Arm", (0.28, 0, 0)),
    ("*Hand", "*ForeArm", (0.26, 0, 0)),
    ("*Pelvis", "Hips", (0, 0, 0)),
    ("*UpLeg", "*Pelvis", (0.09, -0.05, 0)),
    ("*Leg", "*UpLeg", (0, -0.42, 0)),
    ("*Foot", "*Leg", (0, -0.4, 0)),
    ("*Toe", "*Foot", (0, -0.06, 0.13)),
]
BONES = TRUNK + [
    (name.replace("*", side), parent.replace("*", side), (sign * x, y, z))
    for side, sign in [("Left", 1), ("Right", -1)]
    for name, parent, (x, y, z) in SIDE
]
FRAMES = 90


def without(*parts):
    """The bones, less those whose names end so and all that hang from them."""
    kept = {}
    for name, parent, offset in BONES:
        if not name.endswith(parts) and (parent is None or parent in kept):
            kept[name] = (name, parent, offset)
    return list(kept.values())


def about(axis, degrees):
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    first, second = (axis + 1) % 3, (axis + 2) % 3
    matrix = [[float(row == column) for column in range(3)] for row in range(3)]
    matrix[first][first] = matrix[second][second] = cosine
    matrix[second][first], matrix[first][second] = sine, -sine
    return matrix


def transposed(matrix):
    return list(zip(*matrix))


def apply(matrix, vector):
    return [sum(a * b for a, b in zip(row, vector)) for row in matrix]


def product(left, right):
    return [apply(transposed(right), row) for row in left]


def walk(name, frame):
    """A bone's turn and shift."""
    sign = 1 if name.startswith("Left") else -1
    swing = sign * math.sin(frame / 10)
    turns = {
        "Arm": product(about(0, 20 * swing), about(2, -75 * sign)),
        "ForeArm": about(1, -sign * (30 - 10 * swing)),
        "UpLeg": about(0, -10 - 25 * swing),
        "Leg": about(0, 30 + 20 * sign * math.cos(frame / 10)),
    }
    turn = turns.get(name.removeprefix("Left").removeprefix("Right"), about(0, 0))
    return turn, (0, 0.9, 0.02 * frame) if name == "Hips" else (0, 0, 0)


def along_x(name):
    """A bone's frame in the T-pose, if its X axis points to its child."""
    if name.endswith(("Shoulder", "Arm", "Hand")):
        return about(2, 0 if name.startswith("Left") else 180)
    return about(2, -90 if name.endswith(("Leg", "Foot", "Toe")) else 90)


def bvh(bones=BONES, motion=walk, frame_of=lambda name: about(0, 0), frames=FRAMES):
    """Every bone has position keys, which replace its offset."""
    order = []

    def into_parent(parent):
        return transposed(frame_of(parent) if parent else about(0, 0))

    def block(name, parent, offset):
        order.append((name, parent, offset))
        below = "".join(block(*bone) for bone in bones if bone[1] == name)
        numbers = " ".join(f"{x:.9f}" for x in apply(into_parent(parent), offset))
        return (
            f"{'JOINT' if parent else 'ROOT'} {name}\n{{\nOFFSET {numbers}\n"
            "CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation\n"
            + (below or "End Site\n{\nOFFSET 0 0 0\n}\n")
            + "}\n"
        )

    def keys(frame, name, parent, offset):
        turn, shift = motion(name, frame)
        m = product(into_parent(parent), product(turn, frame_of(name)))
        place = apply(into_parent(parent), [a + b for a, b in zip(offset, shift)])
        angles = [math.atan2(m[1][0], m[0][0]), -math.asin(m[2][0]), math.atan2(m[2][1], m[2][2])]
        return " ".join(f"{x:.9f}" for x in [*place, *map(math.degrees, angles)])

    head = f"HIERARCHY\n{block(*bones[0])}MOTION\nFrames: {frames}\nFrame Time: {1 / 60:.15f}\n"
    return head + "".join(
        " ".join(keys(frame, *bone) for bone in order) + "\n" for frame in range(frames)
    )


def gltf(rename, **extensions):
    nodes = [
        {
            "name": rename(name),
            "translation": offset,
            "children": [i for i, bone in enumerate(BONES) if bone[1] == name],
        }
        for name, _, offset in BONES
    ]
    skins = [{"joints": list(range(len(nodes)))}]
    document = {"asset": {"version": "2.0"}, "nodes": nodes, "skins": skins}
    return json.dumps(document | {"extensions": extensions})
