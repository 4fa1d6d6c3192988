"""The trees of a NEXUS file. They go through the Newick parser, which keeps one set of rules and does not recurse."""

import re
from collections.abc import Iterator

from gesl import limits
from gesl.data.formats.base import File, Records
from gesl.errors import InputError
from gesl.kinds.notations import NEWICK_TOKEN

_WORD = r"""'(?:[^']|'')*+'|"[^"]*"|[^\s,;='"]+"""
_TREE = re.compile(rf"(?is)u?tree\s+(?:\*\s*)?(?:{_WORD})\s*=(.*)")
_PIECE = re.compile(r"""(?<!\w)'(?:[^']|'')*+'|"[^"\n]*"|[\[\];]|[^\[\];'"]+|.""")


def _commands(text: str) -> Iterator[tuple[int, str]]:
    """Each command with its line, and without its comments, which may nest."""
    pieces: list[str] = []
    depth, line, start = 0, 1, 0
    for match in _PIECE.finditer(text):
        piece = match[0]
        if piece == "[" or depth:
            depth += piece.count("[") - piece.count("]")
        elif piece == ";":
            yield start, "".join(pieces).strip()
            pieces, start = [], 0
        else:
            pieces.append(piece)
            if not start and piece.strip():
                start = line + piece.count("\n", 0, len(piece) - len(piece.lstrip()))
        line += piece.count("\n")
    yield start, "".join(pieces).strip()


def _translated(tree: str, names: dict[str, str]) -> str:
    """A leaf's name follows an opening parenthesis or a comma."""
    tokens = [token for token in NEWICK_TOKEN.findall(tree) if not token.isspace()]
    before = ["(", *tokens]
    return "".join(names.get(one.strip(), one) if before[at] in "(," else one for at, one in enumerate(tokens))


def read_nexus(file: File) -> Records:
    limits.check_item_count(file.text.count(";") - 100)
    trees: list[str] = []
    numbers: list[int] = []
    names: dict[str, str] = {}
    taxa: dict[str, str] = {}
    for line, command in _commands(file.text):
        if tree := _TREE.match(command):
            trees.append(_translated(tree[1], names or taxa) + ";")
            numbers.append(line)
        elif re.match(r"(?i)translate\s", command):
            words = re.findall(_WORD, command)[1:]
            names = dict(zip(words[::2], words[1::2], strict=False))
        elif re.match(r"(?i)taxlabels\s", command):  # a leaf may go by its number in this list
            words = re.findall(_WORD, command)[1:]
            taxa = {str(number): word for number, word in enumerate(words, 1)} | {word: word for word in words}
        elif re.match(r"(?i)end(block)?$", command):
            names = {}
    if not trees:
        raise InputError("This NEXUS file has no trees, and only those are read. Save its sequences as FASTA.")
    file.decide(tree_format="newick")
    return Records(file, trees, numbers=numbers)
