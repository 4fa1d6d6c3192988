"""A model's score in parts, and its probabilities, wherever it is scored."""

import math

import streamlit as st

from gesl.choices import MEASURES
from gesl.colours import BASELINE, LEARNED
from gesl.errors import counted, quoted
from gesl.inspection.evaluation import Evaluation, evaluate, weakest_of
from gesl.inspection.runs import Result
from gesl.plot.scores import precision_figure, reliability_figure, roc_figure, strata_figure
from gesl.settings import capitalised
from gesl.ui.blocks import Palette, figures, in_address, notices, say, this_session
from gesl.ui.charts import chart
from gesl.ui.frame import section
from gesl.ui.progress import computed

_MOST_STRATA = 12
COVERAGES = (0.5, 0.7, 0.8, 0.9, 0.95, 0.99)


def validation_of(result: Result, *, in_use: bool = False) -> Evaluation:
    """`in_use`, the model has its threshold, and its probabilities are worked out too."""
    model, parts = this_session().in_use(result.model) if in_use else result.model, result.run.parts

    def work() -> Evaluation:
        found = evaluate(model, parts.validation, parts.train if result.run.request else None, measure=result.measure)
        if in_use:
            found.probabilities.reliability()
        return found

    return computed(f"validation-{in_use}", (result.model, model.threshold_, parts.key), work)


def measure_cards(found: Evaluation) -> None:
    names = dict.fromkeys((found.measure, *MEASURES))
    cards = [
        (capitalised(MEASURES[name]), f"{found.scores[name].value:.1%}", f"95%: {found.scores[name].interval}")
        for name in names
    ]
    guess = ("Commonest class", f"{found.commonest:.1%}", f"of {counted(len(found.data), 'item')}")
    figures(cards[0], guess, *cards[1:], colours=(LEARNED, BASELINE))


def breakdown_panel(found: Evaluation, key: str) -> None:
    shown = {heading: weakest_of(strata, _MOST_STRATA) for heading, strata in found.breakdowns.items()}
    for column, (heading, strata) in zip(st.columns(len(shown), gap="medium"), shown.items(), strict=True):
        with column:
            total = len(found.breakdowns[heading])
            st.markdown(f"**By {heading.lower()}**" + (f" · the weakest of {total:,}" if total > len(strata) else ""))
            rows = max(map(len, shown.values()))
            chart(
                strata_figure(strata, found.accuracy, with_commonest=heading != "Class", rows=rows), f"{key} {heading}"
            )
    st.caption(
        "The dotted line is the accuracy on all the items. A grey tick is the share of a part's commonest class."
    )
    notices(found.notices)


def _rarest(found: Evaluation, palette: Palette) -> int:
    known = [one for one in reversed(found.by_class) if one.name in palette.classes]
    return palette.classes.index(min(known, key=lambda one: one.items).name) if known else 0


def coverage_control() -> float:
    label = "Sets of classes should hold the true one for"
    options = {"format_func": "{:.0%}".format, "key": "coverage", "bind": "query-params", "width": 320}
    return float(st.select_slider(label, COVERAGES, 0.9, **options))  # type: ignore[call-overload]


def probability_panel(found: Evaluation, palette: Palette) -> None:
    session, chances, kept = this_session(), found.probabilities, found.model.threshold_
    section("Probabilities, and a threshold", "They were calibrated on held-out training items, and not on these.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        first = palette.classes.index(str(kept[0])) if kept else _rarest(found, palette)
        places, named = range(len(palette.classes)), palette.classes.__getitem__
        place = st.selectbox("Class", places, first, named, key="named", width=220, **in_address())
        start = kept[1] if kept else 0.5
        value = st.slider(
            "Name it from a probability of", 0.0, 1.0, start, 0.01, key="from", bind="query-params", width=360
        )
        is_kept = kept is not None and (str(kept[0]), kept[1]) == (named(place), value)
        st.button("Keep it with the model", on_click=session.set_threshold, args=(place, value), disabled=is_kept)
        if kept:
            st.button("Take it off", on_click=session.set_threshold, args=(place, None))
    curve, chosen, colour = chances.operating(place), chances.operating(place, value), palette.colour(named(place))
    right = "" if math.isnan(chosen.precision) else f", and {chosen.precision:.0%} of those so named are right"
    say(f"From {value:.2f} on, {chosen.recall:.0%} of {quoted(named(place))} are found{right}.", "lead")
    reliability = chances.reliability(place)
    plots = {
        f"**Reliability** · off by {reliability.error:.3f} on average": reliability_figure(reliability, colour),
        "**ROC**": roc_figure(curve, chosen, colour),
        "**Precision and recall**": precision_figure(curve, chosen, colour),
    }
    for at, (column, (title, plot)) in enumerate(zip(st.columns(3, gap="medium"), plots.items(), strict=True)):
        with column:
            st.markdown(title)
            chart(plot, f"probabilities {at}")


def set_panel(found: Evaluation, coverage: float) -> None:
    if not found.model.calibration_.is_fitted:
        return
    sets = found.probabilities.coverage(coverage)
    figures(
        ("Coverage reached", f"{sets.reached:.1%}", f"where {coverage:.0%} was asked for"),
        ("Classes in a set", f"{sets.mean_size:.2f}", "on average"),
        ("Sets of one class", f"{sets.decided:.1%}", "the others say: I don't know"),
        colours=(LEARNED,),
    )
