"""The registry. Pages, commands, tuning, triage and the model file know of a method only through it."""

from collections.abc import Collection
from dataclasses import replace
from itertools import chain
from typing import Any

from gesl import settings as s
from gesl.choices import PAIRINGS
from gesl.errors import InputError, check_choice, quoted
from gesl.method import Method, Proposal, Settings, each
from gesl.settings import AUTO, Setting

_SEQUENCES, _TREES, _VECTORS = ("strings", "bitmaps"), ("trees",), ("vectors",)
_MOST_TUNED_PAIRS = 1_000_000


def _times(value: float, *factors: float) -> list[float]:
    return [float(f"{value * factor:.2g}") for factor in factors]


_REFIT_SEARCH: dict[str, Proposal] = {"refit_share": lambda best, items: [[0.2, 0.04]]}
_GESL_SEARCH: dict[str, Proposal] = {
    "pairing": each(*PAIRINGS),
    "beta": lambda beta, items: [_times(beta, 100, 10), _times(beta, 0.1)],
    "eta_gamma": lambda eta, items: [[0.1], [1.0]],
    "alpha": lambda alpha, items: [[a] for a in _times(alpha, 0.2, 3) if a <= min(1, _MOST_TUNED_PAIRS / items**2)],
    "blend": lambda blend, items: [[0.5, 0.8, 1.0]],
}
_SLLC_SEARCH: dict[str, Proposal] = {
    "beta": lambda beta, items: [[value] for value in _times(beta, 30, 10, 0.1, 0.03) if value >= 1e-12],
    "gamma": lambda gamma, items: [[value] for value in _times(gamma, 10, 1.8, 0.56, 0.1) if 1e-6 <= value <= 1],
}


def _by_points(
    name: str, title: str, about: str, kinds: Collection[str], similarity: str, *settings: Setting, **more: Any
) -> Method:
    """A similarity under the sparse classifier, which solves a programme for each class."""
    usual: Settings = {"classifier": "landmarks:LandmarkClassifier", "search": _REFIT_SEARCH, "folds_share_path": True}
    return Method(
        name, title, f"{about}, then classifies by a few telling examples.", kinds, similarity=similarity,
        settings=(*settings, s.LAM, s.REFIT_SHARE), along="lam", max_classes=100, **usual | more,
    )  # fmt: skip


def _for_trees(method: Method, **changes: Any) -> Method:
    return replace(method, kinds=_TREES, settings=(*method.settings, s.TREE_DISTANCE), **changes)


def _metric(name: str, title: str, about: str, similarity: str, *settings: Setting) -> Method:
    search = {one.name: each(*one.steps) for one in settings} | {"kernel_pca": each(True, False)}
    plain = replace(s.KERNEL_PCA, default=False)
    return _by_points(name, title, about, _VECTORS, f"vectors.{similarity}", *settings, plain, search=search)


_GESL = _by_points(
    "gesl", "GESL", "GESL learns what edits should cost", _SEQUENCES, "costs:GESL",
    s.BETA, s.ETA_GAMMA, s.ALPHA, s.PAIRING, s.LOSS, s.BLEND, s.SYMMETRIC, s.SOLVER, s.CONSTRAINTS,
    classifier="classifier:GESLClassifier", search=_GESL_SEARCH | _REFIT_SEARCH, role="learned",
)  # fmt: skip
_SLLC = Method(
    "sllc", "SLLC", "SLLC learns a similarity for a table of numbers, then classifies by a few telling examples.",
    _VECTORS, "vectors.sllc:SLLCClassifier", "vectors.sllc:SLLC",
    (replace(s.BETA, label="penalty"), s.GAMMA, s.KERNEL_PCA, s.LAM, s.SOLVER),
    along="lam", search=_SLLC_SEARCH, role="learned", max_classes=100,
)  # fmt: skip
_LEVENSHTEIN = _by_points(
    "levenshtein", "Levenshtein", "The baseline charges 1 for every edit", _SEQUENCES, "levenshtein:Levenshtein",
    s.SHAPE, role="plain", long_title="Levenshtein classifier",
)  # fmt: skip
_COSTS = _by_points(
    "costs", "Your matrix", "Prices edits by your matrix", _SEQUENCES, "fixed:FixedCosts", is_offered=False
)
_NEIGHBOURS = Method(
    "neighbours", "Edit k-NN", "Keeps every item, and answers with the commonest class among the nearest.",
    _SEQUENCES, "neighbours:NeighboursClassifier", "levenshtein:Levenshtein", (s.NEIGHBOURS,), role="neighbours",
)  # fmt: skip
_SVM = Method(
    "svm", "SVM on edit distance", "A support vector machine on a kernel that falls with the distance.",
    _SEQUENCES, "svm:SupportVectorClassifier", "levenshtein:Levenshtein", (s.SHARPNESS, replace(s.C, grid=(1.0, 10.0))),
    role="svm", max_classes=300,
)  # fmt: skip
_NGRAMS = Method(
    "ngrams", "N-grams + logistic regression", "Gives a weight to each run of 1 to 4 symbols, wherever it stands.",
    _SEQUENCES, "linear:PieceClassifier", settings=(s.C,), fixed={"pieces": "ngrams"}, role="linear",
)  # fmt: skip
_TARGETS = replace(s.NEIGHBOURS, default=3, grid=(), steps=(1, 3, 5))

