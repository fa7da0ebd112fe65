"""What a run keeps for the player, and what the page then holds."""

import json
import re
import shutil
import unittest

from ikbench_testing import SOURCE, rows
from run_testing import UNTIMED, RunTest

# Too few iterations to keep up, so that the clips differ in their faults.
ROUGH = ["--solver", "ccd:iterations=2"]
ARM = "extends: limb-pole\nname: reach\ncharacter: {frames: 20}\ntargets: {count: 1320}"
EXCERPTS = (
    "SELECT solver, clip, first_frame, opening, severity, json, track FROM excerpts"
    " JOIN excerpt_scenes ON hash = scene JOIN variants ON id = variant ORDER BY 1, 2, 3"
)


def marks(track, kind):
    return track["marks"].get(kind, {"at": []})["at"]


class Excerpts(RunTest):
    def players(self, page):
        text = (self.folder / page).read_text()
        found = re.findall('<script type="application/json">(.*?)</script>', text)
        return [json.loads(each) for each in found]

    def test_the_marks_are_the_frames_that_the_figures_count(self):
        solvers = ["--solver", "rough=fabrik", "--solver", "lm"]
        self.ikbench("run", "humanoid-walk", "--count", 120, *solvers, *UNTIMED, "--out", "r")
        [player] = self.players("r/report.html")
        [excerpt] = player["excerpts"]
        tracks = dict(zip([s["name"] for s in player["solvers"]], excerpt["tracks"], strict=True))
        self.assertTrue(marks(tracks["rough"], "pop"))
        for row in self.summary("r"):
            pops = marks(tracks[row["label"]], "pop")
            self.assertAlmostEqual(len(pops) / 118, float(row["pop_rate"]), 6)

    def test_shards_and_added_solvers_keep_the_openings_and_worst_clip_of_a_whole_run(self):
        self.write("reach.yaml", ARM)
        words = ["run", "reach.yaml", *UNTIMED]
        self.ikbench(*words, *ROUGH, "--solver", "two-bone", "--out", "whole")
        for part in range(3):
            self.ikbench(*words, *ROUGH, "--shard", f"{part}/3", "--out", part)
        self.ikbench("merge", 0, 1, 2, "--out", "merged")
        self.ikbench("run", "--add", "--solver", "two-bone", *UNTIMED, "--out", "merged")
        kept = self.query("whole", EXCERPTS)
        self.assertEqual(self.query("merged", EXCERPTS), kept)
        self.assertEqual([row[1] for row in kept if row[3]], [0, 1, 2] * 2)
        [worst] = [row for row in kept if not row[3] and row[0] == ROUGH[1]]
        self.assertGreater(worst[4], max(row[4] for row in kept if row[3] and row[0] == ROUGH[1]))
        scenes = "SELECT COUNT(*) FROM excerpt_scenes"
        self.assertEqual(self.value("merged", scenes), len({row[1] for row in kept}))

    def test_a_long_path_keeps_its_opening_and_the_stretch_with_its_jump(self):
        self.write(
            "long.yaml",
            "name: long\ngoals: {tip: end, match: position}\n"
            "rig: {joints: [{name: pivot, type: hinge, axis: z},"
            " {name: end, type: fixed, position: [1, 0, 0]}]}\n"
            "targets: {from: path, count: 4000, frames: 4000}",
        )
        self.write("a.csv", "pivot\n" + "0\n" * 3900 + "1\n" * 100)
        self.ikbench("judge", "long.yaml", "--answers", "a.csv", "--out", "r", "--name", "mine")
        [player] = self.players("r/report.html")
        self.assertEqual(
            [each["title"] for each in player["excerpts"]],
            ["Clip 0, frames 0 to 3599", "Clip 0, frames 3600 to 3999: the worst of mine"],
        )
        stretch = player["excerpts"][1]
        [(frame, link, _)] = marks(stretch["tracks"][0], "jump")
        self.assertEqual((frame, stretch["scene"]["names"][link]), (300, "pivot"))

    def test_a_recording_is_kept_whole_and_a_tail_fills_its_strip(self):
        self.write(
            "tail.yaml",
            f"name: tail\nrig: {self.public_rig('gltf/Fox.glb')}\nbase: b_Hip_01\n"
            "goals: {tip: b_Tail03_014, match: position}\n"
            "targets: {from: clip, clip: Run, count: 100}",
        )
        self.ikbench("run", "tail.yaml", "--solver", "lm", *UNTIMED, "--out", "r")
        whole = self.players("r/report.html")[0]["excerpts"][0]
        self.assertEqual(whole["title"], "Whole recording")
        frames = self.value("r", "SELECT recording_frames FROM scenarios")
        self.assertEqual(whole["scene"]["frames"], frames)
        widths = "SELECT MAX(x) - MIN(x) FROM sketches WHERE kind = 'source' GROUP BY frame"
        self.assertTrue(all(0.6 < width < 1.3 for (width,) in self.query("r", widths)))
        strips = rows((self.folder / "r/figures/tail-strips.csv").read_text())
        self.assertEqual(list(dict.fromkeys(row["panel"] for row in strips)), ["Source", "LM+"])

    def test_explain_plays_the_clip_that_the_run_kept_and_opens_at_the_problem(self):
        self.ikbench("run", "path.yaml", *ROUGH, *UNTIMED, "--out", "r")
        page = self.ikbench("explain", "r", "--problem", 14).stdout.split()[-1]
        clip, iterations = self.players(page)[0]["excerpts"]
        self.assertEqual(clip["scene"]["opens_at"], 4)
        self.assertEqual(clip["tracks"], self.players("r/report.html")[0]["excerpts"][1]["tracks"])
        self.assertEqual(iterations["scene"]["frames"], 4)  # the start, and budgets 0 to 2

    def test_the_page_leaves_out_what_does_not_fit_and_refuses_damage(self):
        self.ikbench("run", "path.yaml", *UNTIMED, "--out", "r")
        padded = "UPDATE excerpts SET track = track || PRINTF('%13000000s', '') WHERE clip = 1"
        self.query("r", padded)
        self.ikbench("report", "r")
        titles = [each["title"][:6] for each in self.players("r/report.html")[0]["excerpts"]]
        self.assertEqual(titles[:2], ["Clip 0", "Clip 2"])
        self.assertIn("the player leaves out 1 of", (self.folder / "r/report.html").read_text())
        self.query("r", "UPDATE excerpts SET track = '{' WHERE clip = 0")
        self.refused("report", "r", saying="damaged: an excerpt is not JSON")

    def test_a_run_of_format_one_has_no_player(self):
        shutil.copytree(SOURCE / "tests/run/format-1", self.folder / "old")
        self.ikbench("report", "old")
        self.assertNotIn("player", (self.folder / "old/report.html").read_text())


if __name__ == "__main__":
    unittest.main()
