"""What a kind of item offers. The defaults are those of sequences of symbols."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from gesl.colours import LEARNED
from gesl.edit.compare import distance_work
from gesl.edit.freeman import Tracing
from gesl.edit.items import as_items, symbols_of, text_of
from gesl.edit.script import Step, edit_distances
from gesl.kinds.drawings import Drawing, Tiles
from gesl.kinds.reading import Reading


def own_column(items: Any, reading: Reading) -> Any:
    """Of a table, the column that the items were in."""
    return items[reading.item_column] if reading.item_column in getattr(items, "columns", ()) else items


class Kind(ABC):
    name: str
    # Whether items are made of symbols, so that scripts lead from one to another.
    has_edits = True
    # Whether `draw` gives a picture, so that an item's text means little to a reader.
    is_pictured = False
    # The options of a `Reading` that apply.
    options: tuple[str, ...] = ()
    # What a length counts, what a repeat is a copy of, and how to ask for an item.
    unit = "symbol"
    noun = "item"
    prompt = ""

    @abstractmethod
    def parse(self, value: Any, reading: Reading, notation: str | None = None) -> Any:
        """One cell, or what a user typed, as an item."""

    def check(self, items: Any, like: object = None) -> Any:
        """A user's collection as the estimators take it, with its columns in the order of another one's."""
        return as_items(items)

    def prepare(self, items: Any, reading: Reading) -> Any:
        """A user's collection, treated as the `reading` treated the training file. Doing so twice changes nothing."""
        if reading.features and {*reading.features} <= {*getattr(items, "columns", ())}:
            return items[list(reading.features)]
        return items if reading.features else own_column(items, reading)

    def pair_work(self, items: Any) -> float:
        """Nanoseconds for one plain distance."""
        return distance_work(items)

    def measure_among(self, items: Any) -> Callable[[Any, Any], np.ndarray]:
        """Gives the plain distances from some of these items to others."""
        return edit_distances

    def near_limits(self, items: Any, nearest: np.ndarray, distances: np.ndarray) -> tuple[np.ndarray, str]:
        """For each item, the distance within which its `nearest` is nearly a copy; and that rule in words."""
        lengths = np.array([len(item) for item in items])
        return 0.1 * np.maximum(lengths, lengths[nearest]), "one edit in ten symbols"

    def properties(self, items: Any, features: Sequence[str]) -> dict[str, np.ndarray]:
        """Crude properties that might give a class away: numbers, or objects for categories."""
        first, last = (np.array([(symbols_of(item) or [""])[end] for item in items], object) for end in (0, -1))
        return {"length": np.array([len(item) for item in items]), "the first symbol": first, "the last symbol": last}

    def text(self, item: Any) -> str:
        """For people: it need not read back."""
        return text_of(item)

    def draw(self, item: Any, colour: str = LEARNED) -> Drawing | str:
        return self.text(item)

    def draw_filled(self, item: Any, fills: Sequence[str], tracing: Tracing | None = None) -> Drawing | Tiles:
        """With a colour for each symbol. A `tracing` is of the picture that the item came from."""
        return Tiles([*map(self.symbol_name, item)], fills)

    def is_compact(self, items: Any) -> bool:
        """Whether each is drawn small enough for a narrow card."""
        return False

    def draw_script(self, a: Any, b: Any, steps: Sequence[Step]) -> tuple[Drawing, Drawing] | None:
        """Both items with their edits marked, or None if two aligned rows of symbols show them better."""
        return None

    def symbol_name(self, symbol: str) -> str:
        return "␣" if symbol == " " else symbol if symbol.isprintable() and symbol else repr(symbol)[1:-1] or "(empty)"

    def operation_name(self, source: str | None, target: str | None) -> str:
        names = " to ".join(self.symbol_name(symbol) for symbol in (source, target) if symbol is not None)
        return f"insert {names}" if source is None else f"delete {names}" if target is None else names
