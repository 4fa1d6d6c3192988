"""How long the explorer keeps a visitor waiting, in real Chromium, beside a bare Streamlit page and the release."""

import argparse
import compileall
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

import psutil

from benchmarks.tables import print_table
from gesl.session.session import DRAWING_SECONDS
from tests.explorer.driver import PATIENCE, ROOT, Server, Visitor, chromium, served

RELEASE = "0dc19f6"
DEMOS = ("words", "digits", "glycans")
ROWS = ("starts", "moves", "predict", "visitors")
PAGES = ("Guarantees", "Costs", "ϕ-space")
VISITORS = 20
ROUNDS = 3

_MAIN = "[data-testid=stMain]"
_PANELS = [f".st-key-panel-{name}" for name in ("costs", "space", "accuracy", "points", "guarantees")]
_COSTS, _SPACE, _ACCURACY = _PANELS[:3]
_DRAWN = """place => document.querySelector(`${place} .js-plotly-plot`)?._fullData
    ?.map(trace => [trace.x, trace.y, trace.z]).join()"""
_REDRAWN = f"""([old, current]) => current.every(place => !document.querySelector(`${{place}} .outdated`))
    && Object.entries(old).every(([place, before]) => ![undefined, before].includes(({_DRAWN})(place)))"""
_BARE_PAGE = """
import plotly.graph_objects as go
import streamlit as st

height = st.slider("Height", 0, 10, key="setting-height-0")
st.plotly_chart(go.Figure(go.Scatter(x=[0, 1, 2], y=[1, height, 2])))
"""
# The server, with a line in its log for each fit. No slider rests at this β, so nothing solves it ahead of time.
_LINKED_BETA = 0.002
_COUNTING_SERVER = """
import gesl, gesl.cli
fit_path = gesl.GESLClassifier.fit_path
gesl.GESLClassifier.fit_path = lambda model, *data: print(f"fit {model.beta};", flush=True) or fit_path(model, *data)
gesl.cli.main()
"""


