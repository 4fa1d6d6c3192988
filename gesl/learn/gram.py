"""The products of all pairs of sparse rows, once their mean is taken off."""

import numpy as np
from scipy.linalg.blas import ssyrk
from scipy.sparse import csr_array

from gesl.jit import kernel
from gesl.work import spans, stop_if_cancelled

Array = np.ndarray

_DENSE_SHARE = 0.1  # a column that more rows share is quicker through BLAS, zeros and all
_CHUNK_COLUMNS = 1_000


def centred_gram(rows: csr_array) -> Array:
    """In single precision, which is enough to choose settings by."""
    size, by_column = rows.shape[0], rows.tocsc()
    is_dense = np.diff(by_column.indptr) > _DENSE_SHARE * size
    gram = np.zeros((size, size), np.float32)
    _add_pairs(by_column.indptr, by_column.indices, by_column.data, np.flatnonzero(~is_dense), gram)
    dense = np.flatnonzero(is_dense)
    for span in spans(len(dense), _CHUNK_COLUMNS):
        stop_if_cancelled()
        chunk = by_column[:, dense[span]].toarray(order="F")
        chunk -= chunk.mean(axis=0, dtype=float).astype(np.float32)  # now, before large means swamp small differences
        gram = ssyrk(1.0, chunk, 1.0, gram.T, overwrite_c=True).T
    _mirror_and_centre(gram, np.zeros(size))
    return gram


@kernel
def _add_pairs(starts: Array, rows: Array, values: Array, columns: Array, gram: Array) -> None:
    """Add the products of these columns to the lower triangle."""
    for column in columns:
        begin = np.uint64(starts[column])
        for entry in range(begin, np.uint64(starts[column + 1])):
            target, value = gram[rows[entry]], values[entry]
            for other in range(begin, entry + np.uint64(1)):
                target[np.uint32(rows[other])] += value * values[other]


@kernel
def _mirror_and_centre(gram: Array, means: Array) -> None:
    size = len(gram)
    for row in range(size):
        for column in range(row):
            means[row] += gram[row, column] / size
            means[column] += gram[row, column] / size
        means[row] += gram[row, row] / size
    overall = 0.0
    for row in range(size):
        overall += means[row] / size
    for row in range(size):
        for column in range(row + 1):
            gram[row, column] = gram[column, row] = gram[row, column] + overall - means[row] - means[column]
