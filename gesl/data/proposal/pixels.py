"""Tables with a column for each pixel of a square picture."""

import math
import re

from gesl.data.arrays import look_like_pixels
from gesl.data.names import PIXEL_NAME, folded
from gesl.data.proposal.classes import one_hot_runs
from gesl.data.proposal.roles import Roles
from gesl.data.tables import Table
from gesl.errors import InputError


def _is_square(count: int) -> bool:
    return count > 3 and math.isqrt(count) ** 2 == count


def _labels_beside(table: Table, pixels: list[int], others: list[int]) -> list[int]:
    rest = sorted({*others} - {*pixels})
    if len(rest) == 1:
        return rest
    for run in one_hot_runs(table, others):
        if _is_square(len({*pixels} - {*run})):
            return run
    if not _is_square(len(pixels) - 1):
        return []
    # A corner pixel is nearly always paper, so the end column that is least often so holds the labels.
    paper = table.rows[0][pixels[1]]
    return [max((pixels[0], pixels[-1]), key=lambda at: sum(cell != paper for cell in table.cells(at)))]


def pixel_roles(table: Table, labels: list[int] | None, chosen: list[int]) -> Roles | None:
    file = table.file
    if file.rules_out("bitmaps"):
        return None
    others = [at for at in table.candidates() if at not in (labels or ())]
    named = [at for at in others if PIXEL_NAME.fullmatch(folded(table.written_names[at]))]
    named.sort(key=lambda at: [int(digits[:9]) for digits in re.findall(r"\d+", table.written_names[at])])
    chosen = chosen or table.remembered_columns()
    pixels = chosen or (named if len(named) > 8 else [at for at in others if table.columns[at].numeric])
    guessed = len(named) <= 8 and not file.must_hold("bitmaps")
    if guessed and len(pixels) < 64:
        return None
    labels = _labels_beside(table, pixels, others) if labels is None else labels
    pixels = [at for at in pixels if at not in labels]
    if not _is_square(len(pixels)):
        if chosen or (len(pixels) > 8 and not guessed):
            raise InputError(
                f"{len(pixels):,} columns of pixels make no square picture. Mend them, or set the kind to vectors."
            )
        return None
    table.skip_margins()
    if guessed:
        if not look_like_pixels(table.matrix(pixels, slice(50), usual_point=True)):
            return None
        side = math.isqrt(len(pixels))
        file.note("assumed", f"Read the columns as pictures of {side} × {side}. If not, set the kind to vectors.")
    return Roles("pixels", pixels, labels, "bitmaps", is_named=len(named) > 8)
