"""Groups of items that must stay on one side of every split: by a column, or as clusters of near-copies."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gesl.config import check_work
from gesl.data.dataset import Dataset
from gesl.data.names import column_number, folded
from gesl.errors import InputError, Notice, check_number, counted, quoted
from gesl.work import report, spans, watch_as

SIMILAR = "similar"

_BLOCK_CELLS = 4_000_000
# Near-copies are within this share of the usual distance, or less if one cluster would then pass the second share.
_NEAR_SHARE, _LARGEST_SHARE = 0.45, 0.1
_STAGE = "Finding near-copies"


def near_copy_clusters(
    count: int, distances_from: Callable[[slice], np.ndarray], limit: float | None = None
) -> tuple[np.ndarray, float]:
    """Each item's cluster, by single linkage, and the distance within which items were linked.

    `distances_from` gives those from a run of the items to all of them. Only a spanning forest is kept.
    """
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components, minimum_spanning_tree

    forest, is_whole, reach = coo_array((count, count)), True, limit
    for rows in spans(count, max(1, _BLOCK_CELLS // count)):
        with watch_as(_STAGE, rows.start / count, rows.stop / count):
            report(_STAGE)
            distances = distances_from(rows)
        is_whole &= bool((distances[0] % 1 == 0).all())
        reach = _NEAR_SHARE * float(np.median(distances)) if reach is None else reach
        near, others = np.nonzero(distances <= reach)
        # Lengths are raised by 1, since a sparse graph takes 0 for no link.
        ends = np.array([near + rows.start, others], np.int32)  # an older SciPy's graphs take no wider indices
        links = coo_array((distances[near, others] + 1.0, ends), (count, count))
        forest = minimum_spanning_tree(forest.maximum(links))
    assert reach is not None
    while True:
        reach = int(reach) if is_whole else float(f"{reach:.2g}") if limit is None else reach
        forest.data[forest.data > reach + 1] = 0
        forest.eliminate_zeros()
        clusters = connected_components(forest, directed=False)[1]
        if limit is not None or reach < 1e-6 or np.bincount(clusters).max() <= max(_LARGEST_SHARE * count, 30):
            return clusters, reach
        reach *= 0.85


def near_copies_in_words(data: Dataset, limit: float) -> str:
    return counted(int(limit), "edit") if data.item_kind.has_edits else f"a scaled distance of {limit:g}"


def _by_similarity(data: Dataset, asked: str) -> Dataset:
    try:
        limit = check_number("The distance", float(asked), closed=True) if asked else None
    except ValueError:
        raise InputError(f"The distance is {quoted(asked)}. Give a number of edits, as in similar:2.") from None
    kind = data.item_kind
    check_work(_STAGE, kind.pair_work(data.items) * len(data) ** 2, 0, "Group by a column, or use fewer items.")
    measure = kind.measure_among(data.items)
    clusters, limit = near_copy_clusters(len(data), lambda rows: measure(data.items[rows], data.items), limit)
    sizes = np.bincount(clusters)
    text = (
        f"Items within {near_copies_in_words(data, limit)} of one another form {counted(len(sizes), 'group')}, "
        f"of up to {counted(sizes.max(), 'item')}."
    )
    groups, notices = (
        [f"family {cluster + 1}" for cluster in clusters.tolist()],
        [*data.notices, Notice("assumed", text)],
    )
    return replace(data, groups=groups, reading=replace(data.reading, group_by=f"{SIMILAR}:{limit:g}"), notices=notices)


def grouped(data: Dataset, *, is_asked: bool) -> Dataset:
    """By the reading's `group_by`. A column that a model only remembers may be missing."""
    wanted, source = data.reading.group_by, data.source
    if wanted is None or source is None or data.labels is None:
        return data
    names = list(source.columns)
    if wanted.partition(":")[0] == SIMILAR and wanted not in names:
        return _by_similarity(data, wanted.partition(":")[2])
    if not is_asked and folded(wanted) not in map(folded, names):
        return data
    name = names[column_number(wanted, names)]
    if name == source.label_name:
        raise InputError(
            f"{quoted(name)} holds the labels, so no class would be on both sides. Group by another column."
        )
    cells = [str(source.columns[name][row]).strip() for row in data.row_numbers]
    blank = [
        Notice("assumed", f"No {quoted(name)} is given for {counted(cells.count(''), 'item')}, which form one group.")
    ]
    return replace(
        data, groups=cells, reading=replace(data.reading, group_by=name),
        notices=[*data.notices, *(blank if "" in cells else ())],
    )  # fmt: skip
