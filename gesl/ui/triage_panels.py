"""The four answers of the Triage page, and the cleaning that follows from them."""

from functools import partial
from itertools import islice
from typing import Any

import streamlit as st

from gesl.data.dataset import Dataset
from gesl.data.families import SIMILAR
from gesl.data.read import read
from gesl.errors import counted
from gesl.kinds.drawings import bitmap
from gesl.paths import page_file
from gesl.plot.triage import curve_figure, methods_figure, suspects_figure
from gesl.session.session import Session
from gesl.session.versions import Origin, named_bytes
from gesl.triaging.results import Evidence, Ref, Suspect, Triage
from gesl.ui.blocks import Palette, element, say, table, table_downloads, telling, this_session, told_errors
from gesl.ui.charts import chart
from gesl.ui.intake import noted_upload
from gesl.ui.score_panels import breakdown_panel
from gesl.ui.widgets import mirrored

_SIGNS = {"fine": "✓", "note": "i", "warning": "!"}
_KEEP, _DROP = "Keep it", "Drop it"
_MOST_EDITED = 8
_MOST_LISTED = 1_000


def optional_test_file(session: Session) -> tuple[str | None, Dataset | None]:
    """What tells one upload from another, and its data."""
    help_text = "With one, triage also looks for items that leaked into it, and scores the methods on it."
    if files := noted_upload("A test file, if you have one", f"test {session.version.origin.key}", help=help_text):
        key, reading = Origin(files).key, session.data.reading
        with told_errors():
            test = session.view(
                ("test", key, repr(reading)), lambda: read([named_bytes(*file) for file in files], reading=reading)
            )
            test.required_labels()
            return key, test
    return None, None


def _evidence(result: Triage, palette: Palette, evidence: Evidence, height: int = 300) -> None:
    def shown(cell: Any) -> Any:
        if not isinstance(cell, Ref):
            return cell
        labels = (result.test if cell.in_test and result.test else result.data).required_labels()
        return palette.item(result.item(cell), labels[cell.index])

    table(evidence.columns, ([shown(cell) for cell in row] for row in evidence.rows), height)


def finding_panel(result: Triage, palette: Palette) -> None:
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
    for one in (one for one in found if one.check == "Repeats" and one.indices):
        drop = partial(telling(this_session().clean), dict.fromkeys(one.indices))
        st.button(f"Drop the {counted(len(one.indices), 'later copy', 'later copies')}", on_click=drop)
    if any(one.check == "Families" and one.level != "fine" for one in found):
        st.button("Keep each family on one side of every split", on_click=this_session().group_by, args=(SIMILAR,))
    if shown := [one for one in found if one.table.rows]:
        with st.expander("The evidence", expanded=shown[0].level == "warning"):
            for tab, one in zip(st.tabs([one.check for one in shown]), shown, strict=True):
                with tab:
                    _evidence(result, palette, one.table)


def _clean(session: Session, choices: dict[int, str]) -> None:
    wanted = {index: choice for index, choice in choices.items() if choice != _KEEP}
    if wanted:
        session.clean(
            {at: None if choice == _DROP else choice.removeprefix("Relabel as ") for at, choice in wanted.items()}
        )


def _suspect_row(result: Triage, palette: Palette, suspect: Suspect, choices: dict[int, str]) -> None:
    items, labels = result.data.items, result.data.required_labels()
    item, claim, near, choice = st.columns((3, 2.6, 4.4, 2.6), vertical_alignment="center")
    # An outline may have lost the very stroke that decides the label.
    picture = [element("item", bitmap(result.data.images[suspect.index]))] if result.data.images else []
    item.html(element("several suspect", *picture, palette.item(items[suspect.index], suspect.label)))
    if details := result.data.details(suspect.index):
        item.html(element("hint", details))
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
    with choice:
        mirrored(
            st.selectbox, f"suspect {id(choices)} {suspect.index}", choices.get(suspect.index, _KEEP),
            partial(choices.__setitem__, suspect.index), label="What to do", label_visibility="collapsed",
            options=[_KEEP, *(f"Relabel as {name}" for name in others), _DROP],
        )  # fmt: skip


