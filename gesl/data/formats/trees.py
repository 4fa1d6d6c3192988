"""Files of trees in braces, Newick or parentheses, each of which may run over several lines."""

import re

from gesl import limits
from gesl.data.formats.base import File, Records
from gesl.kinds.notations import NEWICK_TOKEN, notation_of

_NOTATION_OF_ENDING = {
    **dict.fromkeys((".nwk", ".newick", ".nhx", ".new", ".nw"), "newick"),
    **dict.fromkeys((".mrg", ".ptb", ".psd", ".penn"), "parentheses"),
}
_COMMENT = re.compile(r"(?m)^(#|\*x\*|%%|;;|//|</?[A-Za-z][^>\n]*>$).*")
_HEAD = re.compile(r"(?:(?![ \t]*[({\[]).*\n){0,60}+")
_TREE_LINE = re.compile(r"\s|[(){}\[]")


def _without_remarks(text: str) -> str:
    """Comments, and the lines above the first tree, are made blank. A head is short, and only trees follow it."""
    text = _COMMENT.sub("", text)
    head = match[0] if (match := _HEAD.match(text)) else ""
    body = text[len(head) :]
    lines = [line for line in body[:100_000].split("\n") if line]
    is_prose = "\t" not in head and (" " in head or len(head.split()) < 2)  # not rows, and not a list of words
    is_head = is_prose and all(map(_TREE_LINE.match, lines)) and re.search(r"[({][^)}]*[({]|\);", body[:100_000])
    return "\n" * head.count("\n") + body if is_head else text


def _is_table_line(line: str) -> bool:
    """Whether a cell follows the tree. A tab within a tree is only a space."""
    cells = re.split(r"\t+", line.strip())
    is_whole = len(re.findall(r"[({]", cells[0])) == len(re.findall(r"[)}]", cells[0]))
    ends_tree = len(cells) > 1 and not cells[0].endswith(";") and cells[-1].endswith(";") and "(" not in cells[-1]
    return (len(cells) > 1 and is_whole and not ends_tree) or bool(re.search(r"^[({].*[)};],\w+$", line))


def file_notation(file: File) -> str | None:
    first_line = _without_remarks(file.start).lstrip().partition("\n")[0]
    if file.must_hold("strings") or _is_table_line(first_line):
        return None
    notation = file.asked.tree_format or _NOTATION_OF_ENDING.get(file.source.suffix)
    if not notation and (notation := notation_of(first_line)) != "dot-bracket" and first_line.startswith(("(", "[")):
        notation = notation_of(_without_remarks(file.text))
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
    notation, text = file_notation(file), _without_remarks(file.text)
    file.decide(tree_format=notation)
    ends = _tree_ends(text, notation)
    if text != file.text:
        pairs = enumerate(zip(file.text.split("\n"), text.split("\n"), strict=True), 1)
        remarks = [number for number, (written, left) in pairs if written.strip() and not left]
        file.note_each("left_out", "Skipped the remarks in line", remarks)
    trees, numbers, start, line = [], [], 0, 1
    for end in [*ends, len(text)]:
        chunk = text[start:end]
        if (re.sub(r"\[[^\]]*\]", "", chunk) if notation == "newick" else chunk).strip():
            trees.append(chunk.strip())
            numbers.append(line + chunk.count("\n", 0, len(chunk) - len(chunk.lstrip())))
        start, line = end, line + chunk.count("\n")
    return Records(file, trees, numbers=numbers)
