"""Triage: is the data sound, which labels look wrong, which method suits it, and would more data help?"""

from gesl.triaging.pool import sample, split
from gesl.triaging.results import Triage
from gesl.triaging.steps import triage
from gesl.triaging.suspects import cleaned

__all__ = ["Triage", "cleaned", "sample", "split", "triage"]
