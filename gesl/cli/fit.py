"""`gesl fit`."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gesl.cli.console import print_json, progress, tell
from gesl.cli.options import Files, Json, LearnOptions, ReadOptions, Scheduler, Seed, TestFiles, refuse
from gesl.errors import InputError, counted, located, quoted
from gesl.paths import check_writable

if TYPE_CHECKING:
    from gesl.data.dataset import Dataset, Reading

_SHOWN_CHANGES = 5

Summary = dict[str, Any]


@dataclass
class Source:
    """Where the similarity and its settings come from."""

    tune: Annotated[bool, typer.Option("--tune", help="Search the settings that are not given, by folds.")] = False
    max_size: Annotated[int | None, typer.Option(metavar="N", help="Tune for a model of at most N points.")] = None
    scheduler: Scheduler = None
    pairs: Annotated[bool, typer.Option("--pairs", help="Learn costs from columns left, right and same.")] = False
    costs: Annotated[Path | None, typer.Option(help="Use this table of costs, and learn none.")] = None
    cheapest: Annotated[bool, typer.Option("--cheapest", help="With --costs: price the cheapest script.")] = False

    @property
    def tunes(self) -> bool:
        return self.tune or self.max_size is not None

    def check(self) -> None:
        if self.tunes + self.pairs + (self.costs is not None) > 1:
            raise InputError("Tuning, --pairs and --costs do not go together. Choose one.")
        refuse(["scheduler"] * (self.scheduler is not None and not self.tunes), "without --tune")
        refuse(["cheapest"] * (self.cheapest and self.costs is None), "without --costs")


def fit(
    files: Files,
    *,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the model as JSON.")] = None,
    save_costs: Annotated[Path | None, typer.Option(help="Write the costs as .csv, .tsv, .xlsx or .jsonl.")] = None,
    test: TestFiles = None,
    seed: Seed = 0,
    as_json: Json = False,
    source: Source,
    learning: LearnOptions,
    reading: ReadOptions,
) -> None:
    """Train a classifier, score it on items that it has not seen, and save that very model."""
    from gesl.data.write import check_table_path
    from gesl import model_file as file
    from gesl.models import cost_table
    from gesl.parallel import cluster

    source.check()
    settings = learning.given() | {"random_state": seed}
    inputs: list[str | Path] = [*files, *(test or ()), *filter(None, [source.costs])]
    if output is not None:
        check_writable(output, inputs)
    if save_costs is not None:
        check_table_path(save_costs, inputs)
        if output is not None and output.resolve() == save_costs.resolve():
            raise InputError(f"{output} is named for both the model and its costs. Give each its own name.")
    started = time.perf_counter()
    with cluster(source.scheduler), progress():
        if source.pairs:
            model, how_read, summary = _fit_pairs(files, test, settings, reading)
        else:
            train, held_out = _parts(files, test, seed, reading)
            refuse(["save_costs"] * (save_costs is not None and train.kind == "vectors"), "for vectors")
            (model, summary), how_read = _fit_classifier(train, held_out, settings, source), train.reading
    tell(model.notices_)
    if output is not None:
        file.save(model, output, how_read)
    if save_costs is not None:
        cost_table.save_costs(model, save_costs)
    summary |= {"kind": how_read.kind, "seed": seed, "seconds": round(time.perf_counter() - started, 2)}
    print_json(summary) if as_json else _print_summary(summary, [*filter(None, (output, save_costs))])


def _parts(files: list[str], test: list[str] | None, seed: int, reading: ReadOptions) -> tuple["Dataset", "Dataset"]:
    from gesl.model_selection.splits import split

    data = reading.read(files)
    labels = data.required_labels()
    if test:
        return data, reading.read_test(test, data)
    with located(data.name):
        parts = split(data.items, labels, seed, (0.8, 0.2))
    return data.take(parts.train), data.take(parts.test)


def _scored(right: Any) -> Summary:
    from gesl.theory.certificate import accuracy_interval

    if right is None:
        return {"test_accuracy": None, "test_interval": None, "test_items": 0}
    return {"test_accuracy": right.mean(), "test_interval": accuracy_interval(right), "test_items": len(right)}


def _fit_classifier(train: "Dataset", test: "Dataset", settings: Summary, source: Source) -> tuple[Any, Summary]:
    from gesl.models.cost_table import read_costs
    from gesl.models.landmarks import LandmarkClassifier
    from gesl.tuning.tune import classifier_for, tune
    from gesl.inspection.runs import right_answers

    model, tuned = classifier_for(train.items), {}
    refuse(settings.keys() - model.get_params().keys(), f"for {train.kind}")
    if source.costs is not None:
        refuse(["costs"] * (train.kind == "vectors"), "for vectors")
        fixed = read_costs(source.costs, scripts="cheapest" if source.cheapest else "shortest")
        fixed.set_params(
            tree_distance=settings.pop("tree_distance", fixed.tree_distance), n_jobs=settings.get("n_jobs")
        )
        model = LandmarkClassifier(fixed)
        refuse(settings.keys() - model.get_params().keys(), "with --costs")
    with located(train.name):
        if source.tunes:
            tuning = tune(train.items, train.labels, max_size=source.max_size, **settings)
            model, tuned = tuning.model, {"validation_accuracy": tuning.accuracy, "trials": len(tuning.trials)}
            model.notices_ += tuning.notices
        else:
            model.set_params(**settings).fit(train.items, train.labels)
    with located(test.name):
        right = right_answers(model, test)
    return model, {
        **_scored(right),
        "model_size": len(model.reasonable_points_),
        "classes": model.classes_.tolist(),
        "train_items": len(train),
        "settings": model.settings_used(),
        **tuned,
        "notices": [*train.notices, *model.notices_],
    }


def _fit_pairs(
    files: list[str], test: list[str] | None, settings: Summary, reading: ReadOptions
) -> tuple[Any, "Reading", Summary]:
    """Every pair is used, since a rare confusion may stand in only one. So there is a score only with a test file."""
    from gesl.models.costs import GESL
    from gesl.models.pairing import given_pairs
    from gesl.inspection.operations import CostView

    refuse(settings.keys() - (GESL().get_params().keys() - {"alpha", "pairing"}), "with --pairs")
    pairs, held_out, right = reading.read_pairs(files), reading.read_pairs(test) if test else None, None
    with located(pairs.name):
        model = GESL(**settings).fit_pairs(pairs.left, pairs.right, pairs.same)
    if held_out is not None:
        with located(held_out.name):
            items, indices, alike, _ = given_pairs(held_out.left, held_out.right, held_out.same, model.random_state)
            right = model.judges_alike(items, indices) == alike
    view = CostView.of(model)
    changes = [cell for cell in view.ranked("cheapest", view.costs.size) if all(cell)][:_SHOWN_CHANGES]
    summary = {
        **_scored(right),
        "train_pairs": model.n_pairs_,
        "cheapest_changes": [
            {"source": view.symbol(row), "target": view.symbol(column), "cost": view.costs[row, column]}
            for row, column in changes
        ],
        "settings": {"beta": model.beta_, "eta_gamma": model.eta_gamma_},
        "notices": [*pairs.notices, *model.notices_],
    }
    return model, pairs.reading, summary


def _print_summary(summary: Summary, saved: list[Path]) -> None:
    lines, from_pairs = {}, "train_pairs" in summary
    if summary["test_items"]:
        tested = counted(summary["test_items"], "pair" if from_pairs else "item")
        interval = "95% interval: {:.1%} to {:.1%}".format(*summary["test_interval"])
        lines["Test accuracy"] = f"{summary['test_accuracy']:.1%} on {tested} ({interval})"
    if from_pairs:
        changes = summary["cheapest_changes"]
        lines["Learned from"] = counted(summary["train_pairs"], "pair")
        lines["Cheapest"] = ", ".join(f"{quoted(c['source'])} → {quoted(c['target'])} {c['cost']:.3f}" for c in changes)
    else:
        points = counted(summary["model_size"], "reasonable point")
        lines["Model size"] = f"{points}, from {summary['train_items']:,} training items"
    if "trials" in summary:
        lines["Tuning"] = f"{summary['validation_accuracy']:.1%} over folds, from {counted(summary['trials'], 'trial')}"
    settings = summary["settings"].items()
    lines["Settings"] = ", ".join(f"{name} {f'{v:.4g}' if isinstance(v, float) else v}" for name, v in settings)
    lines["Saved as"] = ", ".join(map(str, saved))
    print(*(f"{name:15}{text}" for name, text in lines.items() if text), sep="\n")
