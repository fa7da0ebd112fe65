"""Writes small FBX files, as text and as binary, from one description."""

import struct
import zlib

import numpy as np

SECOND = 46186158000
STEPPED, LINEAR, CUBIC = 0x2, 0x4, 0x8
STORED, AUTOMATIC, TCB = CUBIC | 0x400, CUBIC | 0x100, CUBIC | 0x200


def record(name, *values, children=None):
    return name, values, children


def properties(named):
    rows = [record("P", key, "", "", "", *np.atleast_1d(to).tolist()) for key, to in named.items()]
    return record("Properties70", children=rows)


def curve(times, values, flags=LINEAR, attributes=(0, 0, 0, 0), after=None):
    """The records of a curve whose keys all share their flags and attributes."""
    records = [
        record("KeyTime", np.round(np.multiply(times, SECOND)).astype("<i8")),
        record("KeyValueFloat", np.array(values, "<f4")),
        record("KeyAttrFlags", np.array([flags], "<i4")),
        record("KeyAttrDataFloat", np.array(attributes, "<f4")),
        record("KeyAttrRefCount", np.array([len(times)], "<i4")),
    ]
    if after:
        rule = [record("Type", ord(after[0])), record("Repetition", after[1])]
        records.append(record("Post-Extrapolation", children=rule))
    return records


def text_of(name, values, children):
    def spell(value):
        if isinstance(value, np.ndarray):
            numbers = value.view("<i4") if name == "KeyAttrDataFloat" else value
            return f"*{len(value)} {{\na: {','.join(map(str, numbers))}\n}}"
        if isinstance(value, tuple):
            return '"{}::{}"'.format(*value)
        return f'"{value}"' if isinstance(value, str) else str(value)

    below = "" if children is None else " {\n" + "".join(text_of(*c) for c in children) + "}"
    return f"{name}: {', '.join(map(spell, values))}{below}\n"


def bytes_of(value):
    if isinstance(value, np.ndarray):
        letter = {"<i8": b"l", "<i4": b"i", "<f4": b"f"}[value.dtype.str]
        data = zlib.compress(value.tobytes()) if len(value) > 1 else value.tobytes()
        return letter + struct.pack("<III", len(value), len(value) > 1, len(data)) + data
    if isinstance(value, str | tuple):
        data = (value if isinstance(value, str) else "{1}\0\1{0}".format(*value)).encode()
        return b"S" + struct.pack("<I", len(data)) + data
    return (
        b"L" + struct.pack("<q", value)
        if isinstance(value, int)
        else struct.pack("<cd", b"D", value)
    )


def binary_of(records, offset, header):
    data = b""
    for name, values, children in records:
        encoded = b"".join(map(bytes_of, values))
        start = offset + len(data) + header.size + len(name) + len(encoded)
        below = b"" if children is None else binary_of(children, start, header)
        data += header.pack(start + len(below), len(values), len(encoded), len(name))
        data += name.encode() + encoded + below
    return data + bytes(header.size)


class Scene:
    """Three bones, of which `arm` and `hand` take more properties."""

    def __init__(self, arm=None, hand=None, template=None):
        self.objects, self.links, self.template = [], [], template or {}
        root = self.bone("root", 0, {"Lcl Translation": (0, 5, 0)})
        self.arm = self.bone("arm", root, arm or {})
        self.hand = self.bone("hand", self.arm, {"Lcl Translation": (1, 2, 3)} | (hand or {}))

    def add(self, kind, name, subclass, children):
        number = 2**60 + len(self.objects)
        self.objects.append(record(kind, number, (kind, name), subclass, children=children))
        return number

    def link(self, member, owner, *to):
        self.links.append(record("C", "OP" if to else "OO", member, owner, *to))
        return member

    def bone(self, name, parent, named):
        return self.link(self.add("Model", name, "LimbNode", [properties(named)]), parent)

    def stack(self, name, **named):
        return self.add("AnimationStack", name, "", [properties(named)])

    def layer(self, stack, **named):
        return self.link(self.add("AnimationLayer", "", "", [properties(named)]), stack)

    def key(self, layer, target, name, **signals):
        """Each signal is a curve or a constant."""
        constants = {f"d|{key}": to for key, to in signals.items() if not isinstance(to, list)}
        node = self.link(self.add("AnimationCurveNode", "", "", [properties(constants)]), layer)
        self.link(node, target, name)
        for key, signal in signals.items():
            if isinstance(signal, list):
                self.link(self.add("AnimationCurve", "", "", signal), node, f"d|{key}")
        return self

    def animate(self, name, **signals):
        return self.key(self.layer(self.stack("wave")), self.arm, name, **signals)

    def records(self, version):
        template = record("PropertyTemplate", "FbxNode", children=[properties(self.template)])
        return [
            record("FBXHeaderExtension", children=[record("FBXVersion", version)]),
            record(
                "GlobalSettings", children=[properties({"UnitScaleFactor": 0.1, "TimeMode": 6})]
            ),
            record("Definitions", children=[record("ObjectType", "Model", children=[template])]),
            record("Objects", children=self.objects),
            record("Connections", children=self.links),
        ]

    def text(self, version=7400):
        return "; FBX 7.4.0 project file\n" + "".join(text_of(*r) for r in self.records(version))

    def binary(self, version=7400):
        opening = b"Kaydara FBX Binary  \0\x1a\0" + struct.pack("<I", version)
        header = struct.Struct("<QQQB" if version >= 7500 else "<IIIB")
        return opening + binary_of(self.records(version), len(opening), header)
