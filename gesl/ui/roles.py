"""A table's raw rows, above which the user points at each column's role."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from gesl.data.dataset import Layout
from gesl.data.names import NO_COLUMN, column_runs
from gesl.kinds.numbers import is_missing, meanings
from gesl.paths import ASSETS

_HTML = """
<div class="rows" tabindex="0"><table></table></div>
<div class="below">
  <button class="apply">Read it this way</button>
  <span>Ctrl-click adds a column to a role, and Shift-click a run of columns.</span>
</div>
"""


def options_for(roles: Sequence[str], layout: Layout, options: Mapping[str, Any], has_pixels: bool) -> dict[str, Any]:
    """The arguments of `read` that give the columns these roles. A role that no column had or has stays open."""
    items, labels = ([at for at, role in enumerate(roles) if role == wanted] for wanted in ("item", "label"))
    changed = {name: value for name, value in options.items() if name not in ("label_column", "groups")}
    if labels or "label" in layout.roles:
        changed["label_column"] = layout.columns[labels[0]] if len(labels) == 1 else column_runs(labels) or NO_COLUMN
    if items == [at for at, role in enumerate(layout.roles) if role == "item"] and (has_pixels or not items):
        return changed
    were_several = layout.roles.count("item") > 1
    for name in ("item_column", "features", "kind") if were_several else ("item_column", "features"):
        changed.pop(name, None)
    names = [layout.columns[at] for at in items]
    are_numbers = all(meanings(row[at]) or is_missing(row[at]) for row in layout.rows for at in items)
    if len(items) > 1 and not are_numbers and any(len(row[at]) > 1 for row in layout.rows[1:] for at in items):
        return changed | {"item_column": names}
    if len(items) > 1 or (items and were_several and are_numbers):
        kind = "strings" if not are_numbers else "bitmaps" if has_pixels else "vectors"
        return changed | {"features": names, "kind": kind}
    return changed | ({"item_column": names[0]} if names else {})


def role_picker(layout: Layout, is_settled: bool, key: str, store: Callable[[list[str]], None]) -> None:
    def take() -> None:
        if roles := st.session_state[key].get("roles"):
            store(roles)

    script, style = ((ASSETS / f"roles.{ending}").read_text() for ending in ("js", "css"))
    picker = st.components.v2.component("roles", html=_HTML, css=style, js=script)
    shown = {"columns": layout.columns, "roles": layout.roles, "rows": layout.rows, "isSettled": is_settled}
    picker(key=key, data=shown, on_roles_change=take)
