import itertools
import json
import math
from collections import Counter

import numpy as np
import pytest

import gesl
from gesl.edit.alphabet import encode
from gesl.learn.transduction import expected_counts, likeliest_table, log_probabilities
from gesl.model_file import from_json, to_json
from gesl.models.transducer import MODELS
from tests.reference import random_string

both_models = pytest.mark.parametrize("model", MODELS)


@pytest.fixture(scope="module")
def words():
    return gesl.demo("words").take(range(0, 2_600, 5))


def random_table(joint):
    return likeliest_table(np.random.default_rng(0).random((4, 4)) + 3 * np.eye(4), joint)


def every_script(x, y):
    if not x and not y:
        yield [(0, 0)]
    for i, j in ((1, 1), (1, 0), (0, 1)):
        if i <= len(x) and j <= len(y):
            for rest in every_script(x[i:], y[j:]):
                yield [(x[0] if i else 0, y[0] if j else 0), *rest]


def codes(text):
    return ["_abc".index(letter) for letter in text]


def slow_log_probability(x, y, table):
    logs, (x, y) = np.log(table), (codes(x), codes(y))
    row = np.cumsum([0, *logs[0, y]])
    for a in x:
        above, row = row, row + logs[a, 0]
        row[1:] = np.logaddexp(row[1:], above[:-1] + logs[a, y])
        for j, b in enumerate(y):
            row[j + 1] = np.logaddexp(row[j + 1], row[j] + logs[0, b])
    return row[-1] + logs[0, 0]


@pytest.mark.parametrize("joint", [False, True])
def test_probabilities_and_expected_counts_equal_a_sum_over_every_script(joint):
    table, strings = random_table(joint), ["", "a", "cb", "abca", "bbac"]
    (coded,) = encode("abc", strings)
    pairs, probabilities, counts = np.argwhere(np.ones((5, 5))), np.zeros((5, 5)), np.zeros((4, 4))
    for i, j in pairs:
        scripts = [
            (math.prod(table[s] for s in one), one) for one in every_script(codes(strings[i]), codes(strings[j]))
        ]
        probabilities[i, j] = sum(p for p, _ in scripts)
        for p, script in scripts:
            for step, times in Counter(script).items():
                counts[step] += times * p / probabilities[i, j]
    assert log_probabilities(coded, coded, table) == pytest.approx(np.log(probabilities), rel=1e-11)
    found, likelihood = expected_counts(coded, pairs, table)
    assert found == pytest.approx(counts, rel=1e-11)
    assert likelihood == pytest.approx(np.log(probabilities).sum())


def test_long_and_lopsided_pairs_do_not_underflow():
    rng, table = np.random.default_rng(1), random_table(True)
    table[:, 1:] /= 30
    strings = [random_string(rng, length, "abc") for length in (0, 3, 120, 260, 410)]
    (coded,) = encode("abc", strings)
    expected = np.array([[slow_log_probability(x, y, table) for y in strings] for x in strings])
    assert expected[3, 3] < math.log(2) * -1_900 < expected[2, 2]  # on both sides of what plain floats can hold
    assert log_probabilities(coded, coded, table) == pytest.approx(expected, rel=1e-11)

    counts, likelihood = expected_counts(coded, np.argwhere(expected), table)
    assert likelihood == pytest.approx(expected.sum(), rel=1e-11)
    # Every script reads each source symbol once, and writes each target symbol once.
    letters = [len(strings) * "".join(strings).count(letter) for letter in "abc"]
    assert counts[1:].sum(axis=1) == pytest.approx(letters) == counts[:, 1:].sum(axis=0)


def test_the_conditional_model_sums_to_one_over_targets():
    rng = np.random.default_rng(2)
    model = gesl.Transducer(random_state=0).fit([random_string(rng, 4, "ab") for _ in range(200)], [0, 1] * 100)
    targets = ["".join(one) for length in range(10) for one in itertools.product("ab?", repeat=length)]
    totals = np.exp(model.log_probability(["", "a", "bab", "a!"], targets)).sum(axis=1)
    assert totals == pytest.approx(1, abs=1e-6)


