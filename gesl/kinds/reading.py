"""The rules by which raw values become items and labels."""

from dataclasses import dataclass, field
from typing import Any

from gesl.edit.freeman import DEFAULT_SIZE, check_tracing
from gesl.errors import InputError, check_choice

KIND_NAMES = ("strings", "trees", "bitmaps", "vectors")
MISSING = ("drop", "fill")


@dataclass(frozen=True, kw_only=True)
class Reading:
    """How raw values became items and labels. A model keeps it, so that new files are read in the same way.

    The column names are only tried first in a new file. `groups` renames classes, and drops those it maps to None.
    Vectors are made of the columns named in `features`; a new file without names is matched to `columns` by position.
    Strings and pictures that were put together from several columns have those in `columns`. With `root_label`, a
    tree's root names its class, and is made blank. `newick_rules` reads underscores as spaces and leaves out support
    values; `read` turns it on for trees, unless it is given a reading of trees. The `joined` columns make one item, and
    the `categories` among them are one symbol each. `group_by` names the groups that splits keep whole.

    Examples
    --------
    >>> import io
    >>> gesl.read(io.StringIO("The Cat"), reading=gesl.Reading(tokens=True, fold_case=True)).items
    [['the', 'cat']]
    """

    kind: str | None = None
    tokens: bool = False
    fold_case: bool = False
    merge_labels: bool = True
    groups: dict[str, str | None] = field(default_factory=dict)
    threshold: float | None = None
    polarity: str = "auto"
    size: int = DEFAULT_SIZE
    item_column: str | None = None
    label_column: str | None = None
    features: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    missing: str = "drop"
    root_label: bool = False
    newick_rules: bool = False
    joined: tuple[str, ...] = ()
    categories: tuple[str, ...] = ()
    group_by: str | None = None

    def __post_init__(self) -> None:
        for name in ("features", "columns", "joined", "categories"):
            names = getattr(self, name)
            if not isinstance(names, list | tuple) or not all(isinstance(one, str) for one in names):
                raise InputError(f"{name} must be a list of names.")
            object.__setattr__(self, name, tuple(names))  # JSON gives a list
        if not isinstance(self.group_by, str | None):
            raise InputError("group_by must be a column's name, or “similar”.")
        check_choice("missing", self.missing, MISSING)
        if self.kind is not None:
            check_choice("kind", self.kind, KIND_NAMES)
        check_tracing(self.threshold, self.polarity, self.size)
        if not isinstance(self.groups, dict):
            raise InputError("groups must map each class to its new name, or to None to drop it.")

    @property
    def tracing(self) -> dict[str, Any]:
        return {"threshold": self.threshold, "polarity": self.polarity, "size": self.size}
