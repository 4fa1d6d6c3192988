"""A model in use: its probabilities, rare classes, groups, long jobs and large files. For Linux.

`python -m benchmarks.use [TABLE ...]`, where a TABLE is probabilities, rare, families, long or million.
"""

import contextlib
import json
import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd

import gesl
from benchmarks.tables import print_table
from tests.use.made import changed, families, rare_french, text

Rows = Iterator[list[object]]
_LETTERS = "abcdefghijklmnopqrstuvwxyz"
_SEEDS = range(10)
# The peak that `getrusage` gives for a child is never below its parent's size.
_TELLING_ITS_PEAK = """
import atexit, sys, gesl.cli
atexit.register(lambda: sys.stderr.write(open("/proc/self/status").read()))
gesl.cli.main()
"""


class Ran(NamedTuple):
    out: str
    notices: str
    seconds: float
    megabytes: float


def gesl_command(line: str) -> Ran:
    """In a process of its own, so that the peak is its own."""
    started = time.perf_counter()
    done = subprocess.run([sys.executable, "-c", _TELLING_ITS_PEAK, *line.split()], capture_output=True, text=True)
    if done.returncode:
        raise SystemExit(done.stderr)
    kibibytes = int(done.stderr.partition("VmHWM:")[2].split()[0])
    return Ran(done.stdout, done.stderr, time.perf_counter() - started, kibibytes * 1024 / 1e6)


def spread(values: list[float], form: str) -> str:
    return f"{np.mean(values):{form}} ({min(values):{form}} to {max(values):{form}})"


def probabilities() -> Rows:
    for demo in ("words", "digits"):
        for method in ("gesl", "profiles"):
            errors, reached = [], []
            for seed in _SEEDS:
                train, test = gesl.split(gesl.demo(demo), (0.8, 0.2), seed=seed)
                found = gesl.evaluate(gesl.make_classifier(method, random_state=seed).fit(train), test).probabilities
                errors.append(found.reliability().error)
                reached.append(found.coverage(0.9).reached)
            yield [demo, method, spread(errors, ".3f"), spread(reached, ".1%")]


def rare() -> Rows:
    for method in ("auto", "gesl", "profiles"):
        scores = []
        for seed in _SEEDS[:5]:
            rare_french(seed).to_csv("rare.csv", index=False)
            scores.append(
                json.loads(gesl_command(f"fit rare.csv --method {method} --seed {seed} --json").out)["scores"]
            )
        yield [method, *(spread([one[by] for one in scores], ".1%") for by in ("balanced_accuracy", "accuracy"))]


def near_copies() -> Rows:
    for option in ("", "--group family", "--group similar"):
        summaries = []
        for seed in _SEEDS[:5]:
            families(150, 8, seed).to_csv("families.csv", index=False)
            summaries.append(json.loads(gesl_command(f"fit families.csv --label-column label {option} --json").out))
        shares = ([one[name] for one in summaries] for name in ("test_accuracy", "commonest_share"))
        yield [f"`{option}`" if option else "Plain", *(spread(each, ".1%") for each in shares)]


def _tree(rng: np.random.Generator, nodes: int, lean: float) -> str:
    children: list[list[int]] = [[] for _ in range(nodes)]
    for node in range(1, nodes):
        children[rng.integers(max(0, node - 8), node)].append(node)
    labels = rng.choice([*"abcdefgh"], nodes, p=np.array([1 + lean, *[1] * 6, 1 - lean]) / 8)

    def written(node: int) -> str:
        return "{" + labels[node] + "".join(map(written, children[node])) + "}"

    return written(0)


def long_jobs() -> dict[str, list[tuple[str, object]]]:
    rng = np.random.default_rng(0)

    def classes(count: int) -> list[tuple[str, object]]:
        founders = [text(rng, 14, _LETTERS) for _ in range(count)]
        return [(changed(rng, founders[at % count], 7, _LETTERS), f"c{at % count}") for at in range(3_000)]

    return {
        "300 trees of 200 nodes": [(_tree(rng, 200, (0.3, -0.3)[at % 2]), "ab"[at % 2]) for at in range(300)],
        "300 strings of 3,000": [(text(rng, 3_000, "ACGT" * 6 + "AC"[at % 2]), "ab"[at % 2]) for at in range(300)],
        **{f"{count} classes, 3,000 words": classes(count) for count in (300, 30, 3)},
    }


def long() -> Rows:
    for name, rows in long_jobs().items():
        pd.DataFrame(rows, columns=["item", "label"]).to_csv("long.csv", index=False)
        cells = []
        for line in ("fit", "fit --method profiles", "triage"):
            ran = gesl_command(f"{line} long.csv")
            said = re.search(r"will take about (\d+) (s|m)", ran.notices)
            cells.append(
                f"{ran.seconds:.0f} s" + (f" (said {int(said[1]) * (60 if said[2] == 'm' else 1)})" if said else "")
            )
        yield [name, *cells]


def million() -> Rows:
    words, rng = gesl.demo("words").items, np.random.default_rng(0)
    for method in ("gesl", "profiles"):
        gesl_command(f"fit demo:words --method {method} -o model.json")
        for count in (100_000, 1_000_000):
            Path("words.txt").write_text("\n".join(rng.choice(words, count)), "utf-8")
            ran = gesl_command("predict model.json words.txt -o labelled.csv")
            yield [method, f"{count:,}", f"{ran.seconds:.1f} s", f"{ran.megabytes:,.0f} MB"]


TABLES = {
    "probabilities": (("Demo", "Method", "Calibration error", "90% sets cover"), probabilities),
    "rare": (("Method", "Balanced accuracy", "Accuracy"), rare),
    "families": (("Split", "Test accuracy", "Commonest class"), near_copies),
    "long": (("Data", "`fit`", "`fit --method profiles`", "`triage`"), long),
    "million": (("Method", "Words", "Time", "Peak memory"), million),
}

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        for columns, rows in map(TABLES.__getitem__, sys.argv[1:] or TABLES):
            print_table(columns, rows())
