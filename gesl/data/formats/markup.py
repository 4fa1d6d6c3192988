"""XML and HTML documents, each of which is one tree."""

from gesl.data.formats.base import File, Records
from gesl.kinds.notations import PARSERS


def read_document(notation: str, file: File) -> Records:
    file.decide(tree_format=notation)
    return Records(file, [PARSERS[notation](file.text)], kind="trees")
