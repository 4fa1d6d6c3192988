"""What a comparison varies, which methods take part, and the sizes that suit a data set."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from gesl.data.dataset import Dataset
from gesl.model_selection.splits import check_classes
from gesl.errors import InputError, counted
from gesl.learn.pairs import partners_per_side
from gesl.learn.path import POINTS_PER_CLASS
from gesl.models.inputs import check_work, is_auto
from gesl.models.levenshtein import SHAPES, Levenshtein
from gesl.models.transducer import Transducer


@dataclass(frozen=True)
class Study:
    """`place` opens a sentence about one value of x."""

    name: str
    title: str
    question: str
    x_title: str
    place: str
    has_sizes: bool = True


_N_T = "Items that the similarity learns from, N<sub>T</sub>", "Learning from {:,} items"
STUDIES = {
    study.name: study
    for study in (
        Study("cost_items", "Learning the similarity", "How many items does the similarity need?", *_N_T),
        Study(
            "alpha", "Pairing", "Which pairs, and how many?",
            "Share of the items that each is paired with, α", "At α = {:g}",
        ),
        Study(
            "classifier_items", "Training the classifier", "How many items does the classifier need?",
            "Items that the classifier trains on", "Trained on {:,} items",
        ),
        Study("neighbours", "Nearest neighbour", "Does it help the nearest-neighbour rule?", *_N_T, has_sizes=False),
    )
}  # fmt: skip


def studies_for(kind: str) -> list[Study]:
    """SLLC makes no pairs, and its matrix has rank one, so that every item has one of two nearest neighbours."""
    return [study for name, study in STUDIES.items() if kind != "vectors" or name.endswith("_items")]


@dataclass(frozen=True)
class Method:
    """Validation chooses among the unfitted `candidates`. `phrase` names the method inside a sentence."""

    name: str
    phrase: str
    role: str  # "learned", "other pairing", "baseline" or "rival"
    candidates: tuple[Any, ...]

    def changed(self, **settings: Any) -> "Method":
        return replace(self, candidates=tuple(clone(one).set_params(**settings) for one in self.candidates))

    def is_flat_in(self, study: Study) -> bool:
        """Whether the study's x means nothing to this method."""
        unmoved = {"alpha": ("baseline", "rival"), "classifier_items": ()}.get(study.name, ("baseline",))
        return self.role in unmoved


@dataclass(frozen=True)
class Sizes:
    """Numbers of items. The tuples are the studies' x axes; `classifier` and `alpha_items` hold where they are not."""

    pool: int
    validation: int
    test: int
    classifier: int
    alpha_items: int
    cost_items: tuple[int, ...]
    alphas: tuple[float, ...]
    classifier_items: tuple[int, ...]
    repeats: int = 5
    most_points: int = POINTS_PER_CLASS


@dataclass(frozen=True)
class Design:
    """The learned method is the first. Validation chooses among the `refit_shares`, for every method alike."""

    sizes: Sizes
    methods: tuple[Method, ...]
    seed: int
    refit_shares: tuple[float, ...] = (1.0,)
    notices: tuple[str, ...] = ()

    def methods_of(self, study: Study) -> list[Method]:
        learned, *others = self.methods
        if study.name == "neighbours":  # the shapes all order neighbours alike
            return [learned, *(replace(other, candidates=other.candidates[:1]) for other in others)]
        if study.name != "alpha":
            return [learned, *others]
        by_pairing = [
            replace(learned.changed(pairing=name.lower()), name=f"GESL, {name} pairs", phrase=f"GESL with {name} pairs")
            for name in ("random", "Levenshtein")
        ]
        return [by_pairing[0], replace(by_pairing[1], role="other pairing"), *others]


def edit_methods(kind: str, candidates: tuple[Any, ...], rival: bool) -> tuple[Method, ...]:
    plain = tuple(Levenshtein(shape, tree_distance=candidates[0].tree_distance) for shape in SHAPES)
    names = ("Unit costs", "unit costs") if kind == "trees" else ("Levenshtein", "Levenshtein")
    transducer = Method("Transducer", "the transducer", "rival", tuple(Transducer(shape=shape) for shape in SHAPES))
    methods = Method("GESL", "GESL", "learned", candidates), Method(*names, "baseline", plain)
    return (*methods, transducer) if rival and kind != "trees" else methods


