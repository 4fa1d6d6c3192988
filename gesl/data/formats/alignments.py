"""Stockholm and Clustal alignments, as the sequences that were aligned."""

import io
import re

from gesl.data.faults import faults_as
from gesl.data.formats.base import File, Records
from gesl.data.formats.titles import titled_records

_WITHOUT_GAPS = str.maketrans("", "", "-.~")


def read_alignments(dialect: str, file: File) -> Records:
    """A Stockholm file may hold several families, and then each one's ID is its class."""
    from Bio import AlignIO

    titles, sequences = [], []
    blocks = [block.strip() for block in re.split(r"(?m)(?<=^//)[ \t]*$", file.text) if block.strip()]
    with faults_as(f"This is no whole {dialect} alignment. Check its first line, and that its rows are equally long."):
        for number, block in enumerate(blocks, 1):
            named = re.search(r"(?m)^#=GF\s+ID\s+(\S+)", block)
            family = "" if len(blocks) == 1 else named[1] if named else f"alignment-{number}"
            # Remarks are not used, and Biopython is strict about them.
            rows = re.sub(r"(?m)^#=G.*\n", "", block)
            for alignment in AlignIO.parse(io.StringIO(rows + "\n"), dialect.lower()):
                titles += [f"{row.id} {family}" for row in alignment]
                sequences += [str(row.seq) for row in alignment]
    letters = [sequence.translate(_WITHOUT_GAPS) for sequence in sequences]
    if letters != sequences:
        file.note("changed", "Took the alignment's gaps out of the sequences.")
    return titled_records(file, titles, letters)
