"""The most that the readers accept."""

import re
from itertools import islice

from gesl.errors import InputError

FILE_BYTES = 200_000_000
UNPACKED_BYTES = 1_000_000_000
ITEMS = 1_000_000
ITEM_SYMBOLS = 10_000
PIXELS = 50_000_000
LINE = 10_000_000
COLUMNS = 100_000
CELLS = UNPACKED_BYTES // 8
JSON_VALUES = 15_000_000


def check_file_size(size: int) -> None:
    if size > FILE_BYTES:
        raise InputError(f"The file has {size / 1e6:,.0f} MB, and the limit is {FILE_BYTES // 10**6} MB. Use a sample.")


def check_unpacked_size(size: int) -> None:
    if size > UNPACKED_BYTES:
        raise InputError(f"Unpacked, the data is over the limit of {UNPACKED_BYTES / 1e9:g} GB. Use a sample.")


def check_item_count(count: int) -> None:
    if count > ITEMS:
        raise InputError(f"There are more than {ITEMS:,} items, which is the limit. Use a sample.")


def check_lines(text: str) -> None:
    """Refuse too many rows, or too long a one, before they are split. Titles get some room."""
    if text.count("\n") > ITEMS:
        check_item_count(sum(1 for _ in islice(re.finditer(r"\n[^\n]", text), 2 * ITEMS)) - 100)
    if any(text.find("\n", at, at + LINE) < 0 for at in range(0, len(text) - LINE, LINE // 10)):
        raise InputError(f"A line has more than {LINE:,} characters, which is the limit. Give one item a line.")


def check_cell_count(count: int) -> None:
    if count > CELLS:
        raise InputError(f"The table has more than {CELLS:,} cells, which is the limit. Use fewer rows or columns.")


def check_item_size(size: int, unit: str = "symbols") -> None:
    if size > ITEM_SYMBOLS:
        raise InputError(f"The item has more than {ITEM_SYMBOLS:,} {unit}, which is the limit. Shorten or remove it.")


def check_picture_size(width: int, height: int) -> None:
    if width * height > PIXELS:
        raise InputError(
            f"The picture is {width:,} × {height:,}, and the limit is {PIXELS // 10**6} megapixels. Shrink it."
        )
