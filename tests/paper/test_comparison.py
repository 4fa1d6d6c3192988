import re
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats
from sklearn.frozen import FrozenEstimator

import gesl
from gesl.inspection.runs import Request
from gesl.methods import method_named
from gesl.papers.comparison import Comparison, Series, compare, resampled_p_value
from gesl.papers.design import STUDIES, design_for
from gesl.papers.trials import Attempt, Outcome, chosen, draws, run_attempt
from gesl.plot.comparison import accuracy_curves, size_curves


def request_for(data):
    return Request("", 0, method_named(None, data.kind))


@pytest.fixture(scope="module")
def words():
    return gesl.sample(gesl.demo("words"), 150, 0)


def test_no_item_or_repeat_of_one_is_in_two_parts(words):
    doubled = words.take([*range(150), *range(0, 150, 3)])
    made = draws(doubled, 120, 40, 40, 4, 0)
    for draw in made:
        pool, validation, test = ({*part.items} for part in (draw.pool, draw.validation, draw.test))
        assert len(pool) + len(validation) + len(test) == len(pool | validation | test) == 150
        assert draw.validation.items == made[0].validation.items
    assert len({tuple(draw.test.items) for draw in made}) == len({draw.key for draw in made}) == 4


@pytest.mark.parametrize("share", [1.0, 0.1])
def test_a_trial_scores_what_the_estimators_give(words, share):
    (draw,) = draws(words, 90, 30, 30, 1, 0)
    (scores,) = run_attempt(Attempt(draw, (gesl.GESL(beta=1e-3),), 50, (80,), refit_shares=(share,)))
    score, learning, train = (
        chosen(scores),
        gesl.sample(draw.pool, 50, draw.seed),
        gesl.sample(draw.pool, 80, draw.seed + 1),
    )
    costs = gesl.GESL(beta=1e-3, random_state=draw.seed).fit(learning.items, learning.labels)
    model = gesl.LandmarkClassifier(FrozenEstimator(costs), lam=score.lam, refit_share=share)
    model.fit(train.items, train.labels)
    accuracies = [model.score(part.items, part.labels) for part in (draw.validation, draw.test)]
    assert [len(model.reasonable_points_), *accuracies] == pytest.approx(score[2:])


def test_the_choice_looks_at_validation_and_size_only():
    empty, small, best, lucky = (
        Outcome(0, 9, 0, 0.5, 0.5),
        Outcome(0, 5, 10, 0.7, 0.6),
        Outcome(0, 2, 40, 0.8, 0.6),
        Outcome(1, 1, 90, 0.801, 0.99),
    )
    assert [chosen([empty, small, best, lucky], within) for within in (np.inf, 20, 5)] == [best, small, small]


def test_the_paired_test_is_students_without_overlap_and_keeps_its_level_with_it():
    leads = np.array([0.02, 0.05, -0.01, 0.03, 0.04])
    assert resampled_p_value(leads, 400, np.inf) == pytest.approx(stats.ttest_1samp(leads, 0).pvalue)
    assert resampled_p_value(np.full(5, 1 / 20), 20, 60) > 0.05  # one item in each repeat

    # Two equally good methods, tested again and again on parts of one data set.
    rng, alarms = np.random.default_rng(0), np.zeros(2)
    for _ in range(400):
        by_item = rng.choice([-1, 0, 0, 1], 500)
        leads = np.array([rng.choice(by_item, 125, replace=False).mean() for _ in range(15)])
        alarms += [resampled_p_value(leads, 125, pool) < 0.05 for pool in (375, np.inf)]
    assert alarms[0] / 400 < 0.08 < 0.25 < alarms[1] / 400


@pytest.mark.parametrize(
    ("ours", "words_used"),
    [
        ([0.90, 0.91, 0.92], "20.0 points ahead of Levenshtein (71.0%, 30 reasonable points), more than chance"),
        ([0.60, 0.80, 0.70], "1.0 points behind Levenshtein (71.0%, 30 reasonable points), which chance could"),
        ([0.72, 0.71, 0.70], "level with Levenshtein"),
    ],
)
def test_the_verdict_says_who_leads_and_whether_it_is_chance(words, ours, words_used):
    design = design_for(words, request_for(words), False, 3)
    series = [
        Series(method, (tuple([Outcome(0, 1, 30, 0.5, test)] for test in tests),))
        for method, tests in zip(design.methods, (ours, [0.70, 0.71, 0.72]), strict=True)
    ]
    assert words_used in Comparison(STUDIES["cost_items"], (90,), tuple(series), design, 6, 6).verdict()


