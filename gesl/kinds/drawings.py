"""Items as small self-contained pictures: trees, digits' contours and bitmaps."""

import base64
import io
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise

import numpy as np
from PIL import Image

from gesl.colours import BASELINE, LEARNED, mixed
from gesl.edit.freeman import Tracing, chain_path
from gesl.edit.tree import Tree

MAX_DRAWN_NODES = 300

NODE_FILL = "#ECEAF4"
_LETTER_WIDTH = 7.4
_LEVEL_HEIGHT = 31
_LABEL_LIMIT = 14
_MOST_TILES = 600
_NOT_XML = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True)
class Drawing:
    """`uri` holds the whole picture, and `text` stands in for it where it cannot be seen."""

    uri: str
    text: str

    def html(self, style: str = "") -> str:
        text = escape(self.text[:200]).replace("\n", " ")
        return f'<img src="{self.uri}" alt="{text}" title="{text}" style="{style}">'


@dataclass(frozen=True)
class Tiles:
    """A sequence with a colour behind each symbol. It is text, so it wraps and can be copied."""

    symbols: Sequence[str]
    fills: Sequence[str]

    def html(self) -> str:
        shown = zip(self.symbols[:_MOST_TILES], self.fills, strict=False)
        tiles = "".join(f'<span style="background:{fill}">{escape(symbol)}</span>' for symbol, fill in shown)
        style = "tiles words" if any(len(symbol) > 1 for symbol in self.symbols) else "tiles"
        return f'<span class="{style}">{tiles}</span>{"…" if self.symbols[_MOST_TILES:] else ""}'


def fills_for(values: np.ndarray, colour: str, against: str = BASELINE) -> list[str]:
    """The stronger a value, the fuller its `colour`, or the other one if it is negative."""
    shares = np.abs(values) / (np.abs(values).max(initial=0) or 1)
    return [
        mixed(colour if value >= 0 else against, NODE_FILL, share) for value, share in zip(values, shares, strict=True)
    ]


def _data_uri(kind: str, content: bytes) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"


def _svg(body: str, box: tuple[float, float, float, float], width: float, height: float, text: str) -> Drawing:
    view = " ".join(f"{number:g}" for number in box)
    svg = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{view}" width="{width:g}" height="{height:g}">{body}</svg>'
    return Drawing(_data_uri("svg+xml", svg.encode()), text)


def _square_around(chain: str) -> tuple[float, float, float]:
    path = chain_path(chain)[:, ::-1]
    low, high = path.min(axis=0), path.max(axis=0)
    side = max(float((high - low).max()), 6) * 1.2
    left, top = (low + high - side) / 2
    return left, top, side


def contour(chain: str, colour: str = LEARNED, size: int = 72, moves: int | None = None) -> Drawing:
    """The outline that a Freeman chain traces, with a dot where it starts. Given `moves`, only those are bold."""
    path = chain_path(chain)[:, ::-1]
    left, top, side = _square_around(chain)
    points = [f"{x},{y}" for x, y in path.tolist()]
    traced = " ".join(points if moves is None else points[: moves + 1])
    body = (
        f'<polygon points="{" ".join(points)}" fill="{colour}" fill-opacity=".22"/>'
        f'<polyline points="{traced}" fill="none" stroke="{colour}" stroke-linejoin="round" stroke-linecap="round" '
        f'stroke-width="{side / 32:.2f}"/><circle r="{side / 24:.2f}" fill="{colour}"/>'
    )
    return _svg(body, (left, top, side, side), size, size, chain)


def bitmap(grey: np.ndarray, size: int = 72) -> Drawing:
    picture, content = Image.fromarray(grey), io.BytesIO()
    factor = size / max(picture.size)
    smoothing = Image.Resampling.NEAREST if factor >= 1 else Image.Resampling.LANCZOS
    picture.resize([max(1, round(side * factor)) for side in picture.size], smoothing).save(content, "PNG")
    return Drawing(_data_uri("png", content.getvalue()), "picture")


