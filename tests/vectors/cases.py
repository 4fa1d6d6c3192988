"""Small problems, and one of each similarity."""

import numpy as np

from gesl.data.demos import demo
from gesl.model_selection.splits import split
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
    labels, parts = np.array(data.labels), split(data.items, data.labels, 0, (0.7, 0.3))
    return (items[parts.train], labels[parts.train]), (items[parts.test], labels[parts.test])
