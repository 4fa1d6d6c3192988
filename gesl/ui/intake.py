"""Bringing data in: uploads and pasted text, the reader's decisions, and grouping classes."""

from collections.abc import Sequence
from typing import Any

import pandas as pd
import streamlit as st

from gesl.data.dataset import Dataset, Layout
from gesl.data.families import SIMILAR
from gesl.data.faults import TableError
from gesl.data.grids import SEPARATORS
from gesl.edit.freeman import DEFAULT_SIZE, MAX_SIZE
from gesl.errors import listed
from gesl.kinds.notations import PARSERS
from gesl.kinds.reading import KIND_NAMES
from gesl.session.session import Session
from gesl.session.versions import PASTED, Origin, Upload
from gesl.ui.blocks import notices, say, this_session
from gesl.ui.frame import section
from gesl.ui.progress import follow
from gesl.ui.roles import options_for, role_picker
from gesl.ui.visits import where_kept
from gesl.ui.widgets import mirrored, uploader

_FORMS = (
    "Tables (CSV, TSV, Excel, JSON, Parquet, ARFF, LIBSVM), lists, sequences (FASTA, FASTQ, alignments), trees "
    "(Newick, NEXUS, treebanks, XML, HTML), pictures, IDX or npz, also in a ZIP or tar."
)
_EXAMPLE = (
    "word,language\nthrough,english\ntoujours,french\nnight,english\nnuit,french\n"
    "always,english\nchateau,french\nweather,english\nbeaucoup,french"
)
_ENCODINGS = ("utf-8", "cp1252", "cp1250", "cp1251", "mac_roman", "utf-16-le", "shift_jis", "gb18030")
_SEPARATOR_NAMES = {sign: name for name, sign in SEPARATORS.items()}
_TITLED = ("FASTA", "FASTQ", "Stockholm")
_YES_OR_NO = {True: "yes", False: "no"}
_WAIT_SECONDS = 0.5
_AUTO = "\0"  # which no column can be named
# After any other change the classes may be others, and a grouping of the old ones would fail.
_KEEP_CLASSES = (
    "tokens",
    "fold_case",
    "threshold",
    "polarity",
    "size",
    "features",
    "missing",
    "item_column",
    "group_by",
)


def uploaded(files: Any) -> tuple[Upload, ...]:
    """In the order in which a folder is read. A browser's order is by chance, and would change the split."""
    return tuple((file.name, file.getvalue()) for file in sorted(files, key=lambda file: file.name.split("/")))


def _read(session: Session, origin: Origin) -> None:
    session.read(origin).ended.wait(_WAIT_SECONDS)


def _paste(session: Session) -> None:
    _read(session, Origin(((PASTED, st.session_state["pasted"].encode(errors="replace")),)))


def intake(session: Session) -> None:
    def take(given: Any) -> None:
        _read(session, Origin(uploaded(given)))

    files, folder, paste = st.tabs(["Upload files", "Upload a folder", "Paste text"])
    for tab, label, many in (
        (files, "Files", True),
        (folder, "A folder with a sub-folder for each class", "directory"),
    ):
        with tab:
            uploader(label, f"upload {many}", take, accept_multiple_files=many, label_visibility="collapsed")
    files.caption(f"{_FORMS} {where_kept()}")
    folder.caption("A folder with one file or one sub-folder for each class.")
    with paste.form("paste", border=False):
        st.text_area(
            "One item and its class on each line",
            height=225,
            placeholder=_EXAMPLE,
            key="pasted",
            persist_state="session",
        )
        st.form_submit_button("Use this text", on_click=_paste, args=(session,))
    with st.container():
        if (job := session.jobs.get("read")) is not None:
            if job.active or job.succeeded:
                follow(job, "read")
            else:
                say(f"{job.error or 'Reading was cancelled.'} The earlier data is still in use.", "error")


