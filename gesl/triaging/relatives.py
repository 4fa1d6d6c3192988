"""Do relatives give the answer away? Families of near-copies; or, where there are groups, the items that they share."""

import numpy as np

from gesl.data.dataset import Dataset
from gesl.data.families import near_copies_in_words, near_copy_clusters
from gesl.errors import counted, listed
from gesl.model_selection.measures import commonest_share
from gesl.triaging.pool import Pool
from gesl.triaging.results import Finding, Ref
from gesl.triaging.soundness import copies_of, evidence, numbers

# Points of accuracy that the nearest neighbour loses, and that as a share of its lead over guessing.
_NOTABLE_LOSS, _GRAVE_SHARE = 0.1, 0.5


def _shared_items(data: Dataset, groups: list[str]) -> Finding:
    owners = [(indices, {groups[index]: None for index in indices}) for indices in copies_of(data).values()]
    shared = sorted((one for one in owners if len(one[1]) > 1), key=lambda one: -len(one[1]))
    answer = f"Every split and fold keeps each of the {counted(len({*groups}), 'group')} whole."
    if not shared:
        return Finding("Groups", "fine", f"{answer} No item is in two of them.")
    answer += (
        f" They share {counted(len(shared), 'item')}. That can be real, so these stay, and the breakdown scores seen "
        "and new items apart."
    )
    rows = ((Ref(indices[0]), listed(names), numbers(indices)) for indices, names in shared)
    indices = tuple(sorted(index for own, _ in shared for index in own))
    return Finding("Groups", "note", answer, evidence(("Item", "Groups", "Nos."), rows), indices)


def families(pool: Pool, data: Dataset) -> Finding:
    """How much the nearest neighbour loses when it may not be of an item's own family."""
    if data.groups is not None:
        return _shared_items(data, data.groups)
    count = pool.distances.shape[1]
    distances, labels = pool.distances[:count], np.array(pool.data.required_labels()[:count])
    clusters, limit = near_copy_clusters(count, distances.__getitem__)
    # A class that is all one family has no stranger to be compared with.
    judged = ((labels[:, None] == labels) & (clusters[:, None] != clusters)).any(axis=1)
    if not judged.any():
        return Finding("Families", "fine", "No class falls into families of near-copies.")
    among_kin, among_strangers = (
        float((labels[np.where(units[:, None] == units, np.inf, distances).argmin(axis=1)] == labels)[judged].mean())
        for units in (pool.repeats[:count], clusters)
    )
    loss, within = among_kin - among_strangers, near_copies_in_words(data, limit)
    if loss < _NOTABLE_LOSS:
        return Finding("Families", "fine", "No family of near-copies gives the answer away.")
    answer = (
        f"Items within {within} of one another form families. An item's nearest neighbour has its label "
        f"{among_kin:.0%} of the time, but {among_strangers:.0%} if it must be of another family. So a plain split "
        "flatters every score here, if new items will be of new families. Group by “similar” (--group similar), or by "
        "a column that names the family."
    )
    members = sorted((np.flatnonzero(clusters == one) for one in np.unique(clusters)), key=len, reverse=True)
    rows = (
        (
            pool.refs[own[0]],
            len(own),
            listed(dict.fromkeys(labels[own])),
            numbers(sorted(pool.refs[row].index for row in own)),
        )
        for own in members
        if len(own) > 1
    )
    is_grave = loss >= _GRAVE_SHARE * (among_kin - commonest_share(labels[judged]))
    return Finding(
        "Families", "warning" if is_grave else "note", answer, evidence(("One item", "Items", "Labels", "Nos."), rows)
    )
