"""The four answers of the Triage page, and the cleaning that follows from them."""

from typing import Any

import streamlit as st

from gesl.data.dataset import Dataset
from gesl.data.read import read
from gesl.data.write import dataset_table
from gesl.errors import InputError, counted
from gesl.paths import page_file
from gesl.kinds.drawings import bitmap
from gesl.plot.triage import curve_figure, methods_figure, suspects_figure
from gesl.triaging import Triage, cleaned
from gesl.triaging.results import Ref, Suspect, Table
from gesl.ui.blocks import Palette, chart, element, say, table, table_downloads, told_errors
from gesl.ui.intake import uploaded
from gesl.ui.visit import Visit, named_bytes, this_visit

_SIGNS = {"fine": "✓", "note": "i", "warning": "!"}
_KEEP, _DROP = "Keep it", "Drop it"
_MOST_EDITED = 8


def optional_test_file(visit: Visit) -> tuple[Any, Dataset | None]:
    """What tells one upload from another, and its data."""
    help_text = "With one, triage also looks for items that leaked into it, and scores the methods on it."
    key = f"triage test {id(visit.history[0])}"
    if files := st.file_uploader("A test file, if you have one", accept_multiple_files=True, help=help_text, key=key):
        name, reading = tuple(file.file_id for file in files), visit.data.reading
        with told_errors():
            test = visit.view(name, lambda: read([named_bytes(*file) for file in uploaded(files)], reading=reading))
            test.required_labels()
            return name, test
    return None, None


def _evidence(result: Triage, palette: Palette, evidence: Table, height: int = 300) -> None:
    def shown(cell: Any) -> Any:
        if not isinstance(cell, Ref):
            return cell
        labels = (result.test if cell.in_test and result.test else result.data).required_labels()
        return palette.item(result.item(cell), labels[cell.index])

    table(evidence.columns, ([shown(cell) for cell in row] for row in evidence.rows), height)


def findings(result: Triage, palette: Palette) -> None:
    say(result.soundness.answer, "lead")
    found = sorted(result.soundness.findings, key=lambda one: list(_SIGNS)[::-1].index(one.level))
    lines = (
        element(
            "finding",
            element(f"sign {one.level}", _SIGNS[one.level]),
            element("check", one.check),
            element("", one.answer),
        )
        for one in found
    )
    st.html(element("", *lines))
    if shown := [one for one in found if one.table.rows]:
        with st.expander("The evidence", expanded=shown[0].level == "warning"):
            for tab, one in zip(st.tabs([one.check for one in shown]), shown, strict=True):
                with tab:
                    _evidence(result, palette, one.table)


def _clean(visit: Visit, choices: dict[int, str]) -> None:
    relabels = {
        index: choice.removeprefix("Relabel as ") for index, choice in choices.items() if choice not in (_KEEP, _DROP)
    }
    drops = {index for index, choice in choices.items() if choice == _DROP}
    try:
        if relabels or drops:
            visit.use(visit.origin, [*visit.history, cleaned(visit.data, relabels, drops)])
    except InputError as error:
        visit.messages.append(f"Nothing was changed. {error}")


def _suspect_row(result: Triage, palette: Palette, suspect: Suspect, key: str) -> None:
    items, labels = result.data.items, result.data.required_labels()
    item, claim, near, choice = st.columns((3, 2.6, 4.4, 2.6), vertical_alignment="center")
    # An outline may have lost the very stroke that decides the label.
    picture = [element("item", bitmap(result.data.images[suspect.index]))] if result.data.images else []
    item.html(element("several suspect", *picture, palette.item(items[suspect.index], suspect.label)))
    likelier = element("", "likelier ", palette.chip(suspect.likelier))
    claim.html(element("claim", element("", "labelled ", palette.chip(suspect.label)), likelier))
    neighbours = (
        element("", palette.item(items[at], labels[at]), element("hint", palette.chip(labels[at])))
        for at in suspect.neighbours
    )
    near.html(element("several suspect", *neighbours))
    others = sorted(
        (name for name in palette.classes if name != suspect.label), key=lambda name: name != suspect.likelier
    )
    choice.selectbox(
        "What to do", [_KEEP, *(f"Relabel as {name}" for name in others), _DROP], key=key, label_visibility="collapsed"
    )


def suspects(result: Triage, palette: Palette) -> None:
    assert result.suspects is not None
    say(result.suspects.answer, "lead")
    if not (ranked := result.suspects.ranked):
        return
    visit = this_visit()
    starts = range(0, len(ranked), _MOST_EDITED)
    start = st.selectbox(
        "Suspects", starts, format_func=lambda at: f"{at + 1:,} to {min(at + _MOST_EDITED, len(ranked)):,}", width=200
    )
    shown = ranked[start : start + _MOST_EDITED]
    keys = {one.index: f"suspect {visit.parts.key[0]} {one.index}" for one in shown}
    with st.form("suspects"):
        for column, title in zip(
            st.columns((3, 2.6, 4.4, 2.6)), ("Item", "Class", "Its nearest neighbours", "Your choice"), strict=True
        ):
            column.markdown(f"**{title}**")
        for one in shown:
            _suspect_row(result, palette, one, keys[one.index])
        with st.container(horizontal=True):
            st.form_submit_button(
                "Apply my choices",
                type="primary",
                on_click=lambda: _clean(visit, {at: st.session_state[key] for at, key in keys.items()}),
            )
            likelier = {one.index: f"Relabel as {one.likelier}" for one in shown}
            st.form_submit_button(f"Relabel these {len(shown)}", on_click=_clean, args=(visit, likelier))
            st.form_submit_button(f"Drop these {len(shown)}", on_click=_clean, args=(visit, dict.fromkeys(keys, _DROP)))
    with st.expander("How they were ranked"):
        chart(suspects_figure(result), "margins")
        say(result.suspects.how, "small")


def cleaning_status(visit: Visit) -> None:
    with st.container():
        if len(visit.history) == 1:
            return
        data, dropped = visit.data, len(visit.history[0]) - len(visit.data)
        rounds = counted(len(visit.history) - 1, "round")
        say(
            f"After {rounds} of cleaning, with {counted(dropped, 'item')} dropped, "
            "every page now uses the cleaned data.",
            "notice",
        )
        with st.container(horizontal=True):
            st.button("Undo", icon=":material/undo:", on_click=visit.use, args=(visit.origin, visit.history[:-1]))
            st.page_link(page_file("train"), label="Retrain on it", icon=":material/model_training:")
            table_downloads("cleaned", lambda: dataset_table(data))


def methods(result: Triage, palette: Palette) -> None:
    assert result.comparison is not None
    say(result.comparison.answer, "lead" if result.comparison.how or not result.comparison.scores else "small")
    if result.comparison.scores:
        chart(methods_figure(result.comparison), "methods")
        _evidence(result, palette, result.comparison.table, 420)
        say(result.comparison.how, "small")


def learning_curve(result: Triage, palette: Palette) -> None:
    assert result.curve is not None
    say(result.curve.answer, "lead")
    if result.curve.sizes:
        chart(curve_figure(result.curve), "learning curve")
        say(result.curve.how, "small")
