"""Edit scripts and distances of users' items."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gesl.edit.alphabet import encode
from gesl.edit.compare import cost_matrix
from gesl.edit.items import Item, as_item, as_items, check_comparable, symbols_of
from gesl.edit.matching import CheapestMatcher, Matcher
from gesl.edit.operations import UNIT_PRICES, Prices
from gesl.errors import InputError
from gesl.work import limit_threads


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


def edit_script(
    a: Item,
    b: Item,
    *,
    costs: ArrayLike | None = None,
    alphabet: Sequence[str] | None = None,
    tree_distance: str = "zhang-shasha",
) -> list[Step]:
    """One shortest script from `a` to `b`, in order and with the kept symbols.

    Among equally short scripts it traces back from the end, and prefers a substitution or a kept symbol, then a
    deletion, then an insertion. With `costs` and `alphabet`, as in `edit_distances`, it is the cheapest script.

    Examples
    --------
    >>> [step.action for step in gesl.edit_script("ab", "acb")]
    ['keep', 'insert', 'keep']
    """
    a, b = as_item(a, "The first item"), as_item(b, "The second item")
    first = np.zeros(1, np.int64)
    partners = _matcher([a], [b], costs, alphabet, tree_distance)[0].match(first, first).tolist()
    return steps_of(symbols_of(a), symbols_of(b), partners)


def steps_of(source: Sequence[str], target: Sequence[str], partners: Sequence[int]) -> list[Step]:
    """The script that a matching fixes."""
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
    X: Iterable[Item],
    Y: Iterable[Item] | None = None,
    *,
    costs: ArrayLike | None = None,
    alphabet: Sequence[str] | None = None,
    tree_distance: str = "zhang-shasha",
    n_jobs: int | None = None,
) -> np.ndarray:
    """The edit distance from each item of `X` to each item of `Y`, or of `X` itself.

    Each edit costs 1, unless a matrix of `costs` comes with its `alphabet`: then this is e_C, the price of the
    cheapest script. Row and column 0 are the gap. Keeping is free, and a foreign symbol costs the matrix's mean.

    Examples
    --------
    >>> gesl.edit_distances(["night"], ["nuit", "light"]).tolist()
    [[3.0, 1.0]]
    """
    sources = as_items(X)
    matcher, prices = _matcher(sources, sources if Y is None else as_items(Y), costs, alphabet, tree_distance)
    with limit_threads(n_jobs):
        return cost_matrix(matcher, prices)


def _matcher(
    sources: list[Item],
    targets: list[Item],
    costs: ArrayLike | None,
    alphabet: Sequence[str] | None,
    tree_distance: str,
) -> tuple[Matcher, Prices]:
    check_comparable(sources, targets)
    x, y = encode([] if alphabet is None else alphabet, sources, targets)
    if costs is None and alphabet is None:
        return Matcher(x, y, tree_distance), UNIT_PRICES
    matrix = checked_costs(costs, alphabet)
    prices = Prices.of(matrix, mean_cost(matrix))
    return CheapestMatcher(x, y, tree_distance, prices), prices


def mean_cost(costs: np.ndarray) -> float:
    return float((costs.sum() - costs.trace()) / (costs.size - len(costs)))


def checked_costs(costs: ArrayLike | None, alphabet: Sequence[str] | None) -> np.ndarray:
    if costs is None or alphabet is None or not len(alphabet) or len(set(alphabet)) < len(alphabet):
        raise InputError("costs and alphabet go together. Give both, with each symbol once.")
    try:
        matrix = np.asarray(costs, float)
    except (ValueError, TypeError):
        raise InputError("costs is no table of numbers. Give a square array.") from None
    if matrix.shape != (side := len(alphabet) + 1, side):
        raise InputError(f"costs has the shape {matrix.shape}. With the gap first, it must be {side} × {side}.")
    if not (np.isfinite(matrix) & (matrix >= 0)).all():
        raise InputError("A cost is negative, missing or infinite. Give numbers of at least 0.")
    return matrix
