"""Files of trees in braces, Newick or parentheses, each of which may run over several lines."""

import re

from gesl import limits
from gesl.data.formats.base import File, Records
from gesl.kinds.notations import NEWICK_TOKEN, notation_of

_NEWICK_ENDINGS = (".nwk", ".newick", ".nhx", ".new", ".nw")


def file_notation(file: File) -> str | None:
    first_line = file.start.partition("\n")[0]
    if file.must_hold("strings") or re.search(r"\S\t+\S|^[({].*[)};],\w+$", first_line):  # a table
        return None
    notation = file.asked.tree_format or ("newick" if file.source.suffix in _NEWICK_ENDINGS else None)
    if not notation and (notation := notation_of(first_line)) != "dot-bracket" and first_line.startswith(("(", "[&")):
        notation = notation_of(file.text)
    return notation if notation in ("braces", "newick", "parentheses") else None


def _tree_ends(text: str, notation: str | None) -> list[int]:
    limits.check_item_count(text.count("\n{") + text.count("\n("))
    if notation == "newick" and ";" not in text:
        return [match.end() for match in re.finditer("\n", text)]
    if notation == "newick":
        limits.check_item_count(text.count(";"))
        return [match.end() for match in NEWICK_TOKEN.finditer(text) if match[0] == ";"]
    ends, depth = [], 0
    for mark in re.finditer(r"(\{)|(\})|\\." if notation == "braces" else r"(\()|(\))", text):
        depth = depth + 1 if mark[1] else max(0, depth - 1) if mark[2] else depth
        if mark[2] and not depth:
            ends.append(mark.end())
            limits.check_item_count(len(ends))
    return ends


def read_trees(file: File) -> Records:
    text, notation = file.text, file_notation(file)
    file.decide(tree_format=notation)
    trees, numbers, start, line = [], [], 0, 1
    for end in [*_tree_ends(text, notation), len(text)]:
        chunk = text[start:end]
        if (re.sub(r"\[[^\]]*\]", "", chunk) if notation == "newick" else chunk).strip():
            trees.append(chunk.strip())
            numbers.append(line + chunk.count("\n", 0, len(chunk) - len(chunk.lstrip())))
        start, line = end, line + chunk.count("\n")
    return Records(file, trees, numbers=numbers)
