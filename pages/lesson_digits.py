from functools import partial

import streamlit as st

from gesl.edit.freeman import freeman_chain
from gesl.edit.script import edit_distances
from gesl.lessons.edits import moved_and_turned, nearest_digit
from gesl.session.versions import Origin
from gesl.ui.blocks import Palette, figures
from gesl.ui.items import show_stages
from gesl.ui.lessons import lesson_stage, lesson_title, question
from gesl.ui.progress import computed

lesson_title("2. From a digit to a string", ("lesson_goodness", "3. What makes a similarity good"))
dials, picture, result = lesson_stage(
    "Walk clockwise around the ink, through pixels $p_t$. The directions of the steps are the digit's Freeman chain.",
    r"c_t = \frac{\operatorname{angle}(p_{t+1} - p_t)}{45^\circ}",
    r"\quad\begin{array}{cccccccc} \rightarrow & \nearrow & \uparrow & \nwarrow & \leftarrow & \swarrow & \downarrow & "
    r"\searrow \\ 0 & 1 & 2 & 3 & 4 & 5 & 6 & 7 \end{array}",
)
digits = Origin(("demo:digits10",)).read()
labels = digits.required_labels()
with dials:
    digit = st.select_slider("Digit", sorted(set(labels)), "6", key="digit", bind="query-params")
    share = st.slider("Walk the contour", 0, 100, 100, format="%d%%", key="walked", bind="query-params")
    right = st.slider("Move it sideways", -5, 5, 0, format="%d px", key="moved", bind="query-params")
    degrees = st.slider("Turn it", 0, 180, 0, 5, format="%d°", key="turned", bind="query-params")

index = labels.index(digit)
grey = moved_and_turned((digits.images or [])[index], right, degrees)
chain, palette = freeman_chain(grey), Palette(sorted(set(labels)), digits.item_kind)
with picture:
    show_stages(grey, digits.reading, palette.colour(digit), round(share / 100 * len(chain)))
with result:
    others = digits.take([place for place in range(len(digits)) if place != index])
    nearest, distance = computed("lesson", ("nearest", index, chain), partial(nearest_digit, chain, others))
    label = others.required_labels()[nearest]
    figures(
        ("Edits to its chain", f"{edit_distances([chain], [digits.items[index]])[0, 0]:.0f}", "from the untouched one"),
        ("The nearest digit", palette.item(others.items[nearest], label), f"class {label}, {distance} edits away"),
    )
question(
    "Which changes the chain more, moving the digit or turning it? Turn it until it passes for another digit.",
    degrees > 0 and label != digit,
    "Turning. A chain records directions and not places, so moving changes nothing. A slight turn mostly swaps an "
    "arrow for its neighbour, so such swaps should cost little: that is what GESL can learn.",
)
