"""`gesl fit`."""

import time
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gesl.cli.console import print_grid, print_json, progress, tell
from gesl.cli.options import (
    Cutoff,
    Files,
    Json,
    Limits,
    ReadOptions,
    Scheduler,
    Seed,
    SettingOptions,
    TestFiles,
    refuse,
)
from gesl.cli.pairs import fit_pairs, pair_lines
from gesl.cli.using import breakdown_summary, print_lines, score_lines
from gesl.countdown import foretell
from gesl.errors import InputError, Notice, counted, located, named_values
from gesl.method import Method, Settings
from gesl.methods import method_named
from gesl.paths import check_writable
from gesl.settings import AUTO

if TYPE_CHECKING:
    from gesl.data.dataset import Dataset
    from gesl.inspection.evaluation import Evaluation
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
    pairs: Annotated[bool, typer.Option("--pairs", help="Learn costs from pairs, beside baselines.")] = False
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
    cutoff: Cutoff = None,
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
            refuse(
                [name for name, given in (("max_landmarks", max_landmarks), ("cutoff", cutoff)) if given is not None],
                "with --pairs",
            )
            model, how_read, summary = fit_pairs(files, test, learning, seed, reading)
            found = None
        else:
            data = reading.read(files)
            data.required_labels()
            held_out = reading.read_test(test, data) if test else None
            method, settings, notices = _method(data, held_out, seed, source, learning, max_landmarks)
            if save_costs is not None and not method.has_costs:
                refuse(["save_costs"], f"with {method.title} for {data.kind}")
            model, found, summary = _fit_classifier(data, held_out, seed, source, method, settings, cutoff)
            how_read, model.notices_ = data.reading, [*notices, *model.notices_]
            summary["notices"] = [*data.notices, *model.notices_, *found.notices]
            if output is not None:
                model.experience_.complete(model)
    tell([*model.notices_, *(found.notices if found else ())])
    if output is not None:
        save(model, output, how_read)
    if save_costs is not None:
        write_costs(model, save_costs)
    summary |= {"kind": how_read.kind, "seed": seed, "seconds": round(time.perf_counter() - started, 2)}
    print_json(summary) if as_json else _print_summary(summary, found, [*filter(None, (output, save_costs))])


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

        # The commonest class has no settings but those that every method has.
        aims = learning.parsed(method_named("majority", data.kind), "with --method auto")
        refuse(more, "with --method auto")
        with located(data.name):
            best = recommend(data, test, seed, aims)
        text = f"Triage chose {best.name}, with {best.cv_score.value:.1%} in cross-validation."
        return best.method, aims if source.tunes else best.chosen, [Notice("assumed", text)]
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


def _fit_classifier(
    data: "Dataset",
    test: "Dataset | None",
    seed: int,
    source: Approach,
    method: Method,
    settings: Settings,
    cutoff: str | None,
) -> tuple["Classifier", "Evaluation", Summary]:
    from gesl.inspection.evaluation import evaluate
    from gesl.inspection.predictions import with_cutoff
    from gesl.model_selection.splits import hold_out
    from gesl.models.protocols import CountsWeights
    from gesl.tuning.estimates import fit_plan, timed
    from gesl.tuning.folds import fit_method
    from gesl.tuning.tune import tune

    train, test = (data, test) if test else hold_out(data, seed)
    more: Summary = {}
    with located(train.name):
        if source.tunes:
            tuning = tune(
                train.items,
                train.labels,
                None,
                source.max_size,
                seed,
                method=method.name,
                groups=train.groups,
                **settings,
            )
            model, more = tuning.model, {"validation_accuracy": tuning.accuracy, "trials": len(tuning.trials)}
            model.notices_ = [*model.notices_, *tuning.notices]
        else:
            foretell(lambda: timed(fit_plan(method, settings, train, len(test)), train))
            model = fit_method(method, settings, train, seed)
    model = with_cutoff(model, cutoff) if cutoff else model
    found = evaluate(model, test, train, measure=model.measure_)
    return (
        model,
        found,
        {
            "method": method.name,
            "test_accuracy": found.accuracy,
            "test_interval": found.scores["accuracy"][1:],
            "test_items": len(test),
            **breakdown_summary(found),
            "model_size": model.size_.number if model.size_.unit == "example" else 0,
            **({"n_weights": model.n_weights_} if isinstance(model, CountsWeights) else {}),
            "classes": model.classes_.tolist(),
            "train_items": len(train),
            "settings": model.settings_used(),
            **more,
        },
    )


def _print_summary(summary: Summary, found: "Evaluation | None", saved: list[Path]) -> None:
    if found is None:
        lines = pair_lines(summary)
    else:
        lines = score_lines(found, "test item", [found.measure])
        lines = {"Test accuracy": lines.pop("Accuracy"), **lines}
        examples, weights = summary["model_size"], summary.get("n_weights")
        sizes = [counted(examples, "example")] if examples or not weights else []
        sizes += [counted(weights, "weight")] if weights else []
        lines["Method"] = method_named(summary["method"], summary["kind"]).title
        lines["Model size"] = f"{' and '.join(sizes)}, from {summary['train_items']:,} training items"
    if "trials" in summary:
        lines["Tuning"] = f"{summary['validation_accuracy']:.1%} over folds, from {counted(summary['trials'], 'trial')}"
    lines["Settings"] = named_values(summary["settings"].items())
    lines["Saved as"] = ", ".join(map(str, saved))
    print_lines(lines)
    if found is not None:
        print_grid(*found.table())
