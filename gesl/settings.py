"""A setting is declared once. Its widget, its flag, its place in a link and its wording all come from here."""

import json
import math
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from gesl.choices import (
    BETAS,
    FRAGMENT_WEIGHTS,
    LADDER,
    MEASURES,
    PAIRINGS,
    POINT_COUNTS,
    SHAPES,
    SOLVERS,
    TREE_DISTANCES,
)
from gesl.errors import InputError, check_number, is_auto, quoted

AUTO = "auto"
_PROPER_NAMES = {"levenshtein": "Levenshtein", "zhang-shasha": "Zhang–Shasha", "selkow": "Selkow", **MEASURES}


def number_text(value: object) -> str:
    return f"{value:.3g}".replace("e-0", "e-").replace("1e+03", "1000") if isinstance(value, float) else str(value)


def capitalised(text: str) -> str:
    return text if text == "cvxpy" else text[0].upper() + text[1:]


@dataclass(frozen=True)
class Setting:
    """`name` is the estimator's parameter. It takes one of the `choices`, or a number within the `limits`.

    `steps` are the numbers that a slider offers, and say whether they are whole. If there is a `grid`, the estimator
    has no "auto" of its own, and held-out items choose among those values. `rare` ones are tucked away. The baseline
    gets the same value of a `shared` one. `wording` names a value in a summary.
    """

    name: str
    label: str
    help: str
    default: Any = AUTO
    symbol: str = ""
    choices: tuple[Any, ...] = ()
    limits: tuple[float, float] = (0, math.inf)
    steps: tuple[float, ...] = ()
    grid: tuple[Any, ...] = ()
    rare: bool = False
    shared: bool = False
    wording: str = ""

    @property
    def short_name(self) -> str:
        return self.symbol or self.name.replace("_", " ")

    @property
    def is_flag(self) -> bool:
        return any(isinstance(choice, bool) for choice in self.choices)

    @property
    def is_whole(self) -> bool:
        return bool(self.steps) and all(isinstance(step, int) for step in self.steps)

    @property
    def options(self) -> list[Any]:
        return [*([AUTO] if self.default == AUTO else []), *self.choices, *self.steps]

    def parse(self, text: str) -> Any:
        """The value of a flag or a link. Whether a number is in range is left to `check`, or to the estimator."""
        named = {self.format(option): option for option in self.options if isinstance(option, str | bool)}
        for spelling in (text, text.lower().replace("-", "_").replace(" ", "_")):
            if spelling in named:
                return named[spelling]
        if self.steps:
            with suppress(ValueError):
                return int(text) if self.is_whole else float(text)
        mends = [*([f"a number such as {self.steps[len(self.steps) // 2]:g}"] if self.steps else []), *named]
        raise InputError(f"{self.name} is {quoted(text)}. Give {', or '.join(mends)}.")

    def check(self, value: Any) -> Any:
        if self.steps and not isinstance(value, str):
            check_number(self.name, value, *self.limits, closed=True)
        return value

    def format(self, value: Any) -> str:
        """What `parse` reads."""
        return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))

    def name_of(self, value: Any) -> str:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return _PROPER_NAMES.get(value) or number_text(value).replace("_", " ")

    def in_words(self, value: Any) -> str:
        if self.is_flag:
            return self.wording if value else ""
        return (self.wording or self.short_name + " {}").format(self.name_of(value))


class _Margin(Setting):
    """A margin between costs, named with the margin γ between similarities that it gives."""

    def name_of(self, value: Any) -> str:
        return AUTO if is_auto(value) else f"{value:g} (γ {math.tanh(value / 2):.2f})"


class _Rules(Setting):
    """Limits on single costs, each as (source, target, relation, cost). They have a page of their own."""

    def parse(self, text: str) -> Any:
        with suppress(ValueError, RecursionError, TypeError):
            rules, kinds = tuple(map(tuple, json.loads(text))), (str | None, str | None, str, int | float)
            if all(len(rule) == len(kinds) and all(map(isinstance, rule, kinds)) for rule in rules):
                return rules or None
        raise InputError(f'{self.name} is {quoted(text)}. Give rules such as [["a", null, "<=", 0.1]].')

    def in_words(self, value: Any) -> str:
        return "constraints" if value else ""


