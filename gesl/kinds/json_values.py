"""JSON with its numbers kept as written, at any depth."""

import json
import re
from typing import Any

from gesl import limits
from gesl.errors import InputError
from gesl.kinds.numbers import Number
from gesl.work import report

_DECODER = json.JSONDecoder(parse_int=Number, parse_float=Number, parse_constant=Number)
_GAP = re.compile(r"\s*")
_GAP_OR_MARK = re.compile(r"[\s,:]*")


def json_values(text: str) -> list[tuple[int, Any]]:
    """Each top-level value with its line: one for a JSON file, many for JSON Lines."""
    if text.count(",") + text.count("[") > limits.JSON_VALUES:
        raise InputError(f"The JSON has more than {limits.JSON_VALUES:,} values, which is the limit. Use a sample.")
    values, line, counted = [], 1, 0
    at = _skip(_GAP, text, 0)
    while at < len(text):
        line, counted = line + text.count("\n", counted, at), at
        try:
            try:
                value, at = _DECODER.raw_decode(text, at)
            except RecursionError:
                value, at = _deep_value(text, at)
        except json.JSONDecodeError as error:
            raise InputError(
                f"The JSON is broken at line {error.lineno}, character {error.colno}: {error.msg}. Mend it there."
            ) from None
        values.append((line, value))
        limits.check_item_count(len(values))
        if len(values) % 1_000 == 0:
            report("Reading rows", at / len(text))
        at = _skip(_GAP, text, at)
    return values


def _skip(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _deep_value(text: str, at: int) -> tuple[Any, int]:
    """For trees deeper than Python's decoder can recurse. It still decodes every string and number."""
    open_values: list[tuple[str, list[Any]]] = []
    while True:
        at = _skip(_GAP_OR_MARK, text, at)
        mark = text[at : at + 1]
        if mark in ("[", "{"):
            open_values.append(("]" if mark == "[" else "}", []))
            limits.check_item_size(len(open_values) // 2, "nodes")
            at += 1
            continue
        value: Any
        if mark == open_values[-1][0]:
            value = open_values.pop()[1]
            if mark == "}":
                if len(value) % 2 or not all(isinstance(key, str) for key in value[::2]):
                    raise json.JSONDecodeError("Expecting names with values", text, at)
                value = dict(zip(value[::2], value[1::2], strict=True))
            at += 1
        else:
            value, at = _DECODER.raw_decode(text, at)
        if not open_values:
            return value, at
        open_values[-1][1].append(value)


def as_text(value: object) -> str:
    """A JSON scalar as a cell would hold it."""
    if isinstance(value, list | dict):
        raise InputError("A list or an object stands where one value is expected. Choose another column.")
    return str(value) if isinstance(value, str) else "" if value is None else json.dumps(value)
