"""What the training items were like, in a few numbers, so that a model can tell when an item is unlike them."""

import hashlib
from typing import Any, Self

import numpy as np

from gesl.edit.alphabet import Coded, encode, symbol_counts
from gesl.edit.items import identity_of
from gesl.models.estimator import Estimator, saved_as
from gesl.models.profiles.batches import parents_of

# What each trait of a string or a tree means when it is below its usual range, and when it is above.
_TOO_LOW = ("", "much shorter than the training items", "far more repetitive than the training items", "")
_TOO_HIGH = ("full of unknown symbols", "much longer than the training items", "", "unlike the training items")
_FAR_NUMBER = "far outside the training items' range"

_MOST_SYMBOLS = _MOST_PAIRS = 5_000
_USUAL = (0.0025, 0.9975)
# How far beyond the usual range is still familiar, as a share of that range; and at least, for each trait.
_TRAIT_SLACK, _NUMBER_SLACK, _LEAST_SLACK = 0.15, 1.0, (0.25, 0.3, 0.3, 0.1)
_SMOOTHING = 2.0


def fingerprints(items: Any) -> np.ndarray:
    texts = (repr(identity_of(item)).encode(errors="surrogatepass") for item in items)
    return np.frombuffer(b"".join(hashlib.blake2s(text, digest_size=4).digest() for text in texts), "<u4")


class Familiarity(Estimator):
    """The range of each feature; or of four traits of a string or a tree. It holds no item, only `fingerprints_`.

    The traits are the share of unknown symbols, the length, the variety of symbols, and how surprising each symbol is
    after the one before it.
    """

    saved_fields = saved_as(
        texts="alphabet", counts="symbol_counts pairs pair_counts", numbers="low high", digests="fingerprints"
    )

    def fit(self, items: Any) -> Self:
        self.fingerprints_ = np.unique(fingerprints(items))
        self.alphabet_: list[str] = []
        self.symbol_counts_ = self.pairs_ = self.pair_counts_ = np.zeros(0, np.int64)
        if isinstance(items, np.ndarray):
            table = np.where(np.isnan(items).all(axis=0), 0, items)
            low, high = np.nanmin(table, axis=0), np.nanmax(table, axis=0)
            slack = _NUMBER_SLACK * (high - low)
        else:
            counts = dict(sorted(symbol_counts(items).items(), key=lambda one: (-one[1], one[0]))[:_MOST_SYMBOLS])
            self.alphabet_, self.symbol_counts_ = [*counts], np.array([*counts.values(), 0, len(items)])
            coded = encode(self.alphabet_, items)[0]
            pairs, pair_counts = np.unique(self._pairs_in(coded), return_counts=True)
            common = np.sort(np.argsort(-pair_counts, kind="stable")[:_MOST_PAIRS])
            self.pairs_, self.pair_counts_ = pairs[common], pair_counts[common]
            low, high = np.quantile(self._traits(coded, own=1), _USUAL, axis=0)
            slack = np.maximum(_TRAIT_SLACK * (high - low), _LEAST_SLACK)
        self.low_, self.high_ = low - slack, high + slack
        return self

    def has_seen(self, items: Any) -> np.ndarray:
        return np.isin(fingerprints(items), self.fingerprints_)

    def doubts(self, items: Any) -> list[str]:
        """For each item, why it is unlike the training items; or "" if it is not."""
        if not len(items):
            return []
        if isinstance(items, np.ndarray):
            is_far = ((items < self.low_) | (items > self.high_)) & (self.low_ < self.high_)
            return np.where(is_far.any(axis=1), _FAR_NUMBER, "").tolist()
        traits, reasons = self._traits(encode(self.alphabet_, items)[0], own=0), [*_TOO_HIGH, *_TOO_LOW, ""]
        is_odd = np.hstack([traits > self.high_, traits < self.low_]) & np.array(reasons[:-1], bool)
        return [reasons[at] for at in np.where(is_odd.any(axis=1), is_odd.argmax(axis=1), -1).tolist()]

    def _pairs_in(self, items: Coded) -> np.ndarray:
        """Each symbol with its parent, as one number. After the alphabet come an unknown symbol and an item's start."""
        size, parents = len(self.alphabet_), parents_of(items)
        symbols = np.minimum(items.codes.astype(np.int64) - 1, size)
        before = np.where(parents < 0, size + 1, symbols[parents + np.repeat(items.offsets[:-1], items.lengths)])
        return before * (size + 1) + symbols

    def _traits(self, items: Coded, own: int) -> np.ndarray:
        """A training item must not count its `own` occurrences, or it would seem more usual than a new one."""
        pairs, size = self._pairs_in(items), len(self.alphabet_) + 1
        before, symbols = np.divmod(pairs, size)
        at = self.pairs_.searchsorted(pairs)
        pair_counts = np.append(self.pair_counts_, 0)[at] * (np.append(self.pairs_, -1)[at] == pairs)
        counts = np.maximum(self.symbol_counts_[symbols] - own, 0)
        alone = (counts + 0.5) / (self.symbol_counts_.sum() + 1)
        chances = (np.maximum(pair_counts - own, 0) + _SMOOTHING * alone) / (self.symbol_counts_[before] + _SMOOTHING)
        owners, lengths = np.repeat(np.arange(len(items)), items.lengths), np.maximum(items.lengths, 1)
        distinct = np.bincount(np.unique(owners * size + symbols) // size, minlength=len(items))
        unknown, surprise = (
            np.bincount(owners, each, len(items)) / lengths for each in (counts == 0, -np.log(chances))
        )
        variety = np.log(np.maximum(distinct, 1) / np.minimum(lengths, max(1, size - 1)))
        return np.column_stack([unknown, np.log1p(items.lengths), variety, surprise])

    def is_sound(self) -> bool:
        shapes = (self.symbol_counts_.shape, self.low_.shape)
        return (
            self.low_.shape == self.high_.shape == (self.low_.size,)
            and self.pairs_.shape == self.pair_counts_.shape == (self.pairs_.size,)
            and len({*self.alphabet_}) == len(self.alphabet_)
            and (not self.symbol_counts_.size or shapes == ((len(self.alphabet_) + 2,), (len(_TOO_LOW),)))
            and min(self.symbol_counts_.min(initial=0), self.pair_counts_.min(initial=0)) == 0
        )
