"""Headless Chromium, driven through its DevTools pipe."""

import json
import os
import shutil
import subprocess
import sys
import time
import unittest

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

    def wait_until(self, expression):
        deadline = time.monotonic() + 60
        while not self.evaluate(expression):
            assert time.monotonic() < deadline, expression
            time.sleep(0.02)

    def complaints(self):
        return self.seen("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded")

    def fetched(self):
        urls = [each["request"]["url"] for each in self.seen("Network.requestWillBeSent")]
        return [url for url in urls if not url.startswith("data:")]

    def close(self):
        self.session = {}
        self.send("Browser.close")
        self.process.communicate()


def main():
    if not CHROMIUM:
        print("chromium is not on the PATH, and IKBENCH_CHROMIUM does not name it")
        sys.exit(77)  # meson's status for a skipped test
    unittest.main()
