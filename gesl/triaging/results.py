"""What triage finds. The page, the report and the terminal all show these sentences and tables as they are."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gesl.data.dataset import Dataset
from gesl.errors import Notice
from gesl.inspection.evaluation import Evaluation
from gesl.method import Method, Settings
from gesl.model_selection.measures import Accuracy
from gesl.models.base import Classifier

Level = Literal["fine", "note", "warning"]


@dataclass(frozen=True)
class Ref:
    """A cell that stands for an item: its index into the data, or into the test file."""

    index: int
    in_test: bool = False


class Evidence(NamedTuple):
    """A cell is text, a whole number or a `Ref`. Tables are for people, so they number items from 1."""

    columns: tuple[str, ...] = ()
    rows: tuple[tuple[Any, ...], ...] = ()


@dataclass(frozen=True)
class Finding:
    """One check. `indices` are all the items of the data that it concerns, and the table may show only the first."""

    check: str
    level: Level
    answer: str
    table: Evidence = field(default_factory=Evidence)
    indices: tuple[int, ...] = ()


@dataclass(frozen=True)
class Soundness:
    answer: str
    findings: list[Finding]


@dataclass(frozen=True)
class Suspect:
    """`margin` is the score of its own label less that of the likelier one. All indices are into the data."""

    index: int
    label: str
    likelier: str
    margin: float
    neighbours: tuple[int, ...]


@dataclass(frozen=True)
class Suspects:
    """Worst first."""

    answer: str
    ranked: list[Suspect] = field(default_factory=list)
    how: str = ""


@dataclass(frozen=True)
class Score:
    """One method. `estimator` is unfitted, with the `chosen` settings, and `model` is it as it was tested.

    `standing` is recommended, tied or behind. It and the fields after it are filled in once every method has been
    cross-validated. `cv` and `test` are accuracies, and `cv_score` and `test_score` are by the comparison's measure.
    """

    method: Method
    chosen: Settings
    estimator: Any
    settings: str
    cv: Accuracy
    cv_score: Accuracy
    standing: str = ""
    test: Accuracy | None = None
    test_score: Accuracy | None = None
    model: Classifier | None = None
    seconds: float | None = None
    notices: tuple[Notice, ...] = ()

    @property
    def name(self) -> str:
        return self.method.long_title or self.method.title

    @property
    def role(self) -> str:
        return self.method.role

    @property
    def size(self) -> int | None:
        return self.model.size_.number if self.model else None

    @property
    def unit(self) -> str:
        return self.model.size_.unit if self.model else ""

    @property
    def size_in_words(self) -> str:
        return str(self.model.size_) if self.model else ""


@dataclass(frozen=True)
class MethodComparison:
    """`evaluation` breaks down the recommended method's test score."""

    answer: str
    scores: list[Score] = field(default_factory=list)
    how: str = ""
    learned: bool = False
    measure: str = "accuracy"
    evaluation: Evaluation | None = None

    @property
    def recommended(self) -> Score | None:
        return next((score for score in self.scores if score.standing == "recommended"), None)

    @property
    def table(self) -> Evidence:
        rows = tuple(
            (
                score.name,
                score.standing,
                str(score.cv_score),
                str(score.test_score or ""),
                score.size_in_words,
                "" if score.seconds is None else f"{score.seconds:.2f}",
            )
            for score in self.scores
        )
        return Evidence(("Method", "Standing", "Cross-validation", "Test", "Size", "Seconds"), rows)


@dataclass(frozen=True)
class LearningCurve:
    """One method's cross-validated accuracy, or other `measure`, by the number of items that it was trained on."""

    answer: str
    method: Score | None = None
    sizes: list[int] = field(default_factory=list)
    accuracies: list[Accuracy] = field(default_factory=list)
    how: str = ""
    measure: str = "accuracy"

    @property
    def table(self) -> Evidence:
        rows = zip(self.sizes, map(str, self.accuracies), strict=True)
        return Evidence(("Training items", "Cross-validation"), tuple(rows))


QUESTIONS = {
    "soundness": "Is the data sound?",
    "suspects": "Which labels look wrong?",
    "comparison": "Is edit similarity the right tool?",
    "curve": "Would more data help?",
}


@dataclass(frozen=True, eq=False, repr=False)
class Triage:
    """The four sections, each with its `answer`. One that has not been reached yet is None."""

    data: Dataset
    test: Dataset | None
    seed: int
    soundness: Soundness
    suspects: Suspects | None = None
    comparison: MethodComparison | None = None
    curve: LearningCurve | None = None
    train_items: int = 0
    test_items: int = 0
    notices: tuple[Notice, ...] = ()

    def __repr__(self) -> str:
        reached = ((name, section) for name in QUESTIONS if (section := getattr(self, name)))
        return "\n".join(f"{self.question(name)} {section.answer}" for name, section in reached)

    def _repr_html_(self) -> str:
        from gesl.triaging.display import triage_html

        return triage_html(self)

    @property
    def recommended(self) -> Score | None:
        return self.comparison.recommended if self.comparison else None

    def question(self, section: str) -> str:
        return QUESTIONS[section].replace("edit", "edit" if self.data.item_kind.has_edits else "a learned")

    def source(self, ref: Ref) -> Dataset:
        return self.test if ref.in_test and self.test else self.data

    def item(self, ref: Ref) -> Any:
        return self.source(ref).items[ref.index]

    def number_of(self, index: int) -> str:
        """An item's number, from 1, with its identifier and other columns."""
        return " · ".join(filter(None, (str(index + 1), self.data.details(index, 2))))

    def suspects_table(self, limit: int, neighbours: int) -> Evidence:
        """The worst `limit`, each followed by its nearest `neighbours` and their labels."""
        labels, ranked = self.data.required_labels(), self.suspects.ranked[:limit] if self.suspects else []
        rows = tuple(
            (
                *(
                    self.number_of(one.index) if self.data.columns else one.index + 1,
                    Ref(one.index),
                    one.label,
                    one.likelier,
                    f"{one.margin:.2f}",
                ),
                *(cell for other in one.neighbours[:neighbours] for cell in (Ref(other), labels[other])),
            )
            for one in ranked
        )
        nearest = ("Nearest", "Its label", *("Next", "Its label") * (neighbours - 1))
        return Evidence(("No.", "Item", "Label", "Likelier", "Margin", *nearest), rows)
