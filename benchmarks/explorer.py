"""How long the explorer keeps a visitor waiting, in real Chromium, and a class of twenty on one server."""

import io
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from typing import Any

import psutil

import gesl
from benchmarks.tables import print_table
from gesl.inspection.runs import Result, train_run
from gesl.method import Settings
from gesl.model_selection.splits import Parts
from tests.explorer import files
from tests.explorer.driver import Visitor, chromium, served

DEMOS = ("words", "digits", "glycans")
PAGES = ("Costs", "ϕ-space", "Reasonable points", "Guarantees", "Train")
PUPILS, WORDS_EACH = 20, 1_500

_PICTURE = """() => { const first = document.querySelector('.js-plotly-plot, .gallery');
    return first?.querySelector('.cartesianlayer, .card')?.innerHTML }"""
_NEW_PICTURE = f"""old => {{ const now = ({_PICTURE})();
    return now && now !== old && !document.querySelector('.outdated, [class*=st-key-progress]') }}"""


def _wait_after(visitor: Visitor, action: Callable[[], Any]) -> float:
    """Seconds from the action until the page's first figure is drawn anew, and is not marked as outdated."""
    old = visitor.page.evaluate(_PICTURE)
    started = time.perf_counter()
    action()
    visitor.page.wait_for_function(_NEW_PICTURE, arg=old)
    seconds = time.perf_counter() - started
    visitor.settle()
    return seconds


def _first_result(browser: Any, url: str, demo: str) -> Visitor:
    visitor = Visitor(browser, f"{url}?demo={demo}")
    visitor.page.wait_for_function(_NEW_PICTURE, arg="")
    return visitor


def waits(browser: Any, demo: str) -> list[str]:
    with tempfile.TemporaryDirectory() as no_kernels:
        started = time.perf_counter()
        with served(NUMBA_CACHE_DIR=no_kernels, GESL_HOME=no_kernels) as server:
            _first_result(browser, server.url, demo).context.close()
            first_ever = time.perf_counter() - started
        started = time.perf_counter()
        with served(NUMBA_CACHE_DIR=no_kernels, GESL_HOME=no_kernels) as server:
            visitor = _first_result(browser, server.url, demo)
            later = time.perf_counter() - started
            visitor.settle()
            beta = [_wait_after(visitor, lambda: visitor.nudge("beta")) for _ in range(3)]
            lam = [_wait_after(visitor, lambda: visitor.nudge("lam")) for _ in range(3)]
            pages = [[_wait_after(visitor, visitor.page_link(title).click) for title in PAGES] for _ in range(2)]
            visitor.context.close()
    medians = [*map(statistics.median, (beta, lam, *pages)), max(map(max, pages))]
    return [demo, f"{first_ever:.0f} s", f"{later:.1f} s", *(f"{seconds:.2f} s" for seconds in medians)]


def _expected(content: bytes) -> Result:
    run = train_run(Parts.of(gesl.read(io.BytesIO(content)), 0), Settings())
    return Result(run, run.curve.best)


def classroom(browser: Any) -> Iterator[list[Any]]:
    """Each pupil uploads other words under one file name, and all open the Train page together."""
    lists = [files.table(files.sampled("words", WORDS_EACH, seed)) for seed in range(PUPILS)]
    with served() as server:
        pupils = []
        for content in lists:
            pupils.append(Visitor(browser, server.url + "data").settle().upload(files.payload("words.csv", content)))
            pupils[-1].sees("split at each comma").settle()
        links = [pupil.page_link("Train") for pupil in pupils]
        started = time.perf_counter()
        for link in links:
            link.dispatch_event("click")
        for pupil in pupils:
            pupil.sees("GESL accuracy")
        seconds, memory = time.perf_counter() - started, psutil.Process(server.process.pid).memory_info().rss
        shown = [(pupil.figure("GESL accuracy"), pupil.figure("GESL size")) for pupil in pupils]
        runs = [pupil.settle().main.locator(".listing tbody tr").count() for pupil in pupils]
    expected = [(f"{result.accuracy:.1%}", str(result.size)) for result in map(_expected, lists)]
    right = sum(ours == theirs and count == 1 for ours, theirs, count in zip(shown, expected, runs, strict=True))
    yield [PUPILS, right, f"{seconds:.0f} s", f"{memory / 1e6:,.0f} MB"]
    assert right == PUPILS


def main() -> None:
    with chromium() as browser:
        columns = ("Demo", "First-ever start", "Later start", "New β", "New λ", "Page, first", "Page, again", "Slowest")
        print_table(columns, (waits(browser, demo) for demo in DEMOS))
        print_table(("Visits", "With their own right result", "Until the last", "Server's memory"), classroom(browser))


if __name__ == "__main__":
    main()
