"""Prints the time and peak memory of reading each format at three sizes, ten times apart.

A measurement, not a test. Usage: measure_scaling.py IKBENCH
"""

import json
import os
import struct
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

BONES = 60


def urdf(joints: int) -> bytes:
    parts = (
        f'<link name="l{i + 1}"/><joint name="j{i}" type="revolute"><parent link="l{i}"/>'
        f'<child link="l{i + 1}"/><origin xyz="0 0 0.1"/><limit lower="-1" upper="1"/></joint>\n'
        for i in range(joints)
    )
    return f'<robot name="r"><link name="l0"/>\n{"".join(parts)}</robot>'.encode()


def bvh(frames: int) -> bytes:
    bone = "{ OFFSET 0 1 0 CHANNELS 3 Zrotation Xrotation Yrotation\n"
    tree = "".join(f"{'JOINT' if i else 'ROOT'} b{i} {bone}" for i in range(BONES)) + "}" * BONES
    motion = f"MOTION\nFrames: {frames}\nFrame Time: 0.01\n"
    return (f"HIERARCHY\n{tree}\n{motion}" + ("12.345 " * 3 * BONES + "\n") * frames).encode()


def glb(frames: int) -> bytes:
    data = struct.pack(f"<{frames}f", *(i / 100 for i in range(frames)))
    data += struct.pack("<4f", 0, 0, 0.6, 0.8) * frames * BONES
    floats = {"bufferView": 0, "componentType": 5126, "count": frames}
    turns = [{**floats, "type": "VEC4", "byteOffset": (4 + 16 * i) * frames} for i in range(BONES)]
    channels = [{"sampler": i, "target": {"node": i, "path": "rotation"}} for i in range(BONES)]
    samplers = [{"input": BONES, "output": i} for i in range(BONES)]
    document = {
        "asset": {"version": "2.0"},
        "nodes": [*({"children": [i]} for i in range(1, BONES)), {}],
        "animations": [{"channels": channels, "samplers": samplers}],
        "accessors": [*turns, {**floats, "type": "SCALAR"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(data)}],
        "buffers": [{"byteLength": len(data)}],
    }
    text = json.dumps(document).encode()
    text += b" " * (-len(text) % 4)
    chunks = struct.pack("<I4s", len(text), b"JSON") + text
    chunks += struct.pack("<I4s", len(data), b"BIN\0") + data
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


def table(count: int) -> bytes:
    return ("j0\n" + "0.12345678901234567\n" * count).encode()


def measure(words: list[str]) -> str:
    """The least of three runs. GNU time reports the memory: a child of ours would inherit ours."""
    results = []
    for _ in range(3):
        start = time.perf_counter()
        done = subprocess.run(
            ["time", "-f", "%M", *words],
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},
            check=True,
        )
        results.append((time.perf_counter() - start, int(done.stderr)))
    seconds, kibibytes = min(results)
    return f"{seconds * 1000:.0f} ms, {kibibytes / 1024:.0f} MiB"


def main(ikbench: str, folder: Path) -> None:
    (folder / "rig").write_bytes(urdf(1))
    cases: list[tuple[Callable[[int], bytes], int, list[str]]] = [
        (urdf, 900, ["--rig"]),
        (bvh, 1000, ["--rig"]),
        (glb, 1000, ["--rig"]),
        (table, 10000, ["--rig", str(folder / "rig"), "--joints"]),
    ]
    print("start-up:", measure([ikbench, "fk", "--rig", str(folder / "rig")]))
    for make, usual, flags in cases:
        for size in [usual, 10 * usual, 100 * usual]:
            (folder / "input").write_bytes(make(size))
            print(f"{make.__name__} {size}:", measure([ikbench, "fk", *flags, f"{folder}/input"]))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