class _Options:
    """Widgets for the arguments of `read`. On auto, each shows what the reader decided."""

    def __init__(self, session: Session, origin: Origin) -> None:
        self.session, self.origin = session, origin

    def widget(self, widget: Any, name: str, label: str, usual: Any = None, **options: Any) -> None:
        def store(value: Any) -> None:
            others = {key: old for key, old in self.origin.options.items() if key not in (name, "groups")}
            groups = (
                {"groups": self.origin.options["groups"]}
                if "groups" in self.origin.options and name in _KEEP_CLASSES
                else {}
            )
            _read(self.session, Origin(self.origin.files, others | groups | ({} if value == usual else {name: value})))

        mirrored(
            widget,
            f"read {name} {id(self.origin)} {self.session.draft is None}",
            self.origin.options.get(name, usual),
            store,
            label=label,
            **options,
        )

    def choice(self, name: str, label: str, choices: Sequence[Any], decided: Any, **options: Any) -> None:
        text, asked = options.pop("format_func", str), self.origin.options.get(name, _AUTO)
        automatic = "Auto" if decided is None or asked != _AUTO else f"Auto: {text(decided)}"
        self.widget(
            st.selectbox, name, label, _AUTO, options=list(dict.fromkeys([_AUTO, *choices, asked])), width=210,
            format_func=lambda choice: automatic if choice == _AUTO else text(choice), **options,
        )  # fmt: skip


def _show_layout(session: Session, origin: Origin, layout: Layout, data: Dataset | None) -> None:
    def store(roles: list[str]) -> None:
        has_pixels = data is not None and data.images is not None
        _read(session, Origin(origin.files, options_for(roles, layout, origin.options, has_pixels)))

    if layout.rows:
        section("Columns", "The first rows, as they stand in the file. Click above a column to change its role.")
        role_picker(layout, data is not None, f"roles-{id(origin)}", store)
    if data is not None and session.draft is not None:
        notices(data.notices)
    elif data is not None and layout.summary not in data.notices:
        say(layout.summary, "small")


def reading_options(session: Session) -> None:
    """For the files that were last given, even if they could not be used, so that they can be put right."""
    job = session.jobs.get("read")
    data = session.version.as_read if session.draft is None else job.result.as_read if job and job.result else None
    options = _Options(session, session.draft or session.version.origin)
    refused = job.refusal.layout if job and isinstance(job.refusal, TableError) else Layout()
    layout, kind = (data.layout, data.kind) if data is not None else (refused, None)
    own = not options.origin.demo
    if own:
        _show_layout(session, options.origin, layout, data)
    applies = data.item_kind.options if data is not None else ("tree_format", "decimal")
    if not own and "features" in applies:
        return
    with st.expander("Change how it is read", expanded=bool(job and job.error)):
        with st.container(horizontal=True):
            if own:
                options.choice("kind", "Kind", KIND_NAMES, kind)
            if own and (data is None or layout.columns):
                _table_options(options, layout, "features" not in applies and layout.roles.count("item") < 2)
            elif own and layout.format in _TITLED:
                options.choice("label_column", "Labels from", ("title", "file"), None)
            groupings = [SIMILAR, *(data.columns if data is not None else ())]
            options.choice("group_by", "Keep together in splits", groupings, "repeats", format_func=_grouping_name)
            if own and (data is None or layout.encoding):
                options.choice("encoding", "Encoding", _ENCODINGS, layout.encoding, accept_new_options=True)
            if own and "tree_format" in applies:
                options.choice("tree_format", "Tree notation", list(PARSERS), layout.tree_format)
            if own and "decimal" in applies:
                options.choice(
                    "decimal", "Decimal mark", (".", ","), layout.decimal, format_func={".": "point", ",": "comma"}.get
                )
                options.choice("missing", "Rows with missing cells", ("drop", "fill"), "drop")
            if "polarity" in applies:
                options.choice("polarity", "Ink", ("dark", "light"), None)
                options.widget(
                    st.number_input,
                    "threshold",
                    "Threshold, 0 to 255",
                    value=None,
                    min_value=0,
                    max_value=255,
                    placeholder="Auto: Otsu's",
                    width=210,
                )
                options.widget(
                    st.number_input,
                    "size",
                    "Shrink to, in pixels",
                    DEFAULT_SIZE,
                    min_value=4,
                    max_value=MAX_SIZE,
                    width=210,
                )
        if own and data is not None and "features" in applies and layout.columns and not layout.rows:
            columns = [name for name in layout.columns if name != layout.label_column]
            options.widget(
                st.multiselect,
                "features",
                "Features",
                [],
                options=columns,
                placeholder=f"Auto: {len(data.features):,} columns",
            )
        with st.container(horizontal=True):
            if "tokens" in applies:
                options.widget(st.checkbox, "tokens", "Symbols are whole words", False)
            if "fold_case" in applies:
                options.widget(st.checkbox, "fold_case", "Treat capitals as small letters", False)
            if own and "root_label" in applies:
                options.widget(st.checkbox, "root_label", "The root's label is the class", False)
            if layout.tree_format == "newick":
                about = "Read an underscore as a space, and leave out support values."
                options.widget(st.checkbox, "newick_rules", "Follow Newick's rules for names", True, help=about)
            if own:
                options.widget(st.checkbox, "merge_labels", "Merge labels that differ only in case", True)


