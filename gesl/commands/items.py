"""`gesl convert` and `gesl predict`."""

from pathlib import Path
from typing import Annotated

import typer

from gesl.commands.console import emit_table, progress
from gesl.commands.options import Files, Json, LayoutOptions, ReadOptions, Table
from gesl.errors import InputError, located


def convert(files: Files, *, output: Table = None, as_json: Json = False, reading: ReadOptions) -> None:
    """Print the items as they are read, as JSON Lines: trees in braces, and bitmaps as chains."""
    from gesl.data.write import check_table_path

    if output is not None:
        check_table_path(output, files)
    with progress():
        data = reading.read(files)
    rows = zip(data.labels or [None] * len(data), [data.kind] * len(data), data.items, strict=True)
    emit_table(("label", "kind", "item"), rows, output, as_json or output is None)


def predict(
    model_file: Annotated[Path, typer.Argument(metavar="MODEL", help="A model saved by fit or by the explorer.")],
    files: Files,
    *,
    output: Table = None,
    as_json: Json = False,
    layout: LayoutOptions,
) -> None:
    """Label new items. They are read as the model's training data was."""
    from gesl.data.write import check_table_path
    from gesl.models.file import load
    from gesl.studies.predictions import PREDICTION_COLUMNS, prediction_rows, reading_of

    if output is not None:
        check_table_path(output, [*files, model_file])
    model = load(model_file)
    if not hasattr(model, "predict"):
        raise InputError(f"{model_file}: this file holds costs but no classifier. Give one that was fitted to labels.")
    with progress():
        data = layout.read(files, reading=reading_of(model), labels=False)
        with located(data.name):
            rows = prediction_rows(model, data)
    emit_table(PREDICTION_COLUMNS, rows, output, as_json)
