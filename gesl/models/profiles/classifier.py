"""The estimator."""

from collections.abc import Hashable
from functools import cached_property
from typing import Any, Self

import numpy as np

from gesl.choices import POINT_COUNTS
from gesl.edit.alphabet import Coded, encode
from gesl.edit.fragment_kernels import MARKS
from gesl.edit.items import Item, as_items, form_of
from gesl.errors import check_count, is_auto
from gesl.kinds.reading import Reading
from gesl.learn.blas import one_blas_thread
from gesl.model_selection.splits import Groups
from gesl.models.base import Classifier, Size
from gesl.models.estimator import Plan, saved_as, with_parameters
from gesl.models.profiles.explanation import ProfileExplanation
from gesl.models.profiles.fragments import LONGEST, Fragments
from gesl.models.profiles.scorer import Scorer
from gesl.models.profiles.sizing import Allowance
from gesl.models.profiles.steps import BY_EDITS, FROM_END, FROM_START, STRIDE, Profiles, Steps
from gesl.models.profiles.training import PointPath, Training
from gesl.models.profiles.validation import OutOfFold
from gesl.models.similarity import check_form, reading_for
from gesl.models.training_set import TrainingSet
from gesl.work import using_n_jobs


class _Fitted:
    """What a fit leaves, and a model file holds."""

    form_: str
    alphabet_: list[str]
    reasonable_points_: np.ndarray
    reasonable_items_: list[Item]
    reasonable_labels_: np.ndarray
    n_points_: int
    fragments_: float
    lam_: float
    alignments_: np.ndarray
    stride_: int
    decay_: float
    near_: float
    step_weights_: np.ndarray
    fragment_keys_: np.ndarray
    longest_fragment_: int
    fragment_weights_: np.ndarray
    intercept_: np.ndarray
    validation_: np.ndarray


