"""A set of files to the records of those that hold items, each with the labels that the set gives it."""

import re

import numpy as np

from gesl import limits
from gesl.data.dataset import Layout
from gesl.data.files import FASTA, FASTQ, HTML, PICTURES, XML, file_records
from gesl.data.formats.base import File, Records
from gesl.data.label_tables import LABEL_TABLE_ENDINGS, Directory, label_from_table
from gesl.data.labelling import label_by_names, with_label_arrays
from gesl.errors import InputError, Notice, counted, listed, located, quoted
from gesl.work import report

_ABOUT_THE_DATA = re.compile(r"(?i)readme|licen[cs]e|copying")
_NAMED_ITEM_ENDINGS = (*FASTA.endings, *FASTQ.endings, *HTML.endings, *XML.endings)


def _records_or_fault(file: File, has_company: bool) -> Records:
    """A damaged picture among others is one row that cannot be read."""
    try:
        return file_records(file)
    except InputError as error:
        if not (file.is_lenient and has_company and PICTURES.fits(file)):
            raise
        return Records(file, [np.zeros((1, 1), np.uint8)], kind="bitmaps", faults={0: str(error)})


def _read_each(files: list[File], held: int = 0) -> dict[File, Records]:
    contents: dict[File, Records] = {}
    for file in files:
        report("Reading files", len(contents) / len(files))
        with located(file.source.name):
            contents[file] = _records_or_fault(file, has_company=len(files) > 1)
            limits.check_unpacked_size(held := held + file.unpacked_size)
    return contents


def _strays(files: list[File]) -> list[File]:
    """What lies among pictures, or tells about the data."""
    if 2 * sum(map(PICTURES.fits, files)) > len(files):
        return [file for file in files if not PICTURES.fits(file)]
    about = [file for file in files if _ABOUT_THE_DATA.match(file.source.path.name)]
    return about if len(about) < len(files) else []


def _label_tables(files: list[File], contents: list[Records]) -> list[File]:
    """Those of the files that label the items."""
    candidates = [file for file in files if file.source.suffix in LABEL_TABLE_ENDINGS]
    if not contents or not candidates:
        return []
    directory, tables = Directory(contents), []
    for file in candidates:
        asked, reading = file.asked, file.reading
        with located(file.source.name):
            if label_from_table(file, directory):
                tables.append(file)
            else:  # it may hold items of its own
                file.asked, file.reading, file.layout, file.notices = asked, reading, Layout(), []
    for records in contents if tables else ():
        records.labels = records.labels or [""] * len(records.values)
        shown = tables[0].layout
        records.file.decide(columns=shown.columns, rows=shown.rows, roles=shown.roles, label_column=shown.label_column)
    return tables


def gather(files: list[File], name: str) -> tuple[list[Records], list[Notice]]:
    if not files:
        raise InputError(f"{name or 'data'}: there are no files to read. Give some that hold items.")
    strays = set(_strays(files))
    named = [file for file in files if PICTURES.fits(file) or file.source.suffix in _NAMED_ITEM_ENDINGS]
    read = _read_each([file for file in named if file not in strays])
    tables = _label_tables([file for file in files if file not in read], list(read.values()))
    others = [file for file in files if file not in read and file not in tables]
    with_items = [file for file in others if file not in strays]
    for file in with_items:
        file.is_alone = len(with_items) + len(read) == 1
    read |= _read_each(with_items, sum(file.unpacked_size for file in read))

    notices = [notice.about(table.source.path.name) for table in tables for notice in table.notices]
    if unread := [file.source.path.name for file in others if file in strays]:
        notices.append(Notice("left_out", f"Left out {counted(len(unread), 'file')} with no data: {listed(unread)}."))
    if guessed := [file.source.path.name for file in files if file.source.name_is_guessed]:
        mend = "If it looks wrong, name the encoding, or pack the files again."
        notices.append(
            Notice("assumed", f"The archive's names are not Unicode, and one was read as {quoted(guessed[0])}. {mend}")
        )
    with located(name):
        contents = with_label_arrays([read[file] for file in files if file in read])
        limits.check_item_count(sum(len(records.values) for records in contents))
        if files[0].wants_labels and not files[0].reading.root_label:
            notices += label_by_names(contents)
    return contents, notices
