"""One trained run as an HTML report."""

from typing import Any

from gesl.choices import MEASURES
from gesl.colours import BASELINE, class_colour
from gesl.data.dataset import Dataset
from gesl.errors import counted
from gesl.inspection.evaluation import evaluate
from gesl.inspection.guarantees import bound_in_words, bound_of
from gesl.inspection.links import leading_logos
from gesl.inspection.operations import CostView
from gesl.inspection.runs import Result
from gesl.inspection.space import PLOTTED_ITEMS, Space, confusion, weighted_points
from gesl.methods import settings_in_words
from gesl.model_selection.measures import Accuracy
from gesl.model_selection.splits import sample
from gesl.models.estimator import settings_of
from gesl.models.protocols import HasCosts, HasMatrix, HasPoints, HasProfiles, part_with
from gesl.plot.costs import cell_name, cost_map
from gesl.plot.logos import logo_figure
from gesl.plot.space import space_map
from gesl.plot.training import accuracy_by_size, confusion_matrix
from gesl.plot.vectors import matrix_map
from gesl.reports.document import Document
from gesl.theory.certificate import SIGNIFICANCE

_MOST_POINTS = 40


def run_report(result: Result, title: str) -> str:
    run, model, parts = result.run, result.model, result.run.parts
    page = Document(f"{run.curve.name} on {title}")
    page.paragraph(result.verdict(), "lead")
    rows = [
        (curve.name, f"{accuracy.value:.1%}", accuracy.interval, str(curve.models[step].size_))
        for curve, step in result.sides
        for accuracy in [Accuracy.of(curve.credits[step], parts.validation, curve.measure)]
    ]
    page.table(("Model", f"Validation {MEASURES[result.measure]}", "95% interval", "Size"), rows)
    page.paragraph((found := evaluate(model, parts.validation, parts.train, measure=result.measure)).summary)
    page.figure(accuracy_by_size(run.curve, [(run.baseline, BASELINE)], result.step))
    settings = ", ".join(settings_in_words(settings_of(model), model.settings_used())) or "none"
    page.paragraph(
        f"{counted(len(parts.train), 'training item')} and {counted(len(parts.validation), 'validation item')}, split "
        f"with seed {parts.seed}. The validation items also chose the model, so their scores lean a little high. "
        f"The {counted(len(parts.test), 'test item')} play no part in this report. Settings: {settings}.",
        "small",
    )
    page.bullets([*parts.data.notices, *model.notices_])
    page.heading("Which classes does it confuse?")
    page.figure(confusion_matrix(confusion(model, parts.validation), model.classes_))
    page.table(*found.table())
    _what_was_learned(page, model, parts.data)
    if isinstance(model, HasPoints) and result.size:
        _points(page, model, parts.validation)
    if (bound := bound_of(model, SIGNIFICANCE)) is not None:
        page.heading("What does the theory guarantee?")
        page.paragraph(bound_in_words(bound))
    return page.html()


def _points(page: Document, model: HasPoints, validation: Dataset) -> None:
    page.heading("Which examples does it keep?")
    points, kind = weighted_points(model), validation.item_kind
    rows = [(kind.draw(one.item), one.label, one.favours, f"{one.weight:.3f}") for one in points[:_MOST_POINTS]]
    page.table(("Reasonable point", "Its class", "Votes for", "Weight"), rows)
    if len(points) > _MOST_POINTS:
        page.paragraph(f"These are the {_MOST_POINTS} heaviest of {len(points):,}.", "small")
    page.heading("How does the classifier see the items?")
    space, two = Space.of(model, sample(validation, PLOTTED_ITEMS)), len(model.classes_) == 2
    axes = ("Score", "Largest spread across it") if two else ("First principal component", "Second")
    page.figure(
        space_map(space, space.in_view(space.along_classifier(0) if two else space.by_pca(0)), axes, kind, boundary=two)
    )


def _what_was_learned(page: Document, model: Any, data: Dataset) -> None:
    if (matrix := part_with(model, HasMatrix)) is not None:
        page.heading("What does the matrix hold?")
        page.figure(matrix_map(matrix, data.features))
    if part_with(model, HasProfiles):
        page.heading("What does each position cost?")
        page.paragraph(f"Of {model.n_weights_:,} weights, these are of one point a class. Letters above speak for it.")
        for one in leading_logos(model):
            page.figure(logo_figure(one, data.item_kind, class_colour(model.classes_.tolist().index(one.label))))
    if (costs := part_with(model, HasCosts)) is not None:
        page.heading("What do edits cost?")
        view, kind = CostView.of(costs), data.item_kind
        page.figure(cost_map(view, view.axis("alphabetical"), kind))
        dearest = [(cell_name(view, cell, kind), f"{view.costs[cell]:.3f}") for cell in view.ranked("dearest", 10)]
        page.table(("Dearest edits", "Cost"), dearest)