@with_parameters
class ProfileClassifier(Classifier, _Fitted):
    """Classify by a few typical items, each with its own costs at each of its positions or nodes.

    Every step of the edit script from a point to an item has a weight for each class, which counts for more the
    nearer the two are. Short fragments of the item add theirs. One convex programme learns them all.

    Parameters
    ----------
    n_points : int or "auto"
        How many training items become points. "auto" takes 12, or 32 if those do clearly better.
    fragments : float or "auto"
        What fragments count for beside the points: 1 is as much, and 0 leaves them out.
    max_weights : int, optional
        The most weights to keep, over all classes. A point that is left without any is dropped.
    n_jobs : int, optional
        The most threads to use. The model is the same on any number.
    random_state : int, optional
        Draws the candidates for points, and the samples of a large data set.
    measure, class_weight
        As in `LandmarkClassifier`.

    Attributes
    ----------
    reasonable_points_, reasonable_items_, reasonable_labels_
        The points' indices into the training items, the items themselves, and their classes.
    n_weights_ : int
        All weights that are not zero: of steps, fragments and intercepts, for every class.
    out_of_fold_ : OutOfFold
        The `accuracy` on left-out training items, beside `chance`, and whether anything was `learned`.
    n_points_, fragments_, classes_, notices_
        The settings as used, the classes, and what was sampled or says little.

    Examples
    --------
    >>> model = gesl.ProfileClassifier(n_points=4, random_state=0).fit(words.items, words.labels)
    >>> model.predict(["nothing", "voulez"]).tolist()
    ['english', 'french']
    >>> shares = model.explain("voulez").shares_for("french")
    >>> round(float(shares.intercept + shares.symbols.sum() + shares.gap), 9) == round(shares.score, 9)
    True
    """

    n_points: int | str = "auto"
    fragments: float | str = "auto"
    max_weights: int | None = None
    n_jobs: int | None = None
    random_state: Any = None

    saved_fields = saved_as(
        labels="classes reasonable_labels", items="reasonable_items", text="form", texts="alphabet", notices="notices",
        count="n_points stride longest_fragment", counts="reasonable_points alignments fragment_keys",
        number="fragments lam decay near", numbers="step_weights fragment_weights intercept validation",
    )  # fmt: skip
    main_settings = ("n_points", "fragments")

    @using_n_jobs
    @one_blas_thread()
    def _fit(self, given: TrainingSet) -> dict[str, Any]:
        count = None if is_auto(self.n_points) else check_count("n_points", self.n_points)
        training = Training(self, given, count)
        return training.attributes(training.search.with_points(count) if count else training.search.best())

    @using_n_jobs
    @one_blas_thread()
    def fit_path(self, X: Any, y: Any, including: int | None = None, groups: Groups = None) -> PointPath:
        """A model for each usual number of points, and for the number `including`."""
        asked = None if including is None else check_count("n_points", including)
        training = Training(self, self.training_set(X, y, groups=groups), asked)
        most = min(training.sizes.points, len(training.searched))
        counts = sorted({min(count, most) for count in POINT_COUNTS} | ({asked} if asked else set()))
        return PointPath(counts, [training.model_with(count) for count in counts])

    def plan(self, training: TrainingSet) -> Plan:
        coded, classes = encode([], as_items(training.items))[0], len(training.classes)
        count = None if is_auto(self.n_points) else check_count("n_points", self.n_points)
        return Allowance.of(coded, int(coded.codes.max(initial=1)), 1 if classes == 2 else classes, count).plan

    def take_on(self, training: TrainingSet, attributes: dict[str, Any]) -> Self:
        self.__dict__.pop("scorer", None)
        return super().take_on(training, attributes)

    @cached_property
    def scorer(self) -> Scorer:
        """The weights, laid out for the kernels."""
        points, symbols = encode(self.alphabet_, self.reasonable_items_)[0], (self.step_weights_.shape[1] - 3) // 2
        steps = Steps(points, self.alignments_, self.stride_, self.decay_, self.near_, symbols)
        fragments = Fragments(self.fragment_keys_, len(self.alphabet_), self.longest_fragment_)
        return Scorer(Profiles(steps, self.step_weights_), fragments, self.fragment_weights_, self.intercept_)

    def _checked(self, X: Any) -> list[Item]:
        check_form((items := as_items(X))[:1], self.form_)
        return items

    def coded(self, X: Any) -> Coded:
        """New items, checked, and in the codes of the `scorer`."""
        return self._coded(self.prepared(X))

    def _coded(self, items: Any) -> Coded:
        return encode(self.alphabet_, self.reasonable_items_, items)[1]

    @using_n_jobs
    def _scores(self, items: Any) -> np.ndarray:
        return self.scorer.scores(self._coded(items))

    def column_shares(self, item: Any, label: Hashable) -> dict[str, float]:
        """Exactly: each is the sum of its symbols' shares."""
        return self.explain(item).columns_for(label)

    def explain(self, item: Any) -> ProfileExplanation:
        """Why `item` gets its prediction: the exact share of each of its symbols, and of each point."""
        alone = as_items(self.prepared([item]))
        coded = self._coded(alone)
        scores, (places, nearness) = self.scorer.scores(coded), self.scorer.profiles.steps.scripts(coded)
        classes = self.classes_.tolist()
        return ProfileExplanation(
            alone[0], self.predict(alone).tolist()[0], float(scores[0, 0]) if len(classes) == 2 else scores[0],
            dict(zip(classes, self.calibration_.probabilities(scores)[0].tolist(), strict=True)),
            self.classes_, self.reasonable_items_, nearness[0], self.scorer, coded, places, self.reading_,
        )  # fmt: skip

    @property
    def n_weights_(self) -> int:
        return sum(
            int(np.count_nonzero(part)) for part in (self.step_weights_, self.fragment_weights_, self.intercept_)
        )

    @property
    def out_of_fold_(self) -> OutOfFold:
        accuracy, chance, items, p_value = self.validation_.tolist()
        return OutOfFold(accuracy, chance, int(items), p_value)

    @property
    def size_(self) -> Size:
        return Size(len(self.reasonable_points_))

    def settings_used(self) -> dict[str, Any]:
        return super().settings_used() | (
            {} if self.max_weights in (None, "auto") else {"max_weights": self.max_weights}
        )

    def usual_reading(self) -> Reading:
        return reading_for(self.form_)

    def is_sound(self) -> bool:
        size, columns = len(self.reasonable_items_), 1 if len(self.classes_) == 2 else len(self.classes_)
        (knots, outcomes, depth), ways = self.step_weights_.shape, {*self.alignments_.ravel().tolist()}
        return (
            len(self.classes_) >= 2
            and {*map(form_of, self.reasonable_items_)} == {self.form_}
            and self.reasonable_points_.shape == self.reasonable_labels_.shape == self.alignments_.shape == (size,)
            and {*self.reasonable_labels_.tolist()} <= {*self.classes_.tolist()}
            and len(self.alphabet_) == len({*self.alphabet_})
            and (ways == {BY_EDITS} or (ways <= {FROM_START, FROM_END} and self.form_ != "trees"))
            and self.stride_ in (1, STRIDE)
            and self.decay_ >= 0
            and outcomes in range(5, 2 * len(self.alphabet_) + 4, 2)
            and (knots, depth) == (self.scorer.profiles.steps.first_knots[-1], columns)
            and 3 <= self.longest_fragment_ <= LONGEST
            and (keys_end := (len(self.alphabet_) + MARKS + 1) ** self.longest_fragment_) < 2**63
            and self.fragment_weights_.shape
            == (*self.fragment_keys_.shape, columns)
            == (self.fragment_keys_.size, columns)
            and bool((np.diff([0, *self.fragment_keys_.tolist(), keys_end]) > 0).all())
            and (self.intercept_.shape, self.validation_.shape) == ((columns,), (len(OutOfFold._fields),))
        )
