"""The reader runs on threads, so it may not touch the warning filters, which all threads share."""

import sys
import warnings

import numpy as np
import pytest

from tests.data.making import WORDS, read, saved, workbook

FILES = {"a.png": saved(np.eye(8, dtype=np.uint8)), "a.xlsx": workbook(Sheet=WORDS), "a.html": "<p>page.html</p>"}


@pytest.mark.parametrize("name", FILES)
def test_the_warning_filters_are_left_alone(name):
    read(FILES[name], name)  # imports may set filters, once
    filters, seen = warnings.filters, set()
    sys.setprofile(lambda *_: seen.add(warnings.filters is filters))
    try:
        read(FILES[name], name)
    finally:
        sys.setprofile(None)
    assert seen == {True}
