"""FASTQ: sequences with the quality of each letter, which is not used."""

import io
import re

from gesl import limits
from gesl.data.formats.base import File, Records
from gesl.data.formats.titles import titled_records
from gesl.errors import InputError, quoted

# What a sequencer writes after the id, such as 1:N:0:ATCACG or length=36, is no class.
_MACHINE_REMARK = re.compile(r"\s\S*[:=].*")


def read_fastq(file: File) -> Records:
    from Bio.SeqIO.QualityIO import FastqGeneralIterator

    limits.check_item_count(file.text.count("\n+\n"))
    titles: list[str] = []
    sequences = []
    try:
        for title, sequence, _ in FastqGeneralIterator(io.StringIO(file.text.lstrip())):
            titles.append(_MACHINE_REMARK.sub("", title))
            sequences.append(sequence)
            limits.check_item_count(len(titles))
    except InputError:
        raise
    except ValueError as error:
        raise InputError(f"FASTQ record {len(titles) + 1:,} is broken ({quoted(error, 90)}). Mend it.") from None
    return titled_records(file, titles, sequences)