def test_the_joint_model_sums_to_one_over_pairs():
    model = gesl.Transducer("joint", random_state=0).fit(["", "", "", "", "", "a"] * 20, [0] * 60 + [1] * 60)
    strings = ["".join(one) for length in range(10) for one in itertools.product("a?", repeat=length)]
    assert np.exp(model.log_probability(strings)).sum() == pytest.approx(1, abs=1e-5)


@both_models
def test_the_likelihood_never_falls(model, words):
    rng = np.random.default_rng(3)
    chains = [random_string(rng, length, "01234567") for length in (5, 50, 350, 420, 60, 8)]
    for items, labels in ((words.items, words.labels), (chains, [0, 0, 0, 1, 1, 1])):
        history = gesl.Transducer(model, partners=1, random_state=0).fit(items, labels).history_
        assert len(history) > 2
        assert (np.diff(history) > 0).all()


def test_a_planted_confusion_becomes_the_likeliest_change():
    rng = np.random.default_rng(4)
    originals = [random_string(rng, 9, "abcdeO") for _ in range(40)]
    model = gesl.Transducer(partners=1).fit(originals + [one.replace("O", "0") for one in originals], [*range(40)] * 2)
    changes = model.probabilities_[1:-1, 1:-1] * (1 - np.eye(len(model.alphabet_)))
    assert {model.alphabet_[at] for at in np.unravel_index(changes.argmax(), changes.shape)} == {"0", "O"}


@both_models
@pytest.mark.parametrize("shape", ["exponential", "linear"])
def test_classifiers_use_it_and_load_back(model, shape, words):
    train, test = words.take(range(0, 520, 2)), words.take(range(1, 520, 2))
    similarity, strangers = gesl.Transducer(model, shape=shape), ["", "naïve", "🙂🙂"]
    for classifier in gesl.LandmarkClassifier(similarity, lam=1), gesl.NeighboursClassifier(similarity):
        classifier.set_params(random_state=0).fit(train.items, train.labels)
        assert classifier.score(test.items, test.labels) > 0.62
        assert np.abs(classifier.similarity_.similarity(strangers, train.items + strangers)).max() <= 1
        loaded = from_json(to_json(classifier))
        assert np.array_equal(loaded.predict(test.items + strangers), classifier.predict(test.items + strangers))


def test_one_result_for_any_threads_blocks_or_form(words):
    alone, shared = (gesl.Transducer(n_jobs=n, random_state=0).fit(words.items, words.labels) for n in (1, 2))
    matrix = alone.dissimilarity(words.items)
    assert np.array_equal(matrix, shared.dissimilarity(words.items))
    assert np.array_equal(matrix[3:9, 40:41], alone.dissimilarity(words.items[3:9], words.items[40:41]))
    tokens = [*map(list, words.items)]
    assert np.array_equal(matrix, gesl.Transducer(random_state=0).fit(tokens, words.labels).dissimilarity(tokens))
    assert alone.dissimilarity([], ["a"]).shape == alone.dissimilarity(["a"], []).T.shape == (0, 1)


def test_mistakes_are_named(words):
    with pytest.raises(gesl.InputError, match="not trees"):
        gesl.Transducer().fit([gesl.Tree.parse("{a}")] * 4, [0, 0, 1, 1])
    with pytest.raises(gesl.InputError, match="conditional, joint"):
        gesl.Transducer("hidden").fit(words.items, words.labels)
    saved = json.loads(to_json(gesl.Transducer().fit(["ab", "b", "ba", "a"], [0, 0, 1, 1])))
    saved["model"]["fitted"]["alphabet"].pop()
    with pytest.raises(gesl.InputError, match="damaged"):
        from_json(json.dumps(saved))
