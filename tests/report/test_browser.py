"""Loads the page in headless Chromium, driven through its DevTools pipe."""

import json
import os
import shutil
import subprocess
import sys
import unittest

from stores import StoreTest

CHROMIUM = shutil.which(os.environ.get("IKBENCH_CHROMIUM", "chromium"))
FLAGS = [
    "--headless",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--remote-debugging-pipe",
] + (["--no-sandbox"] if os.geteuid() == 0 else [])


class Browser:
    def __init__(self, profile):
        # Chromium reads commands from descriptor 3, and answers on 4.
        shell = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh"]
        self.process = subprocess.Popen(
            [*shell, CHROMIUM, *FLAGS, f"--user-data-dir={profile}"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
        )
        self.events, self.session = [], {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def send(self, method, **params):
        message = {"id": 1, "method": method, "params": params} | self.session
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        self.process.stdin.flush()

    def receive(self):
        message = bytearray()
        while (byte := self.process.stdout.read(1)) not in (b"\0", b""):
            message += byte
        self.events.append(json.loads(message))
        return self.events[-1]

    def call(self, method, **params):
        self.send(method, **params)
        while "id" not in (reply := self.receive()):
            pass
        return reply["result"]

    def open(self, path):
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.call("Page.navigate", url=path.as_uri())
        while not self.seen("Page.loadEventFired"):
            self.receive()

    def seen(self, *methods):
        return [event["params"] for event in self.events if event.get("method") in methods]

    def evaluate(self, expression):
        reply = self.call("Runtime.evaluate", expression=expression, returnByValue=True)
        assert "exceptionDetails" not in reply, reply
        return reply["result"].get("value")

    def close(self):
        self.session = {}
        self.send("Browser.close")
        self.process.communicate()


class PageInBrowser(StoreTest):
    def test_it_loads_without_errors_sorts_and_switches_tabs(self):
        names = ["<script>alert(1)</script>", "b", "a"]
        store = self.store().scenario()
        store.everything(names)
        store.db.execute("DELETE FROM latencies WHERE variant = 2")
        store.db.execute("UPDATE timings SET ns_per_solve = 90 WHERE variant = 3")
        self.ikbench("report", "run")
        browser = Browser(self.folder / "profile")
        self.addCleanup(browser.close)
        browser.open(self.folder / "run/report.html")

        def click(selector, label):
            found = f"[...document.querySelectorAll('{selector}')]"
            browser.evaluate(f"{found}.find(each => each.textContent === '{label}').click()")

        def sorted_by(label):
            click("#table-arm-results th button", label)
            cells = "document.querySelectorAll('#table-arm-results td.name')"
            return browser.evaluate(f"[...{cells}].map(cell => cell.textContent)")

        def is_shown(name):
            return browser.evaluate(f"document.querySelector('#table-{name}').offsetHeight > 0")

        self.assertEqual(sorted_by("Time per solve"), ["a", names[0], "b"])  # 90 ns, 500 ns, 1 µs
        self.assertEqual(sorted_by("Time per solve"), ["b", names[0], "a"])
        self.assertEqual(sorted_by("Solver"), [names[0], "a", "b"])
        for _ in range(2):
            self.assertEqual(sorted_by("Latency p50")[-1], "b")
        self.assertFalse(is_shown("arm-outcomes"))
        click("#arm .tabs button", "Outcomes")
        self.assertTrue(is_shown("arm-outcomes"))

        faults = ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")
        self.assertEqual(browser.seen(*faults), [])
        fetched = [each["request"]["url"] for each in browser.seen("Network.requestWillBeSent")]
        self.assertEqual(len([url for url in fetched if not url.startswith("data:")]), 1)


if __name__ == "__main__":
    if not CHROMIUM:
        print("chromium is not on the PATH, and IKBENCH_CHROMIUM does not name it")
        sys.exit(77)  # meson's status for a skipped test
    unittest.main()
