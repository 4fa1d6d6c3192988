"""Widgets that act once on what the visitor did.

Every request of the browser repeats the values of all its widgets. If one of those has left the page by the time that
the request arrives, Streamlit takes its value for a change. So these check that there is news.
"""

from collections import Counter
from collections.abc import Callable
from typing import Any

import streamlit as st

from gesl.ui.blocks import telling


def _key(name: str, *, renewed: bool = False) -> str:
    counts = st.session_state.setdefault("replaced widgets", Counter())
    counts[name] += renewed
    return f"{name}-{counts[name]}"


def mirrored(
    widget: Callable[..., Any], name: str, value: Any, store: Callable[[Any], None], /, **options: Any
) -> None:
    """A widget that shows `value`, whoever set it, and hands the visitor's changes to `store`.

    A value from elsewhere gets a new widget, or else a request under way would bring the old value back.
    """
    key = _key(name, renewed=st.session_state.get(_key(name), value) != value)
    if widget == st.selectbox:
        options["index"] = list(options["options"]).index(value)
    else:
        options.setdefault("default" if widget in (st.segmented_control, st.multiselect) else "value", value)

    def changed() -> None:
        nonlocal value
        if key == _key(name) and st.session_state[key] != value:
            value = st.session_state[key]
            telling(store)(value)

    widget(key=key, on_change=changed, **options)


def uploader(label: str, name: str, take: Callable[[Any], None], **options: Any) -> None:
    """It is emptied once `take` has its files, so that the next ones are not added to these."""
    key = _key(name)

    def given() -> None:
        if key == _key(name) and (files := st.session_state[key]):
            _key(name, renewed=True)
            telling(take)(files)

    st.file_uploader(label, key=key, on_change=given, **options)
