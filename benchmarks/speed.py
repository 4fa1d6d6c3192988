"""Each kernel and solver beside a peer on one thread; the gain from a second core; and where a fit's time goes."""

import os
import time
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np
from edist.ted import standard_ted_backtrace
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy import sparse
from scipy.optimize import linprog
from sklearn.frozen import FrozenEstimator
from threadpoolctl import threadpool_limits

import gesl
from benchmarks.tables import print_table, public_file
from gesl.edit.alphabet import encode
from gesl.edit.compare import cost_matrix, pair_counts
from gesl.edit.matching import Matcher
from gesl.edit.operations import Prices
from gesl.learn.hinge_dual import solve_hinge
from gesl.learn.programme import Programme
from gesl.learn.reference import solve_by_cvxpy
from gesl.learn.sparse_lp import objective, weight_path, weights_by_highs
from gesl.models.landmark_path import LandmarkProblem

LAMS = (10, 7, 5, 3, 2, 1)

Row = list[str]


def timed(work: Callable[[], Any], clock: Callable[[], float] = time.process_time) -> tuple[float, Any]:
    """The best of three runs, or one run of slow work."""
    seconds: list[float] = []
    while len(seconds) < 3 and sum(seconds) < 3:
        started = clock()
        result = work()
        seconds.append(clock() - started)
    return min(seconds), result


def duration(seconds: float) -> str:
    return f"{seconds:.1f} s" if seconds >= 1 else f"{1000 * seconds:.0f} ms"


def compared(work: str, peer: str, ours: float, theirs: float) -> Row:
    ratio, word = (theirs / ours, "fast") if theirs >= ours else (ours / theirs, "slow")
    return [work, peer, duration(ours), duration(theirs), f"{ratio:.{0 if ratio >= 10 else 1}f}× as {word}"]


def learned(data: gesl.Dataset, **settings: Any) -> gesl.GESL:
    return gesl.GESL(n_jobs=1, random_state=0, **settings).fit(data.items, data.labels)


def check_scripts(costs: gesl.GESL, items: list[Any], matrix: np.ndarray, distances: Any) -> None:
    """Peers break ties in their own ways, so our scripts must be as short as theirs, and e_G must be their price."""
    (coded,) = encode(costs.alphabet_, items)
    ones = Prices.of(1 - np.eye(len(costs.costs_)), 1)
    np.testing.assert_array_equal(cost_matrix(Matcher(coded, coded), ones, 1), distances)
    for i, j in np.random.default_rng(0).integers(len(items), size=(200, 2)):
        price = sum(map(costs.step_cost, gesl.edit_script(items[i], items[j])))
        np.testing.assert_allclose(matrix[i, j], price, atol=1e-9)


def string_rows(name: str, data: gesl.Dataset) -> Iterator[Row]:
    costs, items, editops = learned(data), data.items, Levenshtein.editops
    ours, matrix = timed(lambda: costs.dissimilarity(items))
    looped, lengths = timed(lambda: [[len(editops(a, b)) for b in items] for a in items])
    # Given one list twice, cdist would fill only half of the matrix. e_G is not symmetric.
    floor, distances = timed(lambda: cdist(items, [*items], scorer=Levenshtein.distance, workers=1))
    np.testing.assert_array_equal(lengths, distances)
    check_scripts(costs, items, matrix, distances)
    work = f"e_G matrix, {len(items):,} {name}"
    yield compared(work, "a loop over RapidFuzz's `editops`", ours, looped)
    yield compared(work, "RapidFuzz's `cdist`, which finds no scripts", ours, floor)


def tree_row(name: str, data: gesl.Dataset) -> Row:
    costs, trees = learned(data), data.items
    theirs = [(list(tree.labels), [list(tree.children(node)) for node in range(len(tree))]) for tree in trees]
    ours, matrix = timed(lambda: costs.dissimilarity(trees))
    seconds, scripts = timed(lambda: [[standard_ted_backtrace(*a, *b) for b in theirs] for a in theirs])
    distances = [
        [script.cost(a[0], b[0], lambda x, y: float(x != y)) for script, b in zip(row, theirs, strict=True)]
        for row, a in zip(scripts, theirs, strict=True)
    ]
    check_scripts(costs, trees, matrix, distances)
    return compared(f"Tree scripts, {len(trees)} × {len(trees)} {name}", "edist's back-trace", ours, seconds)


