"""`gesl predict` and `gesl evaluate`: a saved model on new files."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from gesl.choices import MEASURES
from gesl.cli.console import emit_table, print_grid, print_json, progress, tell
from gesl.cli.options import Cutoff, Files, Json, LayoutOptions, Limits, TableOutput, aim_option
from gesl.cli.wildcards import expand_wildcards
from gesl.errors import counted, located
from gesl.paths import check_writable
from gesl.settings import MEASURE, capitalised
from gesl.work import watch_as

if TYPE_CHECKING:
    from gesl.inspection.evaluation import Evaluation
    from gesl.models.base import Classifier

# A line without a header can only be read by position, so programs rely on it having just these.
_BARE_FIELDS = 3

ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="A model saved by fit or by the explorer.")]


def _opened(model_file: Path, cutoff: str | None) -> "Classifier":
    from gesl.inspection.predictions import model_notices, with_cutoff
    from gesl.model_file import classifier_from, load

    loaded = load(model_file)
    with located(str(model_file)):
        model = classifier_from(loaded)
    model = with_cutoff(model, cutoff) if cutoff else model
    tell(model_notices(model))
    return model


def predict(
    model_file: ModelFile,
    files: Files,
    *,
    output: TableOutput = None,
    coverage: Annotated[
        float | None, typer.Option(metavar="SHARE", help="Add sets of classes that hold the true one so often, as 0.9.")
    ] = None,
    rank: Annotated[str | None, typer.Option(metavar="CLASS", help="Sort by this class's probability.")] = None,
    cutoff: Cutoff = None,
    all_columns: Annotated[
        bool, typer.Option("--all-columns", help="Into a pipe too, print a header and every column.")
    ] = False,
    as_json: Json = False,
    layout: LayoutOptions,
) -> None:
    """Label every row of new files, in order and with its own columns. They are read as the training data was."""
    from gesl.data.pieces import read_in_pieces
    from gesl.data.write import check_table_path
    from gesl.inspection.predictions import NOTE, Predictions, class_named, ranked_for, row_notices
    from gesl.model_file import reading_of

    if output is not None:
        check_table_path(output, [*files, model_file])
    model, counts = _opened(model_file, cutoff), Counter[str]()
    ranked_class = None if rank is None else class_named(rank, model)

    def labelled() -> Iterator[Predictions]:
        pieces, done = (
            read_in_pieces(files, **layout.arguments(), reading=reading_of(model), labels=False, strict=False),
            0.0,
        )
        while done < 1:
            with watch_as("Reading", done, done):
                data, share = next(pieces)
            tell(data.notices)
            with located(data.name), watch_as("Predicting", done, done := share):
                found = Predictions.of(model, data, coverage)
            counts.update(unread=found.unread, doubted=found.doubted)
            yield found

    # A bar would tear rows that go to the same terminal.
    with progress(has_bar=not sys.stdout.isatty() or (output is not None and not as_json)):
        pieces = labelled()
        columns = [*(first := next(pieces)).columns]
        rows: Any = chain(first.rows(), chain.from_iterable(piece.rows(columns) for piece in pieces))
        rows = rows if rank is None else ranked_for(ranked_class, columns, rows)
        is_printed = output is None and not as_json
        is_bare = is_printed and not (sys.stdout.isatty() or all_columns or coverage or rank)
        if is_printed:
            rows = (row[:_BARE_FIELDS] for row in rows) if is_bare else chain([columns], rows)
        emit_table(columns, rows, output, as_json)
    tell(notes := row_notices(counts["unread"], counts["doubted"]))
    if is_bare and (notes or columns[-1] != NOTE):
        tell(["For the probabilities, the notes and the file's own columns, add --all-columns, --json or -o FILE."])


def breakdown_summary(found: "Evaluation") -> dict[str, Any]:
    """For JSON, wherever a model is scored."""

    def listed(strata: Sequence[Any]) -> list[dict[str, Any]]:
        return [
            {"name": one.name, "items": one.items, "accuracy": one.accuracy.value, "interval": one.accuracy[1:],
             "commonest_share": one.commonest}
            for one in strata
        ]  # fmt: skip

    return {
        "measure": found.measure,
        "scores": {name: score.value for name, score in found.scores.items()},
        "intervals": {name: score[1:] for name, score in found.scores.items()},
        "commonest_share": found.commonest,
        "seen_in_training": None if found.seen is None else int(found.seen.sum()),
        **{name: listed(getattr(found, name)) for name in ("by_class", "by_group", "by_distance")},
    }


def score_lines(found: "Evaluation", noun: str, names: Sequence[str]) -> dict[str, str]:
    """Those measures, and the commonest class's share, by each line's name."""
    lines = {
        capitalised(MEASURES[name]): f"{found.scores[name].value:.1%} (95% interval: {found.scores[name].interval})"
        for name in dict.fromkeys(("accuracy", *names))
    }
    lines["Accuracy"] = lines["Accuracy"].replace(" (", f" on {counted(len(found.data), noun)} (", 1)
    return lines | {"Commonest class": f"{found.commonest:.1%} of them"}


def print_lines(lines: dict[str, str]) -> None:
    width = 2 + max(map(len, lines))
    print(*(f"{name:{width}}{text}" for name, text in lines.items() if text), sep="\n")


def assess(
    model_file: ModelFile,
    files: Files,
    *,
    train: Annotated[
        list[str] | None,
        typer.Option(metavar="FILE", help="The training data, for distances to it.", callback=expand_wildcards),
    ] = None,
    group: Annotated[str | None, typer.Option(metavar="COLUMN", help="Break the score down by this column.")] = None,
    measure: Annotated[str | None, aim_option(MEASURE)] = None,
    coverage: Annotated[float, typer.Option(metavar="SHARE", help="What the sets of classes aim for.")] = 0.9,
    cutoff: Cutoff = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="Save the model with that cutoff.")] = None,
    as_json: Json = False,
    limits: Limits,
    layout: LayoutOptions,
) -> None:
    """Score a saved model on labelled files: by class, by group, by distance to training, and its probabilities."""
    from gesl.inspection.evaluation import evaluate
    from gesl.model_file import reading_of, save

    if output is not None:
        check_writable(output, [*files, *(train or ())])
    model = _opened(model_file, cutoff)
    with limits.applied(), progress():
        data = layout.read(files, reading=reading_of(model), group_by=group)
        known = layout.read(train, reading=reading_of(model)) if train else None
        found = evaluate(model, data, known, measure=measure and MEASURE.parse(measure))
    error, doubted = found.probabilities.reliability().error, sum(map(bool, model.doubts(data)))
    sets = found.probabilities.coverage(coverage) if model.calibration_.is_fitted else None
    tell(found.notices)
    if as_json:
        accuracy = found.scores["accuracy"]
        print_json({
            "test_accuracy": accuracy.value, "test_interval": accuracy[1:], "test_items": len(data),
            **breakdown_summary(found), "calibration_error": error, "unfamiliar_items": doubted,
            "coverage": sets and {"wanted": coverage, **sets._asdict()}, "notices": [*data.notices, *found.notices],
        })  # fmt: skip
    else:
        reached = sets and f"{sets.reached:.1%} hold the true class, with {sets.mean_size:.2f} classes on average"
        print_lines(score_lines(found, "item", [*MEASURES]) | {
            "Calibration error": f"{error:.3f}", f"{coverage:.0%} sets": reached or "",
            "Unfamiliar": counted(doubted, "item"),
        })  # fmt: skip
        print_grid(*found.table())
    if output is not None:
        save(model, output)
        tell([f"Wrote {output}."], "")
