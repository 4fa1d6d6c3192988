"""Several columns as one item: a list of tokens, in which every method finds them.

The first sequence's symbols stand as they are. The others bear their column's name, as in “gene=TRBV7”, so that
each column has symbols, and so costs, of its own. A category is one token.
"""

from collections.abc import Sequence

from gesl.kinds.reading import Reading


def _prefixes(reading: Reading) -> list[str]:
    names = [name.casefold() if reading.fold_case else name for name in reading.joined]
    plain = next((at for at, name in enumerate(reading.joined) if name not in reading.categories), None)
    return ["" if at == plain else f"{name}=" for at, name in enumerate(names)]


def joined_tokens(cells: Sequence[str], reading: Reading) -> list[str]:
    tokens = []
    for name, prefix, cell in zip(reading.joined, _prefixes(reading), cells, strict=True):
        symbols = [cell] if cell and name in reading.categories else cell.split() if reading.tokens else cell
        tokens += [prefix + symbol for symbol in symbols]
    return tokens


def columns_of(item: Sequence[str], reading: Reading) -> list[int]:
    """The column that each token came from."""
    prefixes = sorted(enumerate(_prefixes(reading)), key=lambda one: -len(one[1]))
    return [next((at for at, prefix in prefixes if token.startswith(prefix)), 0) for token in item]


def tokens_by_column(item: Sequence[str], reading: Reading) -> list[list[str]]:
    owned = list(zip(item, columns_of(item, reading), strict=True))
    return [[token for token, owner in owned if owner == column] for column in range(len(reading.joined))]


def cells_of(item: Sequence[str], reading: Reading) -> list[str]:
    """What `joined_tokens` was given."""
    parts = zip(_prefixes(reading), tokens_by_column(item, reading), strict=True)
    return [
        (" " if reading.tokens else "").join(token.removeprefix(prefix) for token in part) for prefix, part in parts
    ]
