from collections import Counter

import numpy as np
import streamlit as st

from gesl.data.demos import DEMOS
from gesl.edit.alphabet import symbol_counts
from gesl.errors import counted
from gesl.kinds.drawings import bitmap
from gesl.plot.data import distribution, symbol_frequencies
from gesl.ui.blocks import EndOfPage, Palette, element, figures, in_address, notices, say, table, this_session
from gesl.ui.charts import chart
from gesl.ui.controls import seed_control
from gesl.ui.frame import heading, section, where_next
from gesl.ui.intake import class_editor, intake, reading_options
from gesl.ui.items import show_stages
from gesl.ui.pair_panels import offer_pairs

PREVIEWED = 40

session = this_session()
heading("Data", "Choose a demo in the sidebar, or bring your own: strings, trees, pictures or a table of numbers.")
with st.sidebar:
    seed_control(session)
intake(session)
offer_pairs(session)
reading_options(session)
if session.draft is not None:  # the earlier data's figures would be taken for those of the files above
    st.button("Back to the earlier data", icon=":material/undo:", on_click=session.drop_draft)
    raise EndOfPage

data, parts, kind = session.data, session.parts, session.data.item_kind
labels = data.required_labels()
classes, class_of = np.unique(labels, return_inverse=True)
palette = Palette(classes, kind)
say(session.version.title, "title")
if demo := session.version.origin.demo:
    say(DEMOS[demo].about, "small")
cards = [
    ("Items", f"{len(data):,}", data.kind),
    ("Classes", f"{len(classes):,}", f"the largest holds {np.bincount(class_of).max() / len(data):.0%}"),
]
if data.features:
    cards.append(("Features", f"{len(data.features):,}", "numbers an item"))
else:
    lengths, symbols = session.view(
        ("shape", parts.key[0]), lambda: (np.array([len(i) for i in data.items]), symbol_counts(data.items))
    )
    unit = f"{kind.unit.capitalize()}s an item"
    cards += [
        (unit, f"{np.median(lengths):g}", f"the median; from {lengths.min():,} to {lengths.max():,}"),
        ("Alphabet", f"{len(symbols):,}", "different symbols"),
    ]
figures(*cards)
notices(data.notices)

preview, balance = st.columns(2, gap="large")
with preview:
    section("Preview", "A random few, as they were read.")
    rows, others = [], list(data.columns)[:PREVIEWED]
    for index in np.random.default_rng(0).permutation(len(data))[:PREVIEWED].tolist():
        picture = [element("picture", bitmap(data.images[index]))] if data.images else []
        item = element("several", *picture, palette.item(data.items[index], labels[index]))
        cells = [f"{value:g}" for value in data.items[index][:PREVIEWED]] if data.features else [item]
        rows.append((index + 1, *cells, palette.chip(labels[index]), *(data.columns[name][index] for name in others)))
    table(("No.", *(data.features[:PREVIEWED] or ["Item"]), "Class", *others), rows, 330)
with balance:
    together = f"each of the {len({*data.groups}):,} groups stays" if data.groups else "repeats of an item stay"
    section("Classes", f"Each is split alike, and {together} in one part.")
    counts = [[*map(Counter(part.labels).__getitem__, classes)] for part in (parts.train, parts.validation, parts.test)]
    table(("Class", "Training", "Validation", "Test"), zip(map(palette.chip, classes), *counts, strict=True), 270)
    class_editor(session)

if data.features:
    section("Features")
    feature = data.features.index(st.selectbox("Feature", data.features, width=320, key="feature", **in_address()))
    chart(distribution(np.array([item[feature] for item in data.items]), labels, data.features[feature]), "values")
else:
    sizes, alphabet = st.columns(2, gap="large")
    with sizes:
        section("Sizes", "By class.")
        chart(distribution(lengths, labels, unit), "lengths")
    with alphabet:
        section("Alphabet", f"{counted(len(symbols), 'symbol')}, the commonest first.")
        chart(symbol_frequencies(symbols, kind), "alphabet")
if data.images:
    section("From a picture to its chain")
    index = st.number_input("Item number", 1, len(data), width=160, key="item", **in_address()) - 1
    show_stages(data.images[index], data.reading, palette.colour(labels[index]))
where_next(("train", "Train on this data"), ("triage", "Check that it is sound"))
