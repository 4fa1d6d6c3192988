"""`gesl convert`."""

from collections.abc import Sequence

from gesl.cli.console import emit_table, progress
from gesl.cli.options import Files, Json, ReadOptions, TableOutput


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
