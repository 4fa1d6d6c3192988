"""A model on labelled items: its score, and all that one score hides."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from gesl.choices import MEASURES
from gesl.config import allowed_work
from gesl.data.dataset import Dataset
from gesl.errors import InputError, Notice, counted, located, quoted, sample_notices
from gesl.inspection.probabilities import Probabilities
from gesl.model_selection.measures import Accuracy, Answers, commonest_share, labels_for, measure_of
from gesl.model_selection.splits import stratified_sample
from gesl.models.base import Classifier
from gesl.models.familiarity import fingerprints
from gesl.work import report, spans, watch_as

_DISTANCE_WORK = 4e9
_FEWEST_MEASURED = 20
_BLOCK_CELLS = 4_000_000
_BANDS = 4
_SEEN, _NEW = "seen in training", "new"
_STAGE = "Finding the nearest training items"


class Stratum(NamedTuple):
    """Some of the items, the `accuracy` on them, and the share of their `commonest` class."""

    name: str
    items: int
    accuracy: Accuracy
    commonest: float


@dataclass(frozen=True, eq=False, repr=False)
class Evaluation:
    """`scores` has every measure, and `seen` says which items training had too. A class's accuracy is its recall."""

    measure: str
    scores: dict[str, Accuracy]
    commonest: float
    by_class: list[Stratum]
    by_group: list[Stratum]
    by_distance: list[Stratum]
    seen: np.ndarray | None
    notices: list[Notice]
    model: Classifier = field(kw_only=True)
    data: Dataset = field(kw_only=True)
    answers: Answers = field(kw_only=True)

    def __repr__(self) -> str:
        return self.summary

    @property
    def accuracy(self) -> float:
        return self.scores["accuracy"].value

    @cached_property
    def probabilities(self) -> Probabilities:
        """It is worked out when first wanted, since that may take a fit's time."""
        targets = self.answers.targets(labels_for(self.model.classes_, self.data))
        return Probabilities(self.model.calibration_, self.answers.scores, targets)

    @property
    def summary(self) -> str:
        shown = (f"{MEASURES[by]} {self.scores[by].value:.1%}" for by in dict.fromkeys((self.measure, "accuracy")))
        text = (
            f"On {counted(len(self.data), 'item')}: {', '.join(shown)}. The commonest class holds {self.commonest:.1%}."
        )
        weakest = min(self.by_class, key=lambda one: one.accuracy.value)
        if weakest.accuracy.value < self.accuracy - 0.1:
            text += f" Only {weakest.accuracy.value:.0%} of {quoted(weakest.name)} are found."
        return text

    @property
    def breakdowns(self) -> dict[str, list[Stratum]]:
        """By their headings; those that there are."""
        every = {"Class": self.by_class, "Group": self.by_group, "Nearest training item": self.by_distance}
        return {heading: strata for heading, strata in every.items() if strata}

    def table(self, limit: int = 10) -> tuple[tuple[str, ...], tuple[tuple[str | int, ...], ...]]:
        """Columns and rows. Of more than `limit` classes or groups, it has the weakest."""
        rows: list[tuple[str | int, ...]] = []
        for heading, every in self.breakdowns.items():
            heading += f" (weakest of {len(every):,})" if len(every) > limit else ""
            for at, one in enumerate(weakest_of(every, limit)):
                commonest = "" if every is self.by_class else f"{one.commonest:.1%}"
                rows.append(("" if at else heading, one.name, one.items, str(one.accuracy), commonest))
        return ("By", "", "Items", "Right (95%)", "Commonest class"), tuple(rows)


def weakest_of(strata: list[Stratum], limit: int) -> list[Stratum]:
    """By the top of the interval, so that a group of one unlucky item does not lead."""
    return strata if len(strata) <= limit else sorted(strata, key=lambda one: one.accuracy.high)[:limit]


def _strata(names: Sequence[str], order: Sequence[str], correct: np.ndarray, data: Dataset) -> list[Stratum]:
    rows: dict[str, list[int]] = {name: [] for name in order}
    for row, name in enumerate(names):
        if name in rows:
            rows[name].append(row)
    parts = ((name, own, data.take(own)) for name, own in rows.items() if own)
    return [
        Stratum(name, len(own), Accuracy.of(correct[own], part), commonest_share(part.required_labels()))
        for name, own, part in parts
    ]


