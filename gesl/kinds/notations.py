"""Trees from Newick, parse trees, JSON, dot-bracket and markup. No parser recurses."""

import io
import re
import warnings
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any

from gesl import limits
from gesl.edit.tree import Tree, TreeBuilder
from gesl.errors import InputError, quoted
from gesl.kinds.json_values import as_text, json_values

_NEWICK_TOKEN = re.compile(r"\s+|\[[^\]]*+\]|'(?:[^']|'')*+'|[(),;:]|[^\s(),;:\[\]'][^(),;:\[\]]*|.", re.DOTALL)
_PARENTHESES_TOKEN = re.compile(r"\(\s*([^\s()]*)|\)|[^\s()]+")
_DOT_BRACKET = re.compile(r"([.()\[\]{}<>]+)(?:\s+\(\s*-?[\d.]+\))?")
_LABEL_KEYS = ("label", "name", "tag", "type", "value")


class _BoundedBuilder(TreeBuilder):
    def open(self, label: str = "") -> None:
        limits.check_item_size(len(self.labels) + 1, "nodes")
        super().open(label)


def parse_braces(text: str) -> Tree:
    limits.check_item_size(text.count("{") - text.count("\\{"), "nodes")
    return Tree.parse(text)


def parse_newick(text: str) -> Tree:
    """Names become labels, also numeric inner ones. Branch lengths and comments are left out."""
    builder = _BoundedBuilder()
    builder.open()
    state = "fresh"  # then "closed" after its children, "named", "colon" and "measured"
    for match in _NEWICK_TOKEN.finditer(text):
        token, place = match[0], f"at character {match.start() + 1}"
        if token.isspace() or (token[0] == "[" and len(token) > 1):
            continue
        if token in ("'", "[", "]"):
            raise InputError(f"The {quoted(token)} {place} has no partner. Close it, or quote the name.")
        if state == "ended":
            raise InputError(f"More follows the tree's semicolon {place}. Give one tree here.")
        if token == "(":
            if state != "fresh":
                raise InputError(f"The parenthesis {place} follows a name or a subtree. Put a comma between them.")
            builder.open()
        elif token in (",", ")"):
            if builder.depth == 1:
                raise InputError(f"The {quoted(token)} {place} is outside all parentheses. Add a “(”, or remove it.")
            builder.close()
            state = "fresh" if token == "," else "closed"
            if token == ",":
                builder.open()
        elif token in (":", ";"):
            state = "colon" if token == ":" else "ended"
        else:
            word = re.sub(r"\n\s*", "", token).strip()  # some programs wrap lines in the middle of a word
            if state == "colon":
                if not re.fullmatch(r"[-+]?[\d.]+([eE][-+]?\d+)?", word):
                    raise InputError(
                        f"The branch length {quoted(word)} {place} is no number. Quote names with a colon."
                    )
                state = "measured"
            elif state in ("fresh", "closed"):
                builder.name(token[1:-1].replace("''", "'") if token[0] == "'" else word)
                state = "named"
            else:
                raise InputError(f"The node has a second name, {quoted(word)}, {place}. Put a comma between them.")
    if builder.depth > 1:
        raise InputError(f"A parenthesis is never closed. Add {builder.depth - 1} more “)”.")
    builder.close()
    return builder.tree()


def parse_parentheses(text: str) -> Tree:
    """`(S (NP she) sings)`. The Penn Treebank's nameless outer pair is left out."""
    builder = _BoundedBuilder()
    for match in _PARENTHESES_TOKEN.finditer(text):
        if not builder.depth and (builder.complete or match[1] is None):
            raise InputError(
                f"{quoted(match[0])} at character {match.start() + 1} is outside the tree. Check the parentheses."
            )
        if match[1] is not None:
            builder.open(match[1])
        elif match[0] == ")":
            builder.close()
        else:
            builder.leaf(match[0])
    if not builder.complete:
        raise InputError(f"A parenthesis is never closed. Add {builder.depth} more “)”.")
    tree = builder.tree()
    return Tree(tree.labels[1:], tree.sizes[1:]) if not tree.labels[0] and len(tree.children()) == 1 else tree


