"""New rows through a trained model, for the command and the page alike."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from gesl.data.dataset import Dataset
from gesl.data.labels import spelled_like
from gesl.data.rows import spread
from gesl.errors import InputError, Notice, counted, quoted
from gesl.kinds.joined import cells_of
from gesl.kinds.numbers import meanings
from gesl.models.base import Classifier
from gesl.models.inputs import class_place

NOTE = "note"


def class_named(name: str, model: Classifier) -> Any:
    """The class that a user means by some text."""
    names = np.array([*map(str, model.classes_.tolist())], object)
    return model.classes_.tolist()[class_place(spelled_like([name], names)[0], names)]


def with_cutoff(model: Classifier, cutoff: str) -> Classifier:
    """From text such as "spam=0.3"."""
    name, _, probability = cutoff.rpartition("=")
    if not name or not (found := meanings(probability.strip())):
        raise InputError(f"The cutoff is {quoted(cutoff)}. Write CLASS=PROBABILITY, as in spam=0.3.")
    return model.with_threshold(class_named(name.strip(), model), min(found.values()))


def chance_column(label: object) -> str:
    return f"probability_{label}"


def model_notices(model: Classifier) -> list[Notice]:
    """What a user of its predictions should know."""
    notices = []
    if not model.calibration_.is_fitted:
        text = "The model has no held-out scores, so its probabilities only order the classes. Train it again."
        notices.append(Notice("weak", text))
    if model.threshold_ is not None:
        label, probability = model.threshold_
        notices.append(Notice("assumed", f"{quoted(label)} is predicted from a probability of {probability:g} on."))
    return notices


@dataclass(frozen=True, eq=False)
class Predictions:
    """A cell in each of the `columns` for every row of the file. Those of a row that gave no item are None."""

    columns: dict[str, Sequence[Any]]
    unread: int
    doubted: int

    @classmethod
    def of(cls, model: Classifier, data: Dataset, coverage: float | None = None) -> "Predictions":
        answers, doubts = model.answers(data), model.doubts(data)
        chances = model.calibration_.probabilities(answers.scores)
        found: dict[str, Sequence[Any]] = {
            "item": [" | ".join(cells_of(one, data.reading)) for one in data.items]
            if data.reading.joined
            else data.items,
            "prediction": answers.predicted.tolist(),
            "score": answers.winning_scores.tolist(),
            "probability": chances[np.arange(len(data)), answers.winners].tolist(),
            **dict(zip(map(chance_column, model.classes_.tolist()), chances.T.tolist(), strict=True)),
        }
        if coverage is not None:
            sets = model.calibration_.named_sets(chances, coverage, model.classes_)
            found["classes"] = [[*map(str, one)] for one in sets]
        found[NOTE] = [why and f"The item is {why}." for why in doubts]
        source = data.source
        if source is None:
            return cls(found, 0, sum(map(bool, doubts)))
        columns = {name: spread(cells, np.array(data.row_numbers), source.count, None) for name, cells in found.items()}
        if source.faults:
            written = source.columns.get(source.item_names[0], [""] * source.count)
            columns["item"] = [written[row] if one is None else one for row, one in enumerate(columns["item"])]
            columns[NOTE] = [
                source.faults.get(row, "") if one is None else one for row, one in enumerate(columns[NOTE])
            ]
        # A file's only column, with no name, is the item and nothing more.
        is_bare = len(source.columns) == 1 and not source.has_header
        for name in [
            name for name in source.columns if name not in source.item_names or not (is_bare or name == "item")
        ]:
            own = name
            while own in columns:
                own = f"input_{own}"
            columns[own] = source.columns[name]
        return cls(columns, source.count - len(data), sum(map(bool, doubts)))

    def rows(self, names: Sequence[str] | None = None) -> Iterable[tuple[Any, ...]]:
        blank = [""] * len(self.columns[NOTE])
        return zip(*(self.columns.get(name, blank) for name in names or self.columns), strict=True)


def ranked_for(label: object, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> list[Sequence[Any]]:
    """Likeliest first, and unread rows last."""
    at = columns.index(chance_column(label))
    return sorted(rows, key=lambda row: 1 if row[at] is None else -row[at])


def row_notices(unread: int, doubted: int) -> list[Notice]:
    where = f"The column {quoted(NOTE)} says why."
    return [
        *([Notice("left_out", f"{counted(unread, 'row')} could not be labelled. {where}")] if unread else ()),
        *(
            [Notice("weak", f"Do not trust the labels of {counted(doubted, 'unfamiliar item')}. {where}")]
            if doubted
            else ()
        ),
    ]
