"""The error for a user's mistake, and the checks that raise it."""

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from numbers import Integral, Real


class InputError(ValueError):
    """A mistake in the user's data or settings. The message names the cause and the mend."""


@contextmanager
def located(place: str) -> Iterator[None]:
    """Put the file or line in front of any `InputError` from the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def quoted(value: object, limit: int = 40) -> str:
    """A user's text, short and on one line, for a message."""
    text = "".join(letter if letter.isprintable() else " " for letter in str(value)[: limit + 1])
    return f"“{text[:limit]}…”" if len(text) > limit else f"“{text}”"


def listed(values: Iterable[object], limit: int = 6) -> str:
    first = [str(value) for value in islice(values, limit + 1)]
    return ", ".join(first[:limit]) + (" and more" if len(first) > limit else "")


def counted(count: int, noun: str, plural: str | None = None) -> str:
    return f"{count:,} {noun if count == 1 else plural or noun + 's'}"


def check_number(name: str, value: object, low: float = 0, high: float = math.inf, *, closed: bool = False) -> float:
    """`value` as a float above `low` (or equal to it, if `closed`) and at most `high`."""
    if isinstance(value, Real) and not isinstance(value, bool):
        number = float(value)
        if math.isfinite(number) and (low <= number if closed else low < number) and number <= high:
            return number
    span = f"{'of at least' if closed else 'above'} {low:g}" + (f" and at most {high:g}" if high < math.inf else "")
    raise InputError(f"{name} is {quoted(value)}. Give a number {span}.")


def check_count(name: str, value: object, low: int = 1, high: float = math.inf) -> int:
    if isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high:
        return int(value)
    span = f"from {low:,} to {high:,}" if high < math.inf else f"of at least {low:,}"
    raise InputError(f"{name} is {quoted(value)}. Give a whole number {span}.")


def check_choice(name: str, value: object, choices: Collection[str]) -> str:
    if isinstance(value, str) and value in choices:
        return value
    raise InputError(f"{name} is {quoted(value)}. Choose from: {', '.join(choices)}.")
