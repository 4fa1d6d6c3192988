"""A rerun of one of the paper's experiments, as a page."""

import numpy as np

from gesl.colours import class_colour
from gesl.papers.claims import claims_of
from gesl.papers.comparison import Comparison
from gesl.papers.rerun import Rerun
from gesl.plot.comparison import accuracy_curves, size_curves
from gesl.reports.document import Document, Table


def summary_table(rerun: Rerun) -> Table:
    """Accuracy and reasonable points."""
    held = f"Held to {rerun.protocol.quoted['GESL'][1]} points"
    columns = ["Method", "The paper", "This run", held, "The same, refitted (ours)"]
    return columns, [
        [
            row["method"],
            f"{row['paper_accuracy']:.2%} with {row['paper_size']}",
            f"{row['test_accuracy']:.2%} ± {100 * row['test_deviation']:.1f} with {row['model_size']:.0f}",
            f"{row['small_accuracy']:.2%} with {row['small_size']:.0f}",
            f"{row['refitted_accuracy']:.2%} with {row['refitted_size']:.0f}",
        ]
        for row in rerun.table()
    ]


def claims_table(rerun: Rerun) -> Table:
    rows = [[one.claim, "held" if one.held else "not held", one.evidence] for one in claims_of(rerun)]
    return ["Claim", "Here", "Evidence"], rows


def paper_report(rerun: Rerun, quick: bool) -> str:
    protocol, claims = rerun.protocol, claims_of(rerun)
    page = Document(f"{protocol.title}: the paper's experiments, rerun")
    page.paragraph(rerun.comparisons["cost_items"].verdict(), "lead")
    caveat = " It is a quick run, on a sample and with two repeats, so expect noise." if quick else ""
    page.paragraph(
        "The paper is Bellet, Habrard and Sebban, “Good edit similarity learning by loss minimization” (2012). This "
        f"run is on {rerun.data.name}, of {len(rerun.data):,} items. Unless those are the paper's own, compare the "
        f"gaps between methods, not the accuracies themselves.{caveat}"
    )
    page.table(*summary_table(rerun))
    settings = rerun.settings
    page.paragraph(
        "Mean test accuracy, its standard deviation over the repeats, and reasonable points. Chosen on validation "
        f"items: {settings['pairing']} pairing, α = {settings['alpha']:g}, β = {settings['beta']:g} and "
        f"η = {settings['eta_gamma']:g} for GESL; partners for the transducer, {rerun.partners} an item; and in each "
        "trial λ, a heavier β or not, and the shape of the other two similarities. To refit is to give the chosen "
        "points new weights under a lighter penalty, which the paper does not do.",
        "small",
    )
    page.heading(f"The paper's claims: {sum(claim.held for claim in claims)} of {len(claims)} held")
    page.table(*claims_table(rerun))
    page.paragraph(
        "Only the claims that say “significantly” are tests. The others compare means, however close.", "small"
    )

    *classifiers, neighbours = rerun.comparisons.values()
    for comparison in classifiers:
        _study(page, comparison)
    _example(page, rerun)
    _study(page, neighbours)
    return page.html()


def _study(page: Document, comparison: Comparison) -> None:
    page.heading(comparison.study.title)
    page.paragraph(comparison.verdict())
    page.figure(accuracy_curves(comparison))
    if comparison.study.has_sizes:
        page.figure(size_curves(comparison))
    page.paragraph(comparison.protocol(), "small")


def _example(page: Document, rerun: Rerun) -> None:
    model, kind = rerun.example, rerun.data.item_kind
    classes = model.classes_.tolist()
    page.heading(f"{'Figure 10' if kind.is_pictured else 'Table 1'}: a set of {len(rerun.origins)} reasonable points")
    page.paragraph(
        f"From {rerun.protocol.example_items:,} training items, λ = {model.lam_:g} leaves a model that is small "
        f"enough to read. It gets {rerun.example_accuracy:.1%} of the first repeat's test items right."
    )
    strengths = np.abs(model.coef_).max(axis=0, initial=0)
    rows: list[list[object]] = []
    for index, name in enumerate(classes):
        own = [at for at in np.argsort(-strengths, kind="stable") if model.reasonable_labels_[at] == name]
        rows.append([name, *(kind.draw(model.reasonable_items_[at], class_colour(index)) for at in own)])
        if rerun.data.images:
            rows.append(["written as", *(rerun.origins[at] for at in own)])
    width = max(map(len, rows))
    page.table(["Class", *map(str, range(1, width))], [row + [""] * (width - len(row)) for row in rows])
    page.paragraph("Each class's points, heaviest first.", "small")
    if not kind.is_pictured:
        page.heading("Table 2: telling fragments of those points")
        columns = ["Fragment", "Speaks for", *(f"Items in {name}" for name in classes), "Found in"]
        rows = [[f.pattern, f.label, *f.counts.values(), ", ".join(map(str, f.points))] for f in rerun.fragments]
        page.table(columns, rows)
        page.paragraph("Counted over the whole data set. The paper picks them by hand, and we by the G-test.", "small")
