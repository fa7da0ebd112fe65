"""fk against values that other programs computed for public files."""

import struct
import sys
import unittest
from collections import defaultdict

import numpy as np
from formats_testing import FormatTest, numbers, position
from ikbench_testing import rows

HAS_FBX = "fbx" in sys.argv


def grouped(table, *keys):
    groups = defaultdict(list)
    for row in table:
        groups[tuple(row[key] for key in keys)].append(row)
    return groups.items()


class PublicRigs(FormatTest):
    def expectations(self, folder, ending=".fk.csv"):
        """Each rig of a folder, with its expected values."""
        tables = sorted(self.public_rig(folder).glob("*" + ending))
        self.assertTrue(tables)
        for table in tables:
            stem = table.name.removesuffix(ending)
            (rig,) = [p for p in table.parent.glob(stem + ".*") if p.suffix not in (".csv", ".bin")]
            yield rig, rows(table.read_text())

    def check(self, rig, error, bound):
        print(f"{rig.name}: worst error {error:.2g}", file=sys.stderr)
        self.assertLessEqual(error, bound, rig.name)

    def test_urdf_links_match_pinocchio(self):
        for rig, expected in self.expectations("urdf"):
            joints = [row for row in expected if row["kind"] == "joint"]
            cases = [case for _, case in grouped(joints, "case")]
            lines = [[row["name"] for row in cases[0]], *([r["v0"] for r in c] for c in cases)]
            table = self.write("joints.csv", "".join(",".join(line) + "\n" for line in lines))
            done = self.ikbench("fk", "--rig", rig, "--joints", table)
            found = {(row["row"], row["name"]): row for row in rows(done.stdout)}
            links = [row for row in expected if row["kind"] == "link"]
            self.assertEqual(len(found), len(links))
            errors = []
            for link in links:
                ours = numbers(found[link["case"], link["name"]], [*"xyz", "qx", "qy", "qz", "qw"])
                theirs = numbers(link, [f"v{i}" for i in range(7)])
                ours[3:] *= np.sign(ours[3:] @ theirs[3:])
                errors.append(np.abs(ours - theirs))
            self.check(rig, np.max(errors), 1e-9)

    def check_bones(self, rig, poses):
        """`poses` pairs fk's flags with the bones' positions. Errors are in the rig's size."""
        size = np.ptp([position(row) for row in self.fk(rig).values()], axis=0).max()
        errors = []
        for words, bones in poses:
            found = self.fk(rig, *words)
            errors += [np.linalg.norm(position(found[b["joint"]]) - position(b)) for b in bones]
        self.check(rig, np.max(errors) / size, 1e-5)

    def check_bvh(self, ending, *words):
        for rig, expected in self.expectations("bvh", ending):
            frames = grouped(expected, "frame")
            self.check_bones(rig, [(["--frame", n, *words], bones) for (n,), bones in frames])

    def test_bvh_frames(self):
        self.check_bvh(".fk.csv")

    def test_bvh_positions_option_gives_the_other_reading(self):
        self.check_bvh(".fk-add.csv", "--bvh-positions", "add")
        self.check_bvh(".fk-replace.csv", "--bvh-positions", "replace")

    def check_clips(self, folder, clip_key):
        for rig, expected in self.expectations(folder):
            poses = [
                ([] if clip == "rest" else ["--clip", clip, "--time", time], bones)
                for (clip, time), bones in grouped(expected, clip_key, "time")
            ]
            self.check_bones(rig, poses)

    def test_gltf_clips(self):
        self.check_clips("gltf", "animation")

    @unittest.skipUnless(HAS_FBX, "built without FBX")
    def test_fbx_clips(self):
        self.check_clips("fbx", "animation_name")

    @unittest.skipUnless(HAS_FBX, "built without FBX")
    def test_binary_fbx_with_a_nan_or_cut_short_is_refused(self):
        content = self.public_rig("fbx/pab_walk.fbx").read_bytes()
        height = struct.pack("<d", 101.35906982421875)
        self.assert_file_refused("a.fbx", content.replace(height, b"\xff" * 8), "not finite")
        self.assert_file_refused("a.fbx", content[:500000], "truncated")

    def test_xacro_is_refused_with_the_command_that_expands_it(self):
        rig = self.public_rig("urdf/panda_arm_macro.xacro")
        self.refused("fk", "--rig", rig, saying=f"xacro '{rig}' > robot.urdf")


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
