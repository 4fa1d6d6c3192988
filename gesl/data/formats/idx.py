"""MNIST's IDX files, of pictures or of labels."""

import math
import struct

import numpy as np

from gesl import limits
from gesl.data.arrays import greys, label_texts
from gesl.data.formats.base import File, Records
from gesl.errors import InputError

_NUMBER_TYPES = {8: "u1", 9: "i1", 11: ">i2", 12: ">i4", 13: ">f4", 14: ">f8"}


def read_idx(file: File) -> Records:
    content = file.source.content
    start, number_type = 4 + 4 * content[3], np.dtype(_NUMBER_TYPES[content[2]])
    shape = struct.unpack(f">{content[3]}I", content[4:start].ljust(start - 4, b"\xff"))
    if len(content) != start + math.prod(shape) * number_type.itemsize:
        raise InputError("The IDX file is not as long as its header says. Download it again.")
    limits.check_item_count(shape[0])
    array = np.frombuffer(content, number_type, offset=start).reshape(shape)
    if array.ndim == 1:
        return Records(file, [], label_texts(array))
    return Records(file, greys(array), None, range(1, len(array) + 1), "picture", "bitmaps")
