"""Uses the player in headless Chromium, with a real pointer and keys."""

import json
import math

from browser import Browser, main
from ikbench_testing import rows
from run_testing import UNTIMED, RunTest

WALK = ["humanoid-walk", "--count", "600"]
HOSTILE = "</script><img src=x onerror=alert(1)>"
KEY_CODES = {" ": 32, "End": 35, "Home": 36, "ArrowLeft": 37, "ArrowRight": 39}
SHIFT = 8

ARM = f"""name: arm
rig:
  joints:
    - {{name: {json.dumps(HOSTILE)}, link: upper, type: hinge, axis: [0, 0, 1]}}
    - {{name: elbow, link: lower, type: hinge, axis: [0, 1, 0], position: [1, 0, 0]}}
    - {{name: hand, link: hand, type: fixed, position: [1, 0, 0]}}
goals: {{tip: hand, match: position}}
targets: {{from: path, count: 20, frames: 20}}
solvers: [lm]
"""


def find(selector):
    return f"document.querySelector({json.dumps('.player ' + selector)})"


class Player(RunTest):
    def watch(self, page):
        self.browser = Browser(self.folder / "profile")
        self.addCleanup(self.browser.close)
        size = {"width": 1200, "height": 1000, "deviceScaleFactor": 1, "mobile": False}
        self.browser.call("Emulation.setDeviceMetricsOverride", **size)
        self.browser.open(self.folder / page)
        self.browser.evaluate(f"{find('')}.scrollIntoView()")
        self.browser.wait_until(f"{find('.stage canvas')} !== null")

    def text(self, selector):
        return self.browser.evaluate(f"{find(selector)}.textContent")

    def frame(self):
        return self.browser.evaluate(f"{find('[type=range]')}.valueAsNumber")

    def picture(self):
        return self.browser.evaluate(f"{find('.stage > :last-child canvas')}.toDataURL()")

    def drag(self, node, start=0.5, end=0.5):
        """Between two shares of the node's width."""
        box = self.browser.evaluate(f"{node}.getBoundingClientRect().toJSON()")
        for kind, share in (("Pressed", start), ("Moved", end), ("Released", end)):
            place = {"x": box["x"] + share * box["width"], "y": box["y"] + box["height"] / 2}
            held = {"button": "left", "buttons": int(kind != "Released"), "clickCount": 1}
            self.browser.call("Input.dispatchMouseEvent", type=f"mouse{kind}", **place, **held)

    def click(self, label):
        buttons = "[...document.querySelectorAll('.player button')]"
        self.drag(f"{buttons}.find(each => each.textContent === '{label}')")

    def press(self, key, modifiers=0):
        code = KEY_CODES.get(key) or ord(key.upper())
        for kind in ("keyDown", "keyUp"):
            event = {"key": key, "windowsVirtualKeyCode": code, "modifiers": modifiers}
            self.browser.call("Input.dispatchKeyEvent", type=kind, **event)

    def judge(self, scenario, answers, name):
        lines = [",".join(f'"{key}"' for key in answers[0])]
        lines += [",".join(map(str, row.values())) for row in answers]
        self.write("answers.csv", "\n".join(lines))
        self.ikbench("judge", *scenario, "--answers", "answers.csv", "--out", "run", "--name", name)

    def test_it_plays_scrubs_and_jumps_to_a_planted_pop(self):
        self.ikbench("run", *WALK, "--solver", "lm", *UNTIMED, "--out", "run")
        answers = rows(self.ikbench("solve", *WALK, "--solver", "lm").stdout)
        for row in answers[4 * 120 + 50 :]:  # the last clip, which only its faults get kept
            row["RightLeg"] = float(row["RightLeg"]) + math.radians(20)
        self.judge(WALK, answers, HOSTILE)
        self.watch("run/report.html")

        opening = self.picture()
        self.click("Play")
        self.browser.wait_until(f"{find('[type=range]')}.valueAsNumber > 5")
        self.click("Pause")
        self.drag(find("[type=range]"), 0.1, 0.75)
        self.assertEqual(self.text(".clock"), "frame 89, 1.48 s")
        self.assertNotEqual(self.picture(), opening)
        self.press("ArrowRight")
        self.assertEqual(self.frame(), 90)
        self.press("Home")
        self.assertEqual(self.picture(), opening)

        self.drag(find(".stage"), 0.4, 0.5)
        self.assertNotEqual(self.picture(), opening)
        self.press("0")
        self.assertEqual(self.picture(), opening)
        self.press("ArrowLeft", SHIFT)
        self.assertNotEqual(self.picture(), opening)
        panels = f"{find('.stage')}.children.length"
        self.assertEqual(self.browser.evaluate(panels), 3)
        self.press("o")
        self.assertEqual(self.browser.evaluate(panels), 1)

        self.click("Worst pop")
        self.assertIn(self.frame(), (50, 51))  # going and stopping
        said = self.text(".status")
        self.assertTrue(said.startswith(f"Worst pop: {HOSTILE}, RightLeg, 20°, at frame 5"), said)
        self.assertEqual(self.text("option:checked"), f"Clip 4: the worst of {HOSTILE}")
        self.assertIn("pop: RightLeg", self.text(".caption"))
        self.press("Home")
        self.press("n")
        self.assertEqual(self.frame(), 50)

        self.assertEqual(self.browser.complaints(), [])
        self.assertEqual(len(self.browser.fetched()), 1)

    def test_a_robot_is_where_its_joints_put_it_and_its_jump_names_the_joint(self):
        self.write("arm.yaml", ARM)
        angles = [(0.01 * frame + 2 * (frame >= 12), -0.5) for frame in range(20)]
        self.judge(["arm.yaml"], [{HOSTILE: a, "elbow": b} for a, b in angles], "leaper")
        self.watch("run/report.html")
        self.click("Worst jump")
        self.assertIn(f"leaper, {HOSTILE}, ", self.text(".status"))
        self.assertEqual(self.frame(), 12)

        hands = self.browser.evaluate(f"""{{
            const data = JSON.parse({find("script")}.textContent);
            const excerpt = new Excerpt(data.excerpts[0], data.outcomes);
            excerpt.open();
            const {{ tool }} = excerpt.scene.goals[0];
            Array.from(excerpt.times, (_, frame) => excerpt.answers[0].point(tool, frame));
        }}""")
        for (turn, bend), hand in zip(angles, hands, strict=True):
            out = 1 + math.cos(bend)
            left, up, ahead = out * math.sin(turn), -math.sin(bend), out * math.cos(turn)
            self.assertLess(math.dist(hand, [left / 2, up / 2, ahead / 2]), 2e-4)  # in reaches
        self.assertEqual(self.browser.complaints(), [])

    def test_explain_steps_through_a_collision_among_obstacles(self):
        shelf = ["panda-shelf", "--count", "4", "--solver", "free=lm:avoid=off"]
        self.ikbench("run", *shelf, *UNTIMED, "--out", "run")
        unsolved = rows(self.ikbench("explain", "run").stdout)
        problem = next(row["problem"] for row in unsolved if row["outcome"] == "colliding")
        printed = self.ikbench("explain", "run", "--problem", problem).stdout
        self.watch(printed.split()[-1])
        self.assertIn("colliding", self.text(".caption"))
        self.assertIn("obstacle", self.text("figcaption"))
        answer = self.picture()
        self.drag(find("[type=range]"), 0.001, 0.001)
        self.assertEqual(self.text(".clock"), "the start")
        self.assertNotEqual(self.picture(), answer)
        self.assertEqual(self.browser.complaints(), [])


if __name__ == "__main__":
    main()
