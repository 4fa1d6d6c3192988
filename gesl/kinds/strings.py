"""Strings of characters, and lists of tokens."""

import json
import re
import unicodedata
from contextlib import suppress
from typing import Any

from gesl import limits
from gesl.edit.tree import Tree
from gesl.errors import InputError, listed, quoted
from gesl.kinds.base import Kind, own_column
from gesl.kinds.joined import joined_tokens
from gesl.kinds.json_values import as_text
from gesl.kinds.reading import Reading

_TOKEN_LIST = re.compile(r'\[(\s*"([^"\\]|\\.)*+"\s*,?)++\]')


def normal_text(text: str, reading: Reading) -> str:
    if not text.isascii() and re.search("[\ud800-\udfff]", text):
        raise InputError("The text holds half of a surrogate pair, which is no character. Remove it.")
    return unicodedata.normalize("NFC", text.casefold() if reading.fold_case else text)


def split_tokens(text: str) -> list[str]:
    """Tokens stand between spaces, or in a JSON list if they hold spaces themselves."""
    if _TOKEN_LIST.fullmatch(text):
        with suppress(ValueError):
            return list(json.loads(text))
    return text.split()


class Strings(Kind):
    name = "strings"
    options = ("tokens", "fold_case")
    prompt = "A string"

    def parse(self, value: Any, reading: Reading, notation: str | None = None) -> str | list[str]:
        if isinstance(value, tuple) and reading.joined:
            value = joined_tokens([unicodedata.normalize("NFC", as_text(cell)) for cell in value], reading)
        if isinstance(value, list) or reading.tokens or reading.joined:
            tokens = value if isinstance(value, list) else split_tokens(as_text(value))
            limits.check_item_size(len(tokens))
            return [normal_text(as_text(token), reading) for token in tokens]
        limits.check_item_size(len(text := normal_text(as_text(value), reading)))
        return text

    def prepare(self, items: Any, reading: Reading) -> Any:
        if reading.joined and hasattr(items, "columns"):
            if lacking := [name for name in reading.joined if name not in items.columns]:
                raise InputError(f"The table lacks {listed(map(quoted, lacking))}, which training had. Add them.")
            items = [tuple(map(str, row)) for row in items[list(reading.joined)].fillna("").to_numpy()]
        if not reading.joined:
            items = self.check(own_column(items, reading))
        elif any(isinstance(one, str) or (isinstance(one, tuple) and len(one) != len(reading.joined)) for one in items):
            raise InputError(
                f"An item is made of {listed(map(quoted, reading.joined))}. Give a table, or a tuple of those."
            )
        is_plain = not (reading.fold_case or reading.tokens or reading.joined)
        return [
            one
            if isinstance(one, Tree) or (is_plain and isinstance(one, str) and one.isascii())
            else self.parse(one, reading)
            for one in items
        ]

    def is_compact(self, items: Any) -> bool:
        return all(len(self.text(item)) <= 24 for item in items)
