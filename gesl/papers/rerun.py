"""One of the paper's experiments from end to end: the search for settings, the studies, and a very small model."""

from dataclasses import dataclass, replace
from itertools import product
from typing import Any

import numpy as np

from gesl.data.dataset import Dataset
from gesl.edit.items import identity_of
from gesl.inspection.fragments import telling_fragments
from gesl.inspection.motifs import Motif
from gesl.inspection.runs import Request
from gesl.method import Settings
from gesl.methods import method_named
from gesl.model_selection.curves import choose
from gesl.model_selection.measures import correct_answers
from gesl.model_selection.splits import sample
from gesl.models.landmarks import LandmarkClassifier
from gesl.papers.checkpoint import Checkpoint
from gesl.papers.comparison import Comparison, Series, run_study
from gesl.papers.design import STUDIES, Contender, Design, contenders
from gesl.papers.protocols import Protocol, as_in_paper
from gesl.papers.trials import Attempt, Draw, Outcome, chosen, draws, fitted, landmark_path, run_attempt

_SEARCH_REPEATS = 3
_SEARCH_ITEMS = 1_000
_HEAVIER = 30
_REFIT_SHARES = (0.3, 0.1)


@dataclass(frozen=True)
class Rerun:
    """`example` is the model that is small enough to read. `origins` has its points' labels before any grouping."""

    protocol: Protocol
    data: Dataset
    settings: Settings
    partners: int
    comparisons: dict[str, Comparison]
    refitted: Comparison
    example: LandmarkClassifier
    example_accuracy: float
    origins: list[str]
    fragments: list[Motif]

    def table(self) -> list[dict[str, Any]]:
        """Each method with the most items to learn from: as validation chose it, and held to the paper's GESL size."""
        study, quoted = self.comparisons["cost_items"], self.protocol.quoted

        def mean(series: Series, field: str, within: float = np.inf) -> float:
            return round(float(series.values(field, within)[-1].mean()), 6)

        return [
            {
                "method": series.method.name,
                "test_accuracy": mean(series, "test"),
                "test_deviation": round(float(study.judged(series, "test").std(ddof=1)), 6),
                "model_size": mean(series, "size"),
                "small_accuracy": mean(series, "test", quoted["GESL"][1]),
                "small_size": mean(series, "size", quoted["GESL"][1]),
                "refitted_accuracy": mean(refitted, "test", quoted["GESL"][1]),
                "refitted_size": mean(refitted, "size", quoted["GESL"][1]),
                "paper_accuracy": quoted[series.method.name][0],
                "paper_size": quoted[series.method.name][1],
            }
            for series, refitted in zip(study.series, self.refitted.series, strict=True)
        ]


def rerun(protocol: Protocol, ungrouped: Dataset, quick: bool, checkpoint: Checkpoint, seed: int) -> Rerun:
    data, protocol = as_in_paper(ungrouped), protocol.fitted_to(len(ungrouped), quick)
    sizes = protocol.sizes
    every_draw = draws(data, sizes.pool, sizes.validation, sizes.test, sizes.repeats, seed)
    learned, baseline, rival = contenders(Request("", seed, method_named("gesl", data.kind)), data.kind, rival=True)
    grid = [
        {"pairing": pairing, "alpha": alpha, "beta": beta, "eta_gamma": eta}
        for (pairing, alpha), beta, eta in product(protocol.pairings, protocol.betas, protocol.etas)
    ]
    settings = _search(learned, grid, protocol, every_draw, checkpoint)
    partners = _search(rival, [{"partners": count} for count in protocol.partners], protocol, every_draw, checkpoint)
    learned, rival = learned.changed(**settings), rival.changed(**partners)

    # Few items need a heavier penalty, and the paper expects neighbours to like Levenshtein pairs.
    alternatives = {
        "cost_items": learned.changed(beta=settings["beta"] * _HEAVIER).candidates,
        "neighbours": learned.changed(pairing="levenshtein", alpha=sizes.alphas[1]).candidates,
    }
    comparisons = {}
    for name, number in protocol.figures.items():
        ours = replace(learned, candidates=learned.candidates + alternatives.get(name, ()))
        study = replace(STUDIES[name], title=f"Figure {number}: {STUDIES[name].title.lower()}")
        *_, comparisons[name] = run_study(study, data, Design(sizes, (ours, baseline, rival), seed), checkpoint)

    small = replace(sizes, cost_items=sizes.cost_items[-1:], most_points=protocol.quoted["GESL"][1])
    study = replace(STUDIES["cost_items"], title="Refitting small models")
    *_, refitted = run_study(study, data, Design(small, (learned, baseline, rival), seed, _REFIT_SHARES), checkpoint)

    example = _small_model(learned, protocol, every_draw[0])
    origin_of = dict(zip(map(identity_of, ungrouped.items), ungrouped.required_labels(), strict=True))
    return Rerun(
        protocol, data, settings, partners["partners"], comparisons, refitted,
        example, float(correct_answers(example, every_draw[0].test).mean()),
        [origin_of[identity_of(item)] for item in example.reasonable_items_],
        telling_fragments(example, data.items, data.labels) if not data.item_kind.is_pictured else [],
    )  # fmt: skip


def _search(
    method: Contender, grid: list[Settings], protocol: Protocol, every_draw: list[Draw], checkpoint: Checkpoint
) -> Settings:
    """The settings with the best mean validation accuracy. These trials are not even given the test items."""
    if len(grid) == 1:
        return grid[0]
    blind = [replace(draw, test=draw.validation.take([0]), key=f"{draw.key} blind") for draw in every_draw]
    trials = [
        Attempt(draw, method.changed(**settings).candidates, _SEARCH_ITEMS, (protocol.sizes.classifier,))
        for settings, draw in product(grid, blind[:_SEARCH_REPEATS])
    ]
    results = checkpoint.run(run_attempt, trials, [trial.name for trial in trials], f"Tuning {method.phrase}")
    accuracies = [chosen([Outcome(*numbers) for numbers in scores]).validation for (scores,) in results]
    return grid[choose(np.reshape(accuracies, (len(grid), -1)).mean(axis=1), range(len(grid)), tolerance=0)]


def _small_model(learned: Contender, protocol: Protocol, draw: Draw) -> LandmarkClassifier:
    """At the λ that leaves nearest to as many points as the paper shows."""
    train = sample(draw.pool, protocol.example_items, draw.seed)
    path = landmark_path(fitted(learned.candidates[0], train, draw.seed), train, draw.seed, protocol.example_points)
    sizes = np.array([path.size(step) for step in range(len(path.values))])
    return path.model(int(np.where(sizes > 0, np.abs(sizes - protocol.example_points), np.inf).argmin()))
