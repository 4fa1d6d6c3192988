"""Projects on disk and in a file, and the results that the next server finds, without a page."""

import io
import json
import sqlite3
import zipfile
from pathlib import Path

import numpy as np
import pytest

import gesl
from gesl.inspection import runs
from gesl.methods import method_named, methods_for
from gesl.model_file import models_as_rows, to_json
from gesl.model_selection.splits import Parts
from gesl.models.protocols import similarity_of
from gesl.session import jobs, project_file, unpacking
from gesl.session import session as sessions
from gesl.session.curve_file import curve_bytes, curve_from
from gesl.session.keeper import Keeper
from gesl.session.project_file import exported, imported
from gesl.session.session import Session
from gesl.session.shared import ResultFolder, SharedCache, code_version
from gesl.session.store import Cap, Store
from gesl.session.tabs import Tabs
from gesl.session.versions import Origin, Version
from tests.explorer import files
from tests.test_session import opened, reread, settled, upload

SAMPLE = Path(__file__).parent / "samples" / "project-1.gesl"


def worked(session):
    """With something of every sort that a project holds."""
    reread(session, fold_case=True).clean({0: None, 1: "class 2"})
    settled(session).certify(session.result)
    first = to_json(session.result.model).encode()
    session.choose_method("neighbours", k=3)
    settled(session).choose_method("gesl", constraints=((session.data.items[0][0], None, "<=", 0.1),), lam=2.0)
    session.notes.update({"pairs file": (("pairs.csv", b"a,b\n"),), ("suspects", "key"): {3: "Drop it"}})
    settled(session).open_model("mine.json", first)
    session.project.rename("Codes  <b>")
    session.save()
    return session


def facts(session):
    results = [(one.number, one.request, one.run.request, one.result.correct.tolist()) for one in session.runs]
    return (
        (session.project.name, session.request, session.remembered, session.opened.key, session.opened.name),
        (session.version.origin.options, session.data.items, session.data.labels, session.version in session.shelf),
        (results, [*session.record], session.notes["pairs file"]),
    )


def kept(path, session=None, cap=None):
    keeper = Keeper(Store(path / "projects.sqlite", cap), shared=cap is not None)
    if session is not None:
        keeper.adopt(session.project)
        session.save()
    return keeper


@pytest.fixture(scope="module")
def full():
    return worked(opened())


def test_a_project_comes_back_whole_from_the_disk(tmp_path):
    kept(tmp_path, session := opened())
    back = Session.within(kept(tmp_path).find(worked(session).project.token))
    assert facts(back) == facts(session) and back.notes == session.notes and len(back.runs) == 5
    back.undo()
    assert len(back.data) == 80 and back.shelf == [back.version]
    assert [(one.title, one.runs) for one in kept(tmp_path).store.recent()] == [("Codes <b>", 5)]


def test_a_colleague_gets_all_but_the_address(full):
    copy = imported(content := exported(full.project))
    assert facts(Session.within(copy)) == facts(full) and copy.token != full.project.token
    assert full.project.token.encode() not in zipfile.ZipFile(io.BytesIO(content)).read("project.json")


def test_a_file_of_format_1_still_opens():
    session = Session.within(imported(SAMPLE.read_bytes()))
    assert (session.project.name, len(session.data), len(session.runs)) == ("Codes <b>", 79, 2)
    session.restore(session.runs[0])
    result, test = session.result, session.parts.test
    assert session.test_score(result).accuracy == result.model.score(test.items, test.labels)


@pytest.mark.parametrize(
    ("demo", "method"),
    [(demo, one) for demo, kind in (("words", "strings"), ("wine", "vectors")) for one in methods_for(kind)],
    ids=lambda value: getattr(value, "name", value),
)
def test_every_method_is_restored_with_all_that_it_learned(demo, method):
    session = Session(Version.of(Origin((files.numbers() if demo == "wine" else upload().files[0],))))
    session.choose_method(method.name)
    settled(session).save()
    fresh, back = session.runs[-1].run.curve, imported(exported(session.project)).runs[-1].run.curve
    assert (back.values, back.sizes.tolist(), back.best) == (fresh.values, fresh.sizes.tolist(), fresh.best)
    assert to_json(back.models[back.best]) == to_json(fresh.models[fresh.best])
    assert models_as_rows(back.models)[1] == models_as_rows(fresh.models)[1]
    for old, new in zip(fresh.models, back.models, strict=True):
        for ours, theirs in ((old, new), (similarity_of(old), similarity_of(new))):
            assert {name for name in vars(ours) if name.endswith("_")} - {"notices_"} <= vars(theirs).keys()
    assert len({id(similarity_of(one)) for one in back.models}) == len({id(similarity_of(one)) for one in fresh.models})


