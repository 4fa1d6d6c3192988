"""Try it on one item, and with one cost changed."""

from functools import partial
from typing import Any

import streamlit as st

from gesl.colours import LEARNED, RIVALS
from gesl.data.dataset import Dataset
from gesl.edit.items import identity_of
from gesl.inspection.operations import CostView
from gesl.inspection.predictions import NOTE, Predictions, chance_column, model_notices
from gesl.model_selection.measures import labels_for, matches
from gesl.model_selection.splits import sample
from gesl.models.explanation import Explanation
from gesl.models.fixed import with_cost
from gesl.models.protocols import HasCosts, HasProfiles, HasScripts, Votes, part_with
from gesl.plot.votes import vote_waterfall
from gesl.ui.blocks import Palette, element, figures, notices, say, table, this_session
from gesl.ui.charts import chart
from gesl.ui.cost_panels import operation_choice
from gesl.ui.frame import section
from gesl.ui.items import show_script
from gesl.ui.new_item import new_item
from gesl.ui.profile_panels import share_explanation
from gesl.ui.progress import computed
from gesl.ui.results import Shown

_DRAWN_VOTES = 10
_MOST_NEIGHBOURS = 3_000


def one_item(shown: Shown) -> None:
    model, palette = this_session().in_use(shown.model), shown.palette
    item, tracing = new_item(shown.examples)
    if item is None:
        return
    alone = Dataset([item], None, palette.kind.name, reading=shown.examples.reading)
    key = shown.model, model.threshold_, identity_of(item)
    found = computed("predict", key, partial(Predictions.of, model, alone))
    row = {name: cells[0] for name, cells in found.columns.items()}
    winner, chances = row["prediction"], {label: row[chance_column(label)] for label in model.classes_.tolist()}
    others = sorted((label for label in chances if label != winner), key=chances.__getitem__, reverse=True)[:2]
    figures(
        (
            "Prediction",
            palette.chip(winner),
            "not to be trusted" if row[NOTE] else f"with a score of {row['score']:+.3f}",
        ),
        ("Probability", f"{row['probability']:.0%}", ", ".join(f"{label} {chances[label]:.0%}" for label in others)),
        *(
            (name, f"{share:+.3f}", "its share in the score")
            for name, share in model.column_shares(item, winner).items()
        ),
        colours=(palette.colour(winner),),
    )
    notices([*filter(None, [row[NOTE]]), *model_notices(model)])
    if part_with(model, HasProfiles):
        share_explanation(shown, item, tracing, winner)
    elif isinstance(model, Votes):
        _votes(shown, item, winner)
    else:
        say("This method gives no reasons. Profiles and GESL do.", "small")


def _votes(shown: Shown, item: Any, winner: Any) -> None:
    model, palette = shown.model, shown.palette
    known = sample(shown.examples if shown.result is None else shown.result.run.parts.train, _MOST_NEIGHBOURS)
    work = partial(model.explain, item, known.items, labels_for(model.classes_, known))
    explanation = computed("explain", (model, identity_of(item)), work)
    if not (votes := explanation.votes_for(winner)):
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
    answers = computed("changed", (model, cell, cost), partial(changed.answers, held_out))
    labels = labels_for(model.classes_, held_out)
    correct, credits = matches(answers.predicted, labels), answers.credits(labels, result.measure)
    figures(
        ("As learned", f"{result.score:.1%}", f"in validation, at a cost of {learned:.3f}"),
        ("As changed", f"{credits.mean():.1%}", f"in validation, at a cost of {cost:.3f}"),
        ("Put right", f"{(correct & ~result.correct).sum():,}", "validation items"),
        ("Made wrong", f"{(~correct & result.correct).sum():,}", "validation items"),
        colours=(LEARNED, RIVALS[0]),
    )
    say(result.lead_of("The changed model", credits, "the learned one"), "lead")
