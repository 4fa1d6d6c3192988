"""Edit scripts and distances of users' items."""

from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np

from gesl.edit.alphabet import encode
from gesl.edit.compare import cost_matrix
from gesl.edit.items import as_item, as_items, check_comparable, symbols_of
from gesl.edit.matching import Matcher


class Step(NamedTuple):
    """One step of a script. None stands for the gap. In a tree, indices are in preorder."""

    source: str | None
    target: str | None
    source_index: int | None
    target_index: int | None

    @property
    def action(self) -> str:
        """One of "keep", "change", "delete" and "insert"."""
        if self.source is None:
            return "insert"
        if self.target is None:
            return "delete"
        return "keep" if self.source == self.target else "change"


def edit_script(a: Any, b: Any, *, tree_distance: str = "zhang-shasha") -> list[Step]:
    """One shortest script from `a` to `b`, in order and with the kept symbols.

    Among equally short scripts it traces back from the end, and prefers a substitution or a kept symbol, then a
    deletion, then an insertion.
    """
    a, b = as_item(a, "The first item"), as_item(b, "The second item")
    check_comparable([a], [b])
    x, y = encode([], [a], [b])
    first = np.zeros(1, np.int64)
    partners = Matcher(x, y, tree_distance).match(first, first).tolist()
    source, target = symbols_of(a), symbols_of(b)

    steps: list[Step] = []
    i = j = 0
    for next_i, next_j in [*((i, j) for i, j in enumerate(partners) if j >= 0), (len(source), len(target))]:
        steps += [Step(None, target[index], None, index) for index in range(j, next_j)]
        steps += [Step(source[index], None, index, None) for index in range(i, next_i)]
        if next_i < len(source):
            steps.append(Step(source[next_i], target[next_j], next_i, next_j))
        i, j = next_i + 1, next_j + 1
    return steps


def edit_distances(
    X: Iterable[Any], Y: Iterable[Any] | None = None, *, tree_distance: str = "zhang-shasha", n_jobs: int | None = None
) -> np.ndarray:
    """The unit-cost edit distance from each item of `X` to each item of `Y`, or of `X` itself."""
    sources = as_items(X)
    targets = sources if Y is None else as_items(Y)
    check_comparable(sources, targets)
    x, y = encode([], sources, targets)
    return cost_matrix(Matcher(x, y, tree_distance), n_jobs=n_jobs)
