"""Arrays as pictures, vectors and labels."""

import math

import numpy as np

from gesl import limits
from gesl.data.formats.base import File
from gesl.data.names import column_numbers, numbered_features
from gesl.edit.freeman import to_grey
from gesl.errors import InputError
from gesl.kinds.vectors import in_training_order
from gesl.work import report


def look_like_pixels(rows: np.ndarray) -> bool:
    """Whether flat rows are square pictures: large enough, and of whole shades or with much plain paper."""
    side = math.isqrt(rows.shape[1])
    if side < 8 or side * side != rows.shape[1]:
        return False
    shades, counts = np.unique(rows[:50], return_counts=True)
    return bool(
        np.isin(shades[~np.isnan(shades)], range(256)).all() or (side >= 16 and 4 * counts.max() > counts.sum())
    )


def greys(stack: np.ndarray) -> list[np.ndarray]:
    """An array of pictures, each flat and square or with rows and columns."""
    if not stack.size:
        raise InputError("The array of pictures is empty. Give one that holds some.")
    if stack.ndim == 2:
        if (side := math.isqrt(stack.shape[1])) ** 2 != stack.shape[1]:
            raise InputError(f"Rows of {stack.shape[1]:,} values make no square picture. Save them with their shape.")
        stack = stack.reshape(len(stack), side, side)
    if stack.ndim == 4 and stack.shape[1] in (1, 3) and stack.shape[3] > 4:
        stack = np.moveaxis(stack, 1, 3)
    limits.check_item_count(len(stack))
    limits.check_picture_size(stack.shape[2], stack.shape[1])
    pictures: list[np.ndarray] = []
    for picture in stack:
        if len(pictures) % 500 == 0:
            report("Reading pictures", len(pictures) / len(stack))
        pictures.append(to_grey(picture))
    return pictures


def label_texts(array: np.ndarray) -> list[str]:
    if array.ndim == 2:
        array = array[:, 0] if array.shape[1] == 1 else array.argmax(axis=1)
    if array.dtype.kind == "f":
        return ["" if math.isnan(label) else f"{label:.15g}" for label in array.tolist()]
    return [label.decode(errors="replace") if isinstance(label, bytes) else str(label) for label in array.tolist()]


def nameless_vectors(file: File, matrix: np.ndarray) -> list[np.ndarray]:
    """The rows of a bare matrix, with the features that the model or the user asks for."""
    limits.check_item_size(matrix.shape[1], "features")
    file.bare_columns = names = numbered_features(matrix.shape[1])
    if file.reading.features:
        chosen = in_training_order(len(names), file.reading)
    else:
        chosen = column_numbers(file.asked.features, names) or list(range(len(names)))
    file.decide(features=file.reading.features or tuple(names[at] for at in chosen))
    return list(matrix[:, chosen])
