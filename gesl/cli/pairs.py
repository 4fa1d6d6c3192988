"""`gesl fit --pairs`, and `gesl triage` on a file of pairs."""

from dataclasses import asdict, fields
from pathlib import Path
from textwrap import wrap
from typing import TYPE_CHECKING, Any

from gesl.cli.console import print_json, tell
from gesl.cli.options import ReadOptions, SettingOptions, refuse
from gesl.cli.using import print_lines
from gesl.errors import InputError, counted, quoted
from gesl.methods import method_named
from gesl.settings import AUTO

if TYPE_CHECKING:
    from gesl.kinds.reading import Reading
    from gesl.models.costs import GESL
    from gesl.triaging.pair_results import PairScore

_SHOWN_CHANGES = 5
_LAYOUT = ("encoding", "separator", "quotes", "header", "sheet", "tree_format")


def fit_pairs(
    files: list[str], test: list[str] | None, learning: SettingOptions, seed: int, reading: ReadOptions
) -> tuple["GESL", "Reading", dict[str, Any]]:
    """The costs learn from every pair, since a rare confusion may stand in only one."""
    from gesl.inspection.operations import CostView
    from gesl.models.costs import GESL
    from gesl.triaging.pairs import compare_pairs

    settings = learning.parsed(method_named("gesl", "trees"), "with --pairs")
    refuse(settings.keys() - (GESL().get_params().keys() - {"alpha", "pairing"}), "with --pairs")
    pairs = reading.read_pairs(files)
    result = compare_pairs(pairs, reading.read_pairs(test) if test else None, seed, **settings)
    model, own, view = result.model, result.scores.get("gesl"), CostView.of(result.model)
    tell(notice for notice in result.notices if notice not in model.notices_)
    changes = [cell for cell in view.ranked("cheapest", view.costs.size) if all(cell)][:_SHOWN_CHANGES]
    summary = {
        "test_accuracy": own and own.accuracy.value,
        "test_interval": own and own.accuracy[1:],
        "test_items": len(result.alike),
        "train_pairs": model.n_pairs_,
        "verdict": result.verdict,
        "answer": result.answer,
        "how": result.how,
        "methods": [*map(_method, result.scores.values())],
        "cheapest_changes": [
            {"source": view.symbol(row), "target": view.symbol(column), "cost": view.costs[row, column]}
            for row, column in changes
        ],
        "settings": {"beta": model.beta_, "eta_gamma": model.eta_gamma_},
        "notices": [*pairs.notices, *result.notices],
    }
    return model, pairs.reading, summary


def _method(score: "PairScore") -> dict[str, Any]:
    named = {name: getattr(score, name) for name in ("method", "name", "standing", "auc", "measure", "threshold")}
    return named | {"test_accuracy": score.accuracy.value, "test_interval": score.accuracy[1:]}


def pair_lines(summary: dict[str, Any]) -> dict[str, str]:
    """What `gesl fit` prints of that summary, by each line's name."""

    def paragraph(lines: list[str]) -> str:
        return f"\n{'':15}".join(lines)

    width, changes = max((len(one["name"]) for one in summary["methods"]), default=0), summary["cheapest_changes"]
    rows = [
        "{name:{0}}  {standing:6}  {test_accuracy:6.1%} ({1:.1f} to {2:.1f})".format(
            width, *(100 * end for end in one["test_interval"]), **one
        ).ljust(width + 33)
        + "AUC {auc:.3f}  alike if {measure} < {threshold:.3g}".format(**one)
        for one in summary["methods"]
    ]
    return {
        "Verdict": paragraph(wrap(summary["answer"], 105)),
        "Test accuracy": paragraph(rows),
        "The test": paragraph(wrap(summary["how"], 105)),
        "Learned from": counted(summary["train_pairs"], "pair"),
        "Cheapest": ", ".join(f"{quoted(c['source'])} → {quoted(c['target'])} {c['cost']:.3f}" for c in changes),
    }


def triage_pairs(
    files: list[str], test: list[str] | None, seed: int, reading: ReadOptions, outputs: list[Path], **aims: str
) -> dict[str, Any] | None:
    """The comparison's summary if the file is one of pairs. Options that only a data set has say that it is not."""
    from gesl.data.pairs import is_pair_file
    from gesl.data.read import asked_layout

    given = asdict(reading)
    changed = {one.name for one in fields(reading) if given[one.name] != one.default}
    # A pipe can be read only once.
    if len(files) > 1 or not Path(files[0]).is_file() or changed - {*_LAYOUT, "tokens", "fold_case"}:
        return None
    if not is_pair_file(files, asked_layout(**{name: given[name] for name in _LAYOUT})):
        return None
    found = f"{files[0]} holds pairs, not labelled items. To read it as those, name its --item-column."
    if outputs:
        raise InputError(f"{found} Triage writes no file for pairs: save their costs with gesl fit --pairs -o.")
    refuse([name for name, value in aims.items() if value != AUTO], "with a file of pairs")
    tell([found])
    model, how_read, summary = fit_pairs(files, test, SettingOptions(), seed, reading)
    tell(model.notices_)
    return summary | {"kind": how_read.kind, "seed": seed}


def print_pairs(summary: dict[str, Any], as_json: bool) -> None:
    if as_json:
        print_json(summary)
    else:
        print_lines(pair_lines(summary))
