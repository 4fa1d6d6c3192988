"""Small problems, and one of each similarity."""

import numpy as np

from gesl.data.demos import demo
from gesl.model_selection.splits import assign_parts
from gesl.models.vectors.fixed import Bilinear, Cosine, Minkowski
from gesl.models.vectors.itml import ITML, LEGO
from gesl.models.vectors.lmnn import GBLMNN, LMNN, LocalLMNN
from gesl.models.vectors.sllc import SLLC

SIMILARITIES = [Bilinear(), Cosine(), Minkowski(1), SLLC(), LMNN(), LocalLMNN(), GBLMNN(trees=8), ITML(), LEGO()]


def name_of(estimator):
    return type(estimator).__name__


def blobs(n=60, features=4, classes=2, seed=0, apart=4.0):
    """Each class is shifted along a feature of its own, and the features have very different units."""
    labels = np.arange(n) % classes
    points = np.random.default_rng(seed).normal(size=(n, features)) + apart * np.eye(classes, features)[labels]
    return (points + 3) * 10.0 ** (np.arange(features) % 4), labels


def demo_parts(name, noise=0):
    data = demo(name)
    items = np.hstack([data.items, np.random.default_rng(0).normal(size=(len(data), noise))])
    labels, parts = np.array(data.labels), assign_parts(data.items, data.labels, (0.7, 0.3), 0)
    return (items[parts == 0], labels[parts == 0]), (items[parts == 1], labels[parts == 1])
