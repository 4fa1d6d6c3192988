"""The sidebar: the choice of data, and the settings. The visit holds the values, and the widgets mirror them."""

from collections.abc import Callable, Sequence
from typing import Any

import streamlit as st

from gesl.data.demos import DEMOS
from gesl.errors import InputError
from gesl.learn.path import LADDER
from gesl.learn.programme import LOSSES, margin_of
from gesl.models.pairing import BETAS
from gesl.ui.blocks import Palette
from gesl.ui.visit import Origin, Visit, this_visit, title_for

ETAS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.7, 1.0, 1.5, 2.0, 3.0)
ALPHAS = (0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.6, 0.8, 1.0)
_GAMMAS = (0.0001, 0.001, 0.003, 0.01, 0.03, 0.1, 0.3, 1.0)
_OWN = "own"

_LABELS = {
    "beta": "β · cost penalty",
    "eta_gamma": r"$\eta_\gamma$ · margin",
    "alpha": "α · share paired",
    "gamma": "γ · margin",
    "pairing": "Pairing",
    "lam": "λ · price of a point",
    "loss": "Loss",
    "symmetric": "Symmetric costs",
    "blend": "Blend with equal costs",
    "refit_share": "Refit at this share of λ",
    "solver": "Solver",
    "tree_distance": "Tree distance",
    "kernel_pca": "Kernel PCA first",
    "seed": "Seed",
}
_HELP = {
    "beta": "A small β follows the training items closely, and may overfit. A large β keeps what is learned small "
    "and even.",
    "eta_gamma": "How much more it should cost to turn an item into one of another class than into one of its own. "
    r"In terms of similarity this margin is $\gamma = (e^{\eta_\gamma} - 1) / (e^{\eta_\gamma} + 1)$.",
    "alpha": "Each training item is paired with this share of the others, half of them from its own class. More pairs "
    "give steadier costs, and take longer.",
    "gamma": "How much more similar an item should be, on average, to its own class than to the other.",
    "pairing": "*Random* draws an item's partners by lot. *Levenshtein* takes the nearest of its class and the "
    "farthest of the others, which suits classes that are made of tight clusters.",
    "lam": "The classifier pays λ for each unit of weight that it gives to a training item, so a larger λ keeps fewer. "
    "*Auto* takes the most accurate on the validation items, among models of about 150 points a class at most.",
    "loss": "How a pair on the wrong side of its threshold is charged. The hinge is the paper's main form.",
    "symmetric": "An edit costs as much as its reverse.",
    "blend": "0 keeps the learned costs. 1 makes every edit cost the same, which is the baseline.",
    "refit_share": "Once λ has chosen the points, their weights are fitted again with a lighter penalty. 1 is the "
    "paper's form, with no refit.",
    "solver": "Both solve the same programme. cvxpy is the reference, and takes a hundred times as long.",
    "tree_distance": "Zhang–Shasha may delete any node. Selkow inserts and deletes only whole subtrees.",
    "kernel_pca": "Maps the items to a space in which curved boundaries become straight.",
    "seed": "Decides the split and the pairs. One seed gives one result.",
}
_NAMES = {"cvxpy": "cvxpy", "zhang-shasha": "Zhang–Shasha", True: "Yes", False: "No"}


def mirrored(widget: Callable[..., Any], key: str, value: Any, store: Callable[[Any], None], /, **options: Any) -> None:
    """A widget that shows `value`, whoever set it, and hands the visitor's changes to `store`."""
    if key in st.session_state and st.session_state[key] != value:
        st.session_state[key] = value
    # A widget that the browser draws late knows only its default, so the value must be that too.
    if widget == st.selectbox:
        options["index"] = list(options["options"]).index(value)
    else:
        options.setdefault("default" if widget in (st.segmented_control, st.multiselect) else "value", value)
    widget(key=key, on_change=lambda: store(st.session_state[key]), **options)


def number_text(value: Any) -> str:
    return value if isinstance(value, str) else f"{value:.3g}".replace("e-0", "e-").replace("1e+03", "1000")


def choose_demo(visit: Visit, name: str) -> None:
    try:
        if name == _OWN and visit.own is not None:
            visit.use(*visit.own)
        else:
            origin = Origin((f"demo:{name}",))
            visit.use(origin, [origin.read()])
    except InputError as error:
        visit.messages.append(str(error))


def data_choice(visit: Visit) -> None:
    titles = {name: demo.title for name, demo in DEMOS.items()}
    if visit.own is not None:
        titles = {_OWN: f"Yours: {title_for(*visit.own)}"} | titles
    with st.sidebar:
        # A new key for new titles, or the browser would go on showing the old name.
        key, chosen = f"data-choice {titles.get(_OWN)}", visit.origin.demo or _OWN
        options = {"label": "Data", "options": list(titles), "format_func": titles.get}
        mirrored(st.selectbox, key, chosen, lambda name: choose_demo(visit, name), **options)


