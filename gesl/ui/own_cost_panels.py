"""Pinned costs and a whole matrix, on the page for users' own costs."""

from functools import partial

import streamlit as st

from gesl.choices import MEASURES
from gesl.colours import BASELINE, LEARNED, RIVALS
from gesl.errors import counted, located
from gesl.inspection.operations import CostView
from gesl.inspection.runs import ModelCurve, own_matrix_curve
from gesl.model_file import to_json
from gesl.models.constraints import RELATIONS
from gesl.models.cost_table import read_costs
from gesl.models.protocols import HasCosts, Votes
from gesl.plot.costs import cost_map
from gesl.plot.training import accuracy_by_size
from gesl.session.session import Session
from gesl.session.versions import Origin, named_bytes
from gesl.ui.blocks import download, element, figures, notices, say
from gesl.ui.charts import chart
from gesl.ui.cost_panels import operation_choice, script_playground
from gesl.ui.frame import section
from gesl.ui.intake import noted_upload
from gesl.ui.progress import computed
from gesl.ui.results import current_result, require

_RELATION_NAMES = dict(zip(RELATIONS, ("at most", "exactly", "at least"), strict=True))
_SCRIPTS = {"shortest": "Price a shortest script, $e_G$", "cheapest": "Find the cheapest script, $e_C$"}


def pinned_costs(session: Session) -> None:
    if "constraints" not in session.request.settings:
        say("Rules are for the costs that GESL learns. Choose it in the sidebar.", "notice")
        return
    rules, kind = session.request.settings["constraints"] or (), session.data.item_kind
    # The rules come before the result, so that one that stops the training can still be removed.
    for place, (source, target, relation, cost) in enumerate(rules):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            name = kind.operation_name(source, target) if source != target else "keeping"
            st.html(
                element("", element("item", name, tag="span"), f" costs {_RELATION_NAMES.get(relation)} {cost:g}"),
                width=360,
            )
            others = rules[:place] + rules[place + 1 :]
            st.button("Remove", key=f"remove {place}", on_click=partial(session.change, constraints=others or None))
    with st.container():
        result = current_result()[0]
        view = CostView.of(require(result.model, HasCosts, "This model has no edit costs."))
        with st.container(horizontal=True, vertical_alignment="bottom"):
            cell = operation_choice(view, kind, "pinned")
            edit = view.symbol(cell[0]), view.symbol(cell[1])
            relation = st.selectbox(
                "Costs", RELATIONS, 1, format_func=_RELATION_NAMES.__getitem__, width=140, key="relation"
            )
            value = st.number_input("Value", 0.0, 100.0, 0.0, 0.05, "%.3f", width=150, key="rule value")
            # A callback would not know what was typed or chosen just before the click.
            if st.button("Add the rule", type="primary", disabled=cell[0] == cell[1]):
                kept = (old for old in rules if old[:3] != (*edit, relation))
                session.change(constraints=(*kept, (*edit, relation, value)))
                st.rerun()
        figures(
            (
                "This edit now costs",
                f"{view.costs[cell]:.3f}",
                "under a rule"
                if edit in (old[:2] for old in rules)
                else "as learned"
                if view.learned[cell]
                else "it was not learned",
            ),
            (f"Validation {MEASURES[result.measure]}", f"{result.score:.1%}", f"with {counted(len(rules), 'rule')}"),
            ("Size", f"{result.size:,}", "reasonable points"),
        )
        st.caption("Rules hold on every page: the other costs are learned around them, and any blend comes afterwards.")
        chart(cost_map(view, view.axis("alphabetical"), kind, chosen=[cell]), "pinned")


def from_table(session: Session) -> None:
    label = "A cost matrix, laid out like the one that the Costs page downloads."
    upload = noted_upload(label, "matrix file")
    result, palette = current_result()
    if not upload:
        return
    scripts = st.segmented_control(
        "How to use it", list(_SCRIPTS), default="shortest", required=True, format_func=_SCRIPTS.__getitem__,
        key="matrix scripts", persist_state="session",
    )  # fmt: skip
    run, place = result.run, session.request.place if isinstance(result.model, Votes) else None

    def fit() -> ModelCurve:
        given = read_costs([named_bytes(*file) for file in upload], scripts=scripts)
        with located(upload[0][0]):
            return own_matrix_curve(given, result, place)

    curve = computed("matrix", (Origin(upload).key, scripts, result.model, place), fit)
    model = curve.models[own := curve.step_of(place)]
    cards = (
        (one.name, f"{one.scores[step]:.1%}", f"in validation, with {one.models[step].size_}")
        for one, step in ((curve, own), *result.sides)
    )
    figures(*cards, colours=(RIVALS[0], LEARNED, BASELINE))
    say(result.lead_of("Your matrix", curve.credits[own], run.curve.name), "lead")
    notices(model.notices_)
    chart(accuracy_by_size(run.curve, [(run.baseline, BASELINE), (curve, RIVALS[0])], result.step), "matrix sizes")
    section("Your matrix")
    view = CostView.of(model.similarity_)
    chart(cost_map(view, view.axis("alphabetical"), palette.kind), "matrix")
    section("Follow a script")
    script_playground(model.similarity_, run.parts.validation, "matrix")
    download("The classifier on your matrix", partial(to_json, model), "model.json")
