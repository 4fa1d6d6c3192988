"""The paper's comparisons, repeated, on any data set. Results are given as they arrive."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy.special import stdtr

from gesl.data.dataset import Dataset
from gesl.errors import check_choice, check_count, counted
from gesl.inspection.runs import Request
from gesl.papers.checkpoint import Checkpoint
from gesl.papers.design import STUDIES, Contender, Design, Study, design_for, studies_for
from gesl.papers.trials import Attempt, Draw, Outcome, chosen, draws, run_attempt
from gesl.theory.certificate import SIGNIFICANCE


def resampled_p_value(leads: np.ndarray, test_items: int, pool_items: float) -> float:
    """The paired t-test as corrected by Nadeau and Bengio (2003): repeats share items, so they agree too well.

    With an infinite pool it is the plain paired test.
    """
    if len(leads) < 2:
        return 1.0
    variance = max(float(leads.var(ddof=1)), test_items**-2.0)  # leads come in whole items, and may tie by chance
    error = (variance * (1 / len(leads) + test_items / pool_items)) ** 0.5
    return 2 * float(stdtr(len(leads) - 1, -abs(leads.mean()) / error))


@dataclass(frozen=True)
class Series:
    """One method. `scores[x][repeat]` holds the classifiers that validation chose from, or None until it is done."""

    method: Contender
    scores: tuple[tuple[list[Outcome] | None, ...], ...]

    def values(self, field: str, within: float = np.inf) -> np.ndarray:
        """x × repeats of one field of the chosen `Outcome`, with NaN where there is none yet."""
        return np.array(
            [[np.nan if one is None else getattr(chosen(one, within), field) for one in row] for row in self.scores]
        )


@dataclass(frozen=True)
class Comparison:
    """A study so far."""

    study: Study
    xs: tuple[float, ...]
    series: tuple[Series, ...]
    design: Design
    done: int
    total: int

    @property
    def finished(self) -> bool:
        return self.done == self.total

    def leader(self) -> Series:
        """The learned method; in the study of α, with whichever pairing validates better."""
        learned = (series for series in self.series if series.method.role in ("learned", "other pairing"))
        return max(learned, key=lambda series: series.values("validation").mean(axis=1).max())

    @property
    def place(self) -> int:
        """The one x at which all methods are judged: the most items, or the α at which the leader validates best."""
        if self.study.name != "alpha":
            return len(self.xs) - 1
        return int(self.leader().values("validation").mean(axis=1).argmax())

    def judged(self, series: Series, field: str) -> np.ndarray:
        """For each repeat."""
        return series.values(field)[self.place]

    def p_value(self, leads: np.ndarray) -> float:
        return resampled_p_value(leads, self.design.sizes.test, self.design.sizes.pool)

    def verdict(self) -> str:
        if not self.finished:
            return f"{self.done} of {self.total} trials are done. The verdict waits for all of them."
        ours = self.leader()
        others = [series for series in self.series if series is not ours]
        accuracy, sentences = self.judged(ours, "test"), []
        for other in others:
            leads = accuracy - self.judged(other, "test")
            lead = 100 * float(leads.mean())
            test = f", {chance_in_words(self.p_value(leads))}" if round(lead, 1) else ""
            sentences.append(
                f"That is {gap_in_words(lead)} {other.method.phrase} ({self._figures(other, ', ')}){test}."
            )
        place = self.study.place.format(self.xs[self.place])
        return " ".join([f"{place}, {ours.method.phrase} reaches {self._figures(ours, ' with ')}.", *sentences])

    def _figures(self, series: Series, joint: str) -> str:
        accuracy, size = (float(self.judged(series, field).mean()) for field in ("test", "size"))
        is_sized = self.study.has_sizes and series.method.has_points
        return f"{accuracy:.1%}{joint}{counted(round(size), 'reasonable point')}" if is_sized else f"{accuracy:.1%}"

    def protocol(self) -> str:
        sizes, name = self.design.sizes, self.study.name
        fixed = {"alpha": sizes.alpha_items, "classifier_items": sizes.cost_items[-1]}
        learning = f"Similarities learn from {fixed[name]:,} items. " if name in fixed else ""
        training = "" if name == "classifier_items" else f"Classifiers train on {sizes.classifier:,} items. "
        return (
            f"Each of {sizes.repeats} repeats tests on {sizes.test:,} items and draws its training items from "
            f"{sizes.pool:,} others. {learning}{training}Every choice, for every method, is made on "
            f"{sizes.validation:,} validation items that are set aside. Bands are one standard deviation over the "
            "repeats. The paired t-test is corrected for the items that repeats share (Nadeau and Bengio)."
        ) + "".join(f" {notice}" for notice in self.design.notices)

    def table(self) -> list[dict[str, object]]:
        """A row for each classifier that is done."""
        return [
            {"method": series.method.name, self.study.name: x, "repeat": repeat}
            | {"test_accuracy": (score := chosen(scores)).test, "model_size": score.size}
            for series in self.series
            for x, row in zip(self.xs, series.scores, strict=True)
            for repeat, scores in enumerate(row, 1)
            if scores is not None
        ]


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}" if p < 0.1 else f"p = {p:.2f}"


def gap_in_words(lead: float) -> str:
    """For a `lead` in percentage points."""
    return f"{abs(lead):.1f} points {'ahead of' if lead > 0 else 'behind'}" if round(lead, 1) else "level with"


def chance_in_words(p: float, remark: str = "") -> str:
    return f"{'more than chance explains' if p < SIGNIFICANCE else 'which chance could explain'} ({p_text(p)}{remark})"


def compare(
    study: str, data: Dataset, request: Request, *, rival: bool = True, repeats: int = 5
) -> Iterator[Comparison]:
    """Run one of the method's studies, at sizes that suit the data. Each result holds all the earlier ones."""
    check_choice("The study", study, [one.name for one in studies_for(request.method, data.kind)])
    design = design_for(data, request, rival, check_count("repeats", repeats, 2))
    return run_study(STUDIES[study], data, design, Checkpoint())


