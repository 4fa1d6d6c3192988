"""What the docstrings' examples may use."""

import numpy as np
import pytest

import gesl


@pytest.fixture(autouse=True)
def _examples(request, doctest_namespace):
    if isinstance(request.node, pytest.DoctestItem):
        request.getfixturevalue("monkeypatch").chdir(request.getfixturevalue("tmp_path"))
        doctest_namespace.update(gesl=gesl, np=np, words=gesl.sample(gesl.demo("words"), 200), wine=gesl.demo("wine"))
