"""The error for a user's mistake, the checks that raise it, and notices."""

import math
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from itertools import islice
from numbers import Integral, Real
from typing import Literal, Self

# "sampled": only part of the data was used. "unconverged": a solver stopped early. "left_out": rows, columns, files
# or methods were passed over. "assumed": something was decided for the user. "changed": values were altered.
# "weak": the result says little. "other": none of these, or saved before notices had codes.
Code = Literal["sampled", "unconverged", "left_out", "assumed", "changed", "weak", "other"]


class InputError(ValueError):
    """A mistake in the user's data or settings. The message names the cause and the mend.

    Examples
    --------
    >>> gesl.Tree.parse("{a")
    Traceback (most recent call last):
    gesl.errors.InputError: A brace is never closed. Add 1 more “}”.
    """


class Notice(str):
    """Something that the user should know: a sentence for people, with a `code` for programs.

    Examples
    --------
    >>> model = gesl.GESLClassifier(lam=1e6).fit(words.items, words.labels)
    >>> [notice.code for notice in model.notices_]
    ['weak']
    """

    code: Code

    def __new__(cls, code: Code, text: str) -> Self:
        notice = super().__new__(cls, text)
        notice.code = code
        return notice

    def __getnewargs__(self) -> tuple[Code, str]:  # type: ignore[override]
        return self.code, str(self)

    def about(self, subject: str) -> "Notice":
        return Notice(self.code, f"{subject}: {self}")


class NoticeWarning(UserWarning):
    """A warning that repeats one of a model's notices, for code that does not read them."""


def sample_notices(what: str, used: int, total: int, noun: str = "items") -> list[Notice]:
    """A notice if only a sample was used, as in "The costs were learned from"."""
    return [Notice("sampled", f"{what} a sample of {used:,} of the {total:,} {noun}.")] if used < total else []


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


def check_flag(name: str, value: object) -> bool:
    if str(value) not in ("True", "False") or isinstance(value, str):
        raise InputError(f"{name} is {quoted(value)}. Give True or False.")
    return bool(value)


def is_auto(value: object) -> bool:
    return isinstance(value, str) and value == "auto"


def named_values(values: Iterable[tuple[str, object]]) -> str:
    return ", ".join(f"{name} {f'{value:.4g}' if isinstance(value, float) else value}" for name, value in values)
