"""A real server on loopback, and a visitor in real Chromium. The benchmarks use them too."""

import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

ROOT = Path(__file__).resolve().parents[2]
PATIENCE = int(os.environ.get("GESL_TEST_PATIENCE", "120")) * 1000  # the first run on a machine compiles the kernels

_QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"]
_GROUPS = {
    "Start": ("Workbench", "Data", "Triage", "Projects"),
    "Inspect": ("Train", "Costs", "ϕ-space", "Reasonable points"),
    "Use": ("Try it", "Your own costs"),
    "Trust": ("Scores", "Guarantees", "Compare"),
}
_IS_IDLE = """() => document.querySelector('[data-testid=stApp]')?.dataset.testScriptState === 'notRunning'
    && document.querySelector('h1, .st-key-bench-head')
    && !document.querySelector('[class*=st-key-progress], [data-testid=stSkeleton], [data-stale=true]')
    && !document.querySelector('.chart[aria-busy=true]')"""

expect.set_options(timeout=PATIENCE)


class Server:
    def __init__(self, process, port, log):
        self.process, self.port, self.url, self._log = process, port, f"http://127.0.0.1:{port}/", log

    @property
    def log(self):
        return self._log.read_text()


@contextmanager
def served(
    *arguments, command=(sys.executable, "-m", "gesl", "app", "--no-browser", "--port"), folder=ROOT, port=None,
    **variables,
):  # fmt: skip
    """Unless told otherwise, it has an empty data folder, and the jobs of a closed tab stop at once."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = port or probe.getsockname()[1]
    with tempfile.TemporaryDirectory() as scratch, (log := Path(scratch, "log")).open("w") as output:
        variables = {"GESL_HOME": str(Path(scratch, "home")), "GESL_GRACE_SECONDS": "0"} | variables
        process = subprocess.Popen(
            [*command, str(port), *arguments], cwd=folder, env=os.environ | variables, stdout=output, stderr=output,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
        )  # fmt: skip
        try:
            while not _answers(port):
                assert process.poll() is None, log.read_text()
                time.sleep(0.05)
            yield Server(process, port, log)
        finally:
            process.kill()
            process.wait()


def _answers(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port), 1):
        return True
    return False


def chromium_path():
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


@contextmanager
def chromium():
    """The system's, or else Playwright's own."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path(), args=_QUIET)
        try:
            yield browser
        finally:
            browser.close()


def _centre(mark):
    box = mark.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


class Visitor:
    def __init__(self, browser, url, **options):
        self.context = browser.new_context(**{"viewport": {"width": 1280, "height": 720}} | options)
        self.context.set_default_timeout(PATIENCE)
        self.page, self.requests = self.context.new_page(), []
        self.page.on("request", lambda request: self.requests.append(request.url))
        self.page.goto(url)
        self.main = self.page.get_by_test_id("stMain")

    def settle(self):
        """Until nothing has been running for a moment. No page may show a traceback."""
        calm = 0
        while calm < 3:
            self.page.wait_for_function(_IS_IDLE)
            self.page.wait_for_timeout(120)
            calm = calm + 1 if self.page.evaluate(_IS_IDLE) else 0
        return self._without_traceback()

    def sees(self, text):
        found = self.main.get_by_text(text).or_(self.page.get_by_test_id("stException"))
        expect(found.filter(visible=True).first).to_be_visible()
        return self._without_traceback()

    def _without_traceback(self):
        shown = self.page.get_by_test_id("stException").all_inner_texts()
        assert not shown, shown
        return self

    def page_link(self, title):
        group = next((group for group, titles in _GROUPS.items() if title in titles), "Learn")
        self.page.get_by_test_id("stTopNavSection").filter(has_text=group, visible=True).first.click()
        links = self.page.get_by_test_id("stTopNavDropdownLink")
        return links.filter(has=self.page.get_by_text(title, exact=True), visible=True)

    def go(self, title):
        self.page_link(title).click()
        expect(self.page.locator("h1")).to_have_text(title)
        return self.settle()

    def click(self, name):
        self.page.get_by_role("button", name=name).filter(visible=True).first.click()
        return self

    def choose(self, box, option):
        (field := self.page.get_by_role("combobox", name=box)).scroll_into_view_if_needed()
        self.page.wait_for_timeout(150)  # a scroll that is still going on would close the list
        field.click()
        self.page.get_by_role("option", name=option).first.click()
        return self

    def knob(self, setting):
        return self.page.locator(f"[class*='st-key-setting-{setting}-']").get_by_role("slider")

    def nudge(self, setting, key="ArrowRight"):
        self.knob(setting).press(key)
        return self

    def upload(self, *files):
        self.main.locator("input[type=file]").first.set_input_files(files)
        return self

    def download(self, name, folder):
        with self.page.expect_download() as started:
            self.click(name)
        started.value.save_as(path := folder / started.value.suggested_filename)
        return path

    @property
    def status(self):
        return self.page.locator(".st-key-status")

    def figure(self, name):
        return self.main.locator(".figure").filter(has_text=name).first.locator(".value").inner_text()

    def plot(self, index=0):
        """The traces of a figure, once it is drawn."""
        drawn = self.main.locator(".js-plotly-plot").nth(index)
        expect(drawn.locator(".main-svg").first).to_be_attached()
        return drawn.evaluate(
            "plot => plot._fullData.map(t => ({name: t.name, type: t.type, points: t.x?.length ?? 0}))"
        )

    def click_on(self, mark):
        mark.scroll_into_view_if_needed()
        return self._click_at(*_centre(mark))

    def click_cell(self, source, target):
        """Of the first cost map, by the names on its axes."""
        plot = self.main.locator(".js-plotly-plot").filter(has=self.page.locator(".hm")).first
        row, column = (
            plot.locator(ticks).get_by_text(name, exact=True)
            for ticks, name in ((".ytick", source), (".xtick", target))
        )
        row.scroll_into_view_if_needed()
        return self._click_at(_centre(column)[0], _centre(row)[1])

    def _click_at(self, x, y):
        """Plotly clicks what it last hovered, and hovers late. So the pointer crosses no other mark on its way."""
        self.page.mouse.move(0, 0)
        expect(self.page.locator(".hovertext")).to_have_count(0)
        self.page.mouse.move(x, y)
        expect(self.page.locator(".hovertext").first).to_be_attached()
        self.page.mouse.click(x, y)
        return self

    def drag(self, area, path):
        """Along points that are given as shares of the area's width and height."""
        area.scroll_into_view_if_needed()
        box = area.bounding_box()
        places = [(box["x"] + x * box["width"], box["y"] + y * box["height"]) for x, y in path]
        self.page.mouse.move(*places[0])
        self.page.mouse.down()
        for place in places[1:]:
            self.page.mouse.move(*place, steps=2)
        self.page.mouse.up()
        return self