def test_a_curve_holds_its_similarity_once_with_its_pairs(full):
    curve = full.runs[0].run.curve
    assert curve_bytes(curve).count(b'"programme_costs"') == 1 < len(curve.models)
    assert np.array_equal(
        curve_from(curve_bytes(curve)).models[3].similarity_.pairs_, curve.models[0].similarity_.pairs_
    )


def test_a_loaded_curve_holds_each_tree_once():
    trees = [gesl.Tree.parse(f"{{r{{{'ab'[n % 2]}}}{{x{n % 7}{{y{n % 5}}}}}}}") for n in range(60)]
    parts = Parts.of(gesl.Dataset(trees, [*"ab"] * 30, "trees"), 0)
    fresh = runs.curve_for(runs.Request(*parts.key, method_named("gesl", "trees")), parts)
    back = curve_from(curve_bytes(fresh))
    points = [tree for model in back.models for tree in model.reasonable_items_]
    assert points == [tree for model in fresh.models for tree in model.reasonable_items_]
    assert len({*map(id, points)}) == len({*points}) < len(points)


def tampered(content, change):
    """`change` gets the manifest and the first run's curve."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    manifest = json.loads(members["project.json"])
    curve = json.loads(members[name := f"parts/{manifest['runs'][0]['curve']}"])
    change(manifest, curve)
    with zipfile.ZipFile(result := io.BytesIO(), "w") as archive:
        for member, text in (members | {"project.json": json.dumps(manifest), name: json.dumps(curve)}).items():
            archive.writestr(member, text)
    return result.getvalue()


FAULTS = {
    "newer than 1": lambda m, c: m.update(version=2),
    "no GESL project": lambda m, c: m.update(format="other"),
    "runs.0.number": lambda m, c: m["runs"][0].update(number="x"),
    "The demo is": lambda m, c: m["versions"][0].update(files=None, demo="../../README.md"),
    "README.md": lambda m, c: m["versions"][0].update(files="../../README.md"),
    "A reading option": lambda m, c: m["versions"][0].update(options={"source": "README.md"}),
    "A cleaned row": lambda m, c: m["versions"][0].update(rounds=[{"80": "class 1"}]),
    "other items": lambda m, c: m["versions"][0].update(rounds=[{"7": None}]),
    "beta is": lambda m, c: m["requests"][0].update(settings={"beta": "-1"}),
    "The method is": lambda m, c: m["requests"][0].update(method="os.system"),
    "too many": lambda m, c: m.update(runs=m["runs"] * 11),
    "count of errors": lambda m, c: next(u for u in m["record"] if u["score"])["score"].update(errors=99),
    "no method has a Popen": lambda m, c: c["estimators"][0].update(type="Popen"),
    "do not fit together": lambda m, c: c["estimators"][0]["fitted"]["alphabet"].pop(),
    "item that the data lacks": lambda m, c: c.update(pairs=[[0, ["|u1", 2, "//8="]]]),
    "no array is of type": lambda m, c: c["correct"].__setitem__(0, "O"),
    "do not match": lambda m, c: c["values"].pop(),
    "not of this data and method": lambda m, c: m["runs"][0].update(curve=m["runs"][1]["curve"]),
}


@pytest.mark.parametrize("cause", FAULTS)
def test_a_tampered_file_is_refused(cause):
    with pytest.raises(gesl.InputError, match=cause):
        imported(tampered(SAMPLE.read_bytes(), FAULTS[cause]))


def test_a_damaged_file_is_refused_or_else_unharmed():
    content, rng, refusals = SAMPLE.read_bytes(), np.random.default_rng(0), 0
    for at in rng.integers(len(content), size=20).tolist():
        for damaged in (content[:at], content[:at] + bytes([content[at] ^ 255]) + content[at + 1 :]):
            try:
                assert len(imported(damaged).runs) == 2
            except gesl.InputError:
                refusals += 1
    assert refusals > 30


def test_a_bomb_is_refused(monkeypatch):
    with zipfile.ZipFile(bomb := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("project.json", b" " * 3_000_000)
    monkeypatch.setattr(unpacking, "MAX_JSON", 1_000_000)
    with pytest.raises(gesl.InputError, match="A part of it is over the limit of 1 MB"):
        imported(bomb.getvalue())
    monkeypatch.setattr(project_file, "MAX_UNPACKED", 2_000_000)
    with pytest.raises(gesl.InputError, match="Unpacked, it is over the limit of 2 MB"):
        imported(bomb.getvalue())
    with pytest.raises(gesl.InputError, match="damaged"):  # it claims to be small
        imported(bomb.getvalue().replace((3_000_000).to_bytes(4, "little"), (30).to_bytes(4, "little")))
    with gesl.budget(gigabytes=1e-4), pytest.raises(gesl.InputError, match="more memory"):
        imported(SAMPLE.read_bytes())


def test_a_look_at_a_demo_writes_nothing_until_it_is_named(tmp_path):
    session = Session(Version.of(Origin(("demo:wine",))))
    session.choose_method("logistic")
    keeper = kept(tmp_path, session)
    keeper.note_visit("browser", session.version.origin, session.project)
    settled(session).certify(session.result)
    assert keeper.find(keeper.visited("browser", session.version.origin)) is session.project
    assert keeper.visited("another", session.version.origin) is None
    assert keeper.store.recent() == [] == [*tmp_path.iterdir()]
    session.project.rename("Wine")
    later = kept(tmp_path)
    assert [*later.find(later.visited("browser", session.version.origin)).record] == [*session.record]


def test_a_served_folder_is_kept_as_an_upload(tmp_path):
    zipfile.ZipFile(io.BytesIO(files.digits()[1])).extractall(tmp_path)
    session = Session(Version.of(Origin.of_paths([str(tmp_path / "digits")])))
    assert session.data.labels == gesl.read(tmp_path / "digits").labels
    archive = zipfile.ZipFile(io.BytesIO(exported(session.project)))
    assert not any(tmp_path.name.encode() in archive.read(name) for name in archive.namelist())


def test_a_deleted_project_leaves_no_trace_even_if_a_job_ends_later(tmp_path):
    keeper = kept(tmp_path, session := opened())
    item = session.data.items[0].encode()
    assert any(item in file.read_bytes() for file in tmp_path.iterdir())
    keeper.delete(session.project.token)
    session.certify(session.result)
    assert keeper.find(session.project.token) is None
    assert not any(item in file.read_bytes() for file in tmp_path.iterdir())


def test_a_full_server_says_so_and_keeps_what_it_has(tmp_path):
    cap, visitors = Cap(40_000), [Session(Version.of(upload(seed))) for seed in range(30)]
    keeper = kept(tmp_path, cap=cap)
    for session in visitors:
        keeper.adopt(session.project).save()
    assert "used up" in visitors[-1].project.trouble and not visitors[0].project.trouble
    assert sum(one.size for one in keeper.store.recent()) <= cap.total
    assert "limit of" in settled(visitors[0]).project.trouble and visitors[0].result is not None
    assert kept(tmp_path).find(visitors[0].project.token).runs == ()


def test_only_a_server_for_many_deletes_unused_projects(tmp_path):
    kept(tmp_path, Session(Version.of(upload())))
    with sqlite3.connect(tmp_path / "projects.sqlite") as database:
        database.execute("UPDATE projects SET used = used - 31 * 86400")
    for cap, left in ((None, 1), (Cap(days=32), 1), (Cap(), 0)):
        (keeper := kept(tmp_path, cap=cap)).delete_expired()
        assert len(keeper.store.recent()) == left


def test_a_store_that_fails_does_not_stop_the_work(tmp_path):
    (tmp_path / "projects.sqlite").write_bytes(b"no database" * 100)
    kept(tmp_path, session := Session(Version.of(upload())))
    assert settled(session).result is not None and "not a database" in session.project.trouble


def test_a_damaged_run_in_the_store_costs_only_that_run(tmp_path):
    keeper = kept(tmp_path, session := opened())
    session.change(beta=0.1)
    curve = json.loads(keeper.store.manifest(settled(session).project.token))["runs"][0]["curve"]
    with sqlite3.connect(tmp_path / "projects.sqlite") as database:
        database.execute("UPDATE parts SET content = x'00' WHERE name = ?", (curve,))
    back = kept(tmp_path).find(session.project.token)
    assert [one.number for one in back.runs] == [2] and back.losses[0].startswith("Run 1")


def test_two_servers_do_not_overwrite_each_other(tmp_path):
    keeper = kept(tmp_path, session := opened())
    kept(tmp_path).find(session.project.token).rename("Theirs")
    session.project.rename("Ours")
    ours, theirs = keeper.store.recent()
    assert (ours.title, theirs.title) == ("Ours", "Theirs (from another server)")
    assert len(keeper.find(theirs.token).runs) == 1


@pytest.mark.parametrize("grace", [0, 1e6])
def test_a_session_waits_for_its_own_browser_and_jobs_for_the_grace_period(grace):
    tabs, project, connected = Tabs(grace), Session(Version.of(upload())).project, [True]
    first = tabs.open(project, "ann", lambda: bool(connected))
    assert tabs.open(project, "ann", lambda: True).session is not first.session
    connected.clear()
    assert first.session.jobs.is_awaited() == bool(grace)
    assert tabs.open(project, "bob", lambda: True).session is not first.session
    assert tabs.open(project, "ann", lambda: True).session is first.session
    assert first.session.jobs.is_awaited() and first not in tabs


@pytest.fixture
def restart(tmp_path, monkeypatch):
    def with_empty_memory(**options):
        cache = SharedCache()
        cache.folder = ResultFolder(tmp_path, **options)
        for module in (jobs, sessions):
            monkeypatch.setattr(module, "SHARED", cache)
        return cache.folder

    return with_empty_memory


def test_the_next_server_fits_nothing_unless_the_code_or_the_budget_changed(restart, monkeypatch):
    restart()
    saved = to_json((first := opened().result).model)
    monkeypatch.setattr(gesl.GESL, "fit", lambda *_: 1 / 0)
    monkeypatch.setattr(runs, "path_of", lambda *_: 1 / 0)
    restart()
    again = opened().result
    assert again.model is not first.model and again.verdict() == first.verdict()
    with gesl.budget(seconds=20):
        assert opened().result is None
    restart(version="other")
    assert opened().result is None
    monkeypatch.undo()  # probabilities are calibrated when they are first wanted
    assert to_json(again.model) == saved


def test_results_on_disk_are_bounded_and_a_damaged_one_is_fitted_again(restart, tmp_path):
    restart()
    accuracy = opened().result.accuracy
    size = sum(file.stat().st_size for file in tmp_path.iterdir())
    for file in tmp_path.iterdir():
        file.write_bytes(file.read_bytes()[:-9])
    folder = restart(capacity=2 * size)
    assert opened().result.accuracy == accuracy
    last = [opened(upload(seed)) for seed in (1, 2, 3)][-1]
    assert sum(file.stat().st_size for file in tmp_path.iterdir()) <= 2 * size
    assert sessions.SHARED.has_on_disk(last.request)
    folder.public.add(key := Parts.of(last.data, 1).key[0])
    last.set_seed(1)
    settled(last), folder.forget_own()
    assert key == last.request.data and {file.name[:4] for file in tmp_path.iterdir()} == {"demo"}


def test_the_version_follows_the_source(tmp_path):
    (tmp_path / "solver.py").write_text("tol = 1")
    before = code_version(tmp_path)
    (tmp_path / "solver.py").write_text("tol = 2")
    assert code_version(tmp_path) != before
