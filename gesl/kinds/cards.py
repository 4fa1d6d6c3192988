"""A few paragraphs and tables for a notebook's output. Every method takes plain text and escapes it.

There is no script, so a card also shows in a notebook that is not trusted. It takes its colours from the notebook.
"""

from collections.abc import Iterable, Sequence
from html import escape
from typing import Self

from gesl.colours import LEARNED, faded
from gesl.kinds.drawings import Drawing, Tiles

_LONGEST_CELL = 300
# Notebooks typeset whatever stands between dollar signs, except in these classes.
_CLASSES = "gesl-card tex2jax_ignore mathjax_ignore"


def _shown(value: object) -> str:
    if isinstance(value, Drawing):
        return value.html("max-height:5em;max-width:20em")
    if isinstance(value, Tiles):
        return f'<span style="color:#23222e;font:1.3em monospace;white-space:pre-wrap">{value.html()}</span>'
    text = f"{value:.3f}" if isinstance(value, float) else str(value)
    return escape(text if len(text) <= _LONGEST_CELL else text[: _LONGEST_CELL - 1] + "…")


def _row(tag: str, cells: Iterable[object]) -> str:
    shown = (f'<{tag} style="text-align:left;padding:.25em .7em">{_shown(value)}</{tag}>' for value in cells)
    return f"<tr>{''.join(shown)}</tr>"


class Card:
    def __init__(self, title: str) -> None:
        self._parts = [f'<div style="font-size:1.15em;font-weight:600">{escape(title)}</div>']

    def heading(self, text: str) -> Self:
        self._parts.append(f'<div style="font-weight:600;margin-top:.8em">{escape(text)}</div>')
        return self

    def text(self, *paragraphs: str | Drawing | Tiles) -> Self:
        shown = (escape(one) if isinstance(one, str) else _shown(one) for one in paragraphs if one)
        self._parts += [f'<div style="margin:.25em 0">{one}</div>' for one in shown]
        return self

    def notes(self, notices: Iterable[str]) -> Self:
        self._parts += [f'<div style="margin:.25em 0;opacity:.75">Note: {escape(text)}</div>' for text in notices]
        return self

    def table(self, columns: Sequence[str], rows: Iterable[Iterable[object]]) -> Self:
        if body := "".join(_row("td", row) for row in rows):
            head = f"<thead>{_row('th', columns)}</thead>" if any(columns) else ""
            self._parts.append(f'<table style="margin:.4em 0;table-layout:auto">{head}<tbody>{body}</tbody></table>')
        return self

    def html(self) -> str:
        frame = f"border-left:4px solid {LEARNED};background:{faded(LEARNED, 0.06)};padding:.6em 1em;max-width:62em"
        return f'<div class="{_CLASSES}" style="{frame};overflow-x:auto">{"".join(self._parts)}</div>'
