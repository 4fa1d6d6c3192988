"""The three parts of the Guarantees page."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import streamlit as st

from gesl.colours import BASELINE, LEARNED
from gesl.errors import counted
from gesl.inspection.guarantees import (
    HeldOutPairs,
    bound_in_words,
    bound_of,
    edit_bound,
    goodness_of,
    large_number,
)
from gesl.inspection.replacement import check_stability
from gesl.inspection.runs import Result
from gesl.inspection.space import class_indices, classifier_row
from gesl.models.protocols import Votes, similarity_of
from gesl.plot.guarantees import bound_by_items, goodness_curves
from gesl.theory.goodness import landmarks_for_hinge, landmarks_for_margin
from gesl.theory.sllc import SLLCBound
from gesl.theory.stability import StabilityBound
from gesl.ui.blocks import Markup, Palette, figures, say, subscripted, table, this_session
from gesl.ui.charts import chart
from gesl.ui.controls import class_choice
from gesl.ui.frame import section
from gesl.ui.progress import on_request

_SLACK = 0.1
_GAMMAS = (
    0.0001,
    0.0003,
    0.001,
    0.002,
    0.003,
    0.005,
    0.007,
    0.01,
    0.015,
    0.02,
    0.03,
    0.05,
    0.07,
    0.1,
    0.15,
    0.2,
    0.3,
    0.5,
)
_DEFINITIONS = {1: "counts the items under the margin", 2: "weighs how far under they are"}
_PAIR_TERMS = (
    "Loss on the training pairs, L<sub>T</sub>",
    "Stability, 2κ / N<sub>T</sub>",
    "Deviation, which falls as 1 / √N<sub>T</sub>",
)
_HINGE_TERMS = r"k = W", r"S = \Big(\frac{2 W}{\sqrt{\beta B}} + 3\Big) B", r"B = \max(\eta_\gamma, \ln 2)"
_SMOOTH_TERMS = (
    r"S = \ell(R)",
    r"R = \max\big(W \sqrt{B / \beta}, \eta_\gamma + \ln 2\big)",
    r"B = \ell(\max(\eta_\gamma, \ln 2))",
)
_LOSS_TERMS = {
    "hinge": _HINGE_TERMS,
    "squared_hinge": (r"k = 2 R W", *_SMOOTH_TERMS, r"\ell(x) = x^2"),
    "logistic": (r"k = W", *_SMOOTH_TERMS, r"\ell(x) = \ln(1 + e^x)"),
}
_SLLC_FORMULAS = (
    r"\kappa = \frac{1}{\gamma} \Big(\frac{1}{\beta \gamma} + \frac{2}{\tau}\Big)",
    r"\text{deviation} = (\kappa + 1) \sqrt{\frac{\ln (1 / \delta)}{2 n}}",
)
_VECTOR_TERMS = ("Loss on the training items", "Stability, κ / n", "Deviation, which falls as 1 / √n")


def bound_terms(bound: Any, names: tuple[str, ...] = _PAIR_TERMS) -> None:
    rows = [(Markup(name), large_number(term)) for name, term in zip(names, bound.terms, strict=True)]
    table(("Term", "Value"), [*rows, (Markup("<b>The bound</b>"), Markup(f"<b>{large_number(bound.value)}</b>"))])


def bound_formulas(bound: StabilityBound) -> list[str]:
    """In LaTeX: all that it takes to check the bound's terms from the figures on the page."""
    length = (
        r"\text{the longest item}" if bound.tail is None else r"\frac{\ln (2 U (N_T + 2) / \delta)}{\ln (1 / \rho)}"
    )
    return [
        r"\kappa = \frac{2 (2 + \alpha) k^2}{\alpha \beta}",
        r"\text{deviation} = \Big(2 \kappa + \frac{2 + \alpha}{\alpha} S\Big) "
        rf"\sqrt{{\frac{{\ln ({2 if bound.tail is None else 4} / \delta)}}{{2 N_T}}}}",
        *_LOSS_TERMS[bound.loss],
        (r"W = \sqrt{2} \cdot " if bound.trees else "W = ") + length,
    ]


