"""Every similarity of vectors under 3-NN, on a few splits of any table. Results are given as they arrive."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from gesl.config import allowed_items
from gesl.data.dataset import Dataset
from gesl.errors import InputError, check_count
from gesl.model_selection.splits import hold_out, sample
from gesl.models.neighbours import NeighboursClassifier
from gesl.models.vectors.fixed import Cosine, Minkowski
from gesl.models.vectors.itml import ITML, LEGO
from gesl.models.vectors.lmnn import GBLMNN, LMNN, LocalLMNN
from gesl.models.vectors.sllc import SLLC
from gesl.papers.comparison import chance_in_words, gap_in_words, resampled_p_value
from gesl.parallel import run_fits

FIXED_METRICS = {"Euclidean": Minkowski(), "Manhattan": Minkowski(1), "Chebyshev": Minkowski("inf"), "Cosine": Cosine()}
LEARNED_METRICS = {
    "SLLC": SLLC(),
    "LMNN": LMNN(),
    "LMNN, kernel PCA": LMNN(kernel_pca=True),
    "Local LMNN": LocalLMNN(),
    "GB-LMNN": GBLMNN(),
    "ITML": ITML(),
    "ITML, kernel PCA": ITML(kernel_pca=True),
    "LEGO": LEGO(),
}
_METRICS = FIXED_METRICS | LEARNED_METRICS
_MOST_ITEMS = 800
_NEIGHBOURS = 3


@dataclass(frozen=True)
class Ranking:
    """Each method's test accuracy on the splits done so far. `refusals` says why any method could not take part."""

    accuracies: dict[str, tuple[float, ...]]
    refusals: dict[str, str]
    training_items: int
    test_items: int
    done: int
    total: int

    @property
    def finished(self) -> bool:
        return self.done == self.total

    @property
    def methods(self) -> list[str]:
        return [name for name in _METRICS if name not in self.refusals]

    def table(self) -> list[dict[str, Any]]:
        """The best first."""
        return [
            {
                "method": name,
                "learned": name in LEARNED_METRICS,
                "test_accuracy": float(np.mean(found)),
                "test_deviation": float(np.std(found, ddof=1)) if len(found) > 1 else 0.0,
                "splits": len(found),
            }
            for name, found in sorted(self.accuracies.items(), key=lambda entry: -np.mean(entry[1]))
        ]

    def verdict(self) -> str:
        if not self.finished:
            return f"{self.done} of {self.total} fits are done. The verdict waits for all of them."
        best = self.table()[0]
        leads = np.subtract(self.accuracies[best["method"]], self.accuracies["Euclidean"])
        if not round(100 * leads.mean(), 1):
            return f"Nothing beats the plain Euclidean distance here, at {best['test_accuracy']:.1%}."
        # The best of many leads by luck alone, so each comparison gets its share of the chance of error.
        p = min(1.0, resampled_p_value(leads, self.test_items, self.training_items) * (len(self.accuracies) - 1))
        gap, chance = gap_in_words(100 * leads.mean()), chance_in_words(p, ", allowing for the number of methods")
        return f"{best['method']} leads at {best['test_accuracy']:.1%}. That is {gap} the Euclidean distance, {chance}."

    def protocol(self) -> str:
        return (
            f"{_NEIGHBOURS}-NN on scaled features, over splits of about {self.training_items:,} training and "
            f"{self.test_items:,} test items. Every method has its default settings. Bars are one standard deviation."
        )


def _accuracy(task: tuple[str, Dataset, Dataset, int]) -> float | str:
    name, train, test, seed = task
    model = NeighboursClassifier(_METRICS[name], k=min(_NEIGHBOURS, len(train)), random_state=seed)
    try:
        return model.fit(train.items, train.labels).score(test.items, test.labels)
    except InputError as error:
        if name in FIXED_METRICS:
            raise
        return str(error)


def rank_metrics(data: Dataset, *, repeats: int = 5, seed: int = 0) -> Iterator[Ranking]:
    """On 70/30 splits of up to 800 items. Each result holds all the earlier ones."""
    data = sample(data, allowed_items(_MOST_ITEMS), seed)
    tasks = []
    for repeat in range(seed, seed + check_count("repeats", repeats, 2)):
        train, test = hold_out(data, repeat, (0.7, 0.3))
        tasks += [(name, train, test, repeat) for name in _METRICS]
    found: dict[str, tuple[float, ...]] = {}
    refusals: dict[str, str] = {}
    for done, result in enumerate(run_fits(_accuracy, tasks, "Comparing metrics"), 1):
        name = tasks[done - 1][0]
        if isinstance(result, str):
            refusals = refusals | {name: result}
        else:
            found[name] = (*found.get(name, ()), result)
        accuracies = {name: values for name, values in found.items() if name not in refusals}
        yield Ranking(accuracies, refusals, len(train), len(test), done, len(tasks))