BETA = Setting(
    "beta", "cost penalty",
    "A small β follows the training items closely, and may overfit. A large β keeps what is learned small and even.",
    symbol="β", limits=(1e-12, 1e6), steps=BETAS,
)  # fmt: skip
ETA_GAMMA = _Margin(
    "eta_gamma", "margin",
    "How much more it should cost to turn an item into one of another class than into one of its own.",
    symbol="η_γ", limits=(0, 100), steps=(0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0),
)  # fmt: skip
ALPHA = Setting(
    "alpha", "share paired",
    "Each training item is paired with this share of the others. More pairs give steadier costs, and take longer.",
    symbol="α", limits=(1e-6, 1), steps=(0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0),
)  # fmt: skip
PAIRING = Setting(
    "pairing", "pairing",
    "Random draws an item's partners by lot. Levenshtein takes the nearest of its class and the farthest of the "
    "others, which suits classes that are made of tight clusters.",
    choices=PAIRINGS, rare=True, wording="{} pairs",
)  # fmt: skip
LAM = Setting(
    "lam", "price of a point",
    "The classifier pays λ for each unit of weight that it gives to a training item, so a larger λ keeps fewer. Auto "
    "takes the most accurate on held-out items, among models of about 150 points a class at most.",
    symbol="λ", limits=(1e-3, 1e6), steps=tuple(lam for lam in LADDER if lam >= 0.1),
)  # fmt: skip
LOSS = Setting(
    "loss", "loss", "How a pair on the wrong side of its threshold is charged. The hinge is the paper's main form.",
    "hinge", choices=("hinge", "logistic", "squared_hinge"), rare=True, wording="{} loss",
)  # fmt: skip
BLEND = Setting(
    "blend", "blend with equal costs", "0 keeps the learned costs. 1 makes every edit cost the same, as the baseline.",
    0.0, limits=(0, 1), steps=tuple(step / 20 for step in range(21)), rare=True,
)  # fmt: skip
REFIT_SHARE = Setting(
    "refit_share", "refit at this share of λ",
    "Once λ has chosen the points, their weights are fitted again with a lighter penalty. 1 is the paper's form.",
    1.0, limits=(1e-3, 1), steps=(0.04, 0.1, 0.2, 0.5, 1.0), rare=True, shared=True,
)  # fmt: skip
SYMMETRIC = Setting(
    "symmetric", "symmetric costs", "An edit costs as much as its reverse.",
    False, choices=(True, False), rare=True, wording="symmetric",
)  # fmt: skip
SOLVER = Setting(
    "solver", "solver", "Both solve the same programme. cvxpy is the reference, and takes a hundred times as long.",
    "dual", choices=SOLVERS, rare=True, wording="by {}",
)  # fmt: skip
TREE_DISTANCE = Setting(
    "tree_distance", "tree distance",
    "Zhang–Shasha may delete any node. Selkow inserts and deletes only whole subtrees.",
    "zhang-shasha", choices=TREE_DISTANCES, rare=True, shared=True, wording="{}",
)  # fmt: skip
CONSTRAINTS = _Rules("constraints", "constraints", 'Rules in JSON, such as [["a", null, "<=", 0.1]].', None, rare=True)
SHAPE = Setting(
    "shape", "shape", "How a distance becomes a similarity.", choices=SHAPES, grid=SHAPES, wording="{} shape"
)
PARTNERS = Setting(
    "partners", "partners", "Each item is paired with so many of the nearest of its class.",
    5, limits=(1, 1_000), steps=(1, 2, 5, 10, 25),
)  # fmt: skip
GAMMA = Setting(
    "gamma", "margin", "How much more similar an item should be, on average, to its own class than to the other.",
    symbol="γ", limits=(1e-9, 1), steps=(0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0),
)  # fmt: skip
KERNEL_PCA = Setting(
    "kernel_pca", "kernel PCA first", "Maps the items to a space in which curved boundaries become straight.",
    choices=(True, False), shared=True, wording="kernel PCA",
)  # fmt: skip
NEIGHBOURS = Setting(
    "k", "neighbours", "How many of an item's nearest count.",
    symbol="k", limits=(1, 100), steps=(1, 3, 5, 9, 15), grid=(1, 3, 5, 9, 15),
)  # fmt: skip
SHARPNESS = Setting(
    "sharpness", "sharpness", "The SVM's kernel is exp(−sharpness) at the median distance.",
    limits=(1e-3, 1e3), steps=(0.5, 1.0, 2.0, 4.0, 8.0, 16.0), grid=(2.0, 1.0, 4.0, 8.0),
)  # fmt: skip
C = Setting(
    "C", "price of a mistake", "A larger C follows the training items more closely.",
    symbol="C", limits=(1e-4, 1e4), steps=(0.01, 0.1, 1.0, 10.0, 100.0), grid=(1.0, 10.0, 100.0),
)  # fmt: skip
POWER = Setting(
    "p", "power", "1 is the Manhattan distance, 2 the Euclidean, and inf the largest difference.",
    2.0, symbol="p", choices=("inf",), limits=(0.1, 20), steps=(0.5, 1.0, 2.0, 4.0),
)  # fmt: skip
TREES = Setting(
    "trees", "trees", "How many regression trees may bend the map.", 100, limits=(1, 2_000), steps=(10, 30, 100, 300)
)
SLACK = Setting(
    "slack", "slack", "What a pair pays for missing its target. Less stays nearer to the Euclidean distance.",
    1.0, limits=(1e-6, 1e6), steps=(0.01, 0.1, 1.0, 10.0, 100.0),
)  # fmt: skip
RATE = Setting("rate", "rate", "How far each pair moves the metric.", 0.1, limits=(1e-6, 1e6), steps=(0.01, 0.1, 1.0))
N_POINTS = Setting(
    "n_points", "points", "How many typical items get costs of their own. Auto takes 12, or 32 if those do better.",
    limits=(1, 1_000), steps=POINT_COUNTS, wording="{} points",
)  # fmt: skip
FRAGMENTS = Setting(
    "fragments", "weight of fragments", "What short fragments count for, beside the points. 0 leaves them out.",
    limits=(0, 100), steps=FRAGMENT_WEIGHTS, wording="fragments × {}",
)  # fmt: skip
MAX_WEIGHTS = Setting(
    "max_weights", "most weights", "Keeps only so many weights: those that move the scores most. Auto keeps all.",
    limits=(2, 1e9), steps=(100, 300, 1_000, 3_000, 10_000, 30_000), rare=True,
    wording="at most {} weights",
)  # fmt: skip
MEASURE = Setting(
    "measure", "judge by",
    "What chooses settings and methods. Auto is accuracy, or balanced accuracy if one class has 80% of the items.",
    choices=tuple(MEASURES), rare=True, shared=True, wording="by {}",
)  # fmt: skip
CLASS_WEIGHT = Setting(
    "class_weight", "class weights",
    "Balanced makes every class count alike, however rare. Auto does so under any measure but accuracy.",
    choices=("balanced", "none"), rare=True, shared=True, wording="class weights {}",
)  # fmt: skip
# Every classifier has these.
AIMS = (MEASURE, CLASS_WEIGHT)
