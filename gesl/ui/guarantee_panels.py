"""The three parts of the Guarantees page."""

from functools import partial
from typing import Any

import numpy as np
import streamlit as st

from gesl.errors import counted
from gesl.plot.guarantees import bound_by_items, goodness_curves
from gesl.plot.style import BASELINE, LEARNED
from gesl.inspection.guarantees import HeldOutPairs, TestScore, bound_in_words, bound_of, goodness_of, large_number
from gesl.inspection.replacement import check_stability
from gesl.inspection.runs import Result
from gesl.inspection.space import class_indices, classifier_row
from gesl.theory.goodness import landmarks_for_hinge, landmarks_for_margin
from gesl.ui.blocks import Markup, Palette, chart, figures, marked, say, table
from gesl.ui.controls import class_choice
from gesl.ui.frame import section
from gesl.ui.progress import on_request
from gesl.ui.visit import this_visit

_SLACK = 0.1
_DEFINITIONS = {1: "counts the items under the margin", 2: "weighs how far under they are"}
_PAIR_TERMS = (
    "Loss on the training pairs, L<sub>T</sub>",
    "Stability, 2κ / N<sub>T</sub>",
    "Deviation, which falls as 1 / √N<sub>T</sub>",
)
_VECTOR_TERMS = ("Loss on the training items", "Stability, κ / n", "Deviation, which falls as 1 / √n")


def bound_terms(bound: Any, names: tuple[str, ...] = _PAIR_TERMS) -> None:
    rows = [(Markup(name), large_number(term)) for name, term in zip(names, bound.terms, strict=True)]
    table(("Term", "Value"), [*rows, (Markup("<b>The bound</b>"), Markup(f"<b>{large_number(bound.value)}</b>"))])


def stability(result: Result, palette: Palette, delta: float) -> None:
    learned, parts = result.model.similarity_, result.run.parts
    if (bound := bound_of(learned, delta)) is None:
        say("This similarity was not learned by GESL or SLLC, so their bounds do not apply.", "notice")
        return
    if parts.data.kind == "vectors":
        _sllc_stability(result, palette, delta)
        return
    theorems = ["Theorem 6", "Theorem 7"] if learned.loss == "hinge" else ["Theorem 5"]
    help_text = "Theorem 6 uses the longest item. Theorem 7 uses how quickly long items become rare."
    if (
        theorems[1:]
        and st.segmented_control("Bound", theorems, default=theorems[0], required=True, help=help_text) == theorems[1]
    ):
        bound = bound_of(learned, delta, parts.train)
    pairs = this_visit().view(("pairs", learned, parts.validation), lambda: HeldOutPairs.of(learned, parts.validation))
    _show_bound(bound, _PAIR_TERMS, pairs.loss, counted(len(pairs.costs), "random pair"), "N<sub>T</sub>")
    tail = ""
    if bound.tail is not None:
        tail = f" W follows from the estimates U = {large_number(bound.tail.u)} and ρ = {bound.tail.rho:.3f}."
    st.caption(
        f"{theorems[-1] if bound.tail else theorems[0]} for the {learned.loss.replace('_', ' ')} loss, with "
        f"κ = {large_number(bound.kappa)}, $N_T$ = {bound.n:,}, α = {bound.alpha:.3g} as paired, β = {bound.beta:g} "
        f"and W = {bound.w:.3g}.{tail} The bound and the held-out loss concern random pairs, while $L_T$ is over the "
        "chosen ones. All three use the programme's own costs: unblended, and 0 where nothing was learned."
    )
    if result.run.settings:
        _measured_stability(result)


def _measured_stability(result: Result) -> None:
    learned, parts = result.model.similarity_, result.run.parts
    section(
        "How stable is it really?", "Replace one training item, learn again, and see how far any pair's loss moves."
    )
    work = partial(check_stability, learned, parts.train, parts.validation, seed=parts.seed)
    job = on_request("stability", (parts.key, result.run.settings), "Measure the stability", work)
    if job is not None and job.succeeded:
        say(Markup(marked(job.result.verdict()).replace("N_T", "N<sub>T</sub>")), "lead")
        palette = Palette((), parts.data.kind)
        rows = [
            (palette.item(one.removed), palette.item(one.added), large_number(one.largest), large_number(one.mean))
            for one in job.result.replacements
        ]
        table(("Removed", "Added", "Largest change in loss", "Mean change"), rows)


