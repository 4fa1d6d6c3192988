"""Weka's ARFF, dense or sparse."""

import re

from gesl import limits
from gesl.data.faults import faults_as
from gesl.data.formats.base import File
from gesl.data.grids import Grid
from gesl.errors import InputError
from gesl.kinds.numbers import Number

_ATTRIBUTE = r"""(?im)^([ \t]*@attribute)\s+('[^']*'|"[^"]*"|[^\s{]+)\s*"""


def _arff_cell(value: str | float | None) -> str:
    return Number(repr(value).removesuffix(".0")) if isinstance(value, float) else value or ""


def read_arff(file: File) -> Grid:
    import arff

    limits.check_lines(file.text)
    # The library knows no dates, cuts the fractions off integers, and wants one space between a declaration's parts.
    text, width = re.subn(_ATTRIBUTE, r"\1 \2 ", file.text)
    text = re.sub(
        _ATTRIBUTE + r"(integer|real)\b.*", r"\1 \2 numeric", re.sub(_ATTRIBUTE + r"date\b.*", r"\1 \2 string", text)
    )
    text = re.sub(r"(?im)^[ \t]*@relation\b.*", "@relation data", text, count=1)
    text = re.sub(r"(?im)^@(in|out)puts?\b.*", "", text)  # KEEL's dialect
    limits.check_cell_count(width * (text.count("\n") - width))
    with faults_as("The ARFF file is damaged. Save it again, or as CSV."):
        try:
            content = arff.loads(text)
        except arff.ArffException as error:
            raise InputError(
                f"The ARFF file is broken at line {error.line}. Check that its values fit the attributes, "
                "and that those are numeric, nominal, string or date."
            ) from None
    names, types = zip(*content["attributes"], strict=True)
    # Weka takes the last attribute for the class.
    grid = Grid(unit="record", named=True, label=len(names) - 1 if isinstance(types[-1], list) else None)
    grid.add(0, list(names))
    for number, row in enumerate(content["data"], 1):
        grid.add(number, [_arff_cell(value) for value in row])
    return grid
