"""Ordered trees of labels."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gesl.colours import LEARNED
from gesl.edit.freeman import Tracing
from gesl.edit.script import Step
from gesl.edit.tree import Tree
from gesl.errors import InputError
from gesl.kinds.base import Kind, own_column
from gesl.kinds.drawings import Drawing, tree_drawing
from gesl.kinds.notations import PARSERS, notation_of, parse_newick, tree_from_json
from gesl.kinds.reading import Reading
from gesl.kinds.strings import normal_text

_FILLS = {"change": "#F5EC86", "delete": "#F2B88A", "insert": "#A9D8F4"}


class Trees(Kind):
    name = "trees"
    is_pictured = True
    options = ("tree_format", "fold_case", "root_label", "newick_rules")
    unit = "node"
    prompt = "A tree, in braces or in Newick"

    def parse(self, value: Any, reading: Reading, notation: str | None = None) -> Tree:
        if isinstance(value, str):
            if not value.strip():
                raise InputError("The tree is empty. Write at least a root, such as {a}.")
            notation = notation or notation_of(value) or "braces"
            value = parse_newick(value, reading.newick_rules) if notation == "newick" else PARSERS[notation](value)
        tree = value if isinstance(value, Tree) else tree_from_json(value)
        if reading.root_label:
            tree = Tree(("", *tree.labels[1:]), tree.sizes)
        if reading.fold_case:
            return Tree(tuple(normal_text(label, reading) for label in tree.labels), tree.sizes)
        return tree

    def prepare(self, items: Any, reading: Reading) -> Any:
        items = self.check(own_column(items, reading))
        return [self.parse(one, reading) if isinstance(one, Tree) else one for one in items]

    def properties(self, items: Any, features: Sequence[str]) -> dict[str, np.ndarray]:
        sizes, roots, _ = super().properties(items, features).values()
        return {"the number of nodes": sizes, "the root's label": roots}

    def draw(self, item: Tree, colour: str = LEARNED) -> Drawing:
        return tree_drawing(item)

    def draw_filled(self, item: Tree, fills: Sequence[str], tracing: Tracing | None = None) -> Drawing:
        return tree_drawing(item, dict(enumerate(fills)))

    def draw_script(self, a: Tree, b: Tree, steps: Sequence[Step]) -> tuple[Drawing, Drawing]:
        edits = [(step, _FILLS[step.action]) for step in steps if step.action != "keep"]
        return (
            tree_drawing(a, {step.source_index: fill for step, fill in edits if step.source_index is not None}),
            tree_drawing(b, {step.target_index: fill for step, fill in edits if step.target_index is not None}),
        )
