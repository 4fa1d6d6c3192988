"""The slides' table, rerun, as a page and as plain tables."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from gesl.errors import counted
from gesl.learn.path import POINTS_PER_CLASS
from gesl.lessons.metrics import rings
from gesl.models.landmark_path import DEFAULT_LANDMARKS, MAX_ROWS
from gesl.models.vectors.lmnn import LMNN_ITEMS
from gesl.models.vectors.space import ANCHORS, COMPONENTS
from gesl.papers.comparison import gap_in_words
from gesl.papers.sllc_table import LARGE, MOST_POINTS, QUICK_ITEMS, SIMILARITIES, SPLITS
from gesl.plot.vectors import accuracy_against_size, decision_regions
from gesl.reports.document import Document, Table

Row = dict[str, Any]

_CLOSE = 0.015
_OURS = (
    f"The slides give no protocol. A set is split 70/30 at random {SPLITS} times, or once if it has over {LARGE:,} "
    "rows. One that comes with a test file keeps its split. Cod-RNA is tested on part of its training file.",
    "Bilinear and SLLC both work on kernel principal components: without them neither could reach the slides' 100% "
    "on the rings. Our rings are generated here, and are not the slides' own.",
    "Features get mean 0 and variance 1. The kernel is Gaussian, with σ the mean distance, and is fitted on up to "
    f"{ANCHORS:,} training items. It keeps three components a feature, but from {COMPONENTS[0]} to {COMPONENTS[1]}, "
    "and the bilinear methods add a constant.",
    f"LMNN has 3 target neighbours and learns from up to {LMNN_ITEMS:,} items. ITML has slack 1. Neither is tuned, "
    "while SLLC's β and γ are cross-validated. A distance d becomes the similarity 2 · 2^(−d / median d) − 1.",
    f"The classifier sees up to {MAX_ROWS:,} items and {DEFAULT_LANDMARKS:,} landmarks. λ is cross-validated on the "
    f"training items, among models of up to about {MOST_POINTS} points a class, as the slides' are. With over "
    f"{LARGE:,} training items the search stops near {POINTS_PER_CLASS}, for speed, which may hold the rivals back.",
)


def _by_set(result: dict[str, Any]) -> dict[str, dict[str, Row]]:
    return {name: {row["method"]: row for row in rows} for name, rows in groupby(result["table"], itemgetter("data"))}


def _cell(accuracy: float, size: float) -> str:
    return f"{100 * accuracy:.2f} / {round(size, 1):g}"


def results_table(result: dict[str, Any]) -> Table:
    """Accuracy in % / reasonable points."""
    lines = []
    for name, rows in _by_set(result).items():
        lines.append([name, "here", *(_cell(row["test_accuracy"], row["model_size"]) for row in rows.values())])
        if rows["SLLC"]["paper_size"]:
            lines.append(["", "slides", *(_cell(row["paper_accuracy"], row["paper_size"]) for row in rows.values())])
    return ["Set", "From", *SIMILARITIES], lines


def sets_table(result: dict[str, Any]) -> Table:
    columns = ["Set", "Rows × features", "Split", "Repeated rows", "Test rows seen in training", "SLLC on the others"]
    return columns, [
        [
            name,
            f"{row['items']:,} × {row['features']:,}",
            "given" if row["given_split"] else f"{row['splits']} random",
            f"{row['repeated_rows']:,}",
            f"{row['test_share_seen']:.1%}",
            "none" if row["new_rows_accuracy"] is None else f"{row['new_rows_accuracy']:.2%}",
        ]
        for name, rows in _by_set(result).items()
        for row in [rows["SLLC"]]
    ]


def _standing(name: str, rows: dict[str, Row]) -> str:
    own = rows["SLLC"]
    rival = max((row for row in rows.values() if row is not own), key=itemgetter("test_accuracy"))
    lead, spread = 100 * (own["test_accuracy"] - rival["test_accuracy"]), own["test_deviation"]
    return (
        f"{name}: SLLC is {gap_in_words(lead)} its best rival, {rival['method']}, which keeps "
        f"{rival['model_size']:.0f} reasonable points to its {own['model_size']:.0f}."
        + (f" Its standard deviation over the splits is {100 * spread:.1f} points." if spread else "")
    )


def _verdict(sets: dict[str, dict[str, Row]]) -> str:
    own = {name: rows["SLLC"] for name, rows in sets.items()}
    best = {name: max(row["test_accuracy"] for row in rows.values()) for name, rows in sets.items()}
    near = sum(row["test_accuracy"] >= best[name] - _CLOSE for name, row in own.items())
    text = (
        f"With at most {counted(round(max(row['model_size'] for row in own.values())), 'reasonable point')}, SLLC is "
        f"within {100 * _CLOSE:g} points of the best accuracy here on {near} of {counted(len(own), 'set')}."
    )
    published = {name: row for name, row in own.items() if row["paper_size"]}
    short = [name for name, row in published.items() if row["test_accuracy"] < row["paper_accuracy"] - _CLOSE]
    if short:
        return f"{text} It is further than that below the slides' figure on {', '.join(short)}."
    return f"{text} Wherever the slides give a figure, it is as near to that, or above it." if published else text


def sllc_report(result: dict[str, Any]) -> str:
    page, sets = Document("SLLC: the slides' table, rerun"), _by_set(result)
    page.paragraph(_verdict(sets), "lead")
    text = (
        "The slides are Sebban's “Supervised Metric Learning” (2014). Each of six similarities feeds the same sparse "
        "linear classifier."
    )
    if result["quick"]:
        text += f" This is a quick run, trained on at most {QUICK_ITEMS} items, so expect noise and lower figures."
    if "Breast (demo)" in sets:
        text += " The breast demo is another Wisconsin set than the slides' Breast, so it has no published figure."
    page.paragraph(text)
    page.table(*results_table(result))
    page.paragraph("Mean test accuracy in % / reasonable points. KPCA is kernel PCA.", "small")
    page.bullets(_standing(name, rows) for name, rows in sets.items())
    page.figure(accuracy_against_size(result["table"]))

    page.heading("Where rows repeat")
    page.paragraph(
        "Repeated rows are kept, and a split may put copies on both sides. The last column scores SLLC only on test "
        "rows that have no copy among the training items."
    )
    page.table(*sets_table(result))
    page.heading("Why one reasonable point is enough")
    page.paragraph(
        "SLLC's best matrix has rank one, so the similarity of x to any landmark is one score of x, times a number "
        "that depends on the landmark alone. A second landmark would add nothing. The model is not as small as that "
        "sounds: it also holds the matrix, and the items that kernel PCA compares a new one with. Here are the rings."
    )
    page.figure(decision_regions(rings(True).model, rings(True).test))
    page.heading("Where the protocol is ours")
    page.bullets([*_OURS, *result["notices"]])
    return page.html()
