"""Column names that people use, each list in order of preference."""

import re
from typing import Any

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


def plain(name: Any) -> str:
    return name.strip().lstrip("#").strip().casefold() if isinstance(name, str) else ""


def is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(plain(name)) or re.search("[a-z]I[Dd]$", name))


def numbered_features(count: int) -> tuple[str, ...]:
    return tuple(f"x{number}" for number in range(1, count + 1))
