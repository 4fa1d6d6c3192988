"""Pictures, each as the Freeman chain of its outline."""

from collections.abc import Sequence
from typing import Any

from gesl import limits
from gesl.colours import LEARNED
from gesl.edit.freeman import ARROWS, Tracing
from gesl.errors import InputError, quoted
from gesl.kinds.base import Kind
from gesl.kinds.drawings import Drawing, contour, stroke_drawing
from gesl.kinds.json_values import as_text
from gesl.kinds.reading import Reading

_ARROW_OF = dict(zip("01234567", ARROWS, strict=True))


class Bitmaps(Kind):
    name = "bitmaps"
    is_pictured = True
    options = ("polarity", "threshold", "size")
    noun = "outline"

    def parse(self, value: Any, reading: Reading, notation: str | None = None) -> str:
        if (chain := as_text(value)).strip("01234567"):
            raise InputError(f"{quoted(chain)} is neither a picture nor a chain of the digits 0 to 7. Give pictures.")
        limits.check_item_size(len(chain))
        return chain

    def draw(self, item: str, colour: str = LEARNED) -> Drawing:
        return contour(item, colour)

    def draw_filled(self, item: str, fills: Sequence[str], tracing: Tracing | None = None) -> Drawing:
        return stroke_drawing(item, fills, tracing)

    def is_compact(self, items: Any) -> bool:
        return True

    def symbol_name(self, symbol: str) -> str:
        return _ARROW_OF.get(symbol) or super().symbol_name(symbol)
