"""What a comparison varies, which methods take part, and the sizes that suit a data set."""

from dataclasses import dataclass, replace

import numpy as np
from sklearn.base import clone

from gesl.config import allowed_items, allowed_work, check_work
from gesl.data.dataset import Dataset
from gesl.errors import InputError, Notice, counted
from gesl.inspection.runs import Request
from gesl.kinds import kind_named
from gesl.learn.pairs import partners_per_side
from gesl.learn.path import POINTS_PER_CLASS
from gesl.method import Method, resolved
from gesl.methods import baseline_for, method_named, methods_for
from gesl.model_selection.splits import check_classes
from gesl.models.base import Classifier
from gesl.models.landmarks import LandmarkClassifier
from gesl.models.protocols import Explains
from gesl.models.similarity import Similarity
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


def studies_for(method: Method, kind: str) -> list[Study]:
    """Only GESL makes pairs. SLLC's matrix has rank one, so that every item has one of two nearest neighbours."""
    learns = method.along == "lam" and method.similarity is not None and resolved(method.similarity).learns_from_labels
    has_edits = kind_named(kind).has_edits
    apply = {"alpha": "alpha" in method.defaults, "cost_items": learns, "neighbours": learns and has_edits}
    return [study for name, study in STUDIES.items() if apply.get(name, True)]


@dataclass(frozen=True)
class Contender:
    """Validation chooses among the unfitted `candidates`. `phrase` names the method inside a sentence."""

    name: str
    phrase: str
    role: str  # "learned", "other pairing", "companion", "baseline" or "rival"
    candidates: tuple[Similarity | Classifier, ...]

    @property
    def has_points(self) -> bool:
        return isinstance(self.candidates[0], Similarity | Explains)

    def changed(self, **settings: object) -> "Contender":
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
    methods: tuple[Contender, ...]
    seed: int
    refit_shares: tuple[float, ...] = (1.0,)
    notices: tuple[Notice, ...] = ()

    def methods_of(self, study: Study) -> list[Contender]:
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


def rivals_of(method: Method, kind: str) -> list[Method]:
    """The paper's other baseline, where it can take part."""
    return [other for other in methods_for(kind) if other.name == "transducer" and other is not method]


def contenders(request: Request, kind: str, rival: bool) -> tuple[Contender, ...]:
    """The request's method, GESL beside profiles, the baseline and perhaps the transducer, with shared settings."""

    def contender(method: Method, role: str) -> Contender:
        shared = {one.name: request.settings.get(one.name, one.default) for one in method.settings if one.shared}
        own = request.whole_path if role == "learned" else Request("", request.seed, method).but(**shared)
        models = [own.estimator(**candidate) for candidate in method.candidates(own.settings)]
        if isinstance(models[0], LandmarkClassifier):
            models = [model._unfitted_similarity(request.seed) for model in models]
        quick = (clone(one).set_params(solver="dual") if "solver" in own.settings else one for one in models)
        phrase = _PHRASES.get(method.title, method.title)
        return Contender(method.title, phrase, role, tuple(quick))  # the dual solver finds cvxpy's optimum sooner

    method = request.method
    companions = [contender(method_named("gesl", kind), "companion")] if method.role == "profiles" else []
    rivals = [contender(other, "rival") for other in rivals_of(method, kind) if rival]
    return contender(method, "learned"), *companions, contender(baseline_for(method, kind), "baseline"), *rivals


_PHRASES = {
    "Unit-cost": "unit costs",
    "Transducer": "the transducer",
    "Plain bilinear": "the plain bilinear similarity",
    "Majority class": "the majority class",
}
_STUDY_WORK = 2.5e10  # nanoseconds of one core, for five repeats
_LP_CELL_WORK = 150
_PASSES = {"learned": 1, "companion": 1, "rival": 3}  # the transducer also spends long on learning
_LARGEST = 1_000
_SMALLEST = 60
_ALPHAS = (0.01, 0.03, 0.1, 0.3, 0.8)


def design_for(data: Dataset, request: Request, rival: bool, repeats: int) -> Design:
    """The largest sizes at which a study takes about 25 seconds of one core, by an estimate from the data alone."""
    check_classes(labels := data.required_labels())
    classes = len(set(labels))
    if len(data) < (fewest := max(30, 8 * classes)):
        raise InputError(f"{counted(len(data), 'item')} are too few to repeat a comparison on. Give {fewest} or more.")
    methods, kind = contenders(request, data.kind, rival), data.item_kind
    items = kind.check(data.items[:: len(data) // 1_000 + 1])
    cell_work = sum(
        _PASSES[method.role] * (first if isinstance(first, Similarity) else kind).pair_work(items)
        + len(method.candidates) * _LP_CELL_WORK * (1 if classes == 2 else classes)
        for method in methods
        for first in method.candidates[:1]
        if method.role != "baseline"
    )
    work = allowed_work(_STUDY_WORK)
    size = max(_SMALLEST, 6 * classes, min(allowed_items(_LARGEST), round((work / 20 / cell_work) ** 0.5)))
    if methods[-1].role == "rival" and _SMALLEST**2 * _PASSES["rival"] * Transducer().pair_work(items) > work / 4:
        notice = Notice("left_out", "The transducer is left out, as it would take many minutes on items this long.")
        return replace(design_for(data, request, False, repeats), notices=(notice,))
    check_work("This comparison", 4 * repeats * size**2 * cell_work, 0, "Use fewer classes, or shorter items.")
    sizes = sizes_within(len(data), size, classes, repeats)
    return Design(sizes, methods, request.seed, (request.settings.get("refit_share", 1.0),))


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
