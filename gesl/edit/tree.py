"""Ordered, labelled trees, stored flat so that no depth is too great for them."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from gesl.errors import InputError, quoted

_BRACE_TOKEN = re.compile(r"\{((?:[^{}\\]+|\\.?)*+)|\}|[^{}]+", re.DOTALL)
_ESCAPED = re.compile(r"\\([{}\\\s])")
_NEEDS_ESCAPE = re.compile(r"[{}\\]|^\s|\s\Z")
_TRIMMED = re.compile(r"(?:\s*+(?:\\.?|[^\s\\]))*+", re.DOTALL)


@dataclass(frozen=True, repr=False)
class Tree:
    """A tree as two tuples in preorder: each node's label, and the number of nodes in its subtree.

    Make one with `Tree.parse`, or with `Tree.node("a", [Tree.node("b")])`.

    Examples
    --------
    >>> tree = gesl.Tree.parse("{a{b}{c}}")
    >>> tree.labels, tree.children(0)
    (('a', 'b', 'c'), [1, 2])
    """

    labels: tuple[str, ...]
    sizes: tuple[int, ...]

    def __post_init__(self) -> None:
        # The kernels index by these sizes without checking them.
        ends = [len(self.labels)]
        sound = len(self.sizes) == len(self.labels) > 0 and self.sizes[0] == len(self.labels)
        for index, size in enumerate(self.sizes if sound else ()):
            while ends[-1] == index:
                ends.pop()
            if not (isinstance(size, int) and 1 <= size <= ends[-1] - index and isinstance(self.labels[index], str)):
                sound = False
                break
            ends.append(index + size)
        if not sound:
            raise InputError("These labels and subtree sizes are no tree. Use Tree.parse or Tree.node.")

    @classmethod
    def node(cls, label: str, children: Iterable["Tree"] = ()) -> "Tree":
        labels: list[str] = [label]
        sizes: list[int] = []
        for child in children:
            if not isinstance(child, Tree):
                raise InputError(f"A child is {quoted(child)}, which is no tree. Make each child with Tree.node.")
            labels += child.labels
            sizes += child.sizes
        return cls(tuple(labels), (len(labels), *sizes))

    @classmethod
    def parse(cls, text: str) -> "Tree":
        """Read `{a{b}{c}}`. A backslash protects a brace, a backslash or an outer space in a label."""
        if not isinstance(text, str):
            raise InputError(
                f"Tree.parse reads text such as {{a{{b}}{{c}}}}, not a value of type {type(text).__name__}. "
                "Build a tree from its parts with Tree.node, or read a JSON file with gesl.read."
            )
        builder = TreeBuilder()
        for token in _BRACE_TOKEN.finditer(text):
            place = token.start() + 1
            if token[1] is not None:
                if builder.complete:
                    raise InputError(f"A second tree starts at character {place}. Put both under one root.")
                trimmed = _TRIMMED.match(token[1].lstrip())
                builder.open(_ESCAPED.sub(r"\1", trimmed[0] if trimmed else ""))
            elif token[0] == "}":
                if not builder.depth:
                    raise InputError(f"The brace at character {place} closes nothing. Remove it.")
                builder.close()
            elif token[0].strip():
                raise InputError(
                    f"The text {quoted(token[0].strip())} at character {place} belongs to no node. "
                    "Write each node as {label}, as in {a{b}{c}}."
                )
        if builder.depth:
            raise InputError(f"A brace is never closed. Add {builder.depth} more “}}”.")
        if not builder.complete:
            raise InputError("The tree is empty. Write at least a root, such as {a}.")
        return builder.tree()

    def __len__(self) -> int:
        return len(self.labels)

    def __str__(self) -> str:
        return "".join(
            "{" + _NEEDS_ESCAPE.sub(r"\\\g<0>", self.labels[node]) if entering else "}"
            for node, entering in self.walk()
        )

    def __repr__(self) -> str:
        return f"Tree.parse({str(self)!r})"

    def walk(self) -> Iterator[tuple[int, bool]]:
        """Each node's preorder index twice: with True on the way down, and with False on the way up."""
        path: list[int] = []
        for node in range(len(self)):
            path.append(node)
            yield node, True
            while path and path[-1] + self.sizes[path[-1]] == node + 1:
                yield path.pop(), False

    def children(self, node: int = 0) -> list[int]:
        found, child = [], node + 1
        while child < node + self.sizes[node]:
            found.append(child)
            child += self.sizes[child]
        return found


class TreeBuilder:
    """Collects nodes as a parser opens and closes them."""

    def __init__(self) -> None:
        self.labels: list[str] = []
        self._sizes: list[int] = []
        self._path: list[int] = []

    @property
    def depth(self) -> int:
        return len(self._path)

    @property
    def complete(self) -> bool:
        return bool(self.labels) and not self._path

    def open(self, label: str = "") -> None:
        self._path.append(len(self.labels))
        self.labels.append(label)
        self._sizes.append(1)

    def name(self, label: str) -> None:
        """Label the innermost open node."""
        self.labels[self._path[-1]] = label

    def close(self) -> None:
        node = self._path.pop()
        self._sizes[node] = len(self.labels) - node

    def leaf(self, label: str) -> None:
        self.open(label)
        self.close()

    def tree(self) -> Tree:
        return Tree(tuple(unicodedata.normalize("NFC", label) for label in self.labels), tuple(self._sizes))
