"""FASTA, and its cousin with an RNA structure under each sequence."""

from gesl import limits
from gesl.data.formats.base import File, Records
from gesl.errors import InputError
from gesl.kinds.notations import notation_of


def read_fasta(file: File) -> Records:
    """The label is what follows the id, or only its first word if the rest differs from record to record."""
    limits.check_item_count(file.text.count("\n>"))
    bodies: list[list[str]] = []
    titles, numbers, skipped = [], [], []
    for number, written in enumerate(file.text.split("\n"), 1):
        line = written.strip()
        if line.startswith(">"):
            titles.append(line[1:].split()[1:])
            numbers.append(number)
            bodies.append([])
        elif line and not line.startswith((";", "#", "!")):
            if bodies:
                bodies[-1].append(line)
            else:
                skipped.append(number)
    if not bodies:
        raise InputError("No line starts with “>”, so this is not FASTA. Put “>id label” above each sequence.")
    file.note_each("left_out", "Skipped line", skipped, ", before the first “>”.")

    has_folds = any(body and "(" in body[-1] and notation_of(body[-1]) == "dot-bracket" for body in bodies[:100])
    if has_folds and not file.must_hold("strings"):
        values = ["".join(line for line in body if not line[0].isalpha()) for body in bodies]
    else:
        values = [
            "".join("".join(line.split()) for line in body if line[0].isalpha() or not has_folds) for body in bodies
        ]
    labels = [" ".join(words) for words in titles]
    first_words = [words[0] if words else "" for words in titles]
    if len(set(first_words)) <= len(labels) / 2 < len(set(labels)):
        labels = first_words
        file.note("assumed", "Took the first word after each id as the label.")
    return Records(file, values, labels if 2 * sum(map(bool, labels)) > len(labels) else None, numbers)
