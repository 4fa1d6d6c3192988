"""Trees whose root names their class, and what a user should know of the trees that were read."""

import re
from dataclasses import replace

from gesl.data.dataset import Dataset
from gesl.data.formats.base import Records
from gesl.errors import Notice, listed, located, quoted
from gesl.kinds import to_item
from gesl.kinds.reading import Reading

# What Newick's rules change, outside quotes and comments.
_NEWICK_CHANGES = {r"\)\s*\d[-\d./eE%]*\s*[:,);]": "left out support values", "_": "read underscores as spaces"}
_QUOTED_OR_COMMENT = re.compile(r"""'[^']*'|"[^"]*"|\[[^\]]*\]""")


def label_by_roots(contents: list[Records], reading: Reading) -> None:
    as_written = replace(reading, root_label=False, fold_case=False, newick_rules=False)
    for records in contents:
        records.labels = []
        for index, value in enumerate(records.values):
            with located(records.file.source.name + records.place(index)):
                root = "" if value == "" else to_item(value, as_written, records.file.layout.tree_format).labels[0]
            records.labels.append(root)


def tree_notices(contents: list[Records], data: Dataset) -> list[Notice]:
    notices = []
    newick = [value for one in contents if one.file.layout.tree_format == "newick" for value in one.values[:200]]
    text = _QUOTED_OR_COMMENT.sub("", "".join(map(str, newick))) if data.reading.newick_rules else ""
    if changes := [change for pattern, change in _NEWICK_CHANGES.items() if re.search(pattern, text)]:
        mend = "To keep the names as written, turn the rules off (--no-newick-rules)."
        notices.append(Notice("changed", f"By Newick's rules, {' and '.join(changes)}. {mend}"))
    roots = sorted({tree.labels[0] for tree in data.items})
    if data.labels is None and contents[0].file.wants_labels and all(roots) and 1 < len(roots) < len(data):
        offer = "If those are the classes, take the labels from the roots (--root-label)."
        notices.append(
            Notice("assumed", f"The trees have no labels, but their roots are {listed(map(quoted, roots))}. {offer}")
        )
    if data.reading.root_label and data.labels and any({*data.labels} & {*tree.labels} for tree in data.items[:200]):
        notices.append(
            Notice("weak", "Nodes below the roots bear the classes' names too, and may give the class away.")
        )
    return notices