def _json_node(value: Any) -> tuple[str, Sequence[Any]]:
    if isinstance(value, tuple):  # a member of a plain object
        key, inner = value
        if isinstance(inner, dict):
            return key, list(inner.items())
        return key, inner if isinstance(inner, list) else () if inner is None else [inner]
    if isinstance(value, list):
        named = bool(value) and not isinstance(value[0], list | dict)
        return (as_text(value[0]), value[1:]) if named else ("", value)
    if not isinstance(value, dict):
        return as_text(value), ()
    key = next((key for key in _LABEL_KEYS if isinstance(value.get(key), str)), None)
    if isinstance(value.get("children"), list):
        return value[key] if key else "", value["children"]
    if key and not any(isinstance(inner, list | dict) for inner in value.values()):
        return value[key], ()
    return _json_node(next(iter(value.items()))) if len(value) == 1 else ("", list(value.items()))


def tree_from_json(value: Any) -> Tree:
    """`{"label": "a", "children": [...]}`, `["a", ["b"], "c"]` or `{"a": {"b": {}}}`."""
    builder, done = _BoundedBuilder(), object()
    waiting = [value]
    while waiting:
        if (node := waiting.pop()) is done:
            builder.close()
            continue
        label, children = _json_node(node)
        builder.open(label)
        waiting += [done, *reversed(children)]
    return builder.tree()


def parse_json(text: str) -> Tree:
    values = json_values(text)
    if len(values) != 1:
        raise InputError(f"There are {len(values)} JSON values where one tree is expected. Put them under one root.")
    return tree_from_json(values[0][1])


def parse_dot_bracket(text: str) -> Tree:
    """An RNA structure as a root R with stems S, each ending in a hairpin H, bulge B, inner loop I or multiloop M.

    Brackets other than round ones mark pseudoknots, which no tree can hold, and count as unpaired.
    """
    if not (match := _DOT_BRACKET.fullmatch(text.strip())):
        raise InputError(f"{quoted(text)} is not in dot-bracket notation. Use only dots and brackets.")
    structure, partner = match[1], {}
    opened: list[int] = []
    inside: dict[int, list[int]] = {-1: []}
    for at, mark in enumerate(structure):
        if mark == "(":
            inside[opened[-1] if opened else -1].append(at)
            inside[at] = []
            opened.append(at)
        elif mark == ")":
            if not opened:
                raise InputError(f"The parenthesis at character {at + 1} closes nothing. Remove it.")
            partner[opened.pop()] = at
    if opened:
        raise InputError(f"The parenthesis at character {opened[-1] + 1} is never closed. Add its partner.")

    def gaps(pair: int) -> int:
        """On how many sides the only pair inside this one leaves bases unpaired."""
        return (inside[pair][0] > pair + 1) + (partner[inside[pair][0]] < partner[pair] - 1)

    root: list[Any] = ["R"]
    waiting = [(root, start) for start in reversed(inside[-1])]
    while waiting:
        parent, pair = waiting.pop()
        while len(inside[pair]) == 1 and not gaps(pair):
            pair += 1
        loop: list[Any] = ["H" if not inside[pair] else "M" if len(inside[pair]) > 1 else "BI"[gaps(pair) - 1]]
        parent.append(["S", loop])
        waiting += [(loop, start) for start in reversed(inside[pair])]
    return tree_from_json(root)


def parse_xml(document: str | bytes) -> Tree:
    """The tags, without their namespaces."""
    from defusedxml import DefusedXmlException, ElementTree

    builder = _BoundedBuilder()
    stream = io.StringIO(document.lstrip()) if isinstance(document, str) else io.BytesIO(document.lstrip())
    try:
        for event, element in ElementTree.iterparse(stream, ("start", "end")):
            if event == "start":
                builder.open(element.tag.rpartition("}")[2])
            else:
                builder.close()
    except DefusedXmlException:
        raise InputError("The XML declares entities, which are never expanded. Remove the declarations.") from None
    except InputError:
        raise
    except (ElementTree.ParseError, LookupError, ValueError) as error:
        raise InputError(f"The XML is not well formed: {error}. Mend it there.") from None
    return builder.tree()


