"""Work that outlasts a reload, a drop and a killed server, and visitors who are kept apart, in real Chromium."""

import os
import re
import socket
import sqlite3
import threading
import time
from contextlib import closing, contextmanager, suppress

import pytest
from playwright.sync_api import expect

from tests.explorer import files
from tests.explorer.driver import Visitor, served

pytestmark = pytest.mark.slow

# With 200 here, the drop is a real one of over three minutes.
DROP_SECONDS = float(os.environ.get("GESL_DROP_SECONDS", "2"))
GRACE = {"GESL_GRACE_SECONDS": "300"}


def uploader(browser, url, seed=0):
    visitor = Visitor(browser, url + "data").settle().upload(files.payload("words.csv", files.words(seed)[1]))
    return visitor.sees("Read ").settle()


def hard_worker(browser, url):
    """With an uploaded and cleaned file, two runs, and a model scored on the test items."""
    visitor = uploader(browser, url).go("Triage").click("Drop these").sees("After 1 round of cleaning").settle()
    visitor.go("Train").nudge("beta").sees("Run 2").settle()
    return visitor.go("Guarantees").click("Score the test items").sees("Test accuracy").settle()


def achievements(visitor):
    certificate = visitor.go("Guarantees").figure("Test accuracy")
    runs = visitor.go("Train").main.locator(".listing tbody tr").all_inner_texts()
    assert len(runs) == 2 and all("words.csv (cleaned)" in run for run in runs)
    return certificate, runs, models_scored(visitor)


def models_scored(visitor):
    return re.search(r"(\d+) models? scored", visitor.go("Projects").main.inner_text())[1]


def start_slow_fit(visitor):
    visitor.go("Train").page.get_by_text("More settings").click()
    visitor.page.get_by_role("radio", name="cvxpy").click()
    visitor.sees("is of earlier settings")


def stored_runs(home):
    with closing(sqlite3.connect(home / "projects.sqlite")) as database:
        return [runs for (runs,) in database.execute("SELECT runs FROM projects")]


@contextmanager
def relay(port):
    """A way to the server that is cut while the event is set."""
    cut, listener = threading.Event(), socket.create_server(("127.0.0.1", 0))

    def pump(source, target):
        with suppress(OSError), source, target:
            source.settimeout(0.02)
            while not cut.is_set():
                with suppress(TimeoutError):
                    if not (data := source.recv(1 << 16)):
                        break
                    while data and not cut.is_set():
                        with suppress(TimeoutError):
                            data = data[target.send(data) :]

    def accept():
        with suppress(OSError):
            while True:
                ends = listener.accept()[0], socket.create_connection(("127.0.0.1", port))
                for pair in (ends, ends[::-1]):
                    threading.Thread(target=pump, args=pair, daemon=True).start()

    threading.Thread(target=accept, daemon=True).start()
    with listener:
        yield f"http://127.0.0.1:{listener.getsockname()[1]}/", cut


def test_nothing_is_lost_by_a_reload_a_killed_server_or_a_drop(browser, tmp_path):
    with served(GESL_HOME=str(tmp_path), **GRACE) as server, relay(server.port) as (url, cut):
        visitor = hard_worker(browser, url)
        before = achievements(visitor)
        visitor.page.reload()
        assert achievements(visitor.settle()) == before and int(before[2]) > 1

        start_slow_fit(visitor)
        server.process.kill()
        server.process.wait()
        assert stored_runs(tmp_path) == [2] and "Traceback" not in server.log
        address = visitor.page.url.removeprefix(url).replace("solver=cvxpy", "")
        visitor.context.close()

    with served(GESL_HOME=str(tmp_path), **GRACE) as server, relay(server.port) as (url, cut):
        visitor = Visitor(browser, url + address).settle()
        assert achievements(visitor) == before

        start_slow_fit(visitor)
        cut.set()
        expect(visitor.page.get_by_test_id("stApp")).not_to_have_attribute("data-test-connection-state", "CONNECTED")
        time.sleep(DROP_SECONDS)
        while stored_runs(tmp_path) != [3]:  # the fit ends while nobody is connected
            assert server.process.poll() is None
            time.sleep(0.1)
        cut.clear()
        runs = visitor.sees("Run 3").settle().main.locator(".listing tbody tr").all_inner_texts()
        assert runs[1:] == [run.replace("\N{NO-BREAK SPACE}(shown)", "") for run in before[1]]
        assert models_scored(visitor) == before[2] and "Traceback" not in server.log
        visitor.context.close()