_STUDY_WORK = 2.5e10  # nanoseconds of one core, for five repeats
_LP_CELL_WORK = 150
_PASSES = {"learned": 1, "rival": 3}  # the transducer also spends long on learning
_LARGEST = 1_000
_SMALLEST = 60
_ALPHAS = (0.01, 0.03, 0.1, 0.3, 0.8)


def design_for(data: Dataset, settings: Any, rival: bool, repeats: int) -> Design:
    """The largest sizes at which a study takes about 25 seconds of one core, by an estimate from the data alone."""
    check_classes(labels := data.required_labels())
    classes = len(set(labels))
    if len(data) < (fewest := max(30, 8 * classes)):
        raise InputError(f"{counted(len(data), 'item')} are too few to repeat a comparison on. Give {fewest} or more.")
    model = settings.classifier()
    learned = model._unfitted_similarity(settings.seed)
    if data.kind == "vectors":
        methods = _vector_methods(learned)
    else:
        methods = edit_methods(data.kind, (learned.set_params(solver="dual"),), rival)  # cvxpy's optimum, sooner

    items = learned.check_items(data.items[:: len(data) // 1_000 + 1])
    cell_work = sum(
        _PASSES[method.role] * method.candidates[0].pair_work(items)
        + len(method.candidates) * _LP_CELL_WORK * (1 if classes == 2 else classes)
        for method in methods
        if method.role != "baseline"
    )
    size = max(_SMALLEST, 6 * classes, min(_LARGEST, round((_STUDY_WORK / 20 / cell_work) ** 0.5)))
    if (
        methods[-1].role == "rival"
        and _SMALLEST**2 * _PASSES["rival"] * Transducer().pair_work(items) > _STUDY_WORK / 4
    ):
        notice = "The transducer is left out, as it would take many minutes on items this long."
        return replace(design_for(data, settings, False, repeats), notices=(notice,))
    check_work("This comparison", 4 * repeats * size**2 * cell_work, 0, "Use fewer classes, or shorter items.")
    return Design(sizes_within(len(data), size, classes, repeats), methods, settings.seed, (model.refit_share,))


def sizes_within(items: int, largest: int, classes: int, repeats: int) -> Sizes:
    """Sizes for so many `items`, with no training sample above `largest`."""
    held_out = min(items // 5, max(200, largest // 2))
    pool = min(items - 2 * held_out, 4 * largest)
    top = _rounded(min(pool, largest))
    middle = top if top < 200 else _rounded(0.6 * top)
    alphas = {partners_per_side(alpha, middle): alpha for alpha in _ALPHAS}  # some give the same pairs on few items
    return Sizes(
        pool, held_out, held_out, middle, middle, _ladder(max(10, 2 * classes), top, 6), tuple(alphas.values()),
        _ladder(max(10, top // 20, 2 * classes), top, 5), repeats,
    )  # fmt: skip


def _rounded(size: float) -> int:
    """Down, to a number that reads well on an axis."""
    step = 1 if size < 20 else 5 if size < 100 else 10 if size < 200 else 50
    return int(size + 1e-6) // step * step


def _ladder(low: int, high: int, rungs: int) -> tuple[int, ...]:
    rungs = min(rungs, 2 + int(np.log2(high / low)))
    return tuple(sorted({max(low, _rounded(size)) for size in np.geomspace(low, high, rungs)}))


def _vector_methods(learned: Any) -> tuple[Method, ...]:
    from gesl.models.vectors.fixed import Bilinear

    mapped = (False, True) if is_auto(learned.kernel_pca) else (learned.kernel_pca,)
    plain = tuple(Bilinear(kernel_pca=choice) for choice in mapped)
    return Method("SLLC", "SLLC", "learned", (learned,)), Method(
        "Plain bilinear", "the plain bilinear similarity", "baseline", plain
    )
