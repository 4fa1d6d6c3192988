"""How far apart each method holds the two sides of a pair. A method has several forms, for training to choose from."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from gesl.data.dataset import Dataset
from gesl.edit.alphabet import encode
from gesl.edit.compare import pair_costs
from gesl.edit.items import Item, identity_of, text_of
from gesl.edit.matching import Matcher
from gesl.edit.operations import UNIT_PRICES
from gesl.edit.tree import Tree
from gesl.errors import InputError
from gesl.models.costs import GESL
from gesl.models.linear import tree_fragments
from gesl.models.pairing import given_pairs
from gesl.work import report, spans, watch_as

_FOLDS, _ENOUGH_OUT_OF_FOLD = 4, 3_000
_GRAM_LENGTHS = ((1, 2), (2, 3), (3, 5))
_BLOCK = 2_000


@dataclass(frozen=True, eq=False)
class Judged:
    """Pairs, each with its answer."""

    left: list[Item]
    right: list[Item]
    alike: np.ndarray

    def __len__(self) -> int:
        return len(self.left)

    def take(self, chosen: np.ndarray) -> "Judged":
        rows = np.arange(len(self))[chosen]
        return Judged([self.left[row] for row in rows], [self.right[row] for row in rows], self.alike[rows])

    def completed(self, seed: int) -> "Judged":
        """If all are alike, with as many unlike ones, which pair the rows anew."""
        items, pairs, alike, _ = given_pairs(self.left, self.right, self.alike, seed)
        return Judged([items[at] for at in pairs[:, 0]], [items[at] for at in pairs[:, 1]], alike)

    @property
    def indexed(self) -> tuple[list[Item], np.ndarray]:
        return [*self.left, *self.right], np.arange(2 * len(self)).reshape(2, -1).T

    @cached_property
    def lengths(self) -> np.ndarray:
        """Of the longer side."""
        return np.array([max(len(a), len(b), 1) for a, b in zip(self.left, self.right, strict=True)])

    @cached_property
    def keys(self) -> list[frozenset[Any]]:
        """Equal for a pair's repeats and its mirror image."""
        return [frozenset(map(identity_of, pair)) for pair in zip(self.left, self.right, strict=True)]

    @property
    def as_data(self) -> Dataset:
        """Each pair as one item, so that intervals and tests count its repeats once."""
        return Dataset(self.keys, None, "strings")

    def parts(self, count: int, seed: int) -> np.ndarray:
        """Each pair's part, with the answers in proportion. Repeats stay together."""
        answers, rng = dict(zip(self.keys, self.alike.tolist(), strict=True)), np.random.default_rng(seed)
        distinct = list(answers)
        dealt = sorted((distinct[at] for at in rng.permutation(len(distinct))), key=answers.__getitem__)
        part_of = {key: turn % count for turn, key in enumerate(dealt)}
        return np.array([part_of[key] for key in self.keys])


@dataclass(frozen=True)
class PairForm:
    """`measure` gives any pairs' distances, and `known` those from which to learn a threshold, with their answers."""

    name: str
    measure: Callable[[Judged], np.ndarray]
    known: tuple[np.ndarray, np.ndarray]


def _priced(model: GESL, per_symbol: bool, pairs: Judged) -> np.ndarray:
    return model.pair_dissimilarity(*pairs.indexed) / (pairs.lengths if per_symbol else 1)


def _out_of_fold(model: GESL, train: Judged, seed: int) -> np.ndarray:
    """e_G under costs that never saw the pair, since costs flatter their own pairs. NaN where enough were priced."""
    prices, folds = np.full(len(train), np.nan), train.parts(_FOLDS, seed)
    for fold in np.unique(folds):
        rest = train.take(folds != fold)
        with watch_as("Learning the threshold", fold / _FOLDS, (fold + 1) / _FOLDS):
            refitted = model.for_refitting().set_params(beta=model.beta_)
            prices[folds == fold] = _priced(
                refitted.fit_pairs(rest.left, rest.right, rest.alike), False, train.take(folds == fold)
            )
        if np.isfinite(prices).sum() >= _ENOUGH_OUT_OF_FOLD:
            break
    return prices


def cost_forms(model: GESL, train: Judged, seed: int) -> Iterator[PairForm]:
    prices = _priced(model, False, train)
    with suppress(InputError):  # a fold lacks one of the answers, or a symbol that a constraint names
        prices = _out_of_fold(model, train, seed)
    priced = np.isfinite(prices)
    for name, per_symbol in (("e_G", False), ("e_G per symbol", True)):
        distances = prices / (train.lengths if per_symbol else 1)
        yield PairForm(name, partial(_priced, model, per_symbol), (distances[priced], train.alike[priced]))


def _edits(tree_distance: str, per_symbol: bool, pairs: Judged) -> np.ndarray:
    items, indices = pairs.indexed
    (coded,) = encode([], items)
    return pair_costs(Matcher(coded, coded, tree_distance), indices, UNIT_PRICES) / (pairs.lengths if per_symbol else 1)


def edit_forms(tree_distance: str, per_symbol: bool, train: Judged) -> Iterator[PairForm]:
    measure = partial(_edits, tree_distance, per_symbol)
    yield PairForm("edits per symbol" if per_symbol else "edits", measure, (measure(train), train.alike))


def _counts(counter: Any, items: list[Item]) -> Any:
    from scipy.sparse import vstack

    blocks = []
    for rows in spans(len(items), _BLOCK):
        report("Counting pieces", rows.start / len(items))
        blocks.append(counter.transform([text_of(one) if isinstance(one, list) else one for one in items[rows]]))
    return vstack(blocks, format="csr")


def _cosine_distances(weights: Any, counts: Any) -> np.ndarray:
    """The rows are the left sides, and then the right."""
    vectors, half = weights.transform(counts), counts.shape[0] // 2
    return (1 - np.asarray(vectors[:half].multiply(vectors[half:]).sum(axis=1)).ravel()).round(12).clip(0)


def _apart(counter: Any, weights: Any, pairs: Judged) -> np.ndarray:
    return _cosine_distances(weights, _counts(counter, pairs.indexed[0]))


def tfidf_forms(train: Judged) -> Iterator[PairForm]:
    from sklearn.feature_extraction.text import HashingVectorizer, TfidfTransformer

    pieces: dict[str, dict[str, Any]] = (
        {"fragments": {"analyzer": tree_fragments}}
        if isinstance(train.left[0], Tree)
        else {f"{a}- to {b}-grams": {"analyzer": "char_wb", "ngram_range": (a, b)} for a, b in _GRAM_LENGTHS}
    )
    for name, options in pieces.items():
        # Hashed, since a vocabulary would drop the pieces that training lacks, and those are the most telling.
        counter = HashingVectorizer(**options, n_features=2**21, alternate_sign=False, norm=None)
        weights = TfidfTransformer().fit(counts := _counts(counter, train.indexed[0]))
        known = _cosine_distances(weights, counts), train.alike
        yield PairForm(f"1 − cosine of {name}", partial(_apart, counter, weights), known)
