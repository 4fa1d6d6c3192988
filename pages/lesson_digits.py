from functools import partial

import streamlit as st

from gesl.edit.freeman import ARROWS, freeman_chain
from gesl.edit.script import edit_distances
from gesl.lessons.edits import moved_and_turned, nearest_digit
from gesl.session.versions import Origin
from gesl.ui.blocks import Palette, figures
from gesl.ui.frame import heading, where_next
from gesl.ui.items import show_stages
from gesl.ui.lessons import question
from gesl.ui.progress import computed

heading(
    "2. From a digit to a string",
    "Start at the top of the ink, walk clockwise around its edge, and write down the direction of each step: "
    + ", ".join(f"{code}&nbsp;{arrow}" for code, arrow in enumerate(ARROWS))
    + ". That string is the digit's Freeman chain.",
)
digits = Origin(("demo:digits10",)).read()
labels = digits.required_labels()
columns = st.columns(4, gap="large")
digit = columns[0].select_slider("Digit", sorted(set(labels)), "6", key="digit", bind="query-params")
share = columns[1].slider("Walk the contour", 0, 100, 100, format="%d%%", key="walked", bind="query-params")
right = columns[2].slider("Move it sideways", -5, 5, 0, format="%d px", key="moved", bind="query-params")
degrees = columns[3].slider("Turn it", 0, 180, 0, 5, format="%d°", key="turned", bind="query-params")

index = labels.index(digit)
picture = moved_and_turned((digits.images or [])[index], right, degrees)
chain, palette = freeman_chain(picture), Palette(sorted(set(labels)), digits.item_kind)
show_stages(picture, digits.reading, palette.colour(digit), round(share / 100 * len(chain)))

others = digits.take([place for place in range(len(digits)) if place != index])
nearest, distance = computed("lesson", ("nearest", index, chain), partial(nearest_digit, chain, others))
label = others.required_labels()[nearest]
figures(
    (
        "Edits from the untouched digit",
        f"{edit_distances([chain], [digits.items[index]])[0, 0]:.0f}",
        "between their chains",
    ),
    ("The nearest other digit", palette.item(others.items[nearest], label), f"a {label}, {distance} edits away"),
)
question(
    "Which changes the chain more, moving the digit or turning it? Turn it until it passes for another digit.",
    label != digit,
    "Moving changes nothing, since a chain records directions and not places. Turning changes nearly every step, so "
    "chains suit upright writing. A slight turn mostly swaps an arrow for its neighbour, so such swaps should "
    "cost little. GESL learns that from the labels: see the Costs page with the digits demo.",
)
where_next(("lesson_goodness", "3. What makes a similarity good"))