def run_study(study: Study, data: Dataset, design: Design, checkpoint: Checkpoint) -> Iterator[Comparison]:
    sizes, methods = design.sizes, design.methods_of(study)
    xs = {"alpha": sizes.alphas, "classifier_items": sizes.classifier_items}.get(study.name, sizes.cost_items)
    every_draw = draws(data, sizes.pool, sizes.validation, sizes.test, sizes.repeats, design.seed)
    # Whole repeats come first, so that whole curves appear early.
    plan = [
        (row, places, repeat, trial)
        for repeat, draw in enumerate(every_draw)
        for row, method in enumerate(methods)
        for places, trial in _trials(study, method, design, draw, xs)
    ]
    trials = [trial for *_, trial in plan]
    grid: list[list[list[list[Outcome] | None]]] = [[[None] * sizes.repeats for _ in xs] for _ in methods]
    results = checkpoint.run(run_attempt, trials, [trial.name for trial in trials], study.title)
    for done, (result, (row, places, repeat, _)) in enumerate(zip(results, plan, strict=True), 1):
        for place in places:
            grid[row][place][repeat] = [Outcome(*numbers) for numbers in result[place if len(result) > 1 else 0]]
        series = tuple(Series(method, tuple(map(tuple, rows))) for method, rows in zip(methods, grid, strict=True))
        yield Comparison(study, tuple(xs), series, design, done, len(plan))


def _trials(
    study: Study, method: Contender, design: Design, draw: Draw, xs: Sequence[Any]
) -> list[tuple[Sequence[int], Attempt]]:
    """Each trial, with the places on the x axis that it speaks for."""
    sizes, everywhere = design.sizes, range(len(xs))
    items = sizes.alpha_items if study.name == "alpha" else sizes.cost_items[-1]
    trial = Attempt(
        draw, method.candidates, items, (sizes.classifier,),
        study.name == "neighbours", sizes.most_points, design.refit_shares,
    )  # fmt: skip
    if study.name == "classifier_items":
        return [(everywhere, replace(trial, classifier_items=tuple(xs)))]
    if method.is_flat_in(study):
        return [(everywhere, trial)]
    if study.name == "alpha":
        return [([at], replace(trial, candidates=method.changed(alpha=x).candidates)) for at, x in enumerate(xs)]
    return [([at], replace(trial, cost_items=x)) for at, x in enumerate(xs)]
