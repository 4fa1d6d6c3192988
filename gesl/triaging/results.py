"""What triage finds. The page, the report and the terminal all show these sentences and tables as they are."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from gesl.data.dataset import Dataset
from gesl.errors import counted

Level = Literal["fine", "note", "warning"]


@dataclass(frozen=True)
class Ref:
    """A cell that stands for an item: its index into the data, or into the test file."""

    index: int
    in_test: bool = False


class Table(NamedTuple):
    """A cell is text, a whole number or a `Ref`. Tables are for people, so they number items from 1."""

    columns: tuple[str, ...] = ()
    rows: tuple[tuple[Any, ...], ...] = ()


@dataclass(frozen=True)
class Finding:
    """One check. `indices` are all the items of the data that it concerns, and the table may show only the first."""

    check: str
    level: Level
    answer: str
    table: Table = field(default_factory=Table)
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


class Accuracy(NamedTuple):
    """With its 95% interval."""

    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({100 * self.low:.1f} to {100 * self.high:.1f})"


@dataclass(frozen=True)
class Score:
    """One method. `estimator` is unfitted, at the settings that cross-validation chose.

    `role` is the same for every kind of data: majority, neighbours, plain, learned, svm or linear. `standing` is
    recommended, tied or behind. It and the fields after it are filled in once every method has been cross-validated.
    """

    name: str
    role: str
    estimator: Any
    settings: str
    cv: Accuracy
    standing: str = ""
    test: Accuracy | None = None
    size: int | None = None
    unit: str = ""
    seconds: float | None = None
    notices: tuple[str, ...] = ()

    @property
    def cached(self) -> str:
        return "" if self.size is None else counted(self.size, self.unit)


@dataclass(frozen=True)
class Comparison:
    answer: str
    scores: list[Score] = field(default_factory=list)
    how: str = ""
    learned: bool = False

    @property
    def recommended(self) -> Score | None:
        return next((score for score in self.scores if score.standing == "recommended"), None)

    @property
    def table(self) -> Table:
        rows = tuple(
            (
                score.name,
                score.standing,
                str(score.cv),
                str(score.test or ""),
                score.kept,
                "" if score.seconds is None else f"{score.seconds:.2f}",
            )
            for score in self.scores
        )
        return Table(("Method", "Standing", "Cross-validation", "Test", "Size", "Seconds"), rows)


@dataclass(frozen=True)
class LearningCurve:
    """One method's cross-validated accuracy, by the number of items that it was trained on."""

    answer: str
    method: Score | None = None
    sizes: list[int] = field(default_factory=list)
    accuracies: list[Accuracy] = field(default_factory=list)
    how: str = ""

    @property
    def table(self) -> Table:
        rows = zip(self.sizes, map(str, self.accuracies), strict=True)
        return Table(("Training items", "Cross-validation"), tuple(rows))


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
    comparison: Comparison | None = None
    curve: LearningCurve | None = None
    train_items: int = 0
    test_items: int = 0
    notices: tuple[str, ...] = ()

    def __repr__(self) -> str:
        reached = ((name, section) for name in QUESTIONS if (section := getattr(self, name)))
        return "\n".join(f"{self.question(name)} {section.answer}" for name, section in reached)

    @property
    def recommended(self) -> Score | None:
        return self.comparison.recommended if self.comparison else None

    def question(self, section: str) -> str:
        return QUESTIONS[section].replace("edit", "a learned" if self.data.kind == "vectors" else "edit")

    def source(self, ref: Ref) -> Dataset:
        return self.test if ref.in_test and self.test else self.data

    def item(self, ref: Ref) -> Any:
        return self.source(ref).items[ref.index]

    def suspects_table(self, limit: int, neighbours: int) -> Table:
        """The worst `limit`, each followed by its nearest `neighbours` and their labels."""
        labels, ranked = self.data.required_labels(), self.suspects.ranked[:limit] if self.suspects else []
        rows = tuple(
            (
                *(one.index + 1, Ref(one.index), one.label, one.likelier, f"{one.margin:.2f}"),
                *(cell for other in one.neighbours[:neighbours] for cell in (Ref(other), labels[other])),
            )
            for one in ranked
        )
        nearest = ("Nearest", "Its label", *("Next", "Its label") * (neighbours - 1))
        return Table(("No.", "Item", "Label", "Likelier", "Margin", *nearest), rows)