def _sllc_stability(result: Result, palette: Palette, delta: float) -> None:
    learned, held_out = result.model.similarity_, result.run.parts.validation
    matrix = classifier_row(result.model, class_choice(palette, "bound class"))[0]
    bound = learned.bound(delta, matrix)
    measured = float(learned.hinge_loss(held_out.items, class_indices(held_out.labels, result.model))[matrix])
    _show_bound(bound, _VECTOR_TERMS, measured, counted(len(held_out), "validation item"), "n")
    st.caption(
        f"SLLC's bound as Sebban's slides print it, with κ = {large_number(bound.kappa)}, n = {bound.n:,}, "
        f"β = {bound.beta:.3g}, γ = {bound.gamma:.3g} and τ = 1. It takes β, γ and the scaling as fixed in advance."
    )


def _show_bound(bound: Any, names: tuple[str, ...], measured: float, on: str, size_name: str) -> None:
    say(bound_in_words(bound), "lead")
    terms, curve = st.columns(2, gap="large")
    with terms:
        bound_terms(bound, names)
        figures(("Measured held-out loss", f"{measured:.3f}", f"on {on}"))
    with curve:
        chart(bound_by_items(bound, measured, size_name), "bound")


def goodness(result: Result, palette: Palette, delta: float) -> None:
    parts, visit, own = result.run.parts, this_visit(), class_choice(palette, "goodness class")

    def measure(model: Any) -> Any:
        return visit.view(
            ("goodness", model, parts.validation, own), lambda: goodness_of(model, parts.train, parts.validation, own)
        )

    (ours, stood_in), (theirs, theirs_stood_in) = measure(result.model), measure(result.baseline_model)
    steps = sorted({float(f"{gamma:.2g}") for gamma in np.maximum(ours.gammas, theirs.gammas)})
    gamma = st.select_slider("Margin γ", steps, steps[len(steps) // 5], width=360)
    curves = [(result.run.curve.name, ours, LEARNED), (result.run.baseline.name, theirs, BASELINE)]
    for definition, column in enumerate(st.columns(2, gap="large"), 1):
        with column:
            st.markdown(f"**Definition {definition}** · {_DEFINITIONS[definition]}")
            chart(goodness_curves(curves, definition, gamma), f"definition {definition}")
    rows = [
        (
            name, one.violations(gamma), one.hinge(gamma), one.tau,
            large_number(landmarks_for_margin(gamma, one.tau, delta)),
            large_number(landmarks_for_hinge(gamma, one.tau, min(delta, gamma * _SLACK / 4), _SLACK)),
        )
        for name, one, _ in curves
    ]  # fmt: skip
    table(
        (
            f"At γ = {gamma:.3g}",
            "ε, Definition 1",
            "ε, Definition 2",
            "τ",
            "Landmarks, Theorem 1",
            "Landmarks, Theorem 2",
        ),
        rows,
    )
    stand_ins = " A side had no reasonable point, so training items stand in for them." * (stood_in or theirs_stood_in)
    st.caption(
        f"Measured on the validation items, with both sides' points weighing the same.{stand_ins} The theorems say how "
        f"many random landmarks make sure of a good classifier; this one chose among {result.model.n_landmarks_:,}. "
        f"Theorem 2 allows an extra loss of ε₁ = {_SLACK}, and holds only for δ ≤ γ ε₁ / 4, so it uses "
        f"δ = {min(delta, gamma * _SLACK / 4):.2g}."
    )


def certificate(result: Result, delta: float) -> None:
    visit, parts = this_visit(), result.run.parts
    tested = visit.tested.setdefault(parts.key[0], {})
    # By settings and not by the model itself, which would keep every tested run in memory.
    key = (result.run.settings or id(result.model), parts.seed, result.model.lam_)
    if key not in tested:
        st.caption(
            f"{counted(len(parts.test), 'test item')} have played no part in any choice. Score them once the model is "
            "final: δ is divided among all the models that you test on this data."
        )
        if not st.button("Score the test items", type="primary"):
            return
        tested[key] = TestScore.of(result.model, parts.test)
        st.rerun()
    score, certified = tested[key], tested[key].certified_accuracy(delta, len(tested))
    figures(
        ("Test accuracy", f"{score.accuracy:.1%}", f"{counted(score.errors, 'mistake')} in {score.items:,} items"),
        ("Certified accuracy", f"at least {certified:.1%}", f"with probability {1 - delta:.1%}"),
        ("Models tested", f"{len(tested):,}", "which share δ"),
        colours=(LEARNED, LEARNED),
    )
    st.caption(
        "This is the one-sided Clopper–Pearson bound. It holds for new items that are drawn like the test items."
    )
    if not result.run.settings:
        say("It does not hold if the opened model was trained or tuned on any of these test items.", "notice")
    if visit.has_seen_test(parts):
        say(
            "The test items were among those triaged, cleaned or used with another seed. "
            "If that guided a choice, the certificate is too kind.",
            "notice",
        )