def _show_formulas(formulas: Iterable[str]) -> None:
    with st.container(horizontal=True, vertical_alignment="center", key="bound-formulas"):
        for formula in formulas:
            st.latex(formula, width="content")


def stability(result: Result, palette: Palette, delta: float) -> None:
    learned, parts = similarity_of(result.model), result.run.parts
    if (bound := bound_of(learned, delta)) is None:
        say("The papers' stability bounds cover GESL and SLLC, and not this model. The test below does.", "notice")
        return
    if isinstance(bound, SLLCBound):
        _sllc_stability(result, palette, delta)
        return
    theorems = ["Theorem 6", "Theorem 7"] if learned.loss == "hinge" else ["Theorem 5"]
    help_text = "Theorem 6 uses the longest item. Theorem 7 uses how quickly long items become rare."
    if (
        theorems[1:]
        and st.segmented_control(
            "Bound", theorems, default=theorems[0], required=True, help=help_text, key="theorem", bind="query-params"
        )
        == theorems[1]
    ):
        bound = edit_bound(learned, delta, parts.train)
    pairs = this_session().view(("pairs", learned, parts.key), lambda: HeldOutPairs.of(learned, parts.validation))
    _show_bound(bound, _PAIR_TERMS, pairs.loss, counted(len(pairs.costs), "random pair"), "N<sub>T</sub>")
    tail = ""
    if bound.tail is not None:
        tail = f" W follows from the estimates U = {large_number(bound.tail.u)} and ρ = {bound.tail.rho:.3f}."
    st.caption(
        f"{theorems[-1] if bound.tail else theorems[0]} for the {learned.loss.replace('_', ' ')} loss, with "
        f"κ = {large_number(bound.kappa)}, $N_T$ = {bound.n:,}, α = {bound.alpha:.3g} as paired, β = {bound.beta:g}, "
        rf"$\eta_\gamma$ = {bound.eta_gamma:g} and W = {bound.w:.4g}.{tail} The bound and the held-out loss concern "
        "random pairs, while $L_T$ is over the chosen ones. All three use the programme's own costs: unblended, and 0 "
        "where nothing was learned."
    )
    _show_formulas(bound_formulas(bound))
    if result.run.request:
        _measured_stability(result)


def _measured_stability(result: Result) -> None:
    learned, parts = result.model.similarity_, result.run.parts
    section(
        "How stable is it really?", "Replace one training item, learn again, and see how far any pair's loss moves."
    )
    work = partial(check_stability, learned, parts.train, parts.validation, seed=parts.seed)
    job = on_request("stability", learned, "Measure the stability", work)
    if job is not None and job.succeeded:
        say(subscripted(job.result.verdict()), "lead")
        palette = Palette((), parts.data.item_kind)
        rows = [
            (palette.item(one.removed), palette.item(one.added), large_number(one.largest), large_number(one.mean))
            for one in job.result.replacements
        ]
        table(("Removed", "Added", "Largest change in loss", "Mean change"), rows)


def _sllc_stability(result: Result, palette: Palette, delta: float) -> None:
    learned, held_out = result.model.similarity_, result.run.parts.validation
    matrix = classifier_row(result.model, class_choice(palette, "matrix"))[0]
    bound = learned.bound(delta, matrix)
    measured = float(learned.hinge_loss(held_out.items, class_indices(held_out.labels, result.model))[matrix])
    _show_bound(bound, _VECTOR_TERMS, measured, counted(len(held_out), "validation item"), "n")
    st.caption(
        f"SLLC's bound as Sebban's slides print it, with κ = {large_number(bound.kappa)}, n = {bound.n:,}, "
        f"β = {bound.beta:.3g}, γ = {bound.gamma:.3g} and τ = 1. It takes β, γ and the scaling as fixed in advance."
    )
    _show_formulas(_SLLC_FORMULAS)


def _show_bound(bound: Any, names: tuple[str, ...], measured: float, on: str, size_name: str) -> None:
    say(bound_in_words(bound), "lead")
    terms, curve = st.columns(2, gap="large")
    with terms:
        bound_terms(bound, names)
        figures(("Measured held-out loss", f"{measured:.3f}", f"on {on}"))
    with curve:
        chart(bound_by_items(bound, measured, size_name), "bound")