def _nearest(data: Dataset, train: Dataset) -> np.ndarray:
    measure, found = train.item_kind.measure_among(train.items), []
    for rows in spans(len(data), max(1, _BLOCK_CELLS // len(train))):
        with watch_as(_STAGE, rows.start / len(data), rows.stop / len(data)):
            report(_STAGE)
            found.append(measure(data.items[rows], train.items).min(axis=1))
    return np.concatenate(found)


def _bands(distances: np.ndarray, in_edits: bool) -> tuple[list[str], list[str]]:
    """Each distance's band, and all the bands in order. They hold about equally many."""
    tops = np.unique(np.quantile(distances, np.arange(1, _BANDS + 1) / _BANDS, method="inverted_cdf"))
    of_item, names = tops.searchsorted(distances), []
    for band, top in enumerate(tops):
        span = " to ".join(
            dict.fromkeys(f"{end:.{4 if in_edits else 2}g}" for end in (distances[of_item == band].min(), top))
        )
        names.append(f"{span} {'edit' if span == '1' else 'edits'} away" if in_edits else f"{span} away")
    return [names[band] for band in of_item], names


def _by_distance(
    correct: np.ndarray, data: Dataset, seen: np.ndarray, train: Dataset | None
) -> tuple[list[Stratum], list[Notice]]:
    names, new = np.where(seen, _SEEN, _NEW).astype(object), np.flatnonzero(~seen)
    if train is None or not len(new):
        return _strata(names.tolist(), (_SEEN, _NEW), correct, data), []
    affordable = allowed_work(_DISTANCE_WORK) / train.item_kind.pair_work(train.items) / len(train)
    if affordable < min(len(new), _FEWEST_MEASURED):
        text = "Distances to the training items would take too long. Raise the time budget to have them."
        return _strata(names.tolist(), (_SEEN, _NEW), correct, data), [Notice("left_out", text)]
    rows = new[stratified_sample(np.zeros(len(new)), int(affordable), 0)]
    names[rows], bands = _bands(_nearest(data.take(rows), train), train.item_kind.has_edits)
    notices = sample_notices("Distances were measured for", len(rows), len(new), "new items")
    return _strata(names.tolist(), (_SEEN, *bands), correct, data), notices


def _overlaps(data: Dataset, seen: np.ndarray | None, train: Dataset | None) -> list[Notice]:
    notices = []
    if seen is not None and seen.any():
        text = (
            f"Training also had {seen.sum():,} of the {len(seen):,} scored items. That can be real, so they are "
            "scored too, and shown apart from the new ones."
        )
        notices.append(Notice("weak", text))
    if (
        train
        and not str(data.reading.group_by).startswith("similar")
        and (shared := {*(data.groups or ())} & {*(train.groups or ())})
    ):
        notices.append(Notice("weak", f"Training also had {len(shared):,} of the scored items' groups."))
    return notices


def evaluate(model: Any, data: Dataset, train: Dataset | None = None, *, measure: str | None = None) -> Evaluation:
    """Score a classifier, and break the score down by class, by group, and by distance to the nearest training item.

    Parameters
    ----------
    model : fitted classifier
    data : Dataset
        Labelled items. Read a file with `reading=model.reading_`.
    train : Dataset, optional
        The training items, for the distances. Without them a model tells only the seen items from the new.
    measure : str, optional
        The one to lead with. It is the model's own, unless that is accuracy and one class has 80% of these items.

    Examples
    --------
    >>> train, test = gesl.split(words)
    >>> found = gesl.evaluate(gesl.make_classifier("ngrams").fit(train), test, train)
    >>> found.accuracy > found.commonest, [(one.name, one.items) for one in found.by_class]
    (True, [('english', 20), ('french', 20)])
    """
    if not isinstance(model, Classifier) or not isinstance(data, Dataset) or not len(data):
        raise InputError("Give one of gesl's classifiers, and a Dataset with some items. Make that with gesl.read.")
    measure = measure_of(measure or ("auto" if model.measure_ == "accuracy" else model.measure_), data)
    with located(data.name):
        answers, items = model.answers(data), model.prepared(data)
    labels = labels_for(model.classes_, data)
    scores = {by: Accuracy.of(answers.credits(labels, by), data, by) for by in MEASURES}
    correct, names = answers.winners == answers.targets(labels), [*map(str, labels)]
    seen: np.ndarray | None
    if train is not None:
        seen = np.isin(fingerprints(items), fingerprints(model.prepared(train)))
    else:
        seen = model.familiarity_.has_seen(items) if model.familiarity_ else None
    by_distance, notices = ([], []) if seen is None else _by_distance(correct, data, seen, train)
    by_group = _strata(data.groups, sorted({*data.groups}), correct, replace(data, groups=None)) if data.groups else []
    return Evaluation(
        measure, scores, commonest_share(names), _strata(names, sorted({*names}), correct, data), by_group,
        by_distance, seen, [*_overlaps(data, seen, train), *notices], model=model, data=data, answers=answers,
    )  # fmt: skip
