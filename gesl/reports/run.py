"""One trained run as an HTML report."""

from typing import Any

from gesl.errors import counted
from gesl.plot.costs import cell_name, cost_map
from gesl.kinds.drawings import shown_item
from gesl.plot.space import space_map
from gesl.plot.style import BASELINE
from gesl.plot.training import accuracy_by_size, confusion_matrix
from gesl.plot.vectors import matrix_map
from gesl.reports.document import Document
from gesl.inspection.guarantees import bound_in_words, bound_of
from gesl.inspection.operations import CostView
from gesl.inspection.runs import Result
from gesl.inspection.space import Space, confusion, shown_sample, weighted_points
from gesl.theory.certificate import SIGNIFICANCE, accuracy_interval

_MOST_POINTS = 40


def run_report(result: Result, title: str) -> str:
    run, model, parts = result.run, result.model, result.run.parts
    page = Document(f"{run.curve.name} on {title}")
    page.paragraph(result.verdict(), "lead")
    rows = []
    for curve, step in ((run.curve, result.step), (run.baseline, result.baseline_step)):
        interval = "{:.1%} to {:.1%}".format(*accuracy_interval(curve.right[step]))
        rows.append((curve.name, f"{curve.accuracies[step]:.1%}", interval, f"{curve.sizes[step]:,}"))
    page.table(("Model", "Validation accuracy", "95% interval", "Reasonable points"), rows)
    page.figure(accuracy_by_size(run.curve, [(run.baseline, BASELINE)], result.step))
    settings = ", ".join(
        f"{name} {v:.3g}" if isinstance(v, float) else f"{name} {v}" for name, v in model.settings_used().items()
    )
    page.paragraph(
        f"{counted(len(parts.train), 'training item')} and {counted(len(parts.validation), 'validation item')}, split "
        f"with seed {parts.seed}. The validation items also chose λ, so their scores lean a little high. "
        f"The {counted(len(parts.test), 'test item')} play no part in this report. Settings: {settings}.",
        "small",
    )
    page.bullets([*parts.data.notices, *model.notices_])

    page.heading("Which classes does it confuse?")
    page.figure(confusion_matrix(confusion(model, parts.validation), model.classes_))
    _what_was_learned(page, model.similarity_, parts.data.kind, parts.data.features)
    if result.size:
        page.heading("Which examples does it keep?")
        points = weighted_points(model)
        listed = [
            (shown_item(p.item, parts.data.kind), p.label, p.favours, f"{p.weight:.3f}") for p in points[:_MOST_POINTS]
        ]
        page.table(("Reasonable point", "Its class", "Votes for", "Weight"), listed)
        if len(points) > _MOST_POINTS:
            page.paragraph(f"These are the {_MOST_POINTS} heaviest of {len(points):,}.", "small")
        page.heading("How does the classifier see the items?")
        space = Space.of(model, shown_sample(parts.validation))
        two = len(model.coef_) == 1
        axes = ("Score", "Largest spread across it") if two else ("First principal component", "Second")
        page.figure(
            space_map(space, space.along_classifier(0) if two else space.by_pca(0), axes, parts.data.kind, boundary=two)
        )
    if (bound := bound_of(model.similarity_, SIGNIFICANCE)) is not None:
        page.heading("What does the theory guarantee?")
        page.paragraph(bound_in_words(bound))
    return page.html()


def _what_was_learned(page: Document, similarity: Any, kind: str, features: tuple[str, ...]) -> None:
    if hasattr(similarity, "gamma_"):
        page.heading("What does the matrix hold?")
        page.figure(matrix_map(similarity, features))
    if hasattr(similarity, "costs_"):
        page.heading("What do edits cost?")
        view = CostView.of(similarity)
        page.figure(cost_map(view, view.axis("alphabetical"), kind))
        page.table(
            ("Dearest edits", "Cost"),
            [(cell_name(view, cell, kind), f"{view.costs[cell]:.3f}") for cell in view.ranked("dearest", 10)],
        )
