"""The item, point or cost that was clicked. It lives in the page's address."""

import json
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import streamlit as st

from gesl.inspection.links import Cost, Pick
from gesl.inspection.operations import CostView


def current_pick() -> Pick:
    with suppress(ValueError, TypeError, RecursionError):
        pick = Pick(**json.loads(st.query_params.get("pick", "{}")))
        source, target = pick.cost or (None, None)
        if all(isinstance(part, int | str | None) for part in (pick.item, pick.point, source, target)):
            return pick._replace(cost=pick.cost and (source, target))
    return Pick()


def set_pick(**parts: Any) -> None:
    """To pick the same again lets go of it."""
    text = json.dumps(parts, separators=(",", ":"))
    if not parts or st.query_params.get("pick") == text:
        st.query_params.pop("pick", None)
    else:
        st.query_params["pick"] = text


def on_edit(view: CostView, choose: Callable[[Cost], None]) -> Callable[[int, int], None]:
    """For a click on a cost map. Keeping a symbol is no edit, and so the diagonal is passed over."""

    def clicked(row: int, column: int) -> None:
        if row != column:
            choose((view.symbol(row), view.symbol(column)))

    return clicked
