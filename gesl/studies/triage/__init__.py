"""Triage: is the data sound, which labels look wrong, which method suits it, and would more data help?"""

from gesl.studies.triage.pool import sample, split
from gesl.studies.triage.results import Triage
from gesl.studies.triage.steps import triage
from gesl.studies.triage.suspects import cleaned

__all__ = ["Triage", "cleaned", "sample", "split", "triage"]
