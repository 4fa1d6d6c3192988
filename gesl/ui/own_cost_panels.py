"""The three tabs of the page for users' own costs."""

from functools import partial
from typing import Any

import streamlit as st

from gesl.data.dataset import Dataset
from gesl.data.pairs import read_pairs
from gesl.errors import counted, located
from gesl.models.constraints import RELATIONS
from gesl.models.cost_table import read_costs
from gesl.models.costs import GESL
from gesl.model_file import to_json
from gesl.models.landmarks import LandmarkClassifier
from gesl.plot.costs import cost_map, operation_name
from gesl.plot.style import BASELINE, LEARNED, RIVALS
from gesl.plot.training import accuracy_by_size
from gesl.inspection.operations import CostView
from gesl.inspection.runs import fit_curve, lead_in_words
from gesl.ui.blocks import Palette, chart, download, element, figures, notices, say
from gesl.ui.controls import settings_controls
from gesl.ui.cost_panels import cost_explorer, operation_choice, script_playground
from gesl.ui.frame import section
from gesl.ui.progress import computed
from gesl.ui.results import current_result
from gesl.ui.visit import Visit, named_bytes

_RELATION_NAMES = dict(zip(RELATIONS, ("at most", "exactly", "at least"), strict=True))
_PAIR_SETTINGS = ("beta", "eta_gamma", "loss", "symmetric", "blend", "solver", "tree_distance")
_SCRIPTS = {"shortest": "Price a shortest script, $e_G$", "cheapest": "Find the cheapest script, $e_C$"}


def pinned_costs(visit: Visit) -> None:
    rules, kind = visit.settings.constraints, visit.data.kind
    # The rules come before the result, so that one that stops the training can still be removed.
    for place, (source, target, relation, cost) in enumerate(rules):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            name = operation_name(source, target, kind) if source != target else "keeping"
            st.html(
                element("", element("item", name, tag="span"), f" costs {_RELATION_NAMES.get(relation)} {cost:g}"),
                width=360,
            )
            others = rules[:place] + rules[place + 1 :]
            st.button("Remove", key=f"remove {place}", on_click=partial(visit.change, constraints=others))
    with st.container():
        result = current_result()[0]
        if not hasattr(result.model.similarity_, "costs_"):
            return
        view = CostView.of(result.model.similarity_)
        with st.container(horizontal=True, vertical_alignment="bottom"):
            cell = operation_choice(view, kind, "pinned")
            relation = st.selectbox("Costs", RELATIONS, 1, format_func=_RELATION_NAMES.__getitem__, width=140)
            cost = st.number_input("Value", 0.0, 100.0, 0.0, 0.05, "%.3f", width=150)
            rule = (view.symbol(cell[0]), view.symbol(cell[1]), relation, cost)
            added = (*(old for old in rules if old[:3] != rule[:3]), rule)
            st.button(
                "Add the rule",
                type="primary",
                disabled=cell[0] == cell[1],
                on_click=partial(visit.change, constraints=added),
            )
        figures(
            (
                "This edit now costs",
                f"{view.costs[cell]:.3f}",
                "as learned" if view.learned[cell] else "it was not learned",
            ),
            ("Validation accuracy", f"{result.accuracy:.1%}", f"with {counted(len(rules), 'rule')}"),
            ("Size", f"{result.size:,}", "reasonable points"),
        )
        st.caption("Rules hold on every page: the other costs are learned around them, and any blend comes afterwards.")
        chart(cost_map(view, view.axis("alphabetical"), kind, chosen=cell), "pinned")


def _kept_upload(label: str, key: str) -> tuple[str, str, bytes] | None:
    """The last file given here, even after a page switch, which empties an uploader."""

    def keep() -> None:
        file = st.session_state[key]
        st.session_state[f"{key} kept"] = file and (file.file_id, file.name, file.getvalue())

    st.file_uploader(label, key=key, on_change=keep)
    return st.session_state.get(f"{key} kept")


def from_pairs(visit: Visit) -> None:
    settings_controls(visit, with_lambda=False)
    label = "A table with the columns `left`, `right` and, if you like, `same`: misspellings and corrections, say."
    upload = _kept_upload(label, "pairs file")
    tokens = st.checkbox("Symbols are whole words", key="pair tokens", persist_state="session")
    if upload is None:
        return
    edits = visit.data.kind != "vectors"
    settings = {name: getattr(visit.settings, name) for name in _PAIR_SETTINGS if edits}

    def learn(seed: int) -> tuple[Any, GESL, Dataset]:
        pairs = read_pairs(named_bytes(*upload[1:]), tokens=tokens)
        with located(pairs.name):
            costs = GESL(**settings, random_state=seed).fit_pairs(pairs.left, pairs.right, pairs.same)
        return pairs, costs, Dataset([*pairs.left, *pairs.right], None, pairs.reading.kind or "", reading=pairs.reading)

    key = (upload[0], tokens, settings, visit.settings.seed)
    pairs, costs, items = computed("pairs", key, partial(learn, visit.settings.seed))
    say(
        f"Learned from {counted(len(pairs), 'pair')} in {pairs.name}, "
        f"with β {costs.beta_:g} and a margin of {costs.eta_gamma_:g}.",
        "lead",
    )
    notices([*pairs.notices, *costs.notices_])
    cost_explorer(costs, Palette((), items.kind), items, "pairs", first="cheapest")
    section("Follow a script")
    script_playground(costs, items, "pairs")
    download("These costs as a model file", partial(to_json, costs, pairs.reading), "costs.json")


def from_table(visit: Visit) -> None:
    label = "A cost matrix, laid out like the one that the Costs page downloads."
    upload = _kept_upload(label, "matrix file")
    result, palette = current_result()
    if upload is None:
        return
    scripts = st.segmented_control(
        "How to use it", list(_SCRIPTS), default="shortest", required=True, format_func=_SCRIPTS.__getitem__
    )
    run, distance = result.run, visit.settings.tree_distance

    def fit() -> Any:
        given = read_costs(named_bytes(*upload[1:]), scripts=scripts, tree_distance=distance)
        model = LandmarkClassifier(given, random_state=run.parts.seed)
        with located(upload[1]):
            return fit_curve("Your matrix", model, run.parts.train, run.parts.validation)

    curve = computed("matrix", (upload[0], scripts, distance, run.parts.key), fit)
    model = curve.models[curve.best]
    figures(
        *(
            (one.name, f"{one.accuracies[step]:.1%}", f"with {counted(int(one.sizes[step]), 'reasonable point')}")
            for one, step in ((curve, curve.best), (run.curve, result.step), (run.baseline, result.baseline_step))
        ),
        colours=(RIVALS[0], LEARNED, BASELINE),
    )
    say(lead_in_words("Your matrix", curve.right[curve.best], "the learned costs", result.right), "lead")
    notices(model.notices_)
    chart(accuracy_by_size(run.curve, [(run.baseline, BASELINE), (curve, RIVALS[0])], result.step), "matrix sizes")
    section("Your matrix")
    view = CostView.of(model.similarity_)
    chart(cost_map(view, view.axis("alphabetical"), palette.kind), "matrix")
    section("Follow a script")
    script_playground(model.similarity_, run.parts.validation, "matrix")
    download("The classifier on your matrix", partial(to_json, model), "model.json")