def parse_html(text: str) -> Tree:
    """The tags as a browser nests them, from `html` down."""
    from bs4 import BeautifulSoup, Tag

    for count, _ in enumerate(re.finditer("<[A-Za-z]", text), 1):
        limits.check_item_size(count, "nodes")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # hints to programmers, about text that looks like a file's name
        soup = BeautifulSoup(text, "html5lib")
    builder = _BoundedBuilder()
    waiting: list[Any] = [soup.html]
    while waiting:
        if (tag := waiting.pop()) is None:
            builder.close()
        else:
            builder.open(tag.name)
            waiting += [None, *(child for child in reversed(tag.contents) if isinstance(child, Tag))]
    return builder.tree()


PARSERS: dict[str, Callable[[str], Tree]] = {
    "braces": parse_braces,
    "newick": parse_newick,
    "parentheses": parse_parentheses,
    "json": parse_json,
    "dot-bracket": parse_dot_bracket,
    "xml": parse_xml,
    "html": parse_html,
}


def format_of(text: str) -> str | None:
    """The notation that one value seems to be in, judged loosely so that a broken tree gets its parser's message."""
    text = text.strip()
    if _DOT_BRACKET.fullmatch(text) and "." in text:
        return "dot-bracket"
    if re.match(r'\{\s*"[^"]*"\s*:|\[\s*["\[{]', text):
        return "json"
    if text.startswith("{"):
        return "braces"
    if text.startswith("<") and text.endswith(">"):
        return "html" if re.match(r"(?i)<(!doctype html|html)", text) else "xml"
    if text.startswith(("(", "[")) and text.endswith(";"):
        return "newick"
    if text.startswith("("):
        if "," in text and not re.search(r"\(\s*[^\s(),]+\s+[^\s,]|\(, ,\)", text):
            return "newick"
        return "parentheses" if text.endswith(")") else None
    return None


def common_format(texts: Sequence[str], majority: bool = True) -> str | None:
    """The notation of most values. Without `majority`, the commonest among those that have one."""
    sample = [text for text in texts[:: max(1, len(texts) // 300)] if text.strip()]
    formats = Counter(filter(None, map(format_of, sample)))
    if not formats or (majority and 2 * formats.total() <= len(sample)):
        return None
    return formats.most_common(1)[0][0]


def _tree_ends(text: str, tree_format: str) -> list[int]:
    if tree_format == "newick" and ";" not in text:
        return [match.end() for match in re.finditer("\n", text)]
    if tree_format == "newick":
        limits.check_item_count(text.count(";"))
        return [match.end() for match in _NEWICK_TOKEN.finditer(text) if match[0] == ";"]
    ends, depth = [], 0
    for mark in re.finditer(r"(\{)|(\})|\\." if tree_format == "braces" else r"(\()|(\))", text):
        depth = max(0, depth + bool(mark[1]) - bool(mark[2]))
        if mark[2] and not depth:
            ends.append(mark.end())
            limits.check_item_count(len(ends))
    return ends


def split_trees(text: str, tree_format: str) -> Iterator[tuple[int, str]]:
    """Each tree of a file, which may run over several lines, with the line where it starts."""
    start, line = 0, 1
    for end in [*_tree_ends(text, tree_format), len(text)]:
        chunk = text[start:end]
        if (re.sub(r"\[[^\]]*\]", "", chunk) if tree_format == "newick" else chunk).strip():
            yield line + chunk.count("\n", 0, len(chunk) - len(chunk.lstrip())), chunk.strip()
        start, line = end, line + chunk.count("\n")