def short_label(label: str) -> str:
    return _NOT_XML.sub("�", label if len(label) <= _LABEL_LIMIT else label[: _LABEL_LIMIT - 1] + "…")


def tree_drawing(tree: Tree, fills: Mapping[int, str] | None = None) -> Drawing:
    """The root on top. `fills` colours nodes by their place in preorder. A large tree is cut short, and says so."""
    count = min(len(tree), MAX_DRAWN_NODES)
    labels = [short_label(label) for label in tree.labels[:count]]
    widths = [max(22, len(label) * _LETTER_WIDTH + 12) for label in labels]
    children = [[child for child in tree.children(node) if child < count] for node in range(count)]
    # A subtree is as wide as its root or its children, so children are measured first and placed last.
    spans = [0.0] * count
    for node in reversed(range(count)):
        spans[node] = max(widths[node] + 6, sum(spans[child] for child in children[node]))
    xs, ys, edges, nodes = [spans[0] / 2] * count, [13] * count, [], []
    for node, (label, width) in enumerate(zip(labels, widths, strict=True)):
        x, y = xs[node], ys[node]
        left = x - sum(spans[child] for child in children[node]) / 2
        for child in children[node]:
            xs[child], ys[child] = left + spans[child] / 2, y + _LEVEL_HEIGHT
            left += spans[child]
            edges.append(f"M{x:.0f} {y}L{xs[child]:.0f} {ys[child]}")
        nodes.append(
            f'<rect x="{x - width / 2:.0f}" y="{y - 11}" width="{width:.0f}" height="22" rx="11" stroke="{BASELINE}" '
            f'fill="{(fills or {}).get(node, NODE_FILL)}"/><text x="{x:.0f}" y="{y + 4}">{escape(label)}</text>'
        )
    width, height = spans[0], max(ys) + 13
    if count < len(tree):
        width, height = max(width, 170), height + 22
        nodes.append(f'<text x="85" y="{height - 6}" fill="{BASELINE}">and {len(tree) - count:,} more nodes</text>')
    body = (
        f'<path d="{"".join(edges)}" stroke="{BASELINE}" stroke-width="1.5"/>'
        f'<g font-family="sans-serif" font-size="12" text-anchor="middle" fill="#23222E">{"".join(nodes)}</g>'
    )
    return _svg(body, (0, 0, round(width), height), round(width), height, str(tree))


def stroke_drawing(chain: str, fills: Sequence[str], tracing: Tracing | None = None, size: int = 150) -> Drawing:
    """A contour with a colour for each move, over the ink that it was traced from."""
    path, (left, top, side), under = chain_path(chain)[:, ::-1].tolist(), _square_around(chain), ""
    if tracing is not None:
        row, column = tracing.start
        pixels = "".join(f"M{x - column - 0.5} {y - row - 0.5}h1v1h-1z" for y, x in np.argwhere(tracing.ink).tolist())
        under = f'<path d="{pixels}" fill="{BASELINE}" fill-opacity=".3"/>'
    moves = "".join(
        f'<path d="M{a[0]} {a[1]}L{b[0]} {b[1]}" stroke="{fill}"/>'
        for (a, b), fill in zip(pairwise(path), fills, strict=True)
    )
    points = " ".join(f"{x},{y}" for x, y in path)
    outline = f'<polyline points="{points}" fill="none" stroke="{BASELINE}" stroke-width="{side / 19:.2f}"/>'
    body = (
        f'{under}<g stroke-linecap="round" stroke-linejoin="round" stroke-width="{side / 24:.2f}">{outline}{moves}</g>'
    )
    return _svg(body, (left, top, side, side), size, size, chain)


def stretched_svg(body: str, width: float) -> str:
    """The address of a picture, `width` by 1, that fills whatever box it is given."""
    head = f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width} 1" preserveAspectRatio="none">'
    return _data_uri("svg+xml", f"{head}{body}</svg>".encode())
