import pytest

import gesl
from tests.profiles.made import CASES


@pytest.fixture(scope="session", params=CASES)
def fitted(request):
    """A model, with its training items and labels, for each way to align."""
    items, labels, settings = CASES[request.param]()
    return gesl.ProfileClassifier(n_points=6, random_state=0, **settings).fit(items, labels), items, labels
