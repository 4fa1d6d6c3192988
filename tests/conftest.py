import json
import os
import tempfile
from pathlib import Path

import pytest
from hypothesis import settings

from gesl.cli import run

# No test may touch the projects of whoever runs it.
_HOME = tempfile.TemporaryDirectory()
os.environ["GESL_HOME"] = _HOME.name

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=150, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def outside_data():
    if not os.environ.get("GESL_DATA"):
        pytest.skip("GESL_DATA does not name a folder of outside data")
    return Path(os.environ["GESL_DATA"])


@pytest.fixture
def command(capsys):
    """Runs a line that must succeed. Gives what it printed, as JSON values if it was that, and its notices."""

    def printed(line):
        status = run(line.split())
        out, err = capsys.readouterr()
        assert status == 0, err
        return [*map(json.loads, out.splitlines())] if "--json" in line or "convert" in line else out, err

    return printed
