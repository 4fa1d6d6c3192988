"""Is the data sound? Balance, repeats, clashing labels and leaks."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import islice

import numpy as np

from gesl.data.dataset import Dataset
from gesl.edit.items import identity_of
from gesl.errors import counted, listed, quoted
from gesl.triaging.pool import Pool
from gesl.triaging.results import Evidence, Finding, Level, Ref, Soundness

_MOST_ROWS = 200

_RARE_CLASS = 5
_UNEVEN, _LOPSIDED = 3, 10
_MANY_REPEATS = 0.05
_MANY_NEAR_REPEATS = 0.25


def evidence(columns: Sequence[str], rows: Iterable[tuple[object, ...]]) -> Evidence:
    return Evidence(tuple(columns), tuple(islice(rows, _MOST_ROWS)))


def numbers(indices: Iterable[int]) -> str:
    return listed(index + 1 for index in indices)


def soundness(findings: list[Finding]) -> Soundness:
    """Warnings first."""
    warnings, notes = ([one.check.lower() for one in findings if one.level == level] for level in ("warning", "note"))
    answer = f"Not quite. Look into: {', '.join(warnings)}." if warnings else "Yes. No check found a fault."
    if notes:
        answer += f" Worth knowing: {', '.join(notes)}."
    return Soundness(answer, sorted(findings, key=lambda one: ("warning", "note", "fine").index(one.level)))


def balance(data: Dataset) -> Finding:
    labels = data.required_labels()
    sizes = Counter(labels).most_common()
    (largest, most), (smallest, fewest) = sizes[0], sizes[-1]
    members: dict[str, list[Ref | str]] = defaultdict(list)
    for index, label in enumerate(labels):
        members[label].append(Ref(index))
    rows = ((label, size, f"{size / len(data):.1%}", *[*members[label][:3], "", ""][:3]) for label, size in sizes)
    table = evidence(("Class", "Items", "Share", "First", "Second", "Third"), rows)
    if rare := {label: size for label, size in sizes if size < _RARE_CLASS}:
        answer = (
            f"Too rare to learn, with fewer than {_RARE_CLASS} items: {listed(map(quoted, rare), 3)}. "
            "Add items, mend the spelling, or leave such a class out."
        )
        return Finding("Class balance", "warning", answer, table, tuple(i for i, y in enumerate(labels) if y in rare))
    if most < _UNEVEN * fewest:
        each = f"{most:,}" if most == fewest else f"{fewest:,} to {most:,}"
        return Finding("Class balance", "fine", f"The {len(sizes):,} classes hold {each} items each.", table)
    answer = (
        f"{quoted(largest)} has {most / fewest:,.0f} times the items of {quoted(smallest)}. Always answering with it "
        f"is right {most / len(data):.1%} of the time, so accuracy says little about the small classes."
    )
    return Finding("Class balance", "warning" if most >= _LOPSIDED * fewest else "note", answer, table)


def copies_of(data: Dataset) -> dict[Hashable, list[int]]:
    copies = defaultdict(list)
    for index, item in enumerate(data.items):
        copies[identity_of(item)].append(index)
    return dict(copies)


def _within_groups(data: Dataset, copies: dict[Hashable, list[int]]) -> Iterable[list[int]]:
    """An item that two groups share is no repeat."""
    if data.groups is None:
        return copies.values()
    parted = defaultdict(list)
    for item, indices in copies.items():
        for index in indices:
            parted[item, data.groups[index]].append(index)
    return parted.values()


def repeats(data: Dataset, copies: dict[Hashable, list[int]]) -> Finding:
    """`indices` are the later copies, so that dropping them leaves one of each."""
    groups = sorted((group for group in _within_groups(data, copies) if len(group) > 1), key=len, reverse=True)
    if not groups:
        return Finding("Repeats", "fine", f"No item is repeated{' within a group' if data.groups else ''}.")
    later = tuple(sorted(index for group in groups for index in group[1:]))
    answer = (
        f"Copies of an earlier {data.item_kind.noun} make up {len(later):,} of the "
        f"{len(data):,} items. Triage keeps copies in one fold, but a plain random split would flatter any model."
    )
    table = evidence(("Item", "Copies", "Nos."), ((Ref(group[0]), len(group), numbers(group)) for group in groups))
    return Finding("Repeats", "warning" if len(later) >= _MANY_REPEATS * len(data) else "note", answer, table, later)


def clashes(data: Dataset, copies: dict[Hashable, list[int]]) -> Finding:
    labels = data.required_labels()
    groups = [group for group in copies.values() if any(labels[index] != labels[group[0]] for index in group)]
    if not groups:
        return Finding("Clashing labels", "fine", "No item has two labels.")
    answer = f"Two or more labels are given to {counted(len(groups), 'item')}. No model can get every copy right."
    rows = ((Ref(group[0]), listed(dict.fromkeys(labels[i] for i in group)), numbers(group)) for group in groups)
    indices = tuple(sorted(index for group in groups for index in group))
    return Finding("Clashing labels", "warning", answer, evidence(("Item", "Labels", "Nos."), rows), indices)


def leaks(data: Dataset, copies: dict[Hashable, list[int]], test: Dataset) -> Finding:
    """`indices` are the training items that are also in the test file."""
    found = {at: group for at, item in enumerate(test.items) if (group := copies.get(identity_of(item)))}
    if not found:
        return Finding("Leaks", "fine", "No test item is also in the training file.")
    labels, test_labels = data.required_labels(), test.required_labels()
    answer = (
        f"The training file also holds {len(found):,} of the {len(test):,} test items, which flatters the test "
        "accuracy, unless new data will repeat items as often. The breakdown scores seen and new items apart."
    )
    rows = ((Ref(at, True), at + 1, test_labels[at], group[0] + 1, labels[group[0]]) for at, group in found.items())
    table = evidence(("Item", "Test no.", "Test label", "Training no.", "Training label"), rows)
    return Finding("Leaks", "warning", answer, table, tuple(sorted({i for group in found.values() for i in group})))


def near_repeats(pool: Pool) -> Finding:
    width = pool.distances.shape[1]
    apart = np.where(pool.repeats[:, None] == pool.repeats[:width], np.float32(np.inf), pool.distances)
    nearest, distances = apart.argmin(axis=1), apart.min(axis=1)
    limits, rule = pool.data.item_kind.near_limits(pool.data.items, nearest, distances)
    rows = np.flatnonzero(np.isfinite(distances) & (distances <= limits))
    if not len(rows):
        return Finding("Near-repeats", "fine", f"No two different items are within {rule} of each other.")

    refs, labels = pool.refs, pool.data.required_labels()
    pairs = {(min(row, other), max(row, other)): distances[row] for row, other in zip(rows, nearest[rows], strict=True)}
    ordered = sorted(pairs, key=lambda pair: (labels[pair[0]] == labels[pair[1]], pairs[pair], pair))
    answer = f"Of {len(refs):,} items, {len(rows):,} {'is' if len(rows) == 1 else 'are'} within {rule} of another."
    if clashing := sum(labels[a] != labels[b] for a, b in pairs):
        answer += f" The labels differ in {counted(clashing, 'such pair')}."
    if leaking := sum(refs[row].in_test for row in rows):
        answer += f" The test file holds {leaking:,} of them, each close to a training item."
    many = (
        pool.data.groups is None and max(len(rows) / len(refs), leaking / max(1, len(pool.test))) >= _MANY_NEAR_REPEATS
    )
    level: Level = "warning" if many else "note"
    if many:
        answer += " So many flatter any accuracy, if new items will be less familiar."
    sides = [(_place(ref), ref, label) for ref, label in zip(refs, labels, strict=True)]
    cells = ((*sides[a], *sides[b], f"{pairs[a, b]:.3g}") for a, b in ordered)
    table = evidence(("No.", "Item", "Label", "Other no.", "Other item", "Other label", "Distance"), cells)
    indices = tuple(sorted(refs[row].index for row in rows if not refs[row].in_test))
    return Finding("Near-repeats", level, answer, table, indices)


def _place(ref: Ref) -> str:
    return f"test {ref.index + 1}" if ref.in_test else str(ref.index + 1)