@dataclass
class Side:
    """One version on one demo, with its own projects and kernels, of which there are none at first."""

    folder: Path
    demo: str
    scratch: Path
    seconds: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    @property
    def is_released(self) -> bool:
        return self.folder != ROOT

    @property
    def variables(self) -> dict[str, str]:
        return {"GESL_HOME": str(self.scratch / "home"), "NUMBA_CACHE_DIR": str(self.scratch / "kernels")}

    def serve(self, **options: Any) -> AbstractContextManager[Server]:
        return served(folder=self.folder, **options, **self.variables)

    def gesl(self, *arguments: object) -> str:
        command = [sys.executable, "-m", "gesl", *map(str, arguments)]
        done = subprocess.run(command, cwd=self.folder, env=os.environ | self.variables, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def median(self, wait: str) -> float | None:
        return statistics.median(self.seconds[wait]) if self.seconds[wait] else None


@contextmanager
def _visiting(browser: Any, url: str) -> Iterator[Visitor]:
    visitor = Visitor(browser, url)
    try:
        yield visitor
    finally:
        visitor.context.close()


def _pause(server: Server) -> None:
    """Until the server has done all that it does unasked. It rests before that work, so a short lull is no end."""
    process, lull = psutil.Process(server.process.pid), DRAWING_SECONDS + 0.5
    while process.cpu_percent(lull) > 5 or any(one.status() != psutil.STATUS_ZOMBIE for one in process.children()):
        pass


def _until_drawn(visitor: Visitor, old: dict[str, Any], current: Sequence[str]) -> None:
    """Until the first figure in each place differs from the `old` one, and no `current` place is outdated."""
    visitor.page.wait_for_function(_REDRAWN, arg=[old, current])


def _time_move(side: Side, visitor: Visitor, action: Callable[[], Any], waits: dict[str, Sequence[str]]) -> None:
    """Each of the `waits` ends when its places are redrawn. One for several places also waits for every panel."""
    old = {place: visitor.page.evaluate(_DRAWN, place) for places in waits.values() for place in places}
    started = time.perf_counter()
    action()
    for wait, places in waits.items():
        _until_drawn(visitor, {place: old[place] for place in places}, _PANELS if places[1:] else places)
        side.seconds[wait].append(time.perf_counter() - started)


def time_bare_page(browser: Any, side: Side) -> None:
    (side.folder / "bare.py").write_text(_BARE_PAGE)
    flags = "--server.headless true --server.address 127.0.0.1 --browser.gatherUsageStats false --server.port"
    for _ in range(2):
        started = time.perf_counter()
        command = (sys.executable, "-m", "streamlit", "run", "bare.py", *flags.split())
        with side.serve(command=command) as server, _visiting(browser, server.url) as visitor:
            _until_drawn(visitor, {_MAIN: ""}, [])
            side.seconds["start"].append(time.perf_counter() - started)
            for _ in range(2):
                _pause(server)
                _time_move(side, visitor, partial(visitor.nudge, "height"), {"rerun": [_MAIN]})


@contextmanager
def timed_start(browser: Any, side: Side, name: str) -> Iterator[tuple[Server, Visitor]]:
    """From the command. The release shows nothing before its whole result."""
    started = time.perf_counter()
    with side.serve() as server, _visiting(browser, f"{server.url}?demo={side.demo}") as visitor:
        if not side.is_released:
            visitor.page.wait_for_selector(_COSTS)
            side.seconds[f"{name} data"].append(time.perf_counter() - started)
        for wait, places in (("picture", [_COSTS]), ("panels", [_SPACE, _ACCURACY])):
            _until_drawn(visitor, dict.fromkeys([_MAIN] if side.is_released else places, ""), [])
            side.seconds[f"{name} {wait}"].append(time.perf_counter() - started)
        _pause(server)
        yield server, visitor


def time_moves(side: Side, server: Server, visitor: Visitor) -> None:
    """The release shows its heat map on the Costs page, and that stands for its panels too."""
    costs, panels = ([_MAIN], [_MAIN]) if side.is_released else ([_COSTS], [_SPACE, _ACCURACY])

    def press(setting: str, key: str, waits: dict[str, Sequence[str]]) -> None:
        _time_move(side, visitor, partial(visitor.nudge, setting, key), waits)
        _pause(server)

    if side.is_released:
        visitor.go("Costs")
    # These keys take two steps, and so pass the neighbour that was solved ahead of time.
    new = {"heat map": costs, "panels": panels}
    for key, waits in (("PageUp", new), ("PageDown", {"back": panels}), ("PageDown", new)):
        press("beta", key, waits)
    for wait in ("neighbour", "back", "neighbour"):  # the middle one is where it began
        press("beta", "ArrowRight", {wait: panels})
    if side.is_released:
        visitor.go("ϕ-space")
    for _ in range(2):
        press("lam", "ArrowRight", {"lambda": panels})
    for title in PAGES:
        _time_move(side, visitor, visitor.page_link(title).click, {"page": [_MAIN]})
        _pause(server)


def time_predict(ours: Side, released: Side) -> None:
    """Both read one model, which the release saved. The first round may compile, and does not count."""
    released.scratch.mkdir(exist_ok=True)
    model, items = released.scratch / "model.json", released.scratch / "items.jsonl"
    released.gesl("fit", f"demo:{ours.demo}", "--lam", 10, "-o", model)
    items.write_text("".join(released.gesl("convert", f"demo:{ours.demo}").splitlines(keepends=True)[:100]))
    for wait in ("first predict", "predict", "predict"):
        for side in (ours, released):
            started = time.perf_counter()
            assert len(side.gesl("predict", model, items).splitlines()) == 100
            side.seconds[wait].append(time.perf_counter() - started)


def count_fits(browser: Any, side: Side) -> int:
    """All the tabs are open before any follows the link, so that they arrive together."""
    command = (sys.executable, "-c", _COUNTING_SERVER, "app", "--no-browser", "--port")
    with side.serve(command=command) as server:
        visitors = [Visitor(browser, "about:blank") for _ in range(VISITORS)]
        for visitor in visitors:
            visitor.page.goto(f"{server.url}?demo={side.demo}&beta={_LINKED_BETA}", wait_until="commit")
        for visitor in visitors:
            visitor.page.set_default_timeout(VISITORS * PATIENCE)  # all the tabs share the cores with the fit
            _until_drawn(visitor, {_ACCURACY: ""}, _PANELS)
            visitor.context.close()
        return server.log.count(f"fit {_LINKED_BETA};")


def verdicts(ours: Side, released: Side, bare: Side) -> Iterator[list[str]]:
    start, rerun = ("the bare start", bare.median("start")), ("the bare rerun", bare.median("rerun"))
    # A wait may take a multiple of another, and so many seconds more. Without another, that is the release's own.
    for title, wait, other, times, more in (
        ("Later start, to a trained picture", "later picture", start, 1.5, 0),
        ("Later start, to every panel", "later panels", start, None, 0),
        ("First start, to the data", "first data", start, 1.5, 0),
        ("First start, to a trained picture", "first picture", start, 3, 0),
        ("First start, to every panel", "first panels", start, None, 0),
        ("New β, to the heat map", "heat map", None, 1 / 3, 0),
        ("New β, to every panel", "panels", None, 1 / 2, 0),
        ("Neighbouring β", "neighbour", rerun, 1.5, 0.2),
        ("New λ", "lambda", rerun, 1.5, 0.2),
        ("Page switch", "page", rerun, 1.5, 0.2),
        ("`gesl predict`, 100 items", "predict", None, 1 / 2, 0),
    ):
        now, before = ours.median(wait), released.median(wait)
        name, measure = other or ("the release", before)
        if now is None or measure is None:
            continue
        target = ""
        if times is not None:
            limit = times * measure + more
            target = f"{times:.2g}×{f' + {more} s' if more else ''}, or {limit:.2f} s: "
            target += "met" if now <= limit else "missed"
        ratio = f"{now / measure:.2f}× {name} of {measure:.2f} s"
        yield [ours.demo, title, f"{now:.2f} s", f"{before:.2f} s" if before else "", ratio, target]


def measured(browser: Any, release: Path, demo: str, rows: Sequence[str]) -> Iterator[list[str]]:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        ours, released = Side(ROOT, demo, scratch / "ours"), Side(release, demo, scratch / "released")
        bare = Side(scratch, demo, scratch)
        # The sides take turns, since a machine's speed drifts.
        for _ in range(ROUNDS if {"starts", "moves"} & {*rows} else 0):
            time_bare_page(browser, bare)
            for side in (ours, released):
                shutil.rmtree(side.scratch, ignore_errors=True)
                if "starts" in rows:
                    with timed_start(browser, side, "first"):
                        pass
                with timed_start(browser, side, "later" if "starts" in rows else "unmeasured") as visit:
                    if "moves" in rows:
                        time_moves(side, *visit)
        if "predict" in rows:
            time_predict(ours, released)
        yield from verdicts(ours, released, bare)
        if "visitors" in rows:
            fits = count_fits(browser, ours)
            verdict = "met" if fits == 1 else "missed"
            yield [demo, f"Fits for {VISITORS} visitors of one link", str(fits), "", "", f"1: {verdict}"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--demos", nargs="+", default=DEMOS, help="By default: %(default)s.")
    parser.add_argument("--rows", nargs="+", default=ROWS, choices=ROWS, help="By default, all.")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name, chromium() as browser:
        archive, release = Path(name, "release.zip"), Path(name, "release")
        subprocess.run(["git", "archive", "--output", archive, RELEASE], cwd=ROOT, check=True)
        shutil.unpack_archive(archive, release)
        for folder in (ROOT, release):  # as an install would
            compileall.compile_dir(folder / "gesl", quiet=1)
        print_table(
            ("Demo", "Wait", "Now", RELEASE, "Ratio", "Target"),
            (row for demo in options.demos for row in measured(browser, release, demo, options.rows)),
        )


if __name__ == "__main__":
    main()