def suspect_panel(result: Triage, palette: Palette) -> None:
    assert result.suspects is not None
    say(result.suspects.answer, "lead")
    if not (ranked := result.suspects.ranked):
        return
    session = this_session()
    starts = range(0, len(ranked), _MOST_EDITED)
    start = st.selectbox(
        "Suspects", starts, format_func=lambda at: f"{at + 1:,} to {min(at + _MOST_EDITED, len(ranked)):,}", width=200
    )
    shown = ranked[start : start + _MOST_EDITED]
    choices, clean = session.notes.setdefault(("suspects", session.parts.key[0]), {}), telling(partial(_clean, session))
    with st.container(border=True, key="suspects"):
        for column, title in zip(
            st.columns((3, 2.6, 4.4, 2.6)), ("Item", "Class", "Its nearest neighbours", "Your choice"), strict=True
        ):
            column.markdown(f"**{title}**")
        for one in shown:
            _suspect_row(result, palette, one, choices)
        with st.container(horizontal=True):
            made = sum(choice != _KEEP for choice in choices.values())
            st.button(f"Apply my choices ({made})", type="primary", on_click=clean, args=(choices,), disabled=not made)
            likelier = {one.index: f"Relabel as {one.likelier}" for one in shown}
            st.button(f"Relabel these {len(shown)}", on_click=clean, args=(choices | likelier,))
            st.button(f"Drop these {len(shown)}", on_click=clean, args=(choices | dict.fromkeys(likelier, _DROP),))
    with st.expander("How they were ranked"):
        chart(suspects_figure(result), "margins")
        say(result.suspects.how, "small")


def cleaning_status(session: Session) -> None:
    with st.container():
        if not (done := session.version.rounds):
            return
        version, dropped = session.version, sum(label is None for changes in done for label in changes.values())
        rounds = counted(len(done), "round")
        say(
            f"After {rounds} of cleaning, with {counted(dropped, 'item')} dropped, "
            "every page now uses the cleaned data.",
            "notice",
        )
        with st.container(horizontal=True):
            st.button("Undo", icon=":material/undo:", on_click=telling(session.undo))
            st.page_link(page_file("train"), label="Retrain on it", icon=":material/model_training:")
            table_downloads("cleaned", version.cleaned_table)
        with st.expander(f"The download is your own rows, with {counted(len(version.changes), 'change')}"):
            read_as, palette = (
                version.as_read,
                Palette(sorted({*session.data.required_labels()}), session.data.item_kind),
            )
            rows, labels = read_as.row_numbers, read_as.required_labels()
            listed = (
                (rows[at] + 1, palette.item(read_as.items[at]), labels[at], label or "(dropped)", read_as.details(at))
                for at, label in islice(version.changes.items(), _MOST_LISTED)
            )
            table(("Row", "Item", "Was", "Is", ""), listed, 260)


def method_panel(result: Triage, palette: Palette) -> None:
    assert result.comparison is not None
    say(result.comparison.answer, "lead" if result.comparison.how or not result.comparison.scores else "small")
    if (best := result.recommended) is not None:
        choose = partial(this_session().choose_method, best.method.name, **best.chosen)
        if st.button(f"Open {best.method.title} in the explorer", type="primary", on_click=choose):
            st.switch_page(page_file("train"))
    if result.comparison.scores:
        chart(methods_figure(result.comparison), "methods")
        _evidence(result, palette, result.comparison.table, 420)
        say(result.comparison.how, "small")
    if (found := result.comparison.evaluation) is not None:
        say(f"The recommended method's test. {found.summary}")
        breakdown_panel(found, "test")


def curve_panel(result: Triage, palette: Palette) -> None:
    assert result.curve is not None
    say(result.curve.answer, "lead")
    if result.curve.sizes:
        chart(curve_figure(result.curve), "learning curve")
        say(result.curve.how, "small")
