"""Figures of profiles: a point as a logo, and any item coloured by what its symbols decide."""

import json
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from html import escape

import numpy as np
import plotly.graph_objects as go

from gesl.colours import BASELINE, GUIDE, LEARNED
from gesl.edit.freeman import ARROWS
from gesl.edit.items import symbols_of
from gesl.inspection.profiles import Logo
from gesl.kinds.base import Kind
from gesl.kinds.drawings import short_label, stretched_svg
from gesl.plot.style import figure, literal

_LETTERS_UP, _LETTERS_DOWN = 4, 3
_MOST_POSITIONS = 150
_MOST_NAMED_POSITIONS = 80
# The colours that readers of sequence logos know: for bases, and for amino acids by their chemistry.
_BASES = {"A": "#1BA05A", "C": "#2A76D2", "G": "#F2A516", "T": "#DC3545", "U": "#DC3545"}
_RESIDUES = {"GSTYC": "#1BA05A", "QN": "#A85CD6", "KRH": "#2A76D2", "DE": "#DC3545", "AVLIPWFM": BASELINE}
_FIELDS = (
    ("ACGTU", "NDRSYKMWBHV", _BASES),
    ("ACDEFGHIKLMNPQRSTVWY", "BJOUXZ", {a: c for own, c in _RESIDUES.items() for a in own}),
)


def symbol_colours(symbols: Sequence[str]) -> dict[str, str]:
    """Empty, unless the symbols are bases or amino acids."""
    for usual, rare, colours in _FIELDS:
        if {*symbols} <= {*usual, *rare} and len({*symbols} & {*usual}) >= 0.75 * len(usual):
            return colours
    return {}


def _reach_of(text: str) -> tuple[float, float]:
    """How far the glyphs rise above the baseline and fall below it, in ems, so that a letter can fill its box."""
    letters = unicodedata.normalize("NFD", text)
    if text in ARROWS and text:
        return 0.62, 0.0
    return 0.56 if {*letters} <= {*"acemnorsuvwxzgpqy"} else 0.75, 0.21 if {*letters} & {*"gjpqy_"} else 0.01


def _glyph(text: str, colour: str, x: float, top: float, height: float) -> str:
    above, below = _reach_of(text)
    scale = 0.94 * height / (above + below) / 100
    narrow = text in ("i", "l", "j", "I")
    left, baseline = x + (0.3 if narrow else 0.04), top + 0.03 * height + 100 * scale * above
    return (
        f'<text transform="translate({left:.2f} {baseline:.4f}) scale(.01 {scale:.6f})" fill="{colour}" '
        f'textLength="{40 if narrow else 92}" lengthAdjust="spacingAndGlyphs">{escape(short_label(text))}</text>'
    )


def _stacks(weights: np.ndarray) -> Iterator[tuple[int, int, float]]:
    """Each drawn letter's position and symbol, and the level at which it starts. The heaviest is outermost."""
    for position, row in enumerate(weights):
        order = np.argsort(row, kind="stable")
        for side in (
            [one for one in order[-_LETTERS_UP:] if row[one] > 0],
            [one for one in order[:_LETTERS_DOWN][::-1] if row[one] < 0],
        ):
            for symbol, start in zip(side, np.cumsum([0, *row[side]]).tolist(), strict=False):
                yield position, int(symbol), start


def logo_figure(logo: Logo, kind: Kind, colour: str = LEARNED, marked: Iterable[int] = ()) -> go.Figure:
    """Letters above the line speak for the class, and those below against it.

    A letter's `customdata` starts with its position and symbol as JSON. Of a long point, the stretch that decides most
    is shown. The `marked` positions are shaded.
    """
    width = min(len(logo.item), _MOST_POSITIONS)
    first = int(np.convolve(logo.importance, np.ones(width), "valid").argmax()) if width else 0
    weights, names = logo.weights[first : first + width], [*map(kind.symbol_name, logo.symbols)]
    letters = [(at, symbol, start, float(weights[at, symbol])) for at, symbol, start in _stacks(weights)]
    ends = [0.0, *(start + weight for *_, start, weight in letters)]
    low, high = 1.03 * min(ends), 1.03 * max(ends) or 1.0
    colours, span = symbol_colours(logo.symbols), high - low
    glyphs = "".join(
        _glyph(
            names[symbol],
            colours.get(names[symbol], colour if weight > 0 else BASELINE),
            at,
            (high - max(start, start + weight)) / span,
            abs(weight) / span,
        )
        for at, symbol, start, weight in letters
        if abs(weight) > span / 250
    )
    picture = stretched_svg(
        f'<g font-family="DejaVu Sans, Verdana, sans-serif" font-weight="bold" font-size="100">{glyphs}</g>',
        max(width, 1),
    )
    # A picture reports no hover or click, so an unseen bar lies on each letter.
    bars = go.Bar(
        x=[first + at + 1 for at, *_ in letters],
        y=[weight for *_, weight in letters],
        base=[start for *_, start, _ in letters],
        customdata=[
            [json.dumps([first + at, logo.symbols[s]]), literal(names[s]), weight] for at, s, _, weight in letters
        ],
        marker={"opacity": 0, "color": LEARNED},
        width=1,
        hovertemplate="<b>%{customdata[1]}</b> at %{x}: %{customdata[2]:+.3f}<extra></extra>",
    )
    plot = figure("", f"Weight for {literal(logo.label, 16)}", 260, [bars])
    place = {"x": first + 0.5, "y": high, "sizex": width, "sizey": span, "xref": "x", "yref": "y"}
    plot.add_layout_image(source=picture, sizing="stretch", layer="above", **place)
    for position in marked:
        plot.add_vrect(position + 0.5, position + 1.5, fillcolor=LEARNED, opacity=0.18, line_width=0, layer="below")
    if width <= _MOST_NAMED_POSITIONS:
        own, every = symbols_of(logo.item), 5 if width > 12 else 1
        numbers = list(range(first + 1, first + width + 1))
        texts = [literal(kind.symbol_name(own[at - 1]), 6) + (f"<br>{at}" if at % every == 0 else "") for at in numbers]
        plot.update_xaxes(tickvals=numbers, ticktext=texts, tickangle=0, tickfont={"size": 10 if width > 40 else 12})
    plot.update_xaxes(range=[first + 0.5, first + max(width, 1) + 0.5], showgrid=False, zeroline=False)
    plot.update_yaxes(range=[low, high], showgrid=False, zeroline=True, zerolinecolor=GUIDE, fixedrange=True, nticks=5)
    return plot.update_layout(barmode="overlay", dragmode="pan")


def logo_width(logo: Logo) -> int:
    """The pixels beyond which its letters would look stretched."""
    widest = max(map(len, symbols_of(logo.item)), default=1)
    return 70 + len(logo.item) * (44 if widest == 1 else 84)


def share_bars(names: Sequence[str], shares: np.ndarray, colour: str, against: str) -> go.Figure:
    bars = go.Bar(
        x=list(range(1, len(names) + 1)),
        y=shares.tolist(),
        customdata=[*map(literal, names)],
        marker_color=[colour if share >= 0 else against for share in shares],
        hovertemplate="<b>%{customdata}</b> at %{x}: %{y:+.4f}<extra></extra>",
    )
    plot = figure("", "Share", 190, [bars])
    if len(names) <= _MOST_NAMED_POSITIONS:
        plot.update_xaxes(
            tickvals=bars.x,
            ticktext=[literal(name, 10) for name in names],
            tickangle=0 if max(map(len, names), default=1) == 1 else None,
        )
    return plot.update_yaxes(zerolinecolor=GUIDE, nticks=4)
