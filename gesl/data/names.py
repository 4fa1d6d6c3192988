"""Column names that people use, each list in order of preference."""

import re
from collections.abc import Sequence

from gesl.errors import InputError, listed, quoted

LABEL_RANKING = (
    *("label", "labels", "class", "classes", "target", "category", "language", "lang", "classe", "klasse", "langue"),
    *("sprache", "diagnosis", "outcome", "digit", "y", "species", "variety", "kingdom", "family", "group", "origin"),
)
ITEM_RANKING = (
    *("text", "texts", "item", "items", "string", "strings", "tree", "trees", "newick", "structure", "sequence", "seq"),
    *("word", "words", "chain", "tokens", "sentence", "surname", "texte", "mot", "wort", "name", "code"),
)
LABEL_NAMES, ITEM_NAMES = frozenset(LABEL_RANKING), frozenset(ITEM_RANKING)
PIXEL_NAME = re.compile(r"(pixel|pix|px)[ _]?\d+(_\d+)?|\d+x\d+")
TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?")
_IDENTIFIER = re.compile(r"|id|no\.?|nr\.?|index|idx|row|unnamed: \d+|.*[ _.]id|id[ _].*")


def folded(name: object) -> str:
    return name.strip().lstrip("#").strip().casefold() if isinstance(name, str) else ""


def is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(folded(name)) or re.search("[a-z]I[Dd]$", name))


def numbered_features(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1))


def column_number(wanted: str, names: Sequence[str]) -> int:
    """The index of the column that a user asks for, by its name or by its number from 1."""
    for candidates in (names, [folded(name) for name in names], [str(index + 1) for index in range(len(names))]):
        for form in (wanted, folded(wanted)):
            if form in candidates:
                return candidates.index(form)
    raise InputError(f"There is no column {quoted(wanted)}. Choose a number, or from: {listed(map(quoted, names))}.")


def column_numbers(wanted: Sequence[str], names: Sequence[str]) -> list[int]:
    return list(dict.fromkeys(column_number(one, names) for one in wanted))