def _grouping_name(name: str) -> str:
    return "near-copies" if name == SIMILAR else name


def _table_options(options: _Options, layout: Layout, has_items: bool) -> None:
    typed = {"accept_new_options": not layout.columns}
    if has_items:
        options.choice("item_column", "Item column", layout.columns, layout.item_column, **typed)
    options.choice("label_column", "Label column", layout.columns or ("title", "file"), layout.label_column, **typed)
    options.choice("header", "Header row", (True, False), layout.header, format_func=_YES_OR_NO.get)
    if layout.separator is not None or not layout.columns:
        options.choice("separator", "Separator", list(SEPARATORS), _SEPARATOR_NAMES.get(layout.separator or ""))
        options.choice("quotes", "Quotes enclose cells", (True, False), layout.quotes, format_func=_YES_OR_NO.get)
    if layout.sheets:
        options.choice("sheet", "Sheet", layout.sheets, layout.sheet)


def class_editor(session: Session) -> None:
    origin = session.version.origin
    groups = origin.options.get("groups") or {}
    # A name that only a grouping brought is no class of the file.
    classes = sorted({*groups} | {*session.version.as_read.required_labels()} - {*groups.values()})
    rows = [(name, groups.get(name, name) is not None, groups.get(name) or name) for name in classes]

    with st.expander("Group or drop classes"), st.form("classes", border=False):
        st.caption("Give classes one name to join them. Clear a box to drop that class.")
        table = pd.DataFrame(rows, columns=["Class", "Keep", "Counts as"])
        edited = st.data_editor(table, disabled=["Class"], hide_index=True, key=f"classes {id(origin)}")
        if st.form_submit_button("Apply"):
            wanted = {
                name: (new.strip() or name if isinstance(new, str) else name) if keep else None
                for name, keep, new in edited.itertuples(index=False)
            }
            others = {name: value for name, value in origin.options.items() if name != "groups"}
            changed = any(name != group for name, group in wanted.items())
            _read(session, Origin(origin.files, others | ({"groups": wanted} if changed else {})))
            st.rerun()


def noted_upload(label: str, key: str, *, in_order_given: bool = False, **options: Any) -> tuple[Upload, ...]:
    """The last files given here, even after a page switch, which empties an uploader."""
    notes = this_session().notes

    def note(given: Any) -> None:
        notes[key] = tuple((file.name, file.getvalue()) for file in given) if in_order_given else uploaded(given)

    uploader(label, key, note, accept_multiple_files=True, **options)
    if files := notes.get(key, ()):
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            say(f"In use: {listed(name for name, _ in files)}", "small")
            st.button("Remove", key=f"remove {key}", on_click=notes.pop, args=(key,), type="tertiary")
    return tuple(files)
