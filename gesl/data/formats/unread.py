"""Formats that are known but not read. Each is refused by name, so that it is never taken for lines of text."""

from typing import NoReturn

from gesl.data.formats.base import File
from gesl.errors import InputError

_AS_TABLE = "Save the table as CSV or Parquet."
_AS_FASTA = "Save its sequences as FASTA."
_AS_ZIP = "Unpack it, or pack it again as ZIP or tar."
_AS_FOLD = "Save it in dot-bracket notation, under each sequence of a FASTA file."
_AS_TEXT = "Save the items as CSV, or as plain text."

# The name, the mend and the signature.
UNREAD_BINARY = (
    ("an old or password-locked Excel file", "Save it as .xlsx without a password, or as CSV.", rb"\xd0\xcf\x11\xe0"),
    ("a 7z archive", _AS_ZIP, rb"7z\xbc\xaf"),
    ("a RAR archive", _AS_ZIP, rb"Rar!\x1a"),
    ("compressed with Zstandard", _AS_ZIP, rb"\x28\xb5\x2f\xfd"),
    ("compressed with Unix compress (.Z)", _AS_ZIP, rb"\x1f\x9d"),
    ("a Python pickle, which is never opened", _AS_TABLE, rb"\x80[\x02-\x05]"),
    ("an HDF5 file", _AS_TABLE, rb"\x89HDF"),
    ("a MATLAB file", _AS_TABLE, rb"MATLAB \d\.\d MAT"),
    ("an Arrow or Feather file", _AS_TABLE, rb"ARROW1\0|FEA1\0"),
    ("an SQLite database", _AS_TABLE, rb"SQLite format 3\0"),
    ("an R data file", _AS_TABLE, rb"RD[XA][23]\n|X\n\0\0\0"),
    ("an SPSS file", _AS_TABLE, rb"\$FL[23]@"),
    ("a Stata file", _AS_TABLE, rb"<stata_dta>"),
    ("a BAM file", _AS_FASTA, rb"BAM\x01"),
    ("a PDF document", _AS_TEXT, rb"%PDF-\d"),
    ("an RTF document", _AS_TEXT, rb"\{\\rtf1"),
)
UNREAD_TEXT = (
    ("a GenBank file", _AS_FASTA, r"LOCUS {3,}\S+ +\d+ (bp|aa)"),
    ("an EMBL or UniProt file", _AS_FASTA, r"ID   \S.*\d+ (BP|AA)\."),
    ("a PHYLIP alignment", _AS_FASTA, r"\d+[ \t]+\d+[ \t]*\n\s*\S+[ \t]+([A-Z?-]{5,}|[acgtun?-]{5,})[A-Za-z?. -]*\n"),
    ("an MSF alignment", _AS_FASTA, r"!![AN]A_MULTIPLE_ALIGNMENT|(.*\n){0,4}.*MSF: +\d+ +Type:"),
    ("a MEGA alignment", _AS_FASTA, r"(?i)#mega\s*\n"),
    ("a MAF alignment", _AS_FASTA, r"##maf\s"),
    ("a PIR file", _AS_FASTA, r">(P1|F1|DL|DC|RL|RC|N1|N3);"),
    ("a SAM file", _AS_FASTA, r"@(HD\tVN|SQ\tSN):"),
    ("a VCF file", _AS_TABLE, r"##fileformat=VCF"),
    ("a GFF file", _AS_FASTA, r"##gff-version"),
    ("a PDB or mmCIF structure", _AS_FASTA, r"HEADER {4}\S.*\n[A-Z]{5}|ATOM {6}1 |data_\S+\n#\s*\n_"),
    ("a MOL or SDF file", "Save the molecules as SMILES in a table.", r"(.*\n){0,3}.* V[23]000\n"),
    ("an RNA structure in CT format", _AS_FOLD, r"\d+\s.*\n\s*1\s+[A-Za-z]\s+0\s+2\s+\d+\s+\d+\s*\n"),
    ("an RNA structure in BPSEQ format", _AS_FOLD, r"(.*\n){0,6}1 [ACGU] \d+\n2 [ACGU] \d+\n3 [ACGU] \d+\n"),
    (
        "a CoNLL-U treebank",
        "Save its trees in parentheses.",
        r"(#.*\n)*+1(-\d)?(\t[^\t\n]+){5}\t(\d+|_)\t[a-z:_]+\t[^\t\n]+\t[^\t\n]*[_=].*\n",
    ),
    ("a Matrix Market file", _AS_TABLE, r"%%MatrixMarket"),
    ("a Graphviz graph", "Save each tree in braces or in Newick.", r"(strict )?digraph\b.*\{"),
)


def refuse_format(name: str, mend: str, file: File) -> NoReturn:
    raise InputError(f"This is {name}, and cannot be read. {mend}")
