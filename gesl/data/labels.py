"""Labels as people type them, and classes grouped or dropped."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from gesl.data.dataset import Dataset
from gesl.errors import InputError, Notice, counted, listed, quoted


def _spelling_key(label: str) -> str:
    # Single letters stay apart: in handwriting data, A and a are two classes.
    if len(letter := label.removesuffix(".")) <= 1:
        return letter
    words = unicodedata.normalize("NFKC", label).removesuffix(".").casefold().split()
    return re.sub(r"^(-?\d+)\.0$|^\+(\d+)$", r"\1\2", " ".join(words))


def merged_spellings(labels: list[str]) -> tuple[list[str], list[Notice]]:
    """Labels under their commonest spelling, and a notice for each class that had several."""
    spellings: dict[str, list[str]] = defaultdict(list)
    for label, _ in Counter(labels).most_common():
        spellings[_spelling_key(unicodedata.normalize("NFC", label))].append(label)
    chosen = {label: found[0] for found in spellings.values() for label in found}
    merges = [f"{listed(map(quoted, found[1:]))} into {quoted(found[0])}" for found in spellings.values() if found[1:]]
    notice = f"Merged spellings of a label: {listed(merges)}. Turn off the merging of labels to keep them apart."
    return [chosen[label] for label in labels], [Notice("changed", notice)] if merges else []


def spelled_like(labels: list[str], classes: Iterable[Any]) -> list[Any]:
    """Labels from another file as the `classes` of a model, where only the spelling differs."""
    exact = {str(name): name for name in classes}
    loose = {_spelling_key(text): name for text, name in exact.items()}
    return [exact.get(label, loose.get(_spelling_key(label), label)) for label in labels]


def check_groups(groups: dict[str, str | None], labels: list[str]) -> None:
    classes = sorted(set(labels))
    if unknown := [name for name in groups if name not in classes]:
        raise InputError(f"There is no class {quoted(unknown[0])}. Choose from: {listed(map(quoted, classes), 12)}.")


def regrouped(data: Dataset, groups: dict[str, str | None]) -> Dataset:
    """Rename classes, and drop those that `groups` maps to None."""
    if not groups or data.labels is None:
        return data
    spelled = spelled_like(data.labels, groups) if data.reading.merge_labels else data.labels
    renamed = [groups.get(label, written) for label, written in zip(spelled, data.labels, strict=True)]
    staying = [index for index, label in enumerate(renamed) if label is not None]
    if not staying:
        raise InputError("Every class is dropped. Keep at least two.")
    notices = list(data.notices)
    if len(staying) < len(data):
        dropped = [quoted(name) for name, group in groups.items() if group is None]
        count = counted(len(data) - len(staying), "item")
        notices.append(Notice("left_out", f"Left out {count} of the class {listed(dropped)}."))
    # A model must remember the way from the file's own labels, through any earlier grouping.
    earlier = {name: None if group is None else groups.get(group, group) for name, group in data.reading.groups.items()}
    return replace(
        data.take(staying),
        labels=[label for label in renamed if label is not None],
        notices=notices,
        reading=replace(data.reading, groups=groups | earlier),
    )