def test_the_verdict_on_pairings_reads_every_curve_at_the_alpha_that_it_names(words):
    design = design_for(words, request_for(words), False, 2)
    # Validation and test accuracy at each α. The pairings tie at 0.3, and the second validates best at 0.1.
    scores = {
        "learned": [(0.7, 0.7), (0.9, 0.8)],
        "other pairing": [(0.8, 0.6), (0.7, 0.8)],
        "baseline": [(0, 0.5)] * 2,
    }
    series = tuple(
        Series(method, tuple(([Outcome(0, 1, 30, *pair)],) * 2 for pair in scores[method.role]))
        for method in design.methods_of(STUDIES["alpha"])
    )
    comparison = Comparison(STUDIES["alpha"], (0.1, 0.3), series, design, 6, 6)
    drawn = {trace.name: trace.y[1] for trace in accuracy_curves(comparison).data if trace.mode != "none"}
    assert comparison.verdict().startswith("At α = 0.3") and "level with GESL" in comparison.verdict()
    assert re.findall(r"([\d.]+)%", comparison.verdict()) == [f"{drawn[one.method.name]:.1f}" for one in series]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("demo", "studies", "methods"),
    [
        ("words", list(STUDIES), {"GESL", "Levenshtein", "Transducer"}),
        ("digits", ["classifier_items"], {"GESL", "Levenshtein", "Transducer"}),
        ("glycans", ["alpha"], {"GESL", "Unit-cost"}),
        ("wine", ["classifier_items"], {"SLLC", "Plain bilinear"}),
    ],
)
def test_studies_run_on_every_kind_and_draw_as_they_go(demo, studies, methods):
    data = gesl.sample(gesl.demo(demo), 32, 0)
    for study in studies:
        first, *_, last = compare(study, data, request_for(data), repeats=2)
        assert "waits" in first.verdict()
        assert 0 < len(first.table()) < len(last.table()) == len(last.series) * len(last.xs) * 2
        assert {row["method"].split(",")[0] for row in last.table()} == methods
        assert sum(len(trace.x) > 0 for trace in accuracy_curves(first).data) == 2
    assert "reaches" in last.verdict()
    assert size_curves(last).data[-1].y == pytest.approx(last.series[0].values("size").mean(axis=1))


def test_the_users_settings_reach_the_trials_even_where_a_sample_lacks_a_ruled_symbol(words):
    rare = replace(words, items=["straße", *words.items[1:]])
    settings = request_for(words).but(blend=1.0, constraints=(("ß", "s", "<=", 0.0),))
    *_, last = compare("neighbours", rare, settings, rival=False, repeats=2)
    blended, plain = (series.values("test") for series in last.series)
    assert np.array_equal(blended, plain)


@pytest.mark.slow
def test_a_cluster_gives_the_same_results(words):
    distributed = pytest.importorskip("distributed")
    settings = {"host": "127.0.0.1", "protocol": "tcp", "dashboard_address": None, "processes": False}
    *_, here = compare("neighbours", gesl.sample(words, 40, 0), request_for(words), repeats=2)
    with distributed.LocalCluster(n_workers=1, **settings) as workers, gesl.cluster(workers.scheduler_address):
        *_, there = compare("neighbours", gesl.sample(words, 40, 0), request_for(words), repeats=2)
        assert workers.scheduler.n_tasks > 0
    assert there.table() == here.table()


def test_sizes_shrink_for_slow_items_and_stay_within_the_data():
    quick, slow = (
        design_for(gesl.demo(name), request_for(gesl.demo(name)), True, 5).sizes for name in ("words", "digits10")
    )
    assert slow.cost_items[-1] < quick.cost_items[-1] <= quick.pool <= 2_600 - quick.validation - quick.test
    assert slow.cost_items[0] >= 20


def test_the_transducer_sits_out_on_long_items_and_says_so(words):
    design = design_for(replace(words, items=[item * 100 for item in words.items]), request_for(words), True, 5)
    assert [method.name for method in design.methods] == ["GESL", "Levenshtein"]
    assert "transducer is left out" in Comparison(STUDIES["alpha"], (), (), design, 0, 1).protocol()


def test_mistakes_are_named_before_any_work_and_work_can_be_cancelled(words):
    with pytest.raises(gesl.InputError, match="Give 30 or more"):
        compare("alpha", gesl.sample(words, 20, 0), request_for(words))
    with pytest.raises(gesl.InputError, match="Choose from: cost_items, classifier_items"):
        compare("alpha", gesl.demo("wine"), request_for(gesl.demo("wine")))
    seen = []
    with pytest.raises(gesl.Cancelled), gesl.watch(cancelled=lambda: len(seen) > 1):
        for result in compare("alpha", words, request_for(words)):
            seen.append(result)
    assert not seen[-1].finished
