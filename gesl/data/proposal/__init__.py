"""The one place where a table's layout is proposed: which columns hold the labels and the items, and in what form.

What the user asks for comes first, then what a model remembers, then the columns' names, and last their cells.
Where the cells leave two readings, the user is asked.
"""

from dataclasses import replace

from gesl.data.formats.base import File
from gesl.data.grids import Grid
from gesl.data.names import column_number, column_numbers
from gesl.data.proposal.classes import asked_labels, named_labels
from gesl.data.proposal.features import number_roles
from gesl.data.proposal.pixels import pixel_roles
from gesl.data.proposal.roles import Roles
from gesl.data.proposal.text import cell_roles, joined_roles, symbol_roles
from gesl.data.tables import Table
from gesl.errors import InputError, counted, quoted
from gesl.kinds import KINDS


def table_in(file: File, grid: Grid) -> Table:
    asked, reading = file.asked, file.reading
    expected = (asked.item_column, asked.label_column, reading.item_column, reading.label_column)
    several = (*asked.features, *asked.joined, *reading.joined, *(reading.features or reading.columns))
    return Table(file, grid, asked.header, (*expected, *several))


def propose(table: Table, item: int | None = None) -> Roles:
    """`item` is the column of the items, if that is known."""
    file, asked = table.file, table.file.asked
    if item is None and asked.item_column is not None:
        item = column_number(asked.item_column, table.names)
    stated = _stated_kind(table)
    joined = () if stated or item is not None else asked.joined or file.reading.joined
    chosen, labels = column_numbers(joined or asked.features, table.names), asked_labels(table)
    if item is None and len(chosen) == 1 and file.must_hold("strings"):
        item = chosen.pop()
    table.show_roles([item] if item is not None else chosen, labels or [])
    if item in (labels or ()):
        raise InputError("The items and the labels are in the same column. Choose two different ones.")
    if both := {*chosen} & {*(labels or ())}:
        raise InputError(
            f"{quoted(table.names[min(both)])} holds the labels, and cannot be a feature too. Choose again."
        )
    is_asked = labels is not None and (item is not None or bool(chosen))
    if labels is None:
        labels = named_labels(table, [at for at in table.candidates() if at != item and at not in chosen])
    roles = joined_roles(table, labels, chosen) if joined else None
    if item is None and not stated and not joined:
        roles = (
            pixel_roles(table, labels, chosen)
            or symbol_roles(table, labels, chosen)
            or number_roles(table, labels, chosen)
        )
    roles = roles or cell_roles(table, item, labels, stated)
    if not file.wants_labels:
        roles = replace(roles, labels=[])
    table.show_roles(roles.items, roles.labels)

    used = {*roles.items, *roles.labels}
    unused = [at for at in range(len(table.names)) if at not in used and any(row[at] != "" for row in table.rows)]
    unnamed = [quoted(table.names[at]) for at in unused if table.is_spare(at)]
    file.note_each("left_out", f"Left out {counted(len(unnamed), 'unnamed column')}:", unnamed)
    # Nothing was chosen if each column's name, or the user, gave its role.
    is_evident = roles.is_named and not (unused and file.wants_labels) and (labels is not None or not roles.labels)
    if not (stated or is_asked or is_evident or len(table.names) == 1):
        file.note("assumed", file.layout.summary)
    return roles


def _stated_kind(table: Table) -> str | None:
    """The tables that `gesl convert` writes say what their items are."""
    if table.names[:3] != ["label", "kind", "item"]:
        return None
    kinds = {*map(str, table.cells(1))}
    return kinds.pop() if len(kinds) == 1 and kinds <= KINDS.keys() else None
