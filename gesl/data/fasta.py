"""FASTA, and its cousin with an RNA structure under each sequence."""

import io

from gesl import limits
from gesl.data.dataset import Layout, Records
from gesl.errors import InputError, listed
from gesl.kinds.notations import format_of


def fasta_records(text: str, structures: bool) -> Records:
    """The label is what follows the id, or only its first word if the rest differs from record to record."""
    limits.check_item_count(text.count("\n>"))
    records = Records([], [], [], layout=Layout(format="FASTA"))
    bodies: list[list[str]] = []
    titles, numbers, skipped = [], [], []
    for number, written in enumerate(io.StringIO(text), 1):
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
    if skipped:
        records.notices.append(f"Skipped line {listed(skipped)}, before the first “>”.")

    folded = any(body and "(" in body[-1] and format_of(body[-1]) == "dot-bracket" for body in bodies[:100])
    for body in bodies:
        text = "".join(line for line in body if not folded or line[0].isalpha() != structures)
        records.values.append(text if folded and structures else "".join(text.split()))
    labels = [" ".join(words) for words in titles]
    first_words = [words[0] if words else "" for words in titles]
    if len(set(first_words)) <= len(labels) / 2 < len(set(labels)):
        labels = first_words
        records.notices.append("Took the first word after each id as the label.")
    records.labels = labels if 2 * sum(map(bool, labels)) > len(labels) else None
    records.numbers = numbers
    return records
