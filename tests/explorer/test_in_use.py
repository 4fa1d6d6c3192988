"""From a table with several columns to a model in use, in a real browser."""

import re

import pandas as pd
import pytest

import gesl
from tests.use.made import receptors

pytestmark = pytest.mark.slow


def test_columns_groups_a_threshold_and_a_new_file(visit, tmp_path):
    def point(column, role, **options):
        visitor.page.get_by_role("group", name=column, exact=True).get_by_role("button", name=role).click(**options)

    receptors(300).to_csv(train := tmp_path / "train.csv", index=False)
    (table := receptors(60, seed=1)).to_csv(new := tmp_path / "new.csv", index=False)
    visitor = visit("data").settle().upload(train).sees("The labels may be in").settle()
    point("epitope", "Label")
    point("gene", "Item", modifiers=["Control"])
    visitor.click("Read it this way").sees("as a category").settle()
    visitor.main.get_by_text("Change how it is read").click()
    visitor.settle().choose("Keep together in splits", "donor").sees("each of the 10 groups stays")

    visitor.go("Scores").sees("By group").settle()
    visitor.main.get_by_role("slider", name="Name it from").press("ArrowLeft")
    visitor.click("Keep it with the model").sees("is predicted from a probability of 0.49 on").settle()
    model = gesl.load(visitor.download(re.compile("Model$"), tmp_path))
    assert model.threshold_ == ("ebv", 0.49)

    visitor.go("Try it").sees("its share in the score").page.get_by_role("tab", name="A file of items").click()
    visitor.settle().upload(new).sees("How it scores on this file").settle()
    assert visitor.figure("Accuracy") == f"{model.score(table, table['epitope']):.1%}"
    labelled = pd.read_csv(visitor.download("CSV", tmp_path))
    assert labelled[table.columns].equals(table) and labelled["prediction"].tolist() == model.predict(table).tolist()
