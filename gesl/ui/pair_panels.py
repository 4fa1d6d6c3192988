"""Learning costs from pairs, beside the baselines."""

from functools import partial
from typing import Any

import streamlit as st

from gesl.data.dataset import Dataset
from gesl.data.names import NO_COLUMN
from gesl.data.pairs import Pairs, is_pair_file, pair_column_names, read_pairs
from gesl.errors import counted
from gesl.model_file import to_json
from gesl.paths import page_file
from gesl.plot.pairs import pair_curves
from gesl.session.session import Session
from gesl.session.versions import Origin, Upload, named_bytes
from gesl.triaging.pair_results import PairComparison
from gesl.triaging.pairs import compare_pairs
from gesl.ui.blocks import Markup, Palette, download, marked, notices, say, table
from gesl.ui.charts import chart
from gesl.ui.controls import ignore_settings
from gesl.ui.cost_panels import cost_explorer, script_playground
from gesl.ui.frame import section
from gesl.ui.intake import noted_upload
from gesl.ui.progress import computed

_PAIR_SETTINGS = ("beta", "eta_gamma", "loss", "symmetric", "blend", "solver", "tree_distance")
_HEADERS = {True: "Is a header", False: "Is a pair"}
_AUTO = "\0"  # which no column can be named
_UPLOAD = "pairs file"


def _opened(upload: tuple[Upload, ...]) -> list[Any]:
    return [named_bytes(*file) for file in upload]


def _reading_options(session: Session, upload: tuple[Upload, ...]) -> dict[str, Any]:
    """The arguments for `read_pairs`."""
    key = Origin(upload).key

    def choice(label: str, names: dict[Any, str]) -> Any:
        texts = {_AUTO: "Auto"} | names
        chosen = st.selectbox(
            label, list(texts), format_func=texts.__getitem__, width=165, key=f"pair {label} {key}",
            persist_state="session",
        )  # fmt: skip
        return None if chosen == _AUTO else chosen

    with st.container(horizontal=True, vertical_alignment="bottom"):
        header = choice("First row", _HEADERS)
        names = session.view(("pair columns", key, header), partial(pair_column_names, _opened(upload), header))
        columns = {name: name for name in names}
        sides = [choice(label, columns) for label in ("One side", "The other side")]
        answers = choice("Alike or not", columns | {NO_COLUMN: "All are alike"})
        tokens = st.checkbox("Symbols are whole words", key="pair tokens", persist_state="session")
    if sides.count(None) == 1:
        st.caption("Both sides stay automatic until both are chosen.")
    return {
        "header": header,
        "item_column": None if None in sides else sides,
        "label_column": answers,
        "tokens": tokens,
    }


def from_pairs(session: Session) -> None:
    request = session.request
    heeded = _PAIR_SETTINGS if request.method.name == "gesl" else ()
    ignore_settings([name for name in request.settings if name not in heeded])
    label = "A table of pairs, such as misspellings and corrections. A third column may say which are alike."
    if not (upload := noted_upload(label, _UPLOAD)):
        return
    options = _reading_options(session, upload)
    with st.expander("Score on other pairs, not on a held-out fifth"):
        test = noted_upload("Test pairs, in the same columns", "test pairs file")
    settings = {name: value for name, value in request.changed if name in heeded}

    def learn() -> tuple[Pairs, PairComparison, Dataset, list[str]]:
        pairs, held_out = read_pairs(_opened(upload), **options), read_pairs(_opened(test), **options) if test else None
        result = compare_pairs(pairs, held_out, request.seed, **settings)
        items = Dataset([*pairs.left, *pairs.right], None, pairs.reading.kind or "", reading=pairs.reading)
        of_test = [notice.about(held_out.name) for notice in held_out.notices] if held_out else []
        return pairs, result, items, [*pairs.notices, *of_test, *result.notices]

    key = (Origin(upload).key, test and Origin(test).key, options, settings, request.seed)
    pairs, result, items, remarks = computed("pairs", key, learn)
    say(result.answer, "lead")
    notices(remarks)
    if result.scores:
        columns, rows = result.table
        table(columns, [(*row[:-1], _with_subscript(row[-1])) for row in rows])
        say(f"{result.how} In brackets are 95% intervals.", "small")
        section(
            "At every threshold", "A dot marks the learned threshold. AUC is the area under a curve: 0.5 is chance."
        )
        chart(pair_curves(result), "pair curves", width=760)
    costs = result.model
    section("The learned costs")
    say(
        f"From {counted(len(pairs), 'pair')} in {pairs.name}, "
        f"with β {costs.beta_:g} and a margin of {costs.eta_gamma_:g}."
    )
    cost_explorer(costs, Palette((), items.item_kind), items, "pairs", first="cheapest")
    section("Follow a script")
    script_playground(costs, items, "pairs")
    download("These costs as a model file", partial(to_json, costs, pairs.reading), "costs.json")


def _with_subscript(rule: str) -> Markup:
    return Markup(marked(rule).replace("e_G", "e<sub>G</sub>"))


def offer_pairs(session: Session) -> None:
    """If the file that was last given holds pairs, say so, and lead to their comparison."""
    origin = session.draft or session.version.origin
    upload = tuple(file for file in origin.files if not isinstance(file, str))
    if len(upload) != 1 or not session.view(("is pairs", origin.key), partial(is_pair_file, _opened(upload))):
        return
    say(f"{upload[0][0]} seems to hold pairs, not labelled items. Pairs have a comparison of their own.", "notice")
    if st.button(
        "Compare methods on these pairs", type="primary", on_click=session.notes.update, args=({_UPLOAD: upload},)
    ):
        st.switch_page(page_file("own_costs"), query_params={**st.query_params, "own": "Learn from pairs"})