# The first for a kind is its default.
METHODS: list[Method] = [
    _GESL,
    _for_trees(_GESL),
    _SLLC,
    _LEVENSHTEIN,
    _for_trees(_LEVENSHTEIN, title="Unit-cost", long_title="Unit-cost classifier"),
    _by_points(
        "bilinear", "Plain bilinear", "The baseline takes the plain inner product", _VECTORS, "vectors.fixed:Bilinear",
        replace(s.KERNEL_PCA, grid=(False, True)), role="plain", long_title="Plain bilinear classifier",
    ),
    _by_points(
        "transducer", "Transducer", "Learns how likely each edit is within a class", _SEQUENCES,
        "transducer:Transducer", s.PARTNERS, s.SHAPE, search={"partners": each(1, 5, 25)} | _REFIT_SEARCH,
    ),
    Method(
        "profiles", "Profiles", "Gives each position of a few typical examples its own costs, and adds up their votes.",
        (*_SEQUENCES, *_TREES), "profiles.classifier:ProfileClassifier",
        settings=(s.N_POINTS, s.FRAGMENTS, s.MAX_WEIGHTS), along="n_points", max_classes=100, role="profiles",
    ),
    _COSTS,
    _for_trees(_COSTS),
    _metric("lmnn", "LMNN", "Learns a map that keeps strangers from an item's neighbours", "lmnn:LMNN", _TARGETS),
    _metric("local-lmnn", "Local LMNN", "Learns such a map as LMNN's for each class", "lmnn:LocalLMNN", _TARGETS),
    _metric("gb-lmnn", "GB-LMNN", "Bends LMNN's map with regression trees", "lmnn:GBLMNN", _TARGETS, s.TREES),
    _metric("itml", "ITML", "Learns a metric that stays near the Euclidean one", "itml:ITML", s.SLACK),
    _metric("lego", "LEGO", "Learns a metric from one pair at a time", "itml:LEGO", s.RATE),
    _metric("minkowski", "Minkowski", "Takes a fixed distance", "fixed:Minkowski", s.POWER),
    _metric("cosine", "Cosine", "Takes the angle between two items", "fixed:Cosine"),
    _NGRAMS,
    replace(
        _NGRAMS, name="positions", title="Positions + logistic regression", fixed={"pieces": "positions"},
        about="Gives a weight to each symbol at each place, counted from both ends.",
    ),
    replace(
        _NGRAMS, name="fragments", title="Tree fragments + logistic regression", kinds=_TREES,
        fixed={"pieces": "fragments"}, about="Gives a weight to each label with its ancestors, and with its sibling.",
    ),
    replace(
        _NGRAMS, name="labels", title="Label bags + logistic regression", kinds=_TREES, fixed={"pieces": "labels"},
        about="Gives a weight to each label, alone and with its parent's.",
    ),
    Method(
        "logistic", "Logistic regression", "Gives a weight to each column.", _VECTORS, "linear:ColumnClassifier",
        settings=(replace(s.C, grid=(0.1, *s.C.grid)),), role="linear",
    ),
    _SVM,
    _for_trees(_SVM),
    replace(_SVM, title="RBF SVM", kinds=_VECTORS, similarity="vectors.fixed:Minkowski", fixed={"power": 2},
            settings=(replace(s.SHARPNESS, grid=(2.0, 0.5, 8.0)), *_SVM.settings[1:])),
    _NEIGHBOURS,
    _for_trees(_NEIGHBOURS),
    replace(_NEIGHBOURS, title="k-NN", kinds=_VECTORS, similarity="vectors.fixed:Minkowski"),
    Method(
        "majority", "Majority class", "Always answers with the commonest class.", (*_SEQUENCES, *_TREES, *_VECTORS),
        "linear:MajorityClassifier", role="majority",
    ),
]  # fmt: skip


def methods_for(kind: str) -> list[Method]:
    return [method for method in METHODS if kind in method.kinds and method.is_offered]


def method_named(name: str | None, kind: str) -> Method:
    """None is the kind's default."""
    offered = methods_for(check_choice("kind", kind, (*_SEQUENCES, *_TREES, *_VECTORS)))
    found = next((method for method in METHODS if kind in method.kinds and name in (None, method.name)), None)
    if found is None:
        names = ", ".join(method.name for method in offered)
        raise InputError(f"There is no method {quoted(name)} for {kind}. Choose from: {names}.")
    return found


def baseline_for(method: Method | None, kind: str) -> Method:
    """The same classifier with nothing learned; and for that one, the commonest class."""
    role = "majority" if method and method.role == "plain" else "plain"
    return next(other for other in methods_for(kind) if other.role == role)


def all_settings() -> dict[str, Setting]:
    """By name, as the first method that has each declares it."""
    found: dict[str, Setting] = {}
    for setting in chain.from_iterable(method.settings for method in METHODS):
        found.setdefault(setting.name, setting)
    return found


def settings_in_words(values: Settings, always: Collection[str] = ()) -> list[str]:
    """Those that differ from their defaults, and those that are `always` named unless they are rare."""
    known = all_settings()
    named = sorted((name for name in known if name in values), key=lambda name: name == "lam")
    shown = (
        n
        for n in named
        if (n in always and (known[n].default == AUTO or not known[n].rare))
        or (known[n].default not in (AUTO, values[n]))
    )
    return [words for name in shown if (words := known[name].in_words(values[name]))]


def make_classifier(method: str, kind: str = "strings", **settings: Any) -> Any:
    """An unfitted scikit-learn classifier for any method of `gesl fit --method`.

    Parameters
    ----------
    method : str
        Such as "gesl", "svm" or "ngrams".
    kind : {"strings", "trees", "bitmaps", "vectors"}
    **settings
        The method's settings, and `random_state`.

    Examples
    --------
    >>> gesl.make_classifier("ngrams", C=10).fit(words.items, words.labels).predict(["voulez"]).tolist()
    ['french']
    """
    return method_named(method, kind).build(**settings)
