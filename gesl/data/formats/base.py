"""What a format's reader is given, and what it gives back."""

import codecs
import io
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from gesl import limits
from gesl.data.dataset import Layout
from gesl.data.faults import faults_as
from gesl.data.sources import Source
from gesl.errors import Code, InputError, Notice, listed, quoted
from gesl.kinds.reading import Reading
from gesl.work import report

EMPTY_FILE = "The file is empty. Give one that holds items."


@dataclass(eq=False)
class File:
    """A file being read: what was asked of it, and the `layout` and `notices` that grow as it is read."""

    source: Source
    asked: Layout
    reading: Reading = field(default_factory=Reading)
    wants_labels: bool = True
    # Whether a row that cannot be read is marked, where it would else be refused.
    is_lenient: bool = False
    is_alone: bool = True
    layout: Layout = field(default_factory=Layout)
    notices: list[Notice] = field(default_factory=list)
    # What an item is put together from, where a model needs more than the layout's columns to find it again.
    bare_columns: tuple[str, ...] = ()
    # Where a small file holds much more than its bytes.
    unpacked_size: int = 0

    def decide(self, **choices: Any) -> None:
        self.layout = replace(self.layout, **choices)

    def note(self, code: Code, text: str) -> None:
        self.notices.append(Notice(code, text))

    def note_each(self, code: Code, lead: str, values: Sequence[object], ending: str = ".") -> None:
        """One notice that lists the values, if there are any."""
        if values:
            self.note(code, f"{lead} {listed(values)}{ending}")

    def must_hold(self, kind: str) -> bool:
        return self.reading.kind == kind

    def rules_out(self, kind: str) -> bool:
        return self.reading.kind not in (None, kind)

    def may_hold(self, kind: str) -> bool:
        return self.must_hold(kind) or not (self.reading.kind or self.reading.tokens)

    @cached_property
    def text(self) -> str:
        """The content in NFC, with plain line ends."""
        content, encoding = self.source.content, self.asked.encoding
        if content in (b"", codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE):
            raise InputError(EMPTY_FILE)  # Beautiful Soup would log a failure
        if encoding is None and content.decode(errors="replace").encode() == content:
            text, encoding = content.decode("utf-8-sig"), "utf-8"
        elif encoding is None:
            from bs4 import UnicodeDammit  # slow to load

            decoded = UnicodeDammit(content, user_encodings=["utf-8", "cp1252"])
            text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
            if not encoding.startswith(("utf", "ascii")):
                mend = "If it looks wrong, name the encoding."
                self.note("assumed", f"The text is not Unicode, and was read as {encoding}. {mend}")
        else:
            with faults_as(f"This is not text in {quoted(encoding)}. Name another encoding."):
                text = content.decode(encoding).removeprefix("\ufeff")
        if "\0" in text:
            raise InputError(
                "This is not a kind of file that can be read: it holds zero bytes. "
                "Save it as CSV in UTF-8, or name its encoding, such as utf-16-le."
            )
        if not text.strip():
            raise InputError(EMPTY_FILE)
        self.decide(encoding=encoding)
        return unicodedata.normalize("NFC", text.replace("\r\n", "\n").replace("\r", "\n"))

    @cached_property
    def start(self) -> str:
        """Enough of the text to tell its format by."""
        return self.text.lstrip()[:100_000]

    def lines(self) -> Iterator[tuple[int, str]]:
        """Each line that is not blank, trimmed, with its number."""
        limits.check_lines(self.text)
        for number, line in enumerate(io.StringIO(self.text), 1):
            if number % 2_000 == 0:
                report("Reading rows")
            if trimmed := line.strip():
                yield number, trimmed


@dataclass(eq=False)
class Records:
    """What one file holds, before it becomes items: text, token lists, JSON values, trees, pictures or vectors.

    `kind` is None where only the values can tell.
    """

    file: File
    values: list[Any]
    labels: list[str] | None = None
    numbers: Sequence[int] | None = None
    unit: str = "line"
    kind: str | None = None
    # Of sequences: the names by which a table may label them, and the labels that their titles would give.
    ids: list[str] | None = None
    titles: list[str] | None = None
    titles_are_prose: bool = False
    # Of a table: its columns as written, those that have a role, and the number at which its rows could begin.
    columns: dict[str, list[Any]] = field(default_factory=dict)
    item_names: tuple[str, ...] = ()
    label_name: str | None = None
    first_number: int = 1
    # Why a record cannot be read, by its index.
    faults: dict[int, str] = field(default_factory=dict)

    def place(self, index: int) -> str:
        return "" if self.numbers is None else f", {self.unit} {self.numbers[index]}"
