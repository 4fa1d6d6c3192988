"""What the formats of sequences share: each record has a title, which starts with its id."""

from collections.abc import Sequence

from gesl.data.formats.base import File, Records


def titled_records(file: File, titles: list[str], values: list[str], numbers: Sequence[int] | None = None) -> Records:
    """The label is what follows the id, or only its first word if the rest differs from record to record."""
    words = [title.split() or [""] for title in titles]
    labels, first_words = [" ".join(one[1:]) for one in words], ["".join(one[1:2]) for one in words]
    records = Records(file, values, numbers=numbers or range(1, len(values) + 1), unit="line" if numbers else "record")
    records.ids = [one[0] for one in words]
    if 2 * sum(map(bool, labels)) > len(labels):
        records.titles_are_prose = labels != first_words
        records.titles = first_words if len(set(first_words)) <= len(labels) / 2 < len(set(labels)) else labels
    return records
