"""How models and their explanations show themselves in a notebook."""

from typing import Any

import numpy as np
from sklearn.exceptions import NotFittedError
from sklearn.utils.validation import check_is_fitted

from gesl.colours import BASELINE, class_colour
from gesl.edit.items import symbols_of
from gesl.errors import counted, listed, named_values
from gesl.kinds import kind_named, kind_of
from gesl.kinds.base import Kind
from gesl.kinds.cards import Card
from gesl.kinds.drawings import fills_for
from gesl.kinds.reading import Reading
from gesl.models.protocols import CountsWeights, HasCosts, HasPoints, Votes, part_with, similarity_of

_LISTED = 8


def reading_in_use(model: Any) -> Reading:
    if reading := getattr(model, "reading_", None):
        return reading
    if hasattr(similarity_of(model), "usual_reading"):
        return model.usual_reading()
    return Reading(kind=kind_of(getattr(model, "reasonable_items_", ())).name)  # over a similarity of the user's own


def shown_kind(model: Any) -> Kind:
    return kind_named(reading_in_use(model).kind)


def model_bundle(model: Any, unfitted: dict[str, str]) -> dict[str, str]:
    """An unfitted model keeps scikit-learn's own display."""
    try:
        check_is_fitted(model)
    except NotFittedError:
        return unfitted
    card = Card(type(model).__name__)
    if hasattr(model, "size_"):
        weights = f" and {counted(model.n_weights_, 'weight')}" if isinstance(model, CountsWeights) else ""
        size = f"{model.size_}{'' if model.size_.unit == 'weight' else weights}"
        card.text(f"{counted(len(model.classes_), 'class', 'classes')}: {listed(model.classes_, 12)}. It keeps {size}.")
        settings = model.settings_used().items()
    else:
        settings = [(name, getattr(model, f"{name}_", getattr(model, name, None))) for name in model.main_settings]
    if shown := named_values((name, value) for name, value in settings if value is not None):
        card.text(f"Settings: {shown}.")
    card.notes(model.notices_)
    if isinstance(model, HasPoints) and len(model.reasonable_points_):
        _points(card, model)
    if (costs := part_with(model, HasCosts)) is not None:
        _costs(card, costs, shown_kind(model))
    return {"text/plain": repr(model), "text/html": card.html()}


def _points(card: Card, model: HasPoints) -> None:
    kind, items, labels = shown_kind(model), model.reasonable_items_, model.reasonable_labels_.tolist()
    if isinstance(model, Votes):
        weights = np.abs(model.coef_).max(axis=0)
        heaviest = np.argsort(-weights, kind="stable")[:_LISTED]
        rows = [(kind.draw(items[at]), str(labels[at]), float(weights[at])) for at in heaviest]
        card.heading("The heaviest reasonable points").table(("Point", "Class", "Weight"), rows)
    else:
        first = zip(map(kind.draw, items[:_LISTED]), map(str, labels), strict=False)
        card.heading("The first examples that it keeps").table(("Example", "Class"), first)


def _costs(card: Card, costs: HasCosts, kind: Kind) -> None:
    """Learned costs are listed by their use, since the cheapest and the dearest often rest on a single pair."""
    seen, symbols = getattr(costs, "seen_", None), [None, *costs.alphabet_]
    cells = np.argwhere(costs.learned_)
    order = np.argsort((costs.costs_ if seen is None else -seen)[costs.learned_], kind="stable")[:_LISTED]
    rows = [(kind.operation_name(symbols[a], symbols[b]), float(costs.costs_[a, b])) for a, b in cells[order]]
    card.heading("The cheapest edits" if seen is None else "The most used edits").table(("Edit", "Cost"), rows)


def _prediction(told: Any, details: str) -> Card:
    card = Card(f"Predicted: {told.prediction}").text(details)
    return card.text(f"By column: {named_values(shares.items())}.") if (shares := told.columns) else card


def votes_html(told: Any, model: Any) -> str:
    kind, votes = shown_kind(model), told.votes_for(told.prediction)
    score = f"Its score is {sum(vote.vote for vote in votes):+.3f}, the sum of {counted(len(votes), 'vote')}."
    card = _prediction(told, score).text(kind.draw(told.item))
    rows = [(kind.draw(one.item), str(one.label), one.similarity, one.weight, one.vote) for one in votes[:_LISTED]]
    if rest := votes[_LISTED:]:
        rows.append((counted(len(rest), "other"), "", "", "", sum(vote.vote for vote in rest)))
    card.table(("Point", "Class", "Similarity", "Weight", "Vote"), rows)
    nearest = [
        (str(label), *(kind.draw(found[0].item) if found else "" for found in (before, told.after[label])))
        for label, before in told.before.items()
    ]
    return card.table(("Class", "Nearest before learning", "After"), nearest).html()


def shares_html(told: Any, reading: Reading | None) -> str:
    kind = kind_named(reading.kind) if reading and reading.kind else kind_of([told.item])
    shares, place = told.shares_for(told.prediction), told.classes.tolist().index(told.prediction)
    details = f"Its probability is {told.probabilities[told.prediction]:.0%}, and its score {shares.score:+.3f}."
    colours = class_colour(place), class_colour(1 - place) if len(told.classes) == 2 else BASELINE
    card = _prediction(told, details).text(kind.draw_filled(told.item, fills_for(shares.symbols, *colours)))
    order = np.argsort(-np.abs(shares.symbols), kind="stable")[:_LISTED].tolist()
    symbols = symbols_of(told.item)
    rows = [(at + 1, kind.symbol_name(symbols[at]), float(shares.symbols[at])) for at in order]
    return card.table(("Position", kind.unit.capitalize(), "Share in the score"), rows).html()
