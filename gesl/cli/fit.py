"""`gesl fit`."""

import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gesl.cli.console import print_json, progress, tell
from gesl.cli.options import Files, Json, Limits, ReadOptions, Scheduler, Seed, SettingOptions, TestFiles, refuse
from gesl.cli.pairs import fit_pairs, pair_lines
from gesl.errors import InputError, Notice, counted, located
from gesl.method import Method, Settings
from gesl.methods import method_named
from gesl.paths import check_writable
from gesl.settings import AUTO

if TYPE_CHECKING:
    from gesl.data.dataset import Dataset
    from gesl.models.base import Classifier

Summary = dict[str, Any]
MethodName = Annotated[str | None, typer.Option(metavar="NAME", help="See the list below; auto is triage's winner.")]


@dataclass
class Approach:
    """Where the model and its settings come from."""

    method: MethodName = None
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
        if self.method not in (None, "gesl") and (self.pairs or self.costs is not None):
            refuse(["method"], "with --pairs or --costs")
        if self.scheduler is not None and not self.tunes and self.method != AUTO:
            refuse(["scheduler"], "without --tune")
        if self.cheapest and self.costs is None:
            refuse(["cheapest"], "without --costs")


def fit(
    files: Files,
    *,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the model as JSON.")] = None,
    save_costs: Annotated[Path | None, typer.Option(help="Write the costs as .csv, .tsv, .xlsx or .jsonl.")] = None,
    test: TestFiles = None,
    seed: Seed = 0,
    max_landmarks: Annotated[
        int | None,
        typer.Option(metavar="N", help="How many items may become points.", rich_help_panel="Rarer settings"),
    ] = None,
    as_json: Json = False,
    source: Approach,
    learning: SettingOptions,
    limits: Limits,
    reading: ReadOptions,
) -> None:
    """Train a classifier, score it on items that it has not seen, and save that very model."""
    from gesl.data.write import check_table_path
    from gesl.model_file import save
    from gesl.models.cost_table import save_costs as write_costs
    from gesl.parallel import cluster

    source.check()
    inputs: list[str | Path] = [*files, *(test or ()), *filter(None, [source.costs])]
    if output is not None:
        check_writable(output, inputs)
    if save_costs is not None:
        check_table_path(save_costs, inputs)
        if output is not None and output.resolve() == save_costs.resolve():
            raise InputError(f"{output} is named for both the model and its costs. Give each its own name.")
    started = time.perf_counter()
    with cluster(source.scheduler), limits.applied(), progress():
        if source.pairs:
            if max_landmarks is not None:
                refuse(["max_landmarks"], "with --pairs")
            model, how_read, summary = fit_pairs(files, test, learning, seed, reading)
        else:
            data = reading.read(files)
            data.required_labels()
            held_out = reading.read_test(test, data) if test else None
            method, settings, notices = _method(data, held_out, seed, source, learning, max_landmarks)
            if save_costs is not None and not method.has_costs:
                refuse(["save_costs"], f"with {method.title} for {data.kind}")
            model, summary = _fit_classifier(data, held_out, seed, source, method, settings)
            how_read, model.notices_ = data.reading, [*notices, *model.notices_]
            summary["notices"] = [*data.notices, *model.notices_]
    tell(model.notices_)
    if output is not None:
        save(model, output, how_read)
    if save_costs is not None:
        write_costs(model, save_costs)
    summary |= {"kind": how_read.kind, "seed": seed, "seconds": round(time.perf_counter() - started, 2)}
    print_json(summary) if as_json else _print_summary(summary, [*filter(None, (output, save_costs))])


