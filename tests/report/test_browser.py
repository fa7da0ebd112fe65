"""Loads the page in headless Chromium."""

from browser import Browser, main
from stores import StoreTest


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

        self.assertEqual(browser.complaints(), [])
        self.assertEqual(len(browser.fetched()), 1)


if __name__ == "__main__":
    main()
