"""The pieces of the reasonable points that best tell the classes apart, as in the paper's Table 2."""

from typing import Any

import numpy as np

from gesl.edit.alphabet import alphabet_of, symbol_counts
from gesl.inspection.motifs import Corpus, Motif, evidence_of
from gesl.model_selection.splits import stratified_sample
from gesl.models.profiles.batches import take
from gesl.models.profiles.fragments import Fragments
from gesl.models.protocols import HasPoints

_LONGEST_SEED = 5
_MOST_SYMBOLS = 400_000
_SEEDS = 200


def telling_fragments(model: HasPoints, X: Any, y: Any, per_class: int = 6) -> list[Motif]:
    """For each class in turn, the strongest motifs of its own reasonable points, counted over the distinct items X."""
    corpus = Corpus(model, alphabet_of(symbol_counts(model.reasonable_items_)), X, y)
    # The seeds are rated on a sample of a large data set, and the best are then counted over all of it.
    classes = corpus.classes[corpus.n_points :]
    sample = stratified_sample(classes, max(200, len(classes) * _MOST_SYMBOLS // (1 + len(corpus.owners))), 0)
    items, classes = take(corpus.coded, corpus.n_points + sample), classes[sample]
    found = []
    for own, label in enumerate(corpus.labels):
        points = np.flatnonzero([its_label == label for its_label in model.reasonable_labels_.tolist()])
        if not len(points):
            continue
        pieces = Fragments.found_in(take(corpus.coded, points), len(corpus.alphabet), _LONGEST_SEED)
        holds = pieces.rows(items) != 0
        evidence = evidence_of(holds[classes == own].sum(axis=0), holds.sum(axis=0), (classes == own).sum(), len(items))
        keys = pieces.keys[np.argsort(-evidence, kind="stable")[:_SEEDS]].tolist()
        seeds = map(corpus.find, map(pieces.shape_of, keys))
        strongest = corpus.strongest(seeds, own, per_class, len(evidence), in_points=True)
        found += [corpus.motif(piece, own) for piece in strongest]
    return found
