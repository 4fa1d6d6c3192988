"""`gesl fit --pairs`."""

from typing import TYPE_CHECKING, Any

from gesl.cli.options import ReadOptions, SettingOptions, refuse
from gesl.errors import counted, located, quoted
from gesl.methods import method_named

if TYPE_CHECKING:
    from gesl.kinds.reading import Reading
    from gesl.models.costs import GESL

_SHOWN_CHANGES = 5


def fit_pairs(
    files: list[str], test: list[str] | None, learning: SettingOptions, seed: int, reading: ReadOptions
) -> tuple["GESL", "Reading", dict[str, Any]]:
    """Every pair is used, since a rare confusion may stand in only one. So there is a score only with a test file."""
    import numpy as np

    from gesl.inspection.operations import CostView
    from gesl.models.costs import GESL
    from gesl.models.pairing import given_pairs
    from gesl.theory.certificate import accuracy_interval

    settings = learning.parsed(method_named("gesl", "trees"), "with --pairs")
    refuse(settings.keys() - (GESL().get_params().keys() - {"alpha", "pairing"}), "with --pairs")
    pairs, held_out, correct = reading.read_pairs(files), reading.read_pairs(test) if test else None, []
    with located(pairs.name):
        model = GESL(**settings, random_state=seed).fit_pairs(pairs.left, pairs.right, pairs.same)
    if held_out is not None:
        with located(held_out.name):
            items, indices, alike, _ = given_pairs(held_out.left, held_out.right, held_out.same, seed)
            correct = model.judges_alike(items, indices) == alike
    view = CostView.of(model)
    changes = [cell for cell in view.ranked("cheapest", view.costs.size) if all(cell)][:_SHOWN_CHANGES]
    summary = {
        "test_accuracy": float(np.mean(correct)) if held_out else None,
        "test_interval": accuracy_interval(int(sum(correct)), len(correct)) if held_out else None,
        "test_items": len(correct),
        "train_pairs": model.n_pairs_,
        "cheapest_changes": [
            {"source": view.symbol(row), "target": view.symbol(column), "cost": view.costs[row, column]}
            for row, column in changes
        ],
        "settings": {"beta": model.beta_, "eta_gamma": model.eta_gamma_},
        "notices": [*pairs.notices, *model.notices_],
    }
    return model, pairs.reading, summary


def pair_lines(summary: dict[str, Any]) -> dict[str, str]:
    """What `gesl fit` prints of that summary, by each line's name."""
    lines, changes = {}, summary["cheapest_changes"]
    if summary["test_items"]:
        interval = "95% interval: {:.1%} to {:.1%}".format(*summary["test_interval"])
        tested = counted(summary["test_items"], "test pair")
        lines["Test accuracy"] = f"{summary['test_accuracy']:.1%} on {tested} ({interval})"
    lines["Learned from"] = counted(summary["train_pairs"], "pair")
    lines["Cheapest"] = ", ".join(f"{quoted(c['source'])} → {quoted(c['target'])} {c['cost']:.3f}" for c in changes)
    return lines
