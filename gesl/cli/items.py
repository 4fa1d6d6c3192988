"""`gesl convert` and `gesl predict`."""

from collections.abc import Sequence
from pathlib import Path
from typing import Annotated

import typer

from gesl.cli.console import emit_table, progress
from gesl.cli.options import Files, Json, LayoutOptions, ReadOptions, TableOutput
from gesl.errors import located


def convert(files: Files, *, output: TableOutput = None, as_json: Json = False, reading: ReadOptions) -> None:
    """Print the items as they are read, as JSON Lines: trees in braces, bitmaps as chains, vectors as lists."""
    from gesl.data.write import check_table_path, plain_value

    if output is not None:
        check_table_path(output, files)
    with progress():
        data = reading.read(files)
    labels: Sequence[str | None] = data.labels or [None] * len(data)
    if data.features and output is not None and output.suffix.lower() != ".jsonl":
        by_feature = ([*plain_value(item), label] for item, label in zip(data.items, labels, strict=True))
        emit_table((*data.features, "label"), by_feature, output, as_json)
        return
    rows = ((label, data.kind, item) for label, item in zip(labels, data.items, strict=True))
    emit_table(("label", "kind", "item"), rows, output, as_json or output is None)


def predict(
    model_file: Annotated[Path, typer.Argument(metavar="MODEL", help="A model saved by fit or by the explorer.")],
    files: Files,
    *,
    output: TableOutput = None,
    as_json: Json = False,
    layout: LayoutOptions,
) -> None:
    """Label new items. They are read as the model's training data was."""
    from gesl.data.write import check_table_path
    from gesl.inspection.predictions import PREDICTION_COLUMNS, prediction_rows
    from gesl.model_file import classifier_from, load, reading_of

    if output is not None:
        check_table_path(output, [*files, model_file])
    loaded = load(model_file)
    with located(str(model_file)):
        model = classifier_from(loaded)
    with progress():
        data = layout.read(files, reading=reading_of(model), labels=False)
        with located(data.name):
            rows = prediction_rows(model, data)
    emit_table(PREDICTION_COLUMNS, rows, output, as_json)