def solver_row(words: gesl.Dataset) -> Row:
    costs, labels = learned(words, alpha=0.114, pairing="random"), np.array(words.labels)
    (coded,) = encode(costs.alphabet_, words.items)
    counts = pair_counts(Matcher(coded, coded), costs.pairs_, len(costs.alphabet_), 1)
    programme = Programme(counts, np.equal(*labels[costs.pairs_].T), beta=1e-4, eta_gamma=0.3)
    ours, solution = timed(lambda: solve_hinge(programme, 1e-4))
    theirs, reference = timed(lambda: solve_by_cvxpy(programme))
    np.testing.assert_allclose(solution.objective, reference.objective, rtol=1e-4)
    return compared(f"Costs from {len(counts):,} word pairs, gap 1e-4", "cvxpy with Clarabel", ours, theirs)


def primal_weights(similarities: np.ndarray, signs: np.ndarray, lam: float) -> np.ndarray:
    signed, n = similarities.T * signs[:, None], len(signs)
    prices = np.append(np.full(2 * len(similarities), lam), np.ones(n))
    found = linprog(prices, sparse.hstack([-signed, signed, -sparse.eye_array(n)]), -np.ones(n)).x
    return np.subtract(*np.split(found[:-n], 2))


def classifier_row(costs: gesl.GESL, words: gesl.Dataset) -> Row:
    problem = costs.similarity(words.items).T.copy(), np.where(np.array(words.labels) == "english", 1.0, -1.0)
    ours, path = timed(lambda: list(weight_path(*problem, LAMS)))
    peers = [
        timed(partial(lambda form: [form(*problem, lam) for lam in LAMS], one))
        for one in (primal_weights, weights_by_highs)
    ]
    for _, reference in peers:
        for lam, found, expected in zip(LAMS, path, reference, strict=True):
            np.testing.assert_allclose(objective(*problem, found, lam), objective(*problem, expected, lam), rtol=1e-6)
    work = f"Classifier for six values of λ, {len(words)} × {len(words)}"
    return compared(work, "`linprog` for each, primal or dual, whichever is faster", ours, min(s for s, _ in peers))


def peer_rows() -> Iterator[Row]:
    words = gesl.demo("words")
    yield from string_rows("words", gesl.sample(words, 1_500, 0))
    yield from string_rows("digit chains", gesl.sample(gesl.demo("digits"), 700, 0))
    yield tree_row("glycans", gesl.sample(gesl.demo("glycans"), 200, 0))
    if os.environ.get("GESL_DATA"):
        yield tree_row("RNA trees", gesl.sample(gesl.read(public_file("rna_trees.tsv")), 80, 0))
    else:
        yield ["Tree scripts, RNA trees", "Skipped, since GESL_DATA is not set", "", "", ""]
    yield solver_row(gesl.sample(words, 1_000, 0))
    yield classifier_row(learned(gesl.sample(words, 1_000, 0)), gesl.sample(words, 600, 1))


def fit_row(name: str, data: gesl.Dataset) -> Row:
    """The stages of a fit with default arguments on one thread, then the whole of it by the clock."""
    seconds = {}
    seconds["costs"], costs = timed(partial(learned, data))
    model = gesl.LandmarkClassifier(FrozenEstimator(costs), n_jobs=1, random_state=0)
    seconds["matrix"], problem = timed(partial(LandmarkProblem.of, model, data.items, data.labels))
    seconds["path"], path = timed(problem.path)
    seconds["folds"], _ = timed(path.cross_validated)
    (alone, first), (shared, second) = (
        timed(partial(gesl.GESLClassifier(n_jobs=jobs, random_state=0).fit, data.items, data.labels), time.perf_counter)
        for jobs in (1, 2)
    )
    np.testing.assert_array_equal(first.coef_, second.coef_)
    shares = (f"{part / sum(seconds.values()):.0%}" for part in seconds.values())
    return [f"{len(data):,} {name}", *shares, duration(alone), duration(shared), f"{alone / shared:.1f}×"]


def main() -> None:
    fits = {"words": "words, 2 classes", "languages": "words, 6 classes", "digits": "digits", "glycans": "glycans"}
    with threadpool_limits(1):
        print_table(["Work", "Peer", "Ours", "The peer's", "Ratio"], peer_rows())
        print_table(
            ["A whole fit", "Costs", "Similarities", "Path of λ", "Choosing λ", "One core", "Two cores", "Gain"],
            (fit_row(name, gesl.sample(gesl.demo(demo), 1_600, 0)) for demo, name in fits.items()),
        )


if __name__ == "__main__":
    main()
