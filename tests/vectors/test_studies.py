"""The slides' table, the ranking, the lesson and their figures."""

import json

import numpy as np
import pytest

from gesl.data.dataset import Dataset
from gesl.data.demos import demo
from gesl.errors import InputError
from gesl.lessons import metrics as lesson
from gesl.models.neighbours import NeighboursClassifier
from gesl.models.vectors.lmnn import LMNN, LocalLMNN
from gesl.models.vectors.sllc import SLLC, SLLCClassifier
from gesl.papers.checkpoint import Checkpoint
from gesl.papers.metric_ranking import rank_metrics
from gesl.papers.sllc_table import SIMILARITIES, problems_at, sllc_table
from gesl.plot import vectors as plots
from gesl.reports.sllc import results_table, sets_table, sllc_report
from tests.vectors.cases import blobs


def write_table(path, items, labels):
    rows = [f"class{label},{','.join(map(str, item))}" for item, label in zip(items.tolist(), labels, strict=True)]
    path.write_text("\n".join(["label,a,b,c,d", *rows]))
    return path


def dataset(items, labels):
    return Dataset(list(items), [f"<b>{label}" for label in labels], "vectors")


def test_the_table_of_one_file_counts_repeats_resumes_and_escapes(tmp_path):
    items, labels = blobs(40)
    file = write_table(tmp_path / "<b>.csv", np.vstack([items, items[:20]]), [*labels, *labels[:20]])
    result = sllc_table(file, True, Checkpoint(tmp_path / "fits.json"))
    assert [row["method"] for row in result["table"]] == list(SIMILARITIES)
    own = result["table"][1]
    assert (own["model_size"], own["repeated_rows"], own["training_items"], own["paper_size"]) == (1, 20, 42, None)
    assert own["test_accuracy"] > 0.9
    assert 0.2 < own["test_share_seen"] < 0.8

    resumed = Checkpoint(tmp_path / "fits.json")
    assert sllc_table(file, True, resumed) == json.loads(json.dumps(result))
    assert len(resumed.resumed) == 12
    assert "<td>&lt;b&gt;.csv</td>" in sllc_report(result)


def test_a_folder_keeps_a_given_split_and_names_what_it_lacks(tmp_path):
    with pytest.raises(InputError, match=r"none of the slides' sets.*pima\.csv"):
        problems_at(tmp_path)
    write_table(tmp_path / "splice_train.csv", *blobs(40))
    write_table(tmp_path / "splice_test.csv", blobs(30, seed=1)[0], 1 - blobs(30)[1])
    result = sllc_table(tmp_path, True, Checkpoint())
    assert sum("is left out" in notice for notice in result["notices"]) == 5
    rings, _, here, slides = results_table(result)[1]
    assert (rings[3], slides[3]) == ("100.00 / 1", "87.36 / 1")
    assert float(here[3].split()[0]) < 10  # the test file's labels are the wrong way round
    assert sets_table(result)[1][1][:4] == ["Splice", "70 × 4", "given", "0"]
    assert "below the slides&#x27; figure on Splice" in sllc_report(result)


def test_the_ranking_arrives_fit_by_fit():
    results = list(rank_metrics(dataset(*blobs(40)), repeats=2))
    assert [result.done for result in results] == list(range(1, 25))
    assert [len(trace.x) for trace in plots.metric_ranking(results[0]).data] == [1, 0]
    assert [len(trace.x) for trace in plots.metric_ranking(results[-1]).data] == [4, 8]
    assert "waits" in results[0].verdict()
    assert "more than chance" not in results[-1].verdict()
    assert all(row["splits"] == 2 and row["test_accuracy"] > 0.8 for row in results[-1].table())


@pytest.mark.parametrize("p", [0.3, 1, 2, "inf"])
def test_a_ball_holds_the_points_at_distance_one(p):
    ball = plots.minkowski_balls(p).data[-1]
    np.testing.assert_allclose(np.linalg.norm([ball.x, ball.y], float(p), axis=0), 1)


def test_no_p_wins_everywhere():
    level, slanted = ([lesson.under_minkowski(p, slant).accuracy for p in (0.5, 2, "inf")] for slant in (0, 45))
    assert level == sorted(level, reverse=True)
    assert slanted == sorted(slanted)


def test_an_ellipse_helps_along_the_stripes_and_lmnn_finds_that_way():
    round_, along, across = (lesson.under_mahalanobis(*shape) for shape in ((1, 70), (6, 30), (6, 120)))
    assert across.accuracy < round_.accuracy == round_.euclidean_accuracy < along.accuracy - 0.2
    tip = max(along.outline - along.probe, key=np.linalg.norm)
    assert np.degrees(np.arctan(tip[1] / tip[0])) == pytest.approx(30)
    assert lesson.learned_ellipse() == pytest.approx((lesson.MAX_STRETCH, 30), abs=3)
    assert len(plots.neighbourhood(along).data[3].x) == 3


def test_the_rings_need_kernel_pca_and_the_regions_show_it():
    plain, kernel = lesson.rings(False), lesson.rings(True)
    assert plain.accuracy < 0.7 < kernel.accuracy == 1
    inner, outer, *_, star, _ = plots.decision_regions(kernel.model, kernel.test).data
    assert inner.z[45, 45] > 0 > inner.z[45, 3]
    assert outer.z[45, 45] < 0 < outer.z[45, 3]
    assert [star.x[0], star.y[0]] == kernel.model.reasonable_items_[0].tolist()
    left, right = plots.space_after(kernel.model, kernel.test).data[:2]
    assert max(left.x) < 0 < min(right.x)


@pytest.mark.parametrize("similarity", [SLLC(kernel_pca=False), LocalLMNN()], ids=repr)
def test_the_heat_map_is_the_matrix_by_feature_name(similarity):
    data = demo("wine")
    plot = plots.matrix_map(similarity.fit(data.items, data.labels), ["<i>", *data.features[1:]], 2)
    np.testing.assert_allclose(plot.data[0].z, similarity.matrix_[2], atol=1e-12)
    assert plot.layout.yaxis.ticktext[:2] == ("&lt;i&gt;", "malic_acid")


def test_a_large_matrix_shows_its_heaviest_components():
    plot = plots.matrix_map(SLLC(kernel_pca=True).fit(*blobs(features=15)), [])
    assert "32 of 46" in plot.layout.xaxis.title.text
    assert plot.layout.xaxis.ticktext[0] == "component 1"


@pytest.mark.parametrize("model", [SLLCClassifier(), NeighboursClassifier(LMNN())], ids=repr)
@pytest.mark.parametrize(("features", "classes"), [(1, 2), (2, 3), (4, 3)])
def test_every_item_is_drawn_with_its_label_as_text(model, features, classes):
    data = dataset(*blobs(30, features, classes))
    data.items[0][0] = np.nan
    model.fit(data.items, data.labels)
    for draw in [plots.space_before, plots.space_after, *[plots.decision_regions] * (features == 2)]:
        marks = [trace for trace in draw(model, data).data if (trace.name or "").startswith("&lt;b&gt;")]
        assert np.isfinite(np.concatenate([[trace.x, trace.y] for trace in marks], axis=1)).sum() == 60
