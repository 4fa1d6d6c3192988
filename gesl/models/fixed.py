"""Costs that the user sets: a whole matrix as a similarity, or one cost changed in a trained classifier."""

import copy
from collections.abc import Sequence
from dataclasses import field
from typing import Any, Self, TypeVar, cast

import numpy as np
from numpy.typing import ArrayLike

from gesl.config import check_work
from gesl.edit.alphabet import MAX_SYMBOLS, encode, symbol_counts
from gesl.edit.compare import typical_work
from gesl.edit.items import Item, as_items, form_of
from gesl.edit.matching import CheapestMatcher, Matcher
from gesl.edit.operations import UNIT_PRICES, Prices
from gesl.edit.script import Step, checked_costs, edit_script, mean_cost
from gesl.errors import InputError, Notice, check_choice, check_number, counted, is_auto, listed, quoted
from gesl.learn.programme import LN2
from gesl.model_selection.splits import Items, Labels, taken
from gesl.models.estimator import saved_as, with_parameters
from gesl.models.protocols import HasCosts, HasSimilarity, part_with
from gesl.models.similarity import CostSimilarity

Model = TypeVar("Model")

SCRIPTS = ("shortest", "cheapest")

_SURVEY_ITEMS = 60
_USABLE_RATIO = 4


@with_parameters
class FixedCosts(CostSimilarity):
    """The similarity 2 exp(−e) − 1 from a cost matrix of your own. Nothing is learned.

    Parameters
    ----------
    costs, alphabet : array of shape (A + 1, A + 1), and A symbols
        From row to column, with the gap first. Keeping is free.
    scripts : {"shortest", "cheapest"}
        "shortest" prices a shortest script, as GESL does: that is e_G. "cheapest" gives e_C.
    unseen_cost : float, optional
        Of an edit on a symbol outside the alphabet. None takes the matrix's mean.
    scale : float or "auto"
        A factor on every cost. "auto" is 1, unless a typical pair would then be over 4 times as dear or as cheap as
        ln 2, where the similarity is 0. Then it brings that pair to ln 2, and says so in `notices_`.

    Examples
    --------
    >>> mine = gesl.FixedCosts([[0, 1, 1], [1, 0, 0.25], [1, 0.5, 0]], ["a", "b"], scale=1).fit(["aa", "ab"])
    >>> mine.dissimilarity(["aa"], ["bb"]).tolist()
    [[0.5]]
    """

    costs: ArrayLike = field(kw_only=False)
    alphabet: Sequence[str] = field(kw_only=False)
    scripts: str = "shortest"
    unseen_cost: float | None = None
    scale: float | str = "auto"
    tree_distance: str = "zhang-shasha"
    n_jobs: int | None = None

    main_settings = ("scripts", "scale")
    saved_fields = CostSimilarity.saved_fields | saved_as(number="scale")

    def fit(self, X: Items, y: Labels | None = None) -> Self:
        check_choice("scripts", self.scripts, SCRIPTS)
        given, alphabet, items = checked_costs(self.costs, self.alphabet), list(self.alphabet), as_items(X)
        if len(alphabet) > MAX_SYMBOLS or not all(isinstance(symbol, str) for symbol in alphabet):
            raise InputError(f"The alphabet must be up to {MAX_SYMBOLS:,} symbols, each a str. Leave out the gap.")
        if not (symbols := symbol_counts(items)).keys() & alphabet:
            raise InputError(f"No item has any of the costs' symbols, {listed(map(quoted, alphabet))}. Check both.")
        unseen = mean_cost(given) if self.unseen_cost is None else self.unseen_cost
        trial = copy.copy(self)  # so that a failed or cancelled fit changes nothing
        trial.alphabet_, trial.form_, trial.learned_ = alphabet, form_of(items[0]), ~np.eye(len(given), dtype=bool)
        trial.costs_, trial.unseen_cost_ = given * trial.learned_, check_number("unseen_cost", unseen, closed=True)
        scale = trial._usable_scale(items) if is_auto(self.scale) else check_number("scale", self.scale)

        self.alphabet_, self.form_, self.learned_, self.scale_ = alphabet, trial.form_, trial.learned_, scale
        self.costs_, self.unseen_cost_, notices = trial.costs_ * scale, trial.unseen_cost_ * scale, []
        if given.diagonal()[1:].any():
            notices.append(Notice("changed", "Keeping a symbol is free, so the costs on the diagonal were ignored."))
        if scale != 1 and is_auto(self.scale):
            text = f"The costs were multiplied by {scale:.3g}, to bring a typical pair's to ln 2."
            notices.append(Notice("changed", text))
        if foreign := sorted(symbols.keys() - alphabet):
            text = f"The costs lack {counted(len(foreign), 'symbol')} of the items: {listed(map(quoted, foreign))}."
            notices.append(Notice("assumed", f"{text} Each edit of those costs {self.unseen_cost_:.3g}."))
        self.notices_ = notices
        return self

    def is_sound(self) -> bool:
        return super().is_sound() and self.scripts in SCRIPTS

    def script(self, a: Item, b: Item) -> list[Step]:
        if self.scripts == "shortest":
            return super().script(a, b)
        # Foreign symbols join the alphabet, at their own cost.
        foreign = sorted(symbol_counts(as_items([a, b])).keys() - self.alphabet_)
        costs = np.pad(self.costs_, (0, len(foreign)), constant_values=self.unseen_cost_)
        return edit_script(a, b, costs=costs, alphabet=[*self.alphabet_, *foreign], tree_distance=self.tree_distance)

    def pair_work(self, items: Items) -> float:
        if self.scripts == "shortest":
            return super().pair_work(items)
        (coded,) = encode([], as_items(items[:: len(items) // 1_000 + 1]))
        return typical_work(CheapestMatcher(coded, coded, self.tree_distance, UNIT_PRICES), in_matrix=False)

    def _matcher(self, X: Items, Y: Items | None, alphabet: Sequence[str] = ()) -> Matcher:
        matcher = super()._matcher(X, Y, alphabet)
        if self.scripts == "shortest" or not alphabet:
            return matcher
        return CheapestMatcher(matcher.x, matcher.y, self.tree_distance, Prices.of(self.costs_, self.unseen_cost_))

    def _usable_scale(self, items: list[Item]) -> float:
        sample = taken(items, np.random.default_rng(0).permutation(len(items))[:_SURVEY_ITEMS])
        check_work("Even a small fit", self.pair_work(sample) * len(sample) ** 2, 0, "Shorten the items.")
        prices = self.dissimilarity(sample)
        typical = float(np.median(prices[prices > 0])) if prices.any() else LN2
        return 1.0 if 1 / _USABLE_RATIO <= typical / LN2 <= _USABLE_RATIO else LN2 / typical


def costs_of(model: object) -> HasCosts:
    if (similarity := part_with(model, HasCosts)) is None:
        raise InputError("This model has no matrix of edit costs. Give a trained GESL or FixedCosts model.")
    return similarity


def with_cost(model: Model, source: str | None, target: str | None, cost: float) -> Model:
    """A copy of a trained classifier with one cost changed, and the same points and weights.

    Parameters
    ----------
    source, target : str or None
        The operation; None is the gap. Where the costs were learned as symmetric, the reverse changes too.

    Examples
    --------
    >>> changed = gesl.with_cost(gesl.GESLClassifier(lam=3).fit(words.items, words.labels), "a", "e", 0.5)
    >>> changed.similarity_.dissimilarity(["bad"], ["bed"]).tolist()
    [[0.5]]
    """
    similarity, cost = copy.copy(costs_of(model)), check_number("The cost", cost, 0, 1e6, closed=True)
    if source == target or (cell := similarity.cell_of(Step(source, target, None, None))) is None:
        raise InputError(f"{quoted(source)} to {quoted(target)} has no cost. Name two different symbols of the model.")
    similarity.costs_, similarity.learned_ = similarity.costs_.copy(), similarity.learned_.copy()
    for changed in [cell, cell[::-1]] if similarity.symmetric else [cell]:
        similarity.costs_[changed], similarity.learned_[changed] = cost, True
    if not isinstance(model, HasSimilarity):
        return cast(Model, similarity)
    names = ["the gap" if symbol is None else quoted(symbol) for symbol in (source, target)]
    notice = Notice("changed", f"{names[0]} to {names[1]} was set to {cost:g} after training.")
    changed_model: Any = copy.copy(model)
    changed_model.similarity_, changed_model.notices_ = similarity, [*changed_model.notices_, notice]
    return changed_model
