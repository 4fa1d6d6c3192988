"""From an upload to every page, in real Chromium, for each kind of data."""

import io
import math
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

import gesl
from tests.explorer import files

pytestmark = pytest.mark.slow


def as_file(name, content):
    file = io.BytesIO(content)
    file.name = name
    return file


def uploaded(visit, file):
    visitor = visit("data").settle().upload(files.payload(*file))
    expect(visitor.main.locator(".say.title")).to_have_text(file[0])
    return visitor.settle()


def test_a_word_list_with_changed_settings_fills_every_page(visit, tmp_path):
    visitor = uploaded(visit, files.words())
    assert visitor.figure("Items") == "400"
    visitor.go("Train").sees("GESL accuracy")
    for run, setting in enumerate(("beta", "eta_gamma", "alpha"), 2):
        visitor.nudge(setting).sees(f"Run {run}").settle()
    assert {trace["name"] for trace in visitor.plot()} > {"Levenshtein", "Profiles", "The model shown", "GESL"}

    model, accuracy = gesl.load(visitor.download("Model", tmp_path)), visitor.figure("GESL accuracy")
    rest, test = gesl.split(gesl.read(as_file(*files.words())))
    train, validation = gesl.split(rest, (0.75, 0.25))
    assert (model.eta_gamma_, model.alpha_) == (0.4, 0.2)
    assert model.beta_ > gesl.GESL(random_state=0).fit(train.items, train.labels).beta_
    assert accuracy == f"{model.score(validation.items, validation.labels):.1%}"
    assert visitor.figure("GESL size") == str(len(model.reasonable_points_))
    (tmp_path / "words.csv").write_bytes(files.words()[1])
    script = visitor.download("Python script", tmp_path)
    assert accuracy in subprocess.check_output([sys.executable, script], cwd=tmp_path, text=True)

    visitor.go("Costs")
    painted = "plot => plot._fullData[0].z.flatMap(row => [...row]).filter(Number.isFinite).length"
    assert visitor.main.locator(".js-plotly-plot").first.evaluate(painted) == model.similarity_.learned_.sum()
    for label, text in (("From", "nation"), ("To", "notion")):
        visitor.main.get_by_label(label, exact=True).fill(text)
        visitor.page.keyboard.press("Enter")
        visitor.settle()
    cost = model.similarity_.dissimilarity(["nation"], ["notion"])[0, 0]
    assert [visitor.figure(name) for name in ("Edits", "Cost e")] == ["1", f"{cost:.3f}"]

    visitor.go("ϕ-space")
    assert sum(trace["points"] for trace in visitor.plot()[:2]) == len(validation)
    visitor.go("Reasonable points")
    assert {*visitor.main.locator(".card > .item").all_inner_texts()} <= {*model.reasonable_items_}
    assert visitor.main.locator(".card").count() == min(24, len(model.reasonable_items_))
    visitor.go("Guarantees").sees("This bound is vacuous").click("Score the test items").sees("Certified accuracy")
    assert visitor.figure("Test accuracy") == f"{model.score(test.items, test.labels):.1%}"
    visitor.go("Try it").main.get_by_label("A string").fill("quickly")
    visitor.page.keyboard.press("Enter")
    expect(visitor.main.locator(".figure").first).to_contain_text(f"{abs(model.decision_function(['quickly'])[0]):.3f}")
    assert visitor.figure("Prediction") == model.predict(["quickly"])[0]


@pytest.mark.parametrize(("file", "drawn"), [(files.trees, ".item.trees img"), (files.digits, ".item.bitmaps img")])
def test_trees_and_digits_are_drawn_on_every_page(visit, file, drawn):
    visitor = uploaded(visit, file())
    assert visitor.figure("Items") == "160"
    for title in ("Data", "Train", "Costs", "ϕ-space", "Reasonable points", "Try it", "Triage"):
        visitor.go(title)
        if title == "Train":
            assert float(visitor.figure("GESL accuracy").rstrip("%")) > 50
        else:
            assert (
                visitor.main.locator(drawn).first.evaluate("image => image.decode().then(() => image.naturalWidth)") > 0
            )
    visitor.go("Guarantees").sees("This bound is vacuous")
    visitor.go("Your own costs").sees("This edit now costs")
    visitor.go("Compare").click("Run the study").sees(re.compile("GESL.* reaches"))


def test_a_table_of_numbers_fills_every_page(visit):
    visitor = uploaded(visit, files.numbers())
    assert [visitor.figure(name) for name in ("Items", "Features")] == ["178", "13"]
    visitor.go("Train").nudge("gamma", "ArrowLeft").sees("Run 2").settle()
    assert float(visitor.figure("SLLC accuracy").rstrip("%")) > 85
    assert not visitor.knob("alpha").count()
    visitor.go("Costs").sees("rank one")
    assert visitor.plot()[0]["type"] == "heatmap"
    visitor.go("ϕ-space").sees("before and after learning")
    visitor.go("Reasonable points").sees("one point can be enough")
    visitor.go("Try it").sees("How the points voted")
    visitor.go("Your own costs").sees("Vectors have no edit costs")
    visitor.go("Guarantees").sees("SLLC's bound")
    visitor.go("Triage").sees("Would more data help?")
    visitor.go("Compare").click("Run the study").sees(re.compile("SLLC.* reaches"))


def test_a_drawn_digit_is_classified(visit):
    visitor = visit("try-it?demo=digits").sees("Prediction").settle()
    pad = visitor.main.get_by_label("Drawing pad")
    oval = [(0.5 + 0.22 * math.sin(turn / 4), 0.5 - 0.33 * math.cos(turn / 4)) for turn in range(27)]
    for stroke, expected in ((oval, "even"), ([(0.56, 0.15), (0.44, 0.85)], "odd")):
        before = visitor.main.locator(".stages .item").first.inner_text()
        visitor.drag(pad, stroke)
        expect(visitor.main.locator(".stages .item").first).not_to_have_text(before)
        assert visitor.settle().figure("Prediction") == expected
        visitor.click("Clear").settle()


def assert_literal(page):
    assert not page.locator(
        ".item *:not(img, .tiles, .tiles > span), .chip *:not(i), td b:text('bold'), img[src=x], a[href=b], u"
    ).count()
    assert not page.locator("svg text tspan").filter(has_text=re.compile("^(odd|bold)$")).count()
    assert not page.locator("strong, em, .katex").filter(has_text=re.compile("odd|plain$|name$")).count()
    assert any(name in page.text_content() for name in files.MARKED_CLASSES)


def test_markup_stays_text_on_every_page_and_in_the_reports(visit, browser, tmp_path):
    visitor = uploaded(visit, files.markup())
    assert {text[:-4] for text in visitor.main.locator(".listing .item").all_inner_texts()} == {*files.MARKUP}
    assert_literal(visitor.main)
    for title in ("Costs", "ϕ-space", "Reasonable points", "Try it", "Train", "Triage"):
        assert_literal(visitor.go(title).main)
    reports = [visitor.download("Report", tmp_path), visitor.go("Train").download("Report", tmp_path)]
    expect(visitor.go("Guarantees").status).to_contain_text(files.markup()[0])

    for report in reports:
        with browser.new_context(offline=True) as context:
            page, asked = context.new_page(), []
            page.on("request", lambda request, asked=asked: asked.append(request.url))
            page.goto(report.as_uri())
            expect(page.locator(".js-plotly-plot .main-svg").first).to_be_visible()
            expect(page.locator("h1")).to_contain_text(files.markup()[0])
            assert_literal(page.locator("body"))
            assert asked == [report.as_uri()]
