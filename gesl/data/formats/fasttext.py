"""fastText's lines: a text, with its class as a word that starts with __label__."""

import re

from gesl.data.formats.base import File, Records
from gesl.errors import InputError

_LABEL = re.compile(r"(?<!\S)__label__(\S*[^\s,])(?:\s*,(?!\S))?\s*")


def is_fasttext(file: File) -> bool:
    lines = [line for line in file.start.split("\n")[:20] if line.strip()]
    return 2 * sum(bool(_LABEL.search(line) and _LABEL.sub("", line)) for line in lines) > len(lines)


def read_fasttext(file: File) -> Records:
    texts, labels, numbers = [], [], []
    for number, line in file.lines():
        found = set(_LABEL.findall(line))
        if len(found) > 1 and file.wants_labels:
            raise InputError(f"Line {number} has {len(found)} fastText labels, and an item has one class. Keep one.")
        texts.append(_LABEL.sub("", line).strip())
        labels.append(min(found, default=""))
        numbers.append(number)
    return Records(file, texts, labels, numbers)
