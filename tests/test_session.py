"""The session, without a page."""

import threading

import numpy as np
import pytest

import gesl
from gesl.inspection.runs import own_matrix_curve
from gesl.model_file import to_json
from gesl.session import project
from gesl.session import session as sessions
from gesl.session.session import Session
from gesl.session.versions import Origin, Version
from gesl.work import stop_if_cancelled
from tests.explorer import files
from tests.triage.made import strings

WAIT = 120


def upload(seed=0, **options):
    return Origin(((f"codes {seed}.csv", files.table(strings(80, seed, classes=3, changes=6))),), options)


def settled(session):
    """As the frame of a page of results leaves it, once its jobs are done."""
    while (job := session.advance(wants_model=True) or session.jobs.get("read")) is not None and job.active:
        assert job.ended.wait(WAIT)
    session.advance(wants_model=True)
    return session


def opened(origin=None):
    return settled(Session(Version.of(origin or upload())))


def reread(session, **options):
    assert session.read(Origin(session.version.origin.files, options)).ended.wait(WAIT)
    return settled(session)


def triaged(session):
    job = session.jobs.start("triage", None, session.triage_work(None))
    assert job.ended.wait(WAIT) and job.succeeded
    return job.result


@pytest.fixture
def gate(monkeypatch):
    """Training waits while it is clear."""
    event, real = threading.Event(), sessions.train_run
    event.set()

    def held(*arguments):
        while not event.wait(0.01):
            stop_if_cancelled()
        return real(*arguments)

    monkeypatch.setattr(sessions, "train_run", held)
    return event


def test_a_run_is_filed_under_the_data_that_it_began_with(gate):
    gate.clear()
    session = Session(words := Version.of(upload()))
    job = session.advance(wants_model=True)
    session.use(Version.of(Origin(("demo:wine",))))
    gate.set()
    assert job.ended.wait(WAIT) and session.result is None
    first, second = settled(session).runs
    assert [(one.version.data.kind, one.request.method.name) for one in (first, second)] == [
        ("strings", "gesl"),
        ("vectors", "sllc"),
    ]
    session.restore(first)
    assert session.version is words and session.result.model.eta_gamma_ > 0 and session.parts.data is words.data


def test_a_run_is_restored_where_it_was_left_even_after_a_cancelled_one(gate):
    session = opened()
    session.change(lam=15.0)
    left = session.result
    gate.clear()
    session.change(beta=0.1)
    session.advance(wants_model=True).cancel()
    assert session.result is None and session.earlier_result == left
    session.restore(*session.runs)
    assert session.result == left and session.request.changed == (("lam", 15.0),)


def test_every_use_of_the_test_items_is_counted():
    session = opened()
    first, source = session.version, session.version.origin.key
    session.certify(session.result)
    assert not session.record.may_have_guided(source, session.parts.key)
    methods = len(triaged(session).comparison.scores)
    session.use(Version.of(upload(1)))
    triaged(session)
    session.use(first)
    assert session.record.models_tested(source) == 1 + methods
    assert session.record.may_have_guided(source, session.parts.key)
    assert session.test_score(session.result).accuracy == session.result.model.score(
        session.parts.test.items, session.parts.test.labels
    )
    session.change(lam=20.0)
    assert session.test_score(session.result) is None
    session.certify(session.result)
    assert session.record.models_tested(source) == 2 + methods


def test_another_seed_trains_on_the_test_items_and_that_is_remembered():
    session = opened()
    session.set_seed(1)
    settled(session).set_seed(0)
    assert session.record.may_have_guided(session.version.origin.key, session.parts.key)


def test_a_cleaning_outlives_other_options_a_grouping_and_a_restored_run():
    session = opened()
    before = session.data
    session.clean({0: None, 1: "class 2"})
    assert (session.data.items, session.data.labels[0]) == (before.items[1:], "class 2")
    assert len(reread(session, fold_case=True).data) == 79
    reread(session, groups={"class 0": None}).clean({0: None})
    assert len(reread(session).data) == 78 and session.data.items == before.items[2:]
    session.restore(session.runs[0])
    assert session.data is before and "stays in the list" in session.messages[-1]
    session.use(*session.shelf)
    session.undo()
    session.undo()
    assert (session.data.items, session.data.labels) == (before.items, before.labels)


def test_cleaning_keeps_pictures_in_step():
    data = gesl.Dataset(
        ["0", "1", "2"], ["a", "b", "c"], "bitmaps", images=[np.full((1, 1), shade) for shade in range(3)]
    )
    mended = Version(upload(), data).cleaned({2: "a", 0: None}).data
    assert (mended.items, mended.labels, [image.item() for image in mended.images]) == (["1", "2"], ["b", "a"], [1, 2])


@pytest.mark.parametrize(
    ("changes", "cause"),
    [({80: "a"}, "from 0 to 79"), ({0: " "}, "no new label"), (dict.fromkeys(range(80)), "Every item")],
)
def test_a_bad_cleaning_changes_nothing(changes, cause):
    session = Session(version := Version.of(upload()))
    with pytest.raises(gesl.InputError, match=cause):
        session.clean(changes)
    assert session.version is version and session.shelf == [version]


def test_runs_are_dropped_when_the_data_that_only_they_hold_passes_the_budget(monkeypatch):
    monkeypatch.setattr(project, "_RUNS_SHARE", 1e-3)  # 4 MB: room for the models, but not for the digits' pictures
    session = opened()
    for demo in ("digits", "wine"):
        session.use(Version.of(Origin((f"demo:{demo}",))))
        session.choose_method("majority")
        monkeypatch.setattr("gesl.inspection.runs._baseline", lambda *_: session.runs[0].run.baseline)
        numbers = [one.number for one in settled(session).runs]
        assert numbers == ([1, 2] if demo == "digits" else [3])


@pytest.mark.parametrize("settings", [{"refit_share": 0.1}, {"lam": 10.0}, {"lam": 0.37, "refit_share": 0.2}])
def test_the_learned_costs_brought_back_as_a_matrix_tie_with_themselves(settings, tmp_path):
    session = Session(Version.of(Origin((files.words(),))))
    session.change(**settings)
    result = settled(session).result
    gesl.save_costs(result.model, tmp_path / "costs.csv")
    curve = own_matrix_curve(gesl.read_costs(tmp_path / "costs.csv"), result, session.request.place)
    assert curve.correct[curve.step_of(session.request.place)].tolist() == result.correct.tolist()


def test_equal_requests_of_two_sessions_share_their_models():
    assert opened(upload(7)).result.model is opened(upload(7)).result.model


def test_an_opened_model_stays_open_while_its_data_is_read_wrongly_and_then_rightly():
    data = strings(80, 0, changes=6)
    rows = [
        f"{item},{label},{'xy'[at % 4 // 2]}"
        for at, (item, label) in enumerate(zip(data.items, data.labels, strict=True))
    ]
    file = ("codes.csv", "\n".join(["code,family,label", *rows]).encode())
    model, session = gesl.GESLClassifier(random_state=0).fit(data.items, data.labels), opened(upload(3))
    session.open_model("mine.json", to_json(model).encode())
    assert session.read(Origin((file,))).ended.wait(WAIT)
    assert {*settled(session).data.labels} == {"x", "y"} and session.jobs.get("opened").error
    assert reread(session, label_column="family").jobs.get("opened").succeeded and session.opened.name == "mine.json"
