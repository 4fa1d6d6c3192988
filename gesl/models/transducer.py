"""The paper's learned rival: a stochastic edit transducer, trained by expectation–maximisation."""

from dataclasses import field
from typing import Self

import numpy as np
from sklearn.utils.validation import check_is_fitted

from gesl.cache import cached, digest
from gesl.choices import SHAPES
from gesl.config import allowed_items, allowed_work, check_work
from gesl.edit.alphabet import alphabet_of, encode, symbol_counts
from gesl.edit.items import Item, as_items, form_of
from gesl.edit.matching import Matcher
from gesl.errors import InputError, check_choice, check_count, sample_notices
from gesl.learn.transduction import expected_counts, likeliest_table, log_probabilities, matrix_work, step_work
from gesl.model_selection.splits import Items, Labels, stratified_sample
from gesl.models.estimator import saved_as, with_parameters
from gesl.models.inputs import RandomState, encode_labels, seed_of
from gesl.models.levenshtein import Levenshtein
from gesl.models.pairing import PairPlan, make_pairs
from gesl.models.similarity import EditSimilarity
from gesl.work import using_n_jobs, watch_as

MODELS = ("conditional", "joint")

_MAX_STEPS = 30
_TOLERANCE = 1e-4
_MOST_ITEMS = 2_000
_FEWEST_ITEMS = 20
_STEP_WORK = 4e8
_SURVEY_WORK = 2e8
_SURVEY_ITEMS = 300


@with_parameters
class Transducer(EditSimilarity):
    """Learn how likely each edit is between strings of one class. A pair's probability p sums over all its scripts.

    Parameters
    ----------
    model : {"conditional", "joint"}
        p(target | source), after Oncina and Sebban; or Ristad and Yianilos's model.
    shape : {"exponential", "linear"}
        How the distance −ln p becomes a similarity, as in `Levenshtein`.
    partners : int
        Each item is paired with so many of the nearest of its class.

    Attributes
    ----------
    alphabet_, probabilities_ : A sorted symbols, and an array of shape (A + 2, A + 2)
        From row to column. The gap is first, and one symbol that stands for all unseen ones is last. The probability
        of stopping is at [0, 0].
    pairs_, history_
        The pairs, and at each step their log-likelihood, with the pseudo-counts as observations.

    Examples
    --------
    >>> learned = gesl.Transducer(random_state=0).fit(words.items, words.labels)
    >>> int(learned.log_probability(["night"], ["nuit", "light"]).argmax())
    1
    """

    model: str = field(default="conditional", kw_only=False)
    shape: str = "exponential"
    partners: int = 5
    n_jobs: int | None = None
    random_state: RandomState = None

    learns_from_labels = True
    main_settings = ("model", "shape")
    tree_distance = "zhang-shasha"
    saved_fields = saved_as(
        texts="alphabet", notices="notices", numbers="probabilities history", text="form", number="scale"
    )

    @using_n_jobs
    def fit(self, X: Items, y: Labels) -> Self:
        joint = check_choice("model", self.model, MODELS) == "joint"
        check_choice("shape", self.shape, SHAPES)
        partners, items = check_count("partners", self.partners), as_items(X)
        targets, seed = encode_labels(y, len(items))[1], seed_of(self.random_state)
        if form_of(items[0]) == "trees":
            raise InputError("The transducer reads strings, not trees. Use GESL or Levenshtein for these.")
        alphabet = alphabet_of(symbol_counts(items))
        (coded,) = encode(alphabet, items)
        work = partners * float(step_work((coded.lengths + 1.0) ** 2).mean())
        affordable = max(_FEWEST_ITEMS, targets.max() + 2, int(allowed_work(_STEP_WORK) / work))
        chosen = stratified_sample(targets, min(allowed_items(_MOST_ITEMS), affordable), seed)
        memory = 16 * float(coded.lengths[chosen].max()) ** 2
        check_work("Training the transducer", _MAX_STEPS * len(chosen) * work, memory, "Shorten the items.")
        plan = PairPlan(chosen, partners, 0, [])
        pairs = make_pairs(Matcher(coded, coded), items, targets, plan, "levenshtein", seed)
        pairs = pairs[targets[pairs[:, 0]] == targets[pairs[:, 1]]]

        def train() -> tuple[np.ndarray, np.ndarray]:
            # No operation may be impossible, and a symbol that was never seen is most likely kept.
            prior = np.eye(len(alphabet) + 2) + 1 / (len(alphabet) + 2)
            table, history = likeliest_table(prior, joint), []
            for step in range(_MAX_STEPS):
                with watch_as("Training the transducer", step / _MAX_STEPS, (step + 1) / _MAX_STEPS):
                    counts, likelihood = expected_counts(coded, pairs, table)
                history.append(likelihood + float((prior * np.log(table)).sum()))
                table = likeliest_table(counts + prior, joint)
                if step and history[-1] - history[-2] < _TOLERANCE * abs(likelihood):
                    break
            return table, np.array(history)

        table, history = cached(("transducer", coded.key, len(alphabet), digest(pairs), joint), train)
        scale = self._scale(items, alphabet, table)
        self.alphabet_, self.form_, self.pairs_, self.scale_ = alphabet, form_of(items[0]), pairs, scale
        self.probabilities_, self.history_ = table.copy(), history.copy()
        self.notices_ = sample_notices("The transducer learned from", len(chosen), len(items))
        return self

    def _scale(self, items: list[Item], alphabet: list[str], table: np.ndarray) -> float:
        count = min(_SURVEY_ITEMS, max(3, int((_SURVEY_WORK / self.pair_work(items)) ** 0.5)))
        (coded,) = encode(alphabet, [items[at] for at in np.random.default_rng(0).permutation(len(items))[:count]])
        distances = -log_probabilities(coded, coded, table)[~np.eye(len(coded), dtype=bool)]
        return float(np.median(distances) if self.shape == "exponential" else distances.max())

    @using_n_jobs
    def log_probability(self, X: Items, Y: Items | None = None) -> np.ndarray:
        """ln p with each item of X as the source, and each item of Y as the target."""
        check_is_fitted(self)
        matcher, table = self._matcher(X, Y, self.alphabet_), self.probabilities_
        key = ("transductions", matcher.key, digest(table))
        return cached(key, lambda: log_probabilities(matcher.x, matcher.y, table)).copy()

    def dissimilarity(self, X: Items, Y: Items | None = None) -> np.ndarray:
        """−ln p with each item of Y, a landmark or a neighbour, as the source. Else short ones would be near to all."""
        return np.ascontiguousarray(-self.log_probability(X if Y is None else Y, X).T)

    squash = Levenshtein.squash

    def pair_work(self, items: Items) -> float:
        return matrix_work(float(np.mean([len(item) for item in items])))

    def is_sound(self) -> bool:
        side, table = len(self.alphabet_) + 2, self.probabilities_
        return (
            self.form_ in ("text", "tokens")
            and self.shape in SHAPES
            and self.scale_ > 0
            and len(set(self.alphabet_)) == side - 2
            and table.shape == (side, side)
            and table.min() > 0
            and (table[0, 1:].sum() + table[1:].sum(axis=1)).max(initial=0) < 1 + 1e-9
        )
