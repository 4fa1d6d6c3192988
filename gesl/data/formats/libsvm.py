"""LIBSVM's sparse rows: a label, then index:value for each number that is not 0."""

import math
import re
from array import array

import numpy as np

from gesl import limits
from gesl.data.formats.base import File, Records
from gesl.data.names import column_numbers
from gesl.errors import InputError, quoted

_ENTRY = r"(\d+:[-+\d.eEna]+(\s+|$))"
# A time of day or a verse has one colon too, so a lone entry counts only after a label that is a number.
_ROW = re.compile(rf"[-+\d.]+\s+(qid:\d+\s+)?{_ENTRY}++|([^\s:]+\s+)?{_ENTRY}{{2,}}+")


def is_libsvm(file: File) -> bool:
    if not file.may_hold("vectors"):
        return False
    if file.reading.kind and re.match(r"\s*\d+:\d", file.text):
        return True
    lines = [row for line in file.text[:200_000].split("\n")[:50] if (row := line.partition("#")[0].strip())]
    rows = [line for line in lines if ":" in line]
    return 2 * len(rows) >= len(lines) and 2 * sum(bool(_ROW.fullmatch(row)) for row in rows) > len(rows)


def _entries(fields: list[str], number: int) -> dict[int, float]:
    entries: dict[int, float] = {}
    for field in fields:
        index, _, value = field.partition(":")
        if index == "qid":
            continue
        try:
            at, amount = int(index), float(value)
        except ValueError:
            at, amount = -1, 0
        if at < 0 or at in entries or math.isinf(amount):
            raise InputError(
                f"{quoted(field)} in line {number} is not a new index with a number, as in 3:0.5. Mend it."
            )
        entries[at] = amount
    limits.check_item_size(max(entries, default=0), "features")
    return entries


def read_libsvm(file: File) -> Records:
    """Index 3 is the feature x3, so a file that never mentions it has 0 there."""
    labels: list[str] = []
    numbers: list[int] = []
    rows, indices, values = array("l"), array("l"), array("d")
    for number, line in file.lines():
        if fields := line.partition("#")[0].split():
            labels.append("" if ":" in fields[0] else fields.pop(0))
            entries = _entries(fields, number)
            rows.extend([len(numbers)] * len(entries))
            indices.extend(entries)
            values.extend(entries.values())
            numbers.append(number)
    if not indices:
        raise InputError("No line holds a feature. Write each as index:value after the label, as in 1 3:0.5.")
    present = range(min(1, min(indices)), max(indices) + 1)
    columns = [f"x{index}" for index in present]
    reading = file.reading
    names = reading.features or tuple(columns[at] for at in column_numbers(file.asked.features, columns))
    if strangers := [name for name in names if not re.fullmatch(r"x\d{1,5}", name)]:
        raise InputError(f"A LIBSVM file has no feature named {quoted(strangers[0])}. Give a table with that column.")
    wanted = [int(name[1:]) for name in names] or list(present)
    width = max(*wanted, present[-1]) + 1
    limits.check_cell_count(len(numbers) * width)
    matrix = np.zeros((len(numbers), width))
    matrix[rows, indices] = values
    unseen = sorted({f"x{index}" for index in set(indices)} - {*reading.columns, *names}) if reading.features else []
    file.note_each("left_out", "Left out features that the training data did not have:", unseen)
    file.decide(columns=tuple(columns), features=names or tuple(columns))
    return Records(file, list(matrix[:, wanted]), labels if any(labels) else None, numbers, kind="vectors")
