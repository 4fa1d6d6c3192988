"""One seed gives one model, work can be cancelled in every stage, and nothing recurses."""

import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

import gesl
from gesl import GESL, Cancelled, GESLClassifier, Levenshtein, NeighboursClassifier, Tree, watch
from gesl.cache import caching
from gesl.edit import compare, matching
from gesl.learn import path
from gesl.model_file import to_json
from gesl.tuning.tune import tune
from gesl.work import COMPILING
from tests.models.examples import EDIT_SETS, three_languages

WORDS, LABELS = three_languages(60)
_PRINT_MODELS = """
from gesl import GESLClassifier
from gesl.model_file import to_json
from tests.models.examples import three_languages, token_lists
for loss, examples in (("hinge", three_languages(150)), ("logistic", token_lists(150))):
    print(to_json(GESLClassifier(loss=loss, random_state=3).fit(*examples)), end="")
"""


@pytest.mark.parametrize("name", EDIT_SETS)
def test_threads_blocks_and_kept_stages_change_nothing(name, monkeypatch):
    def saved(n_jobs):
        model = GESLClassifier(pairing="levenshtein", refit_share=0.5, n_jobs=n_jobs, random_state=1).fit(
            *EDIT_SETS[name](90)
        )
        return to_json(model).replace(f'"n_jobs": {n_jobs}', "")

    alone = saved(1)
    for module in (compare, matching):
        monkeypatch.setattr(module, "BLOCK_WORK", 20_000)
    monkeypatch.setattr(path, "_CELLS_WORTH_THREADS", 0)
    with caching():
        assert saved(3) == saved(2) == alone


def test_the_hash_seed_changes_nothing(capsys, request):
    exec(_PRINT_MODELS)
    other = os.environ | {"PYTHONHASHSEED": "271828", "OMP_NUM_THREADS": "3", "OPENBLAS_NUM_THREADS": "3"}
    run = subprocess.run(
        [sys.executable, "-c", _PRINT_MODELS],
        env=other,
        cwd=request.config.rootpath,
        capture_output=True,
        text=True,
        check=True,
    )
    assert run.stdout == capsys.readouterr().out


def test_the_seed_matters_and_may_be_a_generator():
    def pairs(random_state):
        return GESL(pairing="random", random_state=random_state).fit(WORDS, LABELS).pairs_

    assert not np.array_equal(pairs(0), pairs(1))
    for generator in (np.random.RandomState, np.random.default_rng):
        assert np.array_equal(pairs(generator(5)), pairs(generator(5)))


_WORK = {
    "fit": (
        lambda: GESLClassifier(pairing="random", refit_share=0.1, random_state=0).fit(WORDS, LABELS).predict(WORDS),
        {"Choosing pairs", "Finding the pairs' scripts", "Learning the costs", "Comparing items",
         "Choosing reasonable points", "Refitting the weights", "Choosing λ", "Predicting"},
    ),
    "smooth": (
        lambda: GESL(loss="logistic", pairing="levenshtein").fit(WORDS, LABELS),
        {"Finding near and far partners", "Learning the costs"},
    ),
    "neighbours": (
        lambda: NeighboursClassifier(Levenshtein()).fit(WORDS, LABELS).predict(WORDS),
        {"Predicting"},
    ),
    "tune": (
        lambda: tune(WORDS, LABELS, (WORDS, LABELS), 5, 0, alpha=0.1, pairing="random", eta_gamma=0.3, blend=0),
        {"Tuning: the first settings", "Tuning: β", "Training with the best settings"},
    ),
}  # fmt: skip


@pytest.mark.parametrize("name", _WORK)
def test_every_stage_reports_and_stops_when_cancelled(name):
    (work, stages), seen = _WORK[name], []
    with watch(lambda stage, done: seen.append((stage, done))):
        work()
    assert stages <= {stage for stage, _ in seen} and all(0 <= done <= 1 for _, done in seen)
    last = [stage for stage, _ in seen if stage != COMPILING][-1]
    for stage in stages - {last}:
        heard = []
        with (
            watch(lambda name, _, heard=heard: heard.append(name), lambda s=stage, h=heard: s in h),
            pytest.raises(Cancelled),
        ):
            work()
        assert len(heard) - heard.index(stage) <= 2


def test_a_cancelled_fit_leaves_the_earlier_model():
    model = GESLClassifier(random_state=0).fit(WORDS[:30], LABELS[:30])
    before, heard = to_json(model), []
    with watch(lambda stage, _: heard.append(stage), lambda: "Choosing λ" in heard), pytest.raises(Cancelled):
        model.fit(WORDS, LABELS)
    assert to_json(model) == before


def test_cvxpy_can_be_cancelled_too():
    heard = []
    with watch(lambda stage, _: heard.append(stage), lambda: "cvxpy" in "".join(heard)), pytest.raises(Cancelled):
        GESL(solver="cvxpy").fit(WORDS, LABELS)


@pytest.mark.parametrize("tree_distance", ["zhang-shasha", "selkow"])
def test_chains_1500_deep_are_fitted_saved_and_explained(tree_distance, tmp_path):
    shapes = [(label, depth) for depth in (1_500, 1_490) for label in "ab"]
    trees = [Tree.parse(f"{{{label}" * depth + "}" * depth) for label, depth in shapes]
    model = GESLClassifier(lam=0.1, tree_distance=tree_distance, random_state=0).fit(trees, list("abab"))
    gesl.save(model, tmp_path / "deep.json")
    for twin in (gesl.load(tmp_path / "deep.json"), pickle.loads(pickle.dumps(model))):
        assert twin.predict(trees[:2]).tolist() == ["a", "b"]
    assert len(model.explain(trees[0]).script(0)) == 1_500
