import os
import sys
from contextlib import ExitStack

import pytest
from playwright.sync_api import Error

from tests.explorer.driver import Visitor, chromium, served


@pytest.fixture(scope="package", autouse=True)
def _restore_main():
    """AppTest leaves its script as `__main__`, which any process that a later test spawns would run."""
    main = sys.modules["__main__"]
    yield
    sys.modules["__main__"] = main


@pytest.fixture(scope="module")
def browser():
    with ExitStack() as stack:
        try:
            started = stack.enter_context(chromium())
        except Error:
            if os.environ.get("CI"):
                raise
            pytest.skip("Chromium is missing: install it, or run `playwright install chromium`")
        yield started


@pytest.fixture(scope="package")
def server():
    with served() as running:
        yield running


@pytest.fixture
def visit(browser, server):
    """Opens an address. No visit may ask another host for anything, or make the server log a traceback."""
    visitors, logged = [], len(server.log)

    def open_address(address="", **options):
        visitors.append(Visitor(browser, server.url + address, **options))
        return visitors[-1]

    yield open_address
    for visitor in visitors:
        visitor.context.close()
        assert [url for url in visitor.requests if not url.startswith((server.url, "data:", "blob:"))] == []
    assert "Traceback" not in server.log[logged:], server.log[logged:]