def goodness(result: Result, palette: Palette, delta: float) -> None:
    parts, session = result.run.parts, this_session()
    if not isinstance(result.model, Votes):
        say(
            "Goodness is a property of one similarity under the sparse classifier, and this model is not that.",
            "notice",
        )
        return
    own, curves, stood_in = class_choice(palette, "class"), [], False
    for (curve, step), colour in zip(result.sides, (LEARNED, BASELINE), strict=True):
        if isinstance(model := curve.models[step], Votes):
            measure = partial(goodness_of, model, parts.train, parts.validation, own)
            measured, one_sided = session.view(("goodness", model, parts.key, own), measure)
            curves.append((curve.name, measured, colour))
            stood_in |= one_sided
    with st.container(horizontal=True, vertical_alignment="bottom"):
        gamma = st.select_slider("Margin γ", _GAMMAS, 0.01, key="goodness_margin", bind="query-params", width=360)
        help_text = "In the paper's plain mean, the side with more points can swamp the other."
        balanced = st.toggle("Weigh both sides' points equally", key="balanced", bind="query-params", help=help_text)
    curves = [(name, one.balanced if balanced else one, colour) for name, one, colour in curves]
    for definition, column in enumerate(st.columns(2, gap="large"), 1):
        with column:
            st.markdown(f"**Definition {definition}** · {_DEFINITIONS[definition]}")
            chart(goodness_curves(curves, definition, gamma), f"definition {definition}")
    risk = min(delta, gamma * _SLACK / 4)
    columns = (f"At γ = {gamma:.3g}", "ε, Definition 1", "ε, Definition 2", "τ", "Landmarks, Theorem 1", "Theorem 2")
    rows = [
        (
            name, one.violations(gamma), one.hinge(gamma), one.tau,
            large_number(landmarks_for_margin(gamma, one.tau, delta)),
            large_number(landmarks_for_hinge(gamma, one.tau, risk, _SLACK)),
        )
        for name, one, _ in curves
    ]  # fmt: skip
    table(columns[: 4 if balanced else 6], [row[: 4 if balanced else 6] for row in rows])
    st.caption(
        "Measured on the validation items. τ is the share of the "
        f"{result.model.n_landmarks_:,} landmarks that are reasonable points. "
        + ("A side had no reasonable point, so all the landmarks stand in. " if stood_in else "")
        + (
            "Equal weights are not the paper's definition, so its theorems do not apply."
            if balanced
            else "The theorems say how many random landmarks make sure of a good classifier. Theorem 2 allows an "
            f"extra loss of ε₁ = {_SLACK}, and holds only for δ ≤ γ ε₁ / 4, so it uses δ = {risk:.2g}."
        )
    )


def certificate(result: Result, delta: float) -> None:
    session, parts = this_session(), result.run.parts
    source, items = session.version.origin.key, counted(len(parts.test), "test item")
    if parts.test.groups:
        items = f"{counted(len({*parts.test.groups}), 'test item')}, one by lot from each group,"
    tested, guided = session.record.models_tested(source), session.record.may_have_guided(source, parts.key)
    if (score := session.test_score(result)) is None:
        state = f"have already scored {counted(tested, 'model')}" if tested else "have not been scored"
        st.caption(
            f"The {items} {state}. Score them once the model is final: δ is divided among all the models that are "
            "tested on this data, in triage too."
        )
        st.button("Score the test items", type="primary", on_click=session.certify, args=(result,))
    else:
        figures(
            ("Test accuracy", f"{score.accuracy:.1%}", f"{counted(score.errors, 'mistake')} in {items}"),
            (
                "Certified accuracy",
                f"at least {score.certified_accuracy(delta, tested):.1%}",
                f"with probability {1 - delta:.1%}",
            ),
            ("Models tested", f"{tested:,}", "which share δ"),
            colours=(LEARNED, LEARNED),
        )
        st.caption(
            "This is the one-sided Clopper–Pearson bound. It holds for new items that are drawn like the test items."
        )
    if not result.run.request:
        say("It does not hold if the opened model was trained or tuned on any of these test items.", "notice")
    if guided:
        say(
            "The test items were among those triaged, or used under another split. "
            "If that guided a choice, the certificate is too kind.",
            "notice",
        )