def _method(
    data: "Dataset",
    test: "Dataset | None",
    seed: int,
    source: Approach,
    learning: SettingOptions,
    landmarks: int | None,
) -> tuple[Method, Settings, list[Notice]]:
    from gesl.models.cost_table import read_costs

    more: Settings = {} if landmarks is None else {"max_landmarks": landmarks}
    if source.method == AUTO:
        from gesl.triaging.steps import recommend

        refuse([*more, *(name for name, value in learning.items() if value not in (None, AUTO))], "with --method auto")
        with located(data.name):
            best = recommend(data, test, seed)
        text = f"Triage chose {best.name}, with {best.cv.value:.1%} in cross-validation."
        return best.method, {} if source.tunes else best.chosen, [Notice("assumed", text)]
    if source.costs is not None and not data.item_kind.has_edits:
        refuse(["costs"], f"for {data.kind}")
    method = method_named("costs" if source.costs else source.method, data.kind)
    if not method.is_offered and source.costs is None:
        raise InputError(f"--method {method.name} needs a matrix. Give it with --costs.")
    where = "with --costs" if source.costs else f"with {method.title} for {data.kind}"
    refuse(more.keys() - method.parameters, where)
    if source.costs is not None:
        more |= read_costs(source.costs, scripts="cheapest" if source.cheapest else "shortest").get_params()
    return method, more | learning.parsed(method, where), []


def _scored(correct: Any, items: Sequence[Any]) -> Summary:
    from gesl.model_selection.measures import Accuracy

    accuracy = Accuracy.of(correct, items) if len(items) else None
    return {
        "test_accuracy": accuracy and accuracy.value,
        "test_interval": accuracy and accuracy[1:],
        "test_items": len(items),
    }


def _fit_classifier(
    data: "Dataset", test: "Dataset | None", seed: int, source: Approach, method: Method, settings: Settings
) -> tuple["Classifier", Summary]:
    from gesl.model_selection.measures import correct_answers
    from gesl.model_selection.splits import hold_out
    from gesl.models.protocols import CountsWeights
    from gesl.tuning.folds import fit_method
    from gesl.tuning.tune import tune

    train, test = (data, test) if test else hold_out(data, seed)
    more: Summary = {}
    with located(train.name):
        if source.tunes:
            tuning = tune(train.items, train.labels, None, source.max_size, seed, method=method.name, **settings)
            model, more = tuning.model, {"validation_accuracy": tuning.accuracy, "trials": len(tuning.trials)}
            model.notices_ = [*model.notices_, *tuning.notices]
        else:
            model = fit_method(method, settings, train, seed)
    with located(test.name):
        correct = correct_answers(model, test)
    return model, {
        "method": method.name,
        **_scored(correct, test.items),
        "model_size": model.size_.number if model.size_.unit == "example" else 0,
        **({"n_weights": model.n_weights_} if isinstance(model, CountsWeights) else {}),
        "classes": model.classes_.tolist(),
        "train_items": len(train),
        "settings": model.settings_used(),
        **more,
    }


def _print_summary(summary: Summary, saved: list[Path]) -> None:
    lines = pair_lines(summary) if "train_pairs" in summary else {}
    if not lines:
        interval = "95% interval: {:.1%} to {:.1%}".format(*summary["test_interval"])
        lines["Test accuracy"] = (
            f"{summary['test_accuracy']:.1%} on {counted(summary['test_items'], 'test item')} ({interval})"
        )
        examples, weights = summary["model_size"], summary.get("n_weights")
        sizes = [counted(examples, "example")] if examples or not weights else []
        sizes += [counted(weights, "weight")] if weights else []
        lines["Method"] = method_named(summary["method"], summary["kind"]).title
        lines["Model size"] = f"{' and '.join(sizes)}, from {summary['train_items']:,} training items"
    if "trials" in summary:
        lines["Tuning"] = f"{summary['validation_accuracy']:.1%} over folds, from {counted(summary['trials'], 'trial')}"
    settings = summary["settings"].items()
    lines["Settings"] = ", ".join(f"{name} {f'{v:.4g}' if isinstance(v, float) else v}" for name, v in settings)
    lines["Saved as"] = ", ".join(map(str, saved))
    print(*(f"{name:15}{text}" for name, text in lines.items() if text), sep="\n")
