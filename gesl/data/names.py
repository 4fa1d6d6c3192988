"""Column names that people use, each list in order of preference."""

import re
from collections.abc import Sequence
from itertools import groupby

from gesl.errors import InputError, listed, quoted

LABEL_RANKING = (
    *("label", "labels", "class", "classes", "target", "category", "language", "lang", "classe", "klasse", "langue"),
    *("sprache", "diagnosis", "outcome", "digit", "y", "species", "variety", "kingdom", "family", "group", "origin"),
)
ITEM_RANKING = (
    *("text", "texts", "item", "items", "string", "strings", "tree", "trees", "newick", "structure", "sequence", "seq"),
    *("word", "words", "chain", "tokens", "sentence", "surname", "texte", "mot", "wort", "smiles", "peptide"),
    *("name", "code"),
)
LABEL_NAMES, ITEM_NAMES = frozenset(LABEL_RANKING), frozenset(ITEM_RANKING)
# A name or a code may be the item, but as often it only identifies one.
VAGUE_ITEM_NAMES = frozenset({"name", "code"})
NO_COLUMN = "none"
# What may be given for the label column although no column is named so.
OUTSIDE_COLUMNS = (NO_COLUMN, "file")
MEASURE = re.compile(
    r"(.*[ _.])?(len|length|size|counts?|freq|frequency|weight|mass|age|year|start|end|position)"
    r"|(n|num|len|length)[ _].*|n"
)
SERIAL_NAME = re.compile(r"|.*(sample|number|code|accession|case|patient|subject|serial|record|key).*")
PART = re.compile(r"(?i)train(ing)?|test(ing)?|val(id(ation)?)?|dev|part|batch|chunk")
COLUMN_RUNS = re.compile(r"\d+([-,]\d+)+")
PIXEL_NAME = re.compile(r"(pixel|pix|px)[ _]?\d+(_\d+)?|\d+x\d+")
TOTAL = re.compile(r"(grand )?(totals?|sum|mean|average):?")
_IDENTIFIER = re.compile(r"|id|no\.?|nr\.?|index|idx|row|unnamed: \d+|__index_level_\d+__|.*[ _.]id|id[ _].*")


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
    if numbered := re.fullmatch(r"column (\d+)", wanted):  # as it was called before the header was known
        return column_number(numbered[1], names)
    raise InputError(f"There is no column {quoted(wanted)}. Choose a number, or from: {listed(map(quoted, names))}.")


def column_numbers(wanted: Sequence[str], names: Sequence[str]) -> list[int]:
    """Each may also be a run of columns, such as 2-61, or several such as 2-9,12."""
    found: list[int] = []
    for one in wanted:
        if one in names or not COLUMN_RUNS.fullmatch(one):
            found.append(column_number(one, names))
            continue
        numbers = [str(at + 1) for at in range(len(names))]
        for run in one.split(","):
            ends = [column_number(end, numbers) for end in run.split("-")]
            found += range(min(ends), max(ends) + 1)
    return list(dict.fromkeys(found))


def column_runs(columns: Sequence[int]) -> str:
    """Indices as `column_numbers` reads them."""
    runs = [[at for _, at in run] for _, run in groupby(enumerate(columns), lambda pair: pair[1] - pair[0])]
    return ",".join(f"{run[0] + 1}-{run[-1] + 1}" if len(run) > 1 else str(run[0] + 1) for run in runs)