def _setting(visit: Visit, widget: Callable[..., Any], name: str, **options: Any) -> None:
    options = {"label": _LABELS[name], "help": _HELP[name]} | options
    mirrored(
        widget, f"setting-{name}", getattr(visit.settings, name), lambda new: visit.change(**{name: new}), **options
    )


def _automatic_value(visit: Visit, name: str) -> float | None:
    """What auto chose in the result that was last shown, if it was on auto there."""
    if visit.shown is None or visit.shown.run.parts.key[0] != visit.parts.key[0]:
        return None
    run = visit.shown.run
    if name == "lam":
        return run.curve.lams[run.curve.best]
    return float(f"{getattr(visit.shown.model, f'{name}_'):.3g}") if getattr(run.settings, name) == "auto" else None


def _slider(visit: Visit, name: str, values: Sequence[float], text: Any = number_text, **options: Any) -> None:
    """On auto, the knob rests at the value that auto chose, so that it moves on from there."""
    value, anchor = visit.lam if name == "lam" else getattr(visit.settings, name), f"anchor-{name}"
    options.setdefault("label", _LABELS[name])
    if value == "auto":
        st.session_state[anchor] = _automatic_value(visit, name)
        value, options["label"] = st.session_state[anchor] or "auto", options["label"] + " *(auto)*"
    rest = st.session_state.get(anchor)
    steps = sorted({*values, *(step for step in (value, rest) if isinstance(step, int | float))})
    # A new resting place gets a new widget, or the browser might report the old one as the visitor's choice.
    mirrored(
        st.select_slider, f"setting-{name}-{rest}", value, lambda new: visit.change(**{name: new}),
        options=["auto", *steps], format_func=text, help=f"{_HELP[name]} The far left is auto.", **options,
    )  # fmt: skip


def _segments(visit: Visit, name: str, choices: Sequence[Any]) -> None:
    def text(choice: Any) -> str:
        return _NAMES.get(choice) or choice.capitalize()

    _setting(visit, st.segmented_control, name, options=choices, format_func=text, required=True, width="stretch")


def _margin_text(eta: Any) -> str:
    return eta if eta == "auto" else f"{eta:g} (γ {margin_of(eta):.2f})"


def seed_control(visit: Visit) -> None:
    _setting(visit, st.number_input, "seed", min_value=0, max_value=2**32 - 1, step=1)


def settings_controls(visit: Visit, *, with_lambda: bool = True) -> None:
    edits = visit.data.kind != "vectors"
    with st.sidebar:
        if edits:
            _slider(visit, "beta", BETAS)
            _slider(visit, "eta_gamma", ETAS, _margin_text)
            _slider(visit, "alpha", ALPHAS)
            _segments(visit, "pairing", ("auto", "random", "levenshtein"))
        else:
            _slider(visit, "beta", BETAS, label="β · penalty")
            _slider(visit, "gamma", _GAMMAS)
            _segments(visit, "kernel_pca", ("auto", True, False))
        _slider(visit, "lam", [lam for lam in LADDER if lam >= 0.1], disabled=not with_lambda)
        with st.expander("More settings"):
            if edits:
                losses = {name: name.replace("_", " ").capitalize() for name in LOSSES}
                _setting(visit, st.selectbox, "loss", options=list(losses), format_func=losses.get)
                _setting(visit, st.slider, "blend", min_value=0.0, max_value=1.0, step=0.05)
                shares = sorted({0.04, 0.1, 0.2, 0.5, 1.0, visit.settings.refit_share})
                _setting(visit, st.select_slider, "refit_share", options=shares, format_func=number_text)
                _setting(visit, st.toggle, "symmetric")
                if visit.data.kind == "trees":
                    _segments(visit, "tree_distance", ("zhang-shasha", "selkow"))
                _segments(visit, "solver", ("dual", "cvxpy"))
            seed_control(visit)
            st.button("Reset the settings", on_click=visit.reset, width="stretch")


def pick_lambda(key: str, curve_name: str) -> None:
    """A click on a marker of that curve chooses its λ."""
    for point in st.session_state[key]["selection"]["points"]:
        lam, name = point.get("customdata") or (0, None)
        if name == curve_name and this_visit().opened is None:
            this_visit().change(lam=float(lam))


def class_choice(palette: Palette, key: str) -> int:
    """The place of the class that is set against the rest. Two classes leave nothing to choose."""
    if len(palette.classes) == 2:
        return 1
    return palette.classes.index(st.selectbox("Class against the rest", palette.classes, width=220, key=key))
