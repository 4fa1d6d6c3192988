from functools import partial

import streamlit as st

from gesl.colours import BASELINE, LEARNED, RIVALS
from gesl.errors import counted
from gesl.lessons.positions import FLANKS, MOTIF, PLANTED_ITEMS, MotifSearch
from gesl.plot.lessons import motif_costs, motif_logo
from gesl.ui.blocks import element, figures
from gesl.ui.lessons import dial, lesson_chart, lesson_stage, lesson_title, marked_string, question
from gesl.ui.progress import computed

AIM = 0.9

lesson_title("7. Why one matrix cannot see positions", ("./?demo=dna&method=profiles", "The workbench, on real DNA"))
dials, picture, result = lesson_stage(
    "Both add up the edits $a \\to b$ of a script. One matrix charges the same everywhere; a profile knows the "
    "position $i$.",
    r"\text{GESL:}\quad \sum_{\text{edits}} C[a \to b]\qquad",
    r"\text{Profiles:}\quad \sum_{\text{edits}} C_{\textcolor{#8465E8}{\boldsymbol i}}[a \to b]",
)
with dials:
    flank = dial("Random letters on each side", FLANKS, 25, "flank")
    st.markdown(
        f"{PLANTED_ITEMS} strings have `{MOTIF}` or `{MOTIF[::-1]}` in the middle. The classes hold the same letters, "
        "and a guess gets half right."
    )
    st.markdown("GESL and Levenshtein are each given the λ that scores best on the test strings.")
with picture:
    search = computed("lesson", ("positions", flank), partial(MotifSearch.among, flank))
    st.html(element("planted", *(marked_string(item, search.places) for item in search.examples)))
    left, right = st.columns((3, 5))
with left:
    lesson_chart("GESL's one matrix", motif_costs(search), "matrix", 310)
with right:
    lesson_chart("A profile's logo, around the middle", motif_logo(search), "logo", 310)
with result:
    scores = {"Profiles": search.profiles, "GESL": search.gesl, "Levenshtein": search.levenshtein}
    figures(
        *((name, f"{accuracy:.1%}", f"with {counted(size, 'point')}") for name, (size, accuracy) in scores.items()),
        colours=(LEARNED, RIVALS[0], BASELINE),
    )
question(
    f"Take random letters away until GESL gets {AIM:.0%} right. How many can it stand?",
    search.gesl[1] >= AIM,
    "About five a side. `G` → `T` tells the classes apart at one position and is noise at all others, but one matrix "
    "has one price for it, so the noise drowns it. A profile prices each position, and finds the two that matter.",
)
