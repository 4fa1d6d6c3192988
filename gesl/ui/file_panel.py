"""Try it on a file of new items."""

from collections import Counter
from itertools import islice
from typing import Any

import streamlit as st

from gesl.data.faults import TableError
from gesl.data.read import read
from gesl.errors import InputError, counted, quoted
from gesl.inspection.new_files import Labelled, label_files
from gesl.inspection.predictions import NOTE, chance_column, model_notices, ranked_for, row_notices
from gesl.kinds.reading import Reading
from gesl.model_file import reading_of
from gesl.session.versions import Origin, Upload, named_bytes
from gesl.ui.blocks import Palette, element, notices, say, table, table_downloads, this_session
from gesl.ui.frame import section
from gesl.ui.intake import noted_upload
from gesl.ui.progress import computed
from gesl.ui.results import Shown
from gesl.ui.score_panels import breakdown_panel, coverage_control, measure_cards, probability_panel, set_panel

_LISTED = 100
_MOST_COLUMNS = 8


def _column_names(files: tuple[Upload, ...], reading: Reading) -> tuple[str, ...]:
    """Even of a table that cannot be read until the user chooses among them."""
    try:
        return read([named_bytes(*file) for file in files], reading=reading, labels=False, strict=False).layout.columns
    except TableError as error:
        return error.layout.columns
    except InputError:
        return ()


def _choice(label: str, names: Any, key: str, usual: str = "Auto") -> Any:
    return st.selectbox(label, names, None, placeholder=usual, key=f"{label} {key}", width=200, persist_state="session")


def a_file(shown: Shown) -> None:
    label = "New items, with or without labels. They are read as the training data was."
    if not (files := noted_upload(label, "new items", in_order_given=True)):
        return
    model, palette, key = this_session().in_use(shown.model), shown.palette, Origin(files).key
    reading, columns = reading_of(model), {}
    names = computed("columns", (shown.model, key), lambda: _column_names(files, reading))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(names) > 1 and not (reading.joined or reading.columns or reading.features):
            columns["item_column"] = _choice("Item column", names, key)
        if len(names) > 1:
            columns["label_column"] = _choice("Label column", names, key)
        ranked = _choice("Rank for", palette.classes, key, "The file's order")
        coverage = coverage_control()
    train = shown.train if shown.result and shown.result.run.request else None
    found: Labelled = computed(
        "label", (shown.model, model.threshold_, key, coverage, *columns.items()),
        lambda: label_files(model, [named_bytes(*file) for file in files], train, coverage, **columns),
    )  # fmt: skip
    notices(
        [*found.data.notices, *model_notices(model), *row_notices(found.predictions.unread, found.predictions.doubted)]
    )
    _rows(found, palette, ranked)
    if found.evaluation is not None:
        section("How it scores on this file")
        measure_cards(found.evaluation)
        breakdown_panel(found.evaluation, "file")
        set_panel(found.evaluation, coverage)
        probability_panel(found.evaluation, palette)


def _rows(found: Labelled, palette: Palette, ranked: str | None) -> None:
    columns, data = found.predictions.columns, found.data
    counts = Counter(one for one in columns["prediction"] if one is not None)
    tally = ", ".join(f"{count:,} as {quoted(name)}" for name, count in counts.most_common())
    say(f"Labelled {counted(len(data), 'item')}: {tally}.", "lead")

    def rows() -> Any:
        return found.predictions.rows() if ranked is None else ranked_for(ranked, [*columns], found.predictions.rows())

    table_downloads("predictions", lambda: ([*columns], rows()))
    items = data.source.item_names if data.source else ()
    own = [name for name in list(columns)[list(columns).index(NOTE) + 1 :] if name not in items][:_MOST_COLUMNS]
    listed = []
    for row in (dict(zip(columns, cells, strict=True)) for cells in islice(rows(), _LISTED)):
        if (winner := row["prediction"]) is None:
            answer = [row["item"], "", "", ""]
        else:
            chance = row["probability" if ranked is None else chance_column(ranked)]
            classes = element("several", *map(palette.chip, row.get("classes", ())))
            answer = [palette.item(row["item"], winner), palette.chip(winner), f"{chance:.1%}", classes]
        listed.append((*answer, *(row[name] for name in own), row[NOTE]))
    table(("Item", "Prediction", f"Probability{f' of {ranked}' if ranked else ''}", "Set", *own, "Note"), listed)
    if len(columns[NOTE]) > _LISTED:
        st.caption(f"The first {_LISTED} are listed. The downloads hold them all, with every class's probability.")
