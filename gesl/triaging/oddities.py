"""Items that stand out: by their length or a rare symbol, or for vectors by a wild value. And useless columns."""

import unicodedata
from collections import defaultdict

import numpy as np

from gesl.data.dataset import Dataset
from gesl.edit.items import symbols_of
from gesl.errors import counted, listed, quoted
from gesl.triaging.results import Finding, Ref
from gesl.triaging.soundness import evidence, numbers

_FEWEST_TO_TELL = 50
_ODD_FACTOR = 3
_QUARTILE_RANGES = 3
_RARE_SHARE = 0.001
_WILD_SPANS = 10


def odd_lengths(data: Dataset) -> Finding:
    """Empty, or far beyond the quartiles of the logarithms and also several times off the median."""
    lengths = np.array([len(item) for item in data.items])
    unit = "token" if data.reading.tokens else data.item_kind.unit
    logs = np.log(np.maximum(lengths, 1))
    low, middle, high = np.percentile(logs, (25, 50, 75))
    beyond = np.maximum(low - logs, logs - high) > _QUARTILE_RANGES * (high - low)
    odd = np.flatnonzero((lengths == 0) | (beyond & (np.abs(logs - middle) > np.log(_ODD_FACTOR))))
    if not len(odd):
        span = (f"{lengths.min():,} to " if np.ptp(lengths) else "") + counted(int(lengths.max()), unit)
        return Finding("Odd lengths", "fine", f"Items have {span}, and none stands out.")
    order = odd[np.argsort(-np.abs(logs - middle)[odd], kind="stable")].tolist()
    answer = (
        f"Most items have about {counted(round(np.median(lengths)), unit)}, but {len(odd):,} "
        f"{'is' if len(odd) == 1 else 'are'} empty or far shorter or longer. Some may be cut off or joined."
    )
    rows = ((index + 1, Ref(index), data.required_labels()[index], len(data.items[index])) for index in order)
    table = evidence(("No.", "Item", "Label", "Length"), rows)
    return Finding("Odd lengths", "warning", answer, table, tuple(odd.tolist()))


def _is_damage(symbol: str) -> bool:
    return any(letter == "\ufffd" or unicodedata.category(letter) in ("Cc", "Cf", "Co", "Cs") for letter in symbol)


def _spelled_out(symbol: str) -> str:
    return "".join(a if a.isprintable() and not symbol.isspace() else f"U+{ord(a):04X}" for a in symbol)


def rare_symbols(data: Dataset) -> Finding:
    if len(data) < _FEWEST_TO_TELL:
        return Finding("Rare symbols", "fine", "Among so few items, no symbol can be called rare.")
    holders = defaultdict(list)
    for index, item in enumerate(data.items):
        for symbol in set(symbols_of(item)):
            holders[symbol].append(index)
    most = max(1, int(_RARE_SHARE * len(data)))
    rare = [symbol for symbol, found in holders.items() if len(found) <= most]
    if not rare:
        return Finding("Rare symbols", "fine", f"None of the {counted(len(holders), 'symbol')} is rare.")
    rare.sort(key=lambda symbol: (not _is_damage(symbol), len(holders[symbol]), symbol))
    answer = (
        f"Of {len(holders):,} symbols, {len(rare):,} {'occurs' if len(rare) == 1 else 'occur'} in "
        f"{'only one item' if most == 1 else f'{most:,} items or fewer'}: "
        f"{listed(map(quoted, map(_spelled_out, rare)))}. Little can be learned about them."
    )
    if damaged := _is_damage(rare[0]):
        answer += " Invisible or replacement characters are among them: check the file's encoding."
    rows = ((_spelled_out(s), len(holders[s]), Ref(holders[s][0]), numbers(holders[s])) for s in rare)
    table = evidence(("Symbol", "Items", "Example", "Nos."), rows)
    indices = tuple(sorted({index for symbol in rare for index in holders[symbol]}))
    return Finding("Rare symbols", "warning" if damaged else "note", answer, table, indices)


def wild_values(data: Dataset, values: np.ndarray) -> Finding:
    """Far outside a column's central nine tenths, measured in their span."""
    found = []
    for name, column in zip(data.features, values.T, strict=True):
        if len(known := column[~np.isnan(column)]) >= _FEWEST_TO_TELL:
            low, high = np.percentile(known, (5, 95))
            spans = np.maximum(low - column, column - high) / (high - low or np.inf)
            usual, wild = f"{low:.4g} to {high:.4g}", np.flatnonzero(spans > _WILD_SPANS).tolist()
            found += [(-spans[row], row, name, f"{column[row]:.6g}", usual) for row in wild]
    if not found:
        return Finding("Wild values", "fine", "No value lies far outside its column's usual range.")
    answer = (
        f"Found {counted(len(found), 'value')} far outside the column's usual range. "
        "Look for a slipped decimal point, another unit, or a code for a missing value."
    )
    rows = ((index + 1, *rest) for _, index, *rest in sorted(found))
    table = evidence(("No.", "Column", "Value", "Usual range"), rows)
    return Finding("Wild values", "warning", answer, table, tuple(sorted({row[1] for row in found})))


def _column_fault(column: np.ndarray) -> str:
    known = column[~np.isnan(column)]
    if len(distinct := np.unique(known)) < 2:
        return "constant"
    counts_up = distinct[-1] - distinct[0] < 2 * len(known) or (np.diff(known) > 0).all()
    if len(distinct) == len(known) >= _FEWEST_TO_TELL / 2 and (known % 1 == 0).all() and counts_up:
        return "like an identifier"
    return "with missing cells" if len(known) < len(column) else ""


def odd_columns(data: Dataset, values: np.ndarray) -> Finding:
    faults = [(name, _column_fault(c), int(np.isnan(c).sum())) for name, c in zip(data.features, values.T, strict=True)]
    named = defaultdict(list)
    for name, fault, _ in faults:
        named[fault].append(quoted(name))
    named.pop("", None)
    if not named:
        return Finding("Odd columns", "fine", "No column is constant, has gaps or looks like an identifier.")
    answer = " ".join(f"{fault.capitalize()}: {listed(names)}." for fault, names in named.items())
    if identifier := "like an identifier" in named:
        answer += " An identifier says nothing about new items, so leave it out."
    table = evidence(("Column", "Finding", "Missing cells"), (row for row in faults if row[1]))
    return Finding("Odd columns", "warning" if identifier else "note", answer, table)
