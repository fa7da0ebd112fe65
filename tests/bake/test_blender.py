"""Opens bakes in Blender. With IKBENCH_TEST_PICTURES, a folder, it also renders them there."""

import json
import os
import re
import shutil
import subprocess
import unittest
from pathlib import Path

import numpy as np
from bake_testing import BakeTest
from ikbench_testing import rows
from scipy.spatial import KDTree

CESIUM_MAN = "../more-rigs/gltf/CesiumMan.glb"
KENNEY = "../more-rigs/fbx/kenney_character.fbx"
Y_UP = np.array([[1, 0, 0], [0, 0, 1], [0, -1, 0]])  # takes a row of such a file to Blender's axes


def gap_between(points, others):
    """The farthest that a point of either set is from the other set."""
    return max(KDTree(a).query(b)[0].max() for a, b in [(points, others), (others, points)])


def height(points):
    return np.ptp(points, axis=0)[2]


@unittest.skipUnless(shutil.which("blender"), "Blender is not installed")
class InBlender(BakeTest):
    def open(self, files, times):
        pictures = os.environ.get("IKBENCH_TEST_PICTURES")
        jobs = [
            {
                "file": str(self.folder / file),
                "times": list(times),
                "result": str(self.folder / f"{index}.json"),
                "picture": pictures and f"{pictures}/{Path(file).name}.png",
            }
            for index, file in enumerate(files)
        ]
        script = Path(__file__).with_name("in_blender.py")
        blender = ["blender", "--background", "--factory-startup", "--python-exit-code", "1"]
        done = subprocess.run(
            [*blender, "--python", script, "--", self.write("jobs.json", json.dumps(jobs))],
            env={**os.environ, "PATH": os.defpath},  # Blender looks there for its Python
            capture_output=True,
            text=True,
            check=False,
        )
        self.assertEqual(done.returncode, 0, done.stderr[-1500:])
        return [json.loads(Path(job["result"]).read_text()) for job in jobs]

    def assert_joints(self, name, opened, expected, size):
        if name.endswith(".bvh"):  # there Blender joins the words of a name
            expected = {bone.replace(" ", "_"): places for bone, places in expected.items()}
        worst = max(
            np.linalg.norm(
                [each["joints"][bone] for each in opened["moments"]] - places, axis=1
            ).max()
            for bone, places in expected.items()
        )
        print(f"{name}: {len(expected)} joints, the worst {worst / size:.1e} of the size off")
        self.assertLess(worst, 1e-4 * size, name)

    def check_character(self, rig, unit, rate, frames):
        source = self.public_rig(rig)
        own, other = (".glb", ".fbx") if rig.endswith(".glb") else (".fbx", ".glb")
        files = [f"{source.stem}-solved{ending}" for ending in (own, other, ".bvh")]
        how = ["vr-3-point", "--rig", source, "--solver", "lm", "--whole"]
        for file in files:
            self.ikbench("bake", *how, "--out", file)
        original, *bakes = self.open([source, *files], np.arange(frames) / rate)
        size = height(original["bound"])
        judged = self.judged_places(source, original["parents"])
        # The other bones follow these as in the source. BVH has them in double precision.
        every = self.places("--rig", files[-1], "--clip", 0)
        every = {bone: at @ Y_UP for bone, at in every.items() if not bone.endswith("/End")}
        self.assertEqual({len(at) for at in every.values()}, {frames})
        for file, opened in zip(files, bakes):
            expected = every | {bone: unit * at @ Y_UP for bone, at in judged.items()}
            self.assert_joints(file, opened, expected, size)

        for file, opened in zip(files[:2], bakes):
            self.assertLess(gap_between(opened["bound"], original["bound"]), 1e-5 * size, file)
            self.assertEqual(opened["images"], original["images"], file)
        skins = [
            np.array([each["vertices"] for each in f["moments"]]) for f in (original, *bakes[:2])
        ]
        moved = np.linalg.norm(skins[1] - skins[1][0], axis=2).max(axis=0)
        self.assertGreater(np.ptp(moved), 0.05 * size, "the mesh must bend, not only travel")
        self.assertGreater(abs(skins[1] - skins[0]).max(), 0.01 * size, "the old clip is playing")
        across = max(map(gap_between, skins[1], skins[2]))
        print(f"{files[1]}: the worst vertex {across / size:.1e} of the size off, of {size:.4g} m")
        self.assertLess(across, 1e-4 * size)

    def judged_places(self, source, parents):
        """From the hips on: the answers of `solve`, with the bones as long as the clip has them."""
        task = self.write("whole.yaml", "extends: vr-3-point\ncharacter: {frames: all, rate: clip}")
        answers = self.ikbench(
            "solve", task, "--rig", source, "--solver", "lm", "--count", 1
        ).stdout
        solved = [column.removesuffix(".qw") for column in rows(answers)[0] if ".qw" in column]
        roles = self.ikbench("inspect", "--rig", source).stdout
        hips = re.search(r"^hips +\w+ +(.+)", roles, re.MULTILINE)[1]
        posed = self.links("--rig", source, "--joints", self.write("answers.csv", answers))
        filed = self.links("--rig", source, "--frame", 0)
        places = {hips: posed[hips].places}
        for bone in solved[solved.index(hips) + 1 :]:
            above = parents[bone]
            offset = filed[above].turns.inv().apply(filed[bone].places - filed[above].places)
            places[bone] = places[above] + posed[above].turns.apply(offset[0])
        return places

    def test_a_glb_character(self):
        self.check_character(CESIUM_MAN, unit=1, rate=24, frames=49)

    def test_an_fbx_character(self):
        self.check_character(KENNEY, unit=0.01, rate=24, frames=17)

    def test_a_capture_in_centimetres_is_as_tall_as_its_source(self):
        source = self.public_rig("fbx/pab_walk.fbx")
        files = ["walk.glb", "walk.fbx", "walk.bvh"]
        for file in files:
            self.ikbench(
                "bake", "vr-6-point", "--rig", source, "--whole", "--source", "--out", file
            )
        filed = self.places("--rig", source, "--clip", 0)
        expected = {bone: 0.01 * at @ Y_UP for bone, at in filed.items()}
        for file, opened in zip(files, self.open(files, np.arange(41) / 30)):
            self.assert_joints(file, opened, expected, 1.8)

    def test_a_robot_has_z_up(self):
        how = ["panda-path", "--solver", "lm", "--count", 1]
        answers = self.write("answers.csv", self.ikbench("solve", *how).stdout)
        files = ["arm.glb", "arm.fbx", "arm.bvh"]
        for file in files:
            self.ikbench("bake", *how, "--out", file)
        baked = self.places("--rig", "arm.glb")
        judged = self.places("--rig", "panda", "--joints", answers)
        expected = {link: at[:20] for link, at in judged.items() if link in baked}
        step = float((self.folder / "arm.bvh").read_text().split("Frame Time:")[1].split()[0])
        for file, opened in zip(files, self.open(files, np.arange(20) * step)):
            self.assert_joints(file, opened, expected, 1)


if __name__ == "__main__":
    unittest.main()
