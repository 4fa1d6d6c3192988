"""What the lessons share."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from gesl.lessons.edits import Cell, EditTable
from gesl.settings import number_text
from gesl.ui.blocks import Markup, element


def dial(label: str, values: Sequence[Any], first: Any, key: str, **options: Any) -> Any:
    """A slider whose value is part of the page's address."""
    return st.select_slider(label, values, first, number_text, key=key, bind="query-params", **options)


def question(text: str, solved: bool, answer: str) -> None:
    """The answer opens by itself once the visitor has moved things to where it shows."""
    with st.container(key="question"):
        st.markdown(f"**{'You found it' if solved else 'Find out'}.** {text}")
        if solved:
            st.markdown(answer)
        else:
            st.expander("Show the answer").markdown(answer)


def edit_grid(table: EditTable, filled: int, styles: dict[Cell, str]) -> Markup:
    """The first `filled` cells, row by row."""
    rows = [element("", *(element("", symbol, tag="th") for symbol in f"  {table.b}"), tag="tr")]
    for i, symbol in enumerate(f" {table.a}"):
        cells = [
            element(styles.get((i, j), ""), distance if i * (len(table.b) + 1) + j < filled else "", tag="td")
            for j, distance in enumerate(table.distances[i].tolist())
        ]
        rows.append(element("", element("", symbol, tag="th"), *cells, tag="tr"))
    return element("grid", *rows, tag="table")
