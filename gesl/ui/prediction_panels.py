"""The three tabs of the Try it page."""

from collections import Counter
from functools import partial
from typing import Any

import streamlit as st

from gesl.colours import LEARNED, RIVALS
from gesl.data.read import read
from gesl.edit.items import identity_of
from gesl.errors import Notice, counted, located, quoted
from gesl.inspection.operations import CostView
from gesl.inspection.predictions import Predictions
from gesl.model_file import reading_of
from gesl.model_selection.measures import correct_answers, labels_for, lead_in_words
from gesl.model_selection.splits import sample
from gesl.models.explanation import Explanation
from gesl.models.fixed import with_cost
from gesl.models.protocols import HasCosts, HasProfiles, HasScripts, Votes, part_with
from gesl.plot.votes import vote_waterfall
from gesl.session.versions import Origin, named_bytes
from gesl.ui.blocks import Palette, chart, element, figures, notices, say, table, table_downloads
from gesl.ui.cost_panels import operation_choice
from gesl.ui.frame import section
from gesl.ui.intake import noted_upload
from gesl.ui.items import show_script
from gesl.ui.new_item import new_item
from gesl.ui.profile_panels import share_explanation
from gesl.ui.progress import computed
from gesl.ui.results import Shown

_DRAWN_VOTES = 10
_LISTED = 100
_COLUMNS = ("item", "prediction", "score")
_MOST_NEIGHBOURS = 3_000


def one_item(shown: Shown) -> None:
    model, palette = shown.model, shown.palette
    item, tracing = new_item(shown.examples)
    if item is None:
        return
    if part_with(model, HasProfiles):
        share_explanation(shown, item, tracing)
        return
    if isinstance(model, Votes):
        _votes(shown, item)
        return
    (winner,), (score,) = computed("explain", (model, identity_of(item)), partial(model.predict_with_scores, [item]))
    cards = (
        ("Prediction", palette.chip(winner), "this method gives no reasons"),
        ("Score", f"{score:.3f}", "higher is surer"),
    )
    figures(*cards, colours=(palette.colour(winner),))


def _votes(shown: Shown, item: Any) -> None:
    model, palette = shown.model, shown.palette
    known = sample(shown.examples if shown.result is None else shown.result.run.parts.train, _MOST_NEIGHBOURS)
    work = partial(model.explain, item, known.items, labels_for(model.classes_, known))
    explanation = computed("explain", (model, identity_of(item)), work)
    winner = explanation.prediction
    votes = explanation.votes_for(winner)
    score = sum(vote.vote for vote in votes)
    figures(
        ("Prediction", palette.chip(winner), f"from {counted(len(votes), 'vote')}"),
        (
            "Score",
            f"{score:+.3f}",
            "beyond the margin of 1" if score >= 1 else "short of the margin of 1, so less sure",
        ),
        colours=(palette.colour(winner),),
    )
    if not votes:
        return
    is_text = palette.kind.has_edits and not palette.kind.is_pictured
    names = [
        f"{place}. {palette.kind.text(vote.item)[:18]}" if is_text else f"{place}. ({vote.label})"
        for place, vote in enumerate(votes, 1)
    ]
    section(
        "How the points voted", "A vote is the point's weight times its similarity to the item. The score is their sum."
    )
    bars, rows = st.columns((2, 3), gap="medium")
    with bars:
        colours = palette.colour(winner), palette.against(winner)
        chart(vote_waterfall(votes, names[:_DRAWN_VOTES], colours, str(winner)), "votes")
    with rows:
        listed = [
            (
                place,
                palette.item(vote.item, vote.label),
                palette.chip(vote.label),
                vote.similarity,
                vote.weight,
                vote.vote,
            )
            for place, vote in enumerate(votes, 1)
        ]
        table(("No.", "Point", "Class", "Similarity", "Weight", "Vote"), listed, 440)
    if (scripts := part_with(model, HasScripts)) is not None:
        section("The script to a point")
        vote = votes[names.index(st.selectbox("Point", names, width=320, label_visibility="collapsed"))]
        show_script(item, vote.item, explanation.script(vote.point), palette.kind, scripts.step_cost)
    _neighbours(explanation, palette)


def _neighbours(explanation: Explanation, palette: Palette) -> None:
    section("The nearest items of each class", "Each with its distance: by the plain measure, and by the learned one.")

    def several(found: list[Any], label: Any, digits: str) -> Any:
        pairs = (
            element("pair close", palette.item(one.item, label), element("hint", f"{one.distance:{digits}}"))
            for one in found
        )
        return element("several", *pairs)

    rows = [
        (palette.chip(label), several(before, label, ".3g"), several(explanation.after[label], label, ".2f"))
        for label, before in explanation.before.items()
    ]
    table(("Class", "Before learning", "After learning"), rows, 560)


def a_file(shown: Shown) -> None:
    model, palette = shown.model, shown.palette
    files = noted_upload("New items, with or without labels. They are read as the training data was.", "new items")
    if not files:
        return

    def label() -> tuple[list[Any], list[Notice]]:
        data = read([named_bytes(*file) for file in files], reading=reading_of(model), labels=False)
        with located(data.name):
            return [*Predictions.of(model, data).rows(_COLUMNS)], data.notices

    rows, remarks = computed("label", (model, Origin(files).key), label)
    notices(remarks)
    counts = Counter(prediction for _, prediction, _ in rows)
    tally = ", ".join(f"{n:,} as {quoted(name)}" for name, n in counts.most_common())
    say(f"Labelled {counted(len(rows), 'item')}: {tally}.", "lead")
    table_downloads("predictions", lambda: (_COLUMNS, rows))
    table(("Item", "Prediction", "Score"), [(palette.item(i, p), palette.chip(p), s) for i, p, s in rows[:_LISTED]])
    if len(rows) > _LISTED:
        st.caption(f"The first {_LISTED} are listed. The downloads hold them all.")


def changed_cost(shown: Shown) -> None:
    model, result = shown.model, shown.result
    if result is None or (costs := part_with(model, HasCosts)) is None:
        say("This takes a model with edit costs, and the data that it was trained on.", "notice")
        return
    view, held_out = CostView.of(costs), result.run.parts.validation
    st.caption("The points and their weights stay as they are. To train with a cost held fixed, see Your own costs.")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        cell = operation_choice(view, shown.palette.kind, "changed")
        if cell[0] == cell[1]:
            say("Keeping a symbol is free. Choose two different ones.", "notice")
            return
        learned = float(view.costs[cell])
        highest = float(f"{2 * max(view.costs.max(), 0.005):.2g}")
        cost = st.slider("Its cost", 0.0, highest, learned, highest / 200, "%.3f", key=f"cost {cell} {learned}")
    changed = with_cost(model, view.symbol(cell[0]), view.symbol(cell[1]), cost)
    correct = computed("changed", (model, cell, cost), partial(correct_answers, changed, held_out))
    figures(
        ("As learned", f"{result.accuracy:.1%}", f"in validation, at a cost of {learned:.3f}"),
        ("As changed", f"{correct.mean():.1%}", f"in validation, at a cost of {cost:.3f}"),
        ("Put right", f"{(correct & ~result.correct).sum():,}", "validation items"),
        ("Made wrong", f"{(~correct & result.correct).sum():,}", "validation items"),
        colours=(LEARNED, RIVALS[0]),
    )
    say(lead_in_words("The changed model", correct, "the learned one", result.correct, held_out), "lead")