def test_visitors_cannot_see_each_other(browser, tmp_path):
    with served("--public-host", "gesl.example", GESL_HOME=str(tmp_path)) as server:
        ann = uploader(browser, server.url).sees("Only someone with the project's address")
        private = ann.page.url
        ann.page.get_by_role("combobox", name="Data").click()
        ann.page.get_by_role("option", name="Words: six").click()
        ann.sees("3,600").settle()
        assert "project=" in private and "project" not in ann.page.url

        bob = Visitor(browser, ann.page.url).sees("3,600").settle().go("Projects").sees("0 data sets of your own")
        assert "words.csv" not in bob.page.content() and "Recent projects" not in bob.main.inner_text()
        bob.page.goto(re.sub("project=.", "project=x", private) + "&beta=0.1")
        bob.sees("data that this server does not have").settle()
        assert "beta" not in bob.page.url and "words.csv" not in bob.page.content()

        ann.page.reload()
        ann.settle().go("Projects").sees("1 data set of your own")
        bob.page.goto(private)
        bob.sees("words.csv")
        assert "Traceback" not in server.log and not (tmp_path / "projects.sqlite").exists()
        ann.context.close(), bob.context.close()


def test_a_look_at_a_demo_survives_a_reload_and_the_back_button_and_is_not_saved(browser, tmp_path):
    with served(GESL_HOME=str(tmp_path)) as server:
        visitor = Visitor(browser, server.url + "train?demo=peptides&beta=-1").sees("Run 1").settle()
        visitor.go("Guarantees").click("Score the test items").sees("Test accuracy").sees("beta is").settle()
        visitor.nudge("beta").sees("Run 2").settle()
        assert "beta is" not in visitor.main.inner_text()
        visitor.page.reload()
        visitor.sees("Run 2").settle().page.go_back()
        visitor.sees("Run 1").sees("Test accuracy").page.go_forward()
        visitor.sees("Run 2")
        assert [path.name for path in tmp_path.iterdir()] == ["results"] and "Traceback" not in server.log
        visitor.context.close()


def test_a_project_is_named_exported_deleted_and_opened_again(browser, tmp_path):
    with served(GESL_HOME=str(tmp_path / "home")) as server:
        owner = uploader(browser, server.url).go("Train").go("Projects")
        owner.main.get_by_label("Name").fill("**Mine** <b>")
        owner.main.get_by_label("Name").press("Enter")
        file = owner.settle().click("Export").download(re.compile("Download$"), tmp_path)
        owner.context.close()

        visitor = Visitor(browser, server.url + "data").settle()
        visitor.main.get_by_role("combobox", name="Recent projects").click()
        visitor.page.get_by_role("option", name="**Mine** <b>").click()
        visitor.sees("words.csv").settle().go("Projects").click("New project").sees("**Mine** <b>").settle()
        visitor.main.locator("[class*=st-key-project-]").get_by_role("button", name="Delete").click()
        assert stored_runs(tmp_path / "home") == [1]
        visitor.click("Delete for good").sees("No other project").settle()
        visitor.upload(files.payload("cut.gesl", file.read_bytes()[:-99])).sees("cut.gesl cannot be opened").settle()
        assert stored_runs(tmp_path / "home") == []
        visitor.upload(file).sees("1 data set of your own · 1 run").settle()
        visitor.go("Costs").sees("Do the costs part the classes?")
        assert stored_runs(tmp_path / "home") == [1] and "Traceback" not in server.log
        visitor.context.close()


def test_the_offer_of_recent_projects_takes_no_room_from_the_workbench_or_a_lesson(browser):
    with served() as server:
        uploader(browser, server.url).context.close()
        visitor = Visitor(browser, server.url).sees("Run 1")
        expect(offer := visitor.main.get_by_role("combobox", name="Recent projects")).to_be_visible()
        top = visitor.status.bounding_box()["y"]
        visitor.go("1. Edit distance")
        assert not offer.count()
        visitor.page.go_back()
        visitor.click("Not now")
        expect(offer).to_have_count(0)
        assert visitor.sees("Run 1").status.bounding_box()["y"] == top
        visitor.context.close()


def test_with_no_save_a_reload_loses_nothing_and_nothing_is_written(browser, tmp_path):
    with served("--no-save", GESL_HOME=str(tmp_path)) as server:
        visitor = uploader(browser, server.url).sees("nothing is written").go("Train").nudge("beta").sees("Run 2")
        visitor.settle().page.reload()
        visitor.sees("Run 2").sees("words.csv")
        assert [*tmp_path.iterdir()] == []
        visitor.context.close()
