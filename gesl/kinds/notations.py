"""Trees from Newick, parse trees, JSON, dot-bracket and markup. No parser recurses."""

import io
import re
from collections import Counter
from collections.abc import Callable, Sequence
from typing import TypeVar

from gesl import limits
from gesl.edit.tree import Tree, TreeBuilder
from gesl.errors import InputError, quoted
from gesl.kinds.json_values import as_text, json_values

Node = TypeVar("Node")

NEWICK_TOKEN = re.compile(
    r"""\s+|\[[^\]]*+\]|'(?:[^']|'')*+'|"(?:[^"]|"")*+"|[(),;:]|[^\s(),;:\[\]'"][^(),;:\[\]]*|.""", re.DOTALL
)
_SUPPORT = re.compile(r"[\d.]+([eE][-+]?\d+)?%?(/[-\d.eE]*)*")
_PARENTHESES_TOKEN = re.compile(r"\(\s*([^\s()]*)|\)|[^\s()]+")
_DOT_BRACKET = re.compile(r"([.()\[\]{}<>A-Za-z&,:_~-]+)(?:\s+[(\[{]\s*-?\d[^()]*[)\]}])?")
_ALL_ROUND = str.maketrans("<[{>]}", "((()))")
_LABEL_KEYS = ("label", "name", "tag", "type", "value")


class _BoundedBuilder(TreeBuilder):
    def open(self, label: str = "") -> None:
        limits.check_item_size(len(self.labels) + 1, "nodes")
        super().open(label)


def parse_braces(text: str) -> Tree:
    limits.check_item_size(text.count("{") - text.count("\\{"), "nodes")
    return Tree.parse(text)


def _newick_name(token: str, is_inner: bool, by_the_rules: bool) -> str:
    if (quote := token[0]) in "'\"":
        return token[1:-1].replace(2 * quote, quote)
    if not by_the_rules:
        return token
    return "" if is_inner and _SUPPORT.fullmatch(token) else token.replace("_", " ")


def parse_newick(text: str, by_the_rules: bool = True) -> Tree:
    """Names become labels. Branch lengths and comments are left out.

    By the format's rules, an underscore outside quotes is a space, and a number in place of an inner name is a
    support value, which is left out too.
    """
    builder = _BoundedBuilder()
    builder.open()
    state = "fresh"  # then "closed" after its children, "named", "colon" and "measured"
    for match in NEWICK_TOKEN.finditer(text):
        token, place = match[0], f"at character {match.start() + 1}"
        if token.isspace() or (token[0] == "[" and len(token) > 1):
            continue
        if token in ("'", '"', "[", "]"):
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
                builder.name(_newick_name(token if token[0] in "'\"" else word, state == "closed", by_the_rules))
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


def _json_node(value: object) -> tuple[str, Sequence[object]]:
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


def _unfolded(root: Node, expand: Callable[[Node], tuple[str, Sequence[Node]]]) -> Tree:
    """The tree in which `expand` gives each node's label and children."""
    builder = _BoundedBuilder()
    waiting = [(root, 0)]
    while waiting:
        node, depth = waiting.pop()
        label, children = expand(node)
        builder.open(label)
        waiting += [(child, depth + 1) for child in reversed(children)]
        while builder.depth > (waiting[-1][1] if waiting else 0):
            builder.close()
    return builder.tree()


def tree_from_json(value: object) -> Tree:
    """`{"label": "a", "children": [...]}`, `["a", ["b"], "c"]` or `{"a": {"b": {}}}`."""
    return _unfolded(value, _json_node)


def parse_json(text: str) -> Tree:
    values = json_values(text)
    if len(values) != 1:
        raise InputError(f"There are {len(values)} JSON values where one tree is expected. Put them under one root.")
    return tree_from_json(values[0][1])


def _has_paired_letters(structure: str) -> bool:
    return sorted(re.findall("[a-z]", structure)) == sorted(map(str.lower, re.findall("[A-Z]", structure)))


def _is_dot_bracket(text: str) -> bool:
    """With a dot among brackets, or with WUSS's hairpin."""
    match = _DOT_BRACKET.fullmatch(text)
    if not match or not _has_paired_letters(structure := match[1]):
        return False
    if re.search("[,:_~-]", structure):
        return bool(re.search("<[_.]*_[_.]*>", structure))
    return "." in structure and ("(" in structure or not re.search("[A-Za-z]", structure))


def parse_dot_bracket(text: str) -> Tree:
    """An RNA structure as a root R with stems S, each ending in a hairpin H, bulge B, inner loop I or multiloop M.

    Other brackets and letters, as in AA..aa, mark pseudoknots, which no tree can hold, and count as unpaired. In WUSS,
    which has more signs for what is unpaired, and where all brackets are angled, every bracket is a pair.
    """
    if not (match := _DOT_BRACKET.fullmatch(text.strip())) or not _has_paired_letters(match[1]):
        raise InputError(f"{quoted(text)} is not in dot-bracket notation. Use dots, brackets, and letters in pairs.")
    structure, partner = match[1], {}
    if re.search("[:_]", structure) or not {*structure} & {*"([{"}:
        structure = structure.translate(_ALL_ROUND)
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

    def expand(node: tuple[str, int]) -> tuple[str, list[tuple[str, int]]]:
        label, pair = node
        if label != "S":
            return label, [("S", inner) for inner in inside[pair]]
        while inside[pair] == [pair + 1] and partner[pair + 1] == partner[pair] - 1:
            pair += 1
        if len(inside[pair]) != 1:
            return label, [("M" if inside[pair] else "H", pair)]
        one_sided = inside[pair][0] == pair + 1 or partner[inside[pair][0]] == partner[pair] - 1
        return label, [("B" if one_sided else "I", pair)]

    return _unfolded(("R", -1), expand)


def parse_xml(text: str) -> Tree:
    """The tags, without their namespaces."""
    from defusedxml import DefusedXmlException, ElementTree

    builder = _BoundedBuilder()
    try:
        for event, element in ElementTree.iterparse(io.StringIO(text.lstrip()), ("start", "end")):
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
    import html5lib

    for count, _ in enumerate(re.finditer("<[A-Za-z]", text), 1):
        limits.check_item_size(count, "nodes")
    # A comment is an element too, whose tag is no text.
    return _unfolded(
        html5lib.parse(text),
        lambda node: (node.tag.rpartition("}")[2], [child for child in node if isinstance(child.tag, str)]),
    )


PARSERS: dict[str, Callable[[str], Tree]] = {
    "braces": parse_braces,
    "newick": parse_newick,
    "parentheses": parse_parentheses,
    "json": parse_json,
    "dot-bracket": parse_dot_bracket,
    "xml": parse_xml,
    "html": parse_html,
}


def notation_of(text: str) -> str | None:
    """The notation that one value seems to be in, judged loosely so that a broken tree gets its parser's message."""
    text = text.strip()
    if _is_dot_bracket(text):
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


def common_notation(texts: Sequence[str], majority: bool = True) -> str | None:
    """The notation of most values. Without `majority`, the commonest among those that have one."""
    sample = [text for text in texts[:: max(1, len(texts) // 300)] if text.strip()]
    formats = Counter(filter(None, map(notation_of, sample)))
    if not formats or (majority and 2 * formats.total() <= len(sample)):
        return None
    return formats.most_common(1)[0][0]
