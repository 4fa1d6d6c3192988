"""Tables whose items are strings or trees: in one column, or with a column for each symbol."""

from gesl.data.names import ITEM_RANKING, VAGUE_ITEM_NAMES, folded
from gesl.data.proposal.classes import one_of, rivals_beside_text
from gesl.data.proposal.roles import Roles, ask_which
from gesl.data.tables import Table
from gesl.errors import InputError


def _named_item(table: Table, among: list[int]) -> int | None:
    names = [name for name in ITEM_RANKING if name not in VAGUE_ITEM_NAMES]
    return table.named([table.file.reading.item_column, *names], among)


def symbol_roles(table: Table, labels: list[int] | None, chosen: list[int]) -> Roles | None:
    """If the user chose several columns for a string, or most columns hold one letter."""
    file, columns = table.file, table.columns
    if file.rules_out("strings"):
        return None
    others = [at for at in table.candidates() if at not in (labels or ())]
    symbols = chosen or table.remembered_columns()
    is_guess = not symbols
    if is_guess:
        symbols = [at for at in others if columns[at].letters]
        if (
            len(symbols) < 3 + (labels is None)
            or 2 * len(symbols) <= len(others)
            or _named_item(table, others) is not None
        ):
            return None
    if labels is None:
        rivals = rivals_beside_text(table, [at for at in others if at not in symbols], symbols[0])
        ends = [at for at in (symbols[-1], symbols[0]) if is_guess and not rivals]
        # A class may be one letter too. It shows if that is no letter of the items.
        inner = {cell for row in table.rows[:2_000] for cell in (row[at] for at in symbols[1:-1])}
        apart = [at for at in ends if inner.isdisjoint(table.cells(at))]
        unsure = ends if file.wants_labels and file.is_alone else []
        labels = one_of(table, rivals or [[at] for at in apart or unsure])
    return Roles("symbols", [at for at in symbols if at not in labels], labels, "strings")


def joined_roles(table: Table, labels: list[int] | None, items: list[int]) -> Roles:
    if labels is None:
        labels = one_of(
            table, rivals_beside_text(table, [at for at in table.candidates() if at not in items], items[0])
        )
    return Roles("joined", items, labels, "strings", is_named=True)


def _likely_item(table: Table, among: list[int]) -> int:
    """Trees, or else the text that varies. A name or a remark beside it is much shorter."""
    columns = table.columns
    full = [at for at in among if not table.is_sparse(at)] or among
    texts = [at for at in full if columns[at].codes or not columns[at].numeric] or full
    varied = [at for at in texts if table.holds_trees(at)] or [
        at for at in texts if 2 * columns[at].distinct > columns[at].filled
    ]
    sizes = {at: columns[at].length if varied else columns[at].distinct for at in varied or texts}
    best = max(sizes, key=sizes.__getitem__)
    vague = [at for at in sizes if folded(table.written_names[at]) in VAGUE_ITEM_NAMES]
    rivals = [at for at in sizes if at == best or at in vague or 2 * sizes[at] > sizes[best]]
    if len(rivals) > 1 and vague != [best]:
        mend = "Choose the item column (--item-column), or give that for each of several to join them."
        ask_which(table, "items", [[at] for at in rivals], mend)
    return best


def cell_roles(table: Table, item: int | None, labels: list[int] | None, stated: str | None) -> Roles:
    file, columns = table.file, table.columns
    free = [at for at in table.candidates() if at not in (labels or ())]
    item = _named_item(table, free) if item is None else item
    is_named = item is not None or (len(free) == 1 and table.has_header)
    if item is None and not free:
        if not labels or table.has_header:
            raise InputError("There is only a column of labels. Add one with the items, or choose another separator.")
        item, labels = labels[0], []
    if item is None:
        repeating = [
            at for at in free if columns[at].repeats and not table.holds_trees(at) and labels is None and len(free) > 1
        ]
        classes = min(
            repeating,
            key=lambda at: (columns[at].distinct == 1 and len(free) > 2, columns[at].distinct, columns[at].length),
            default=None,
        )
        item = _likely_item(table, [at for at in free if at != classes])
    if labels is None:
        table.show_roles([item], [])
        labels = one_of(table, rivals_beside_text(table, [at for at in free if at != item], item))
    if (file.reading.kind or stated) == "vectors" or (
        not stated and file.may_hold("vectors") and table.holds_number_lists(item)
    ):
        return Roles("packed", [item], labels, "vectors", is_named)
    return Roles("cell", [item], labels, stated, is_named)
