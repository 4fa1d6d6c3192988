"""A cost matrix as people read it: which symbols to show, in what order, and where an operation is used."""

from dataclasses import dataclass

import numpy as np

from gesl.edit.alphabet import encode
from gesl.edit.compare import pair_counts
from gesl.edit.items import Item, symbols_of
from gesl.edit.matching import Matcher
from gesl.models.costs import GESL
from gesl.models.protocols import HasCosts, HasScripts
from gesl.work import spans

ORDERS = ("alphabetical", "clustered", "most used")
MAX_SHOWN = 40

_SEARCH_BLOCK = 2_000
_SEARCH_PAIRS = 60_000
_OFTEN = 20
_EXAMPLE_CHOICE = 90
_EXAMPLE_LENGTH = 7


@dataclass(frozen=True, eq=False)
class CostView:
    """Square arrays with the gap first. `seen` is None for costs that were not learned from pairs."""

    alphabet: list[str]
    costs: np.ndarray
    learned: np.ndarray
    seen: np.ndarray | None

    @classmethod
    def of(cls, similarity: HasCosts) -> "CostView":
        seen = similarity.seen_ if isinstance(similarity, GESL) else None
        return cls(list(similarity.alphabet_), similarity.costs_, similarity.learned_, seen)

    def symbol(self, index: int) -> str | None:
        return self.alphabet[index - 1] if index else None

    @property
    def by_use(self) -> np.ndarray:
        """The symbols' indices, most used first."""
        uses = self.learned.astype(int) if self.seen is None else self.seen
        return np.argsort(-(uses.sum(axis=0) + uses.sum(axis=1))[1:], kind="stable") + 1

    def matching(self, search: str) -> list[int]:
        """The symbols that hold any word of the search, most used first."""
        words = search.casefold().split()
        return [int(i) for i in self.by_use if any(word in self.alphabet[i - 1].casefold() for word in words)]

    def axis(self, order: str, search: str = "", limit: int = MAX_SHOWN) -> list[int]:
        """The gap, and then the symbols found by the search, filled up with the most used."""
        chosen = list(dict.fromkeys([*self.matching(search), *self.by_use.tolist()]))[:limit]
        if order == "clustered" and len(chosen) > 2:
            from scipy.cluster.hierarchy import leaves_list, linkage

            swaps = self.costs[np.ix_(chosen, chosen)]
            joined = linkage(np.hstack([swaps, swaps.T]), "average", optimal_ordering=True)
            chosen = [chosen[leaf] for leaf in leaves_list(joined)]
        return [0, *(sorted(chosen) if order == "alphabetical" else chosen)]

    def ranked(self, by: str, count: int, search: str = "") -> list[tuple[int, int]]:
        """Cells that are "dearest", "cheapest" or "most seen". A cost that rests on a few uses comes after the rest."""
        wanted = self.learned.copy()
        if search.strip():
            found = np.isin(np.arange(len(wanted)), self.matching(search))
            wanted &= found[:, None] | found
        rows, columns = np.nonzero(wanted)
        costs, seen = self.costs[wanted], np.full(len(rows), _OFTEN) if self.seen is None else self.seen[wanted]
        keys = (-seen,) if by == "most seen" else (-seen, -costs if by == "dearest" else costs, seen < _OFTEN)
        return [(int(rows[place]), int(columns[place])) for place in np.lexsort(keys)[:count]]

    def minus(self, other: "CostView") -> "CostView":
        """On the symbols that both have, where both learned a cost."""
        shared = sorted({*self.alphabet} & {*other.alphabet})
        ours, theirs = (np.ix_(*[[0, *(view.alphabet.index(s) + 1 for s in shared)]] * 2) for view in (self, other))
        costs, learned = self.costs[ours] - other.costs[theirs], self.learned[ours] & other.learned[theirs]
        return CostView(shared, costs, learned, None if self.seen is None else self.seen[ours])


def pairs_using(
    similarity: HasCosts, items: list[Item], pairs: np.ndarray, cell: tuple[int, int], count: int
) -> np.ndarray:
    """Some of the `pairs` whose script has the operation of that cell."""
    alphabet, symmetric = similarity.alphabet_, bool(similarity.symmetric)
    row, column = sorted(cell) if symmetric else cell
    has = [np.array([not i or alphabet[i - 1] in set(symbols_of(item)) for item in items]) for i in (row, column)]
    possible = has[0][pairs[:, 0]] & has[1][pairs[:, 1]]
    if symmetric:
        possible |= has[1][pairs[:, 0]] & has[0][pairs[:, 1]]
    candidates = np.random.default_rng(0).permutation(pairs[possible])[:_SEARCH_PAIRS]
    (coded,) = encode(alphabet, items)
    matcher, found = Matcher(coded, coded, similarity.tree_distance), candidates[:0]
    for block in spans(len(candidates), _SEARCH_BLOCK):
        counts = pair_counts(matcher, candidates[block], len(alphabet), symmetric=symmetric)
        found = np.vstack([found, candidates[block][counts.pairs_using(row * (len(alphabet) + 1) + column)]])
        if len(found) >= count:
            break
    # Short pairs are the easiest to read.
    return found[np.argsort(coded.lengths[found].sum(axis=1), kind="stable")[:count]]


def distinct_pairs(count: int, limit: int) -> np.ndarray:
    """Every ordered pair of two different items, or `limit` random ones."""
    total = count * (count - 1)
    chosen = np.arange(total) if total <= limit else np.random.default_rng(0).integers(total, size=limit)
    left, step = np.divmod(chosen, max(count - 1, 1))
    return np.column_stack([left, (left + step + 1) % max(count, 1)])


def example_pair(similarity: HasScripts, items: list[Item], seed: int) -> tuple[Item, Item]:
    """A short item, and one near enough that their script keeps some symbols and edits others."""
    if not items:
        return "", ""
    drawn = [items[index] for index in np.random.default_rng(seed).permutation(len(items))[:_EXAMPLE_CHOICE]]
    first = min(drawn[:5], key=lambda item: abs(len(item) - _EXAMPLE_LENGTH))
    others = sorted(drawn, key=lambda item: abs(len(item) - len(first) - 1))[: _EXAMPLE_CHOICE // 3]
    distances = similarity.plain_distance([first], others)[0]
    return first, others[np.where(distances > 1, distances, np.inf).argmin()]
