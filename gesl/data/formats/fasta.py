"""FASTA, and its cousins with an RNA structure under each sequence, as RNAfold writes them."""

import re
from itertools import takewhile

from gesl import limits
from gesl.data.formats.base import File, Records
from gesl.data.formats.titles import titled_records
from gesl.errors import InputError
from gesl.kinds.notations import notation_of

_STEM_START = re.compile(r"\([(.]")
_SEQUENCE = re.compile(r"[A-Za-z&]+")


def has_untitled_folds(file: File) -> bool:
    pair = re.match(r"(?:#.*\n)*+([A-Za-z&]{4,})\n((\S+).*)", file.start)
    return bool(pair and len(pair[1]) == len(pair[3]) and notation_of(pair[2]) == "dot-bracket")


def _folds(file: File, bodies: list[list[str]]) -> list[str]:
    """Each record's first structure, which may be wrapped; or its sequence, if strings are asked for."""
    values, has_more = [], False
    for body in bodies:
        letters = list(takewhile(lambda line: not re.search(r"[.()]", line), body))
        sequence, structure = "".join("".join(letters).split()), ""
        for line in body[len(letters) :]:
            if sequence and len(structure) >= len(sequence):
                has_more = True
            else:
                structure += line.split()[0]
        values.append(sequence if file.must_hold("strings") else structure)
    if not file.must_hold("strings"):
        file.decide(tree_format="dot-bracket")
        if has_more:
            file.note("left_out", "Took the first structure under each sequence, and left out the lines below it.")
    return values


def read_untitled_folds(file: File) -> Records:
    bodies: dict[int, list[str]] = {}
    for number, line in file.lines():
        if _SEQUENCE.fullmatch(line) or not (bodies or line.startswith("#")):
            body = bodies[number] = [line]
        elif not line.startswith("#"):
            body.append(line)
    return Records(file, _folds(file, list(bodies.values())), numbers=list(bodies))


def read_fasta(file: File) -> Records:
    limits.check_item_count(file.text.count("\n>"))
    bodies: list[list[str]] = []
    titles, numbers, skipped = [], [], []
    for number, written in enumerate(file.text.split("\n"), 1):
        line = written.strip()
        if line.startswith(">"):
            titles.append(line[1:])
            numbers.append(number)
            bodies.append([])
        elif line and not line.startswith((";", "#", "!")):
            if bodies:
                bodies[-1].append(line)
            else:
                skipped.append(number)
    if not bodies:
        raise InputError("No line starts with “>”, so this is not FASTA. Put “>id label” above each sequence.")
    file.note_each("left_out", "Skipped line", skipped, ", before the first “>”.")
    if any(_STEM_START.search(line) for body in bodies[:100] for line in body):
        return titled_records(file, titles, _folds(file, bodies), numbers)
    return titled_records(file, titles, ["".join("".join(body).split()) for body in bodies], numbers)
