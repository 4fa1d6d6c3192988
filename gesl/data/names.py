"""Column names that people use."""

import re
from typing import Any

LABEL_NAMES = frozenset(
    [
        "label",
        "labels",
        "class",
        "classes",
        "category",
        "target",
        "y",
        "language",
        "lang",
        "group",
        "family",
        "kingdom",
        "species",
        "digit",
        "origin",
        "classe",
        "klasse",
        "langue",
        "sprache",
    ]
)
# In order of preference, for a table that has several.
ITEM_RANKING = (
    *("text", "texts", "item", "items", "string", "strings", "tree", "trees", "newick", "structure", "sequence", "seq"),
    *("word", "words", "chain", "tokens", "sentence", "surname", "texte", "mot", "wort", "name", "code"),
)
ITEM_NAMES = frozenset(ITEM_RANKING)
_IDENTIFIER = re.compile(r"|#|id|no|nr|index|idx|row|unnamed: \d+|.*[ _]id")


def plain(name: Any) -> str:
    return name.strip().lstrip("#").strip().casefold() if isinstance(name, str) else ""


def is_identifier(name: str) -> bool:
    return bool(_IDENTIFIER.fullmatch(plain(name)))
