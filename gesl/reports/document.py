"""One HTML file that opens offline. Every method takes plain text and escapes it."""

from collections.abc import Iterable, Sequence
from html import escape

from plotly.graph_objects import Figure
from plotly.offline import get_plotlyjs

import gesl
from gesl.kinds.drawings import Drawing
from gesl.plot.style import CONFIG

Table = tuple[list[str], list[list[str]]]  # the columns' names, and the rows

# Nothing may be fetched, whatever the data holds.
_POLICY = "default-src 'none'; script-src 'unsafe-inline' 'unsafe-eval'; style-src 'unsafe-inline'; img-src data: blob:"
_STYLE = """
body { font: 17px/1.55 system-ui, sans-serif; color: #23222e; background: #fff; max-width: 62rem; margin: 0 auto;
       padding: 2rem 1.25rem 4rem; }
h1 { font-size: 2rem; line-height: 1.2; margin-bottom: .3rem; overflow-wrap: anywhere; }
h2 { margin-top: 2.6rem; padding-bottom: .3rem; border-bottom: 1px solid #e2e0ec; }
h3 { margin: 1.8rem 0 .4rem; }
p, li { overflow-wrap: anywhere; }
.lead { background: #f3f0fd; border-left: 4px solid #8465e8; border-radius: .4rem; padding: .8rem 1rem; }
.small { color: #63626f; font-size: .88rem; }
.scroll { overflow-x: auto; }
table { border-collapse: collapse; width: 100%; font-size: .93rem; margin: .8rem 0; }
th, td { text-align: left; padding: .35rem .7rem; border-bottom: 1px solid #eceaf3; white-space: pre-wrap; }
td { font-variant-numeric: tabular-nums; overflow-wrap: break-word; max-width: 26rem; }
th { color: #63626f; font-weight: 600; }
img { max-height: 7rem; max-width: 100%; vertical-align: middle; }
pre { background: #f6f5fa; padding: 1rem; border-radius: .4rem; overflow-x: auto; font-size: .85rem; }
"""


def _cell(value: object) -> str:
    return value.html() if isinstance(value, Drawing) else escape(str(value))


class Document:
    def __init__(self, title: str) -> None:
        self.title = title
        self._parts: list[str] = []

    def heading(self, text: str, level: int = 2) -> None:
        self._parts.append(f"<h{level}>{escape(text)}</h{level}>")

    def paragraph(self, text: str, style: str = "") -> None:
        """The `style` may be "lead", for the answer to a section's question, or "small", for a method or a caption."""
        self._parts.append(f'<p class="{style}">{escape(text)}</p>')

    def bullets(self, texts: Iterable[str]) -> None:
        self._parts.append(f"<ul>{''.join(f'<li>{escape(text)}</li>' for text in texts)}</ul>")

    def code(self, text: str) -> None:
        self._parts.append(f"<pre>{escape(text)}</pre>")

    def table(self, columns: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
        """A cell is shown as text, unless it is a `Drawing`."""
        head = "".join(f"<th>{escape(name)}</th>" for name in columns)
        body = "".join(f"<tr>{''.join(f'<td>{_cell(value)}</td>' for value in row)}</tr>" for row in rows)
        self._parts.append(f'<div class="scroll"><table><tr>{head}</tr>{body}</table></div>')

    def figure(self, figure: Figure) -> None:
        figure.update_layout(template="plotly_white")
        name = f"figure-{len(self._parts)}"
        self._parts.append(figure.to_html(config=CONFIG, full_html=False, include_plotlyjs=False, div_id=name))

    def html(self) -> str:
        title = escape(self.title)
        return (
            '<!doctype html><html lang="en"><head><meta charset="utf-8">'
            f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">'
            '<meta name="viewport" content="width=device-width, initial-scale=1"><link rel="icon" href="data:,">'
            f"<title>{title}</title><style>{_STYLE}</style><script>{get_plotlyjs()}</script></head>"
            f'<body><h1>{title}</h1><p class="small">Made by GESL Explorer {gesl.__version__}</p>'
            f"{''.join(self._parts)}</body></html>\n"
        )
