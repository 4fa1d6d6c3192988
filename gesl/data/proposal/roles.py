"""What a proposal says."""

from dataclasses import dataclass
from typing import Literal, NoReturn

from gesl.data.tables import Table
from gesl.errors import InputError, quoted


@dataclass(frozen=True)
class Roles:
    """An item is one `cell`, several that are `joined`, a vector `packed` in one cell, or a column for each of its
    `symbols`, `numbers` or `pixels`. Several columns of labels are one-hot. `is_named` says that the header left no
    doubt about the items.
    """

    form: Literal["cell", "joined", "packed", "symbols", "numbers", "pixels"]
    items: list[int]
    labels: list[int]
    kind: str | None = None
    is_named: bool = False


def ask_which(table: Table, what: str, rivals: list[list[int]], mend: str) -> NoReturn:
    names = [
        quoted(table.names[one[0]]) if len(one) == 1 else f"the one-hot columns {table.title(one)}" for one in rivals
    ]
    last = names[-1] if len(names) < 6 else "another"
    raise InputError(f"The {what} may be in {', '.join(names[:-1][:4])} or {last}. {mend}")
