"""Image files, MNIST's IDX files and NumPy arrays to grey pictures."""

import io
import math
import re
import struct
import warnings
from dataclasses import replace
from tokenize import TokenError

import numpy as np
from PIL import Image

from gesl import limits
from gesl.data.dataset import Layout, Records
from gesl.data.features import nameless_vectors
from gesl.data.names import numbered_features
from gesl.data.sources import ARCHIVE_FAULTS
from gesl.edit.freeman import to_grey
from gesl.errors import InputError, listed, quoted
from gesl.kinds.reading import Reading
from gesl.work import report

PICTURE_SUFFIXES = frozenset(
    [".png", ".jpg", ".jpeg", ".gif", ".bmp", ".tif", ".tiff", ".webp", ".pbm", ".pgm", ".ppm", ".pnm", ".heic"]
)

# Pillow would hand some other formats, such as EPS, to outside programs.
_FORMATS = ("PNG", "JPEG", "GIF", "BMP", "TIFF", "WEBP", "PPM")
_SIGNATURE = re.compile(rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP", re.DOTALL)
_IDX_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def is_picture(content: bytes) -> bool:
    return bool(_SIGNATURE.match(content))


def is_idx(content: bytes) -> bool:
    return len(content) >= 8 and content[:2] == b"\0\0" and content[2] in _IDX_TYPES and 1 <= content[3] <= 4


def picture_records(content: bytes) -> Records:
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # Pillow's own size warning is laxer than the check below
            image = Image.open(io.BytesIO(content), formats=_FORMATS)
            limits.check_picture_size(*image.size)
            frames = getattr(image, "n_frames", 1)
            grey = to_grey(image)
    except InputError:
        raise
    except Image.DecompressionBombError:
        raise InputError(f"The picture is over the limit of {limits.PIXELS // 10**6} megapixels. Shrink it.") from None
    except (OSError, ValueError, TypeError, LookupError, SyntaxError, EOFError, struct.error):
        raise InputError(f"The picture is damaged, or none of {', '.join(_FORMATS)}. Save it again as PNG.") from None
    notices = [f"Only the first of {frames} frames was read."] if frames > 1 else []
    return Records([grey], layout=Layout(format="pictures"), notices=notices)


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


def idx_array(content: bytes) -> np.ndarray:
    start, kind = 4 + 4 * content[3], np.dtype(_IDX_TYPES[content[2]])
    shape = struct.unpack(f">{content[3]}I", content[4:start].ljust(start - 4, b"\xff"))
    if len(content) != start + math.prod(shape) * kind.itemsize:
        raise InputError("The IDX file is not as long as its header says. Download it again.")
    limits.check_item_count(shape[0])
    return np.frombuffer(content, kind, offset=start).reshape(shape)


def label_texts(array: np.ndarray) -> list[str]:
    if array.ndim == 2:
        array = array[:, 0] if array.shape[1] == 1 else array.argmax(axis=1)
    if array.dtype.kind == "f":
        return ["" if math.isnan(label) else f"{label:.15g}" for label in array.tolist()]
    return [label.decode(errors="replace") if isinstance(label, bytes) else str(label) for label in array.tolist()]


def _are_labels(array: np.ndarray) -> bool:
    one_hot = array.ndim == 2 and array.dtype.kind in "biuf" and bool((array.sum(axis=1) == 1).all())
    return array.ndim == 1 or array.shape[1:] == (1,) or one_hot


def npz_records(content: bytes, asked: Layout, reading: Reading) -> Records:
    try:
        loaded = np.load(io.BytesIO(content), allow_pickle=False)
        arrays = {"pictures": loaded} if isinstance(loaded, np.ndarray) else dict(loaded)
    except (*ARCHIVE_FAULTS, MemoryError, TokenError) as error:
        if "pickle" in str(error):
            raise InputError(
                "An array holds Python objects, which are never unpickled. Save numbers or text."
            ) from None
        raise InputError("The NumPy file is damaged. Save it again.") from None
    arrays = {name: array for name, array in arrays.items() if getattr(array, "ndim", 0) and array.size}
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
    unread = [name for name in arrays if name not in (item, label)]
    stack, layout = (
        arrays[item],
        Layout(format="NumPy arrays", columns=tuple(arrays), item_column=item, label_column=label),
    )
    limits.check_item_count(len(stack))
    is_matrix = stack.ndim == 2 and stack.dtype.kind in "biuf"
    if is_matrix and (reading.kind == "vectors" or not (reading.kind or look_like_pixels(stack))):
        limits.check_cell_count(stack.size)
        if np.isinf(stack).any():
            raise InputError(f"The array {quoted(item)} holds an infinite number. Mend it, or make it NaN.")
        values, features = nameless_vectors(stack.astype(float), asked, reading)
        layout = replace(layout, features=features)
    else:
        values = greys(stack)
    return Records(
        values,
        None if label is None else label_texts(arrays[label]),
        list(range(1, len(arrays[item]) + 1)),
        "row" if layout.features else "picture",
        layout,
        [f"These arrays were not read: {listed(unread)}."] if unread else [],
        columns=numbered_features(stack.shape[1]) if layout.features else (),
    )
