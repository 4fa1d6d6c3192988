"""NumPy's own files, read without pickle."""

import io
import re

import numpy as np

from gesl import limits
from gesl.data.arrays import greys, label_texts, look_like_pixels, nameless_vectors
from gesl.data.faults import faults_as
from gesl.data.formats.base import File, Records
from gesl.errors import InputError, listed, quoted


def _are_labels(array: np.ndarray) -> bool:
    one_hot = array.ndim == 2 and array.dtype.kind in "biuf" and bool((array.sum(axis=1) == 1).all())
    return array.ndim == 1 or array.shape[1:] == (1,) or one_hot


def _arrays(content: bytes) -> dict[str, np.ndarray]:
    with faults_as(
        "The NumPy file is damaged, or holds Python objects, which are never unpickled. Save numbers or text."
    ):
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        arrays = {"pictures": loaded} if isinstance(loaded, np.ndarray) else loaded
        return {name: array for name, array in arrays.items() if np.ndim(array) and array.size}


def read_npz(file: File) -> Records:
    arrays, asked = _arrays(file.source.content), file.asked
    if not file.is_alone and len(arrays) == 1 and _are_labels(only := next(iter(arrays.values()))):
        return Records(file, [], label_texts(only))  # for the items in another file
    file.unpacked_size = sum(array.nbytes for array in arrays.values())
    for name in (asked.item_column, asked.label_column):
        if name is not None and name not in arrays:
            raise InputError(f"There is no array {quoted(name)}. Choose from: {listed(arrays)}.")
    stacks = [name for name, array in arrays.items() if array.ndim <= 4 and not _are_labels(array)]
    item = asked.item_column or max(stacks, key=lambda name: arrays[name].size, default="")
    if item not in stacks:
        raise InputError("No array of pictures was found. Save one as pictures × rows × columns.")
    fitting = [name for name, array in arrays.items() if _are_labels(array) and len(array) == len(arrays[item])]
    label = asked.label_column or max(
        fitting, key=lambda name: bool(re.match("(?i)label|y|target", name)), default=None
    )
    if label not in fitting and (label or len(arrays) > len(stacks)):
        raise InputError(
            f"No array holds one label for each of the {len(arrays[item]):,} pictures. Check their lengths."
        )
    file.note_each("left_out", "These arrays were not read:", [name for name in arrays if name not in (item, label)])
    file.decide(columns=tuple(arrays), item_column=item, label_column=label)
    stack = arrays[item]
    limits.check_item_count(len(stack))
    labels, numbers = None if label is None else label_texts(arrays[label]), range(1, len(stack) + 1)
    is_matrix = stack.ndim == 2 and stack.dtype.kind in "biuf"
    if not is_matrix or (not file.must_hold("vectors") and (file.reading.kind or look_like_pixels(stack))):
        return Records(file, greys(stack), labels, numbers, "picture", "bitmaps")
    limits.check_cell_count(stack.size)
    if np.isinf(stack).any():
        raise InputError(f"The array {quoted(item)} holds an infinite number. Mend it, or make it NaN.")
    return Records(file, nameless_vectors(file, stack.astype(float)), labels, numbers, "row", "vectors")
