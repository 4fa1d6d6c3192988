"""Whatever the order of a user's acts, nothing finished is lost, and a result belongs to the request shown."""

import tempfile
import threading
from functools import cache
from pathlib import Path
from unittest.mock import patch

from hypothesis import Phase, settings
from hypothesis import strategies as some
from hypothesis.stateful import RuleBasedStateMachine, invariant, precondition, rule

from gesl.model_selection.splits import data_key
from gesl.models.estimator import settings_of
from gesl.session import session as sessions
from gesl.session.keeper import Keeper
from gesl.session.session import Session
from gesl.session.store import Store
from gesl.session.versions import Origin, Version
from gesl.work import stop_if_cancelled
from tests.explorer import files
from tests.triage.made import strings

WAIT = 120


@cache
def small(seed):
    return ((f"codes {seed}.csv", files.table(strings(40, seed, changes=6))),)


class Work(RuleBasedStateMachine):
    """A fit is held at its start until `finish`, so that the other rules happen while it runs."""

    def __init__(self):
        super().__init__()
        self.folder, self.gate, self.jobs = tempfile.TemporaryDirectory(), threading.Event(), []
        self.patch = patch.object(sessions, "train_run", self.held(sessions.train_run))
        self.patch.start()
        self.session = Session(Version.of(Origin(small(0))))
        self.keeper().adopt(self.session.project)
        self.finished, self.tested = {}, set()
        self.train()

    def held(self, train_run):
        def when_let_through(*arguments):
            while not self.gate.wait(0.002):
                stop_if_cancelled()
            return train_run(*arguments)

        return when_let_through

    def keeper(self):
        return Keeper(Store(Path(self.folder.name, "projects.sqlite")))

    def teardown(self):
        self.cancel()
        self.patch.stop()
        self.folder.cleanup()

    @rule(seed=some.integers(0, 1), fold_case=some.booleans())
    def upload(self, seed, fold_case):
        assert self.session.read(Origin(small(seed), {"fold_case": True} if fold_case else {})).ended.wait(WAIT)
        self.session.advance(wants_model=False)

    @rule(drops=some.booleans())
    def clean(self, drops):
        before = self.session.data
        self.session.clean({0: None if drops else max({*before.labels} - {before.labels[0]})})
        assert self.session.data.items == before.items[drops:] and self.session.data.labels != before.labels

    @rule()
    def undo(self):
        rounds = self.session.version.rounds
        self.session.undo()
        assert self.session.version.rounds == rounds[:-1]

    @rule(change=some.sampled_from([{"beta": 0.1}, {"beta": "auto"}, {"lam": 2.0}, {"lam": 0.37}, {"lam": "auto"}]))
    def change(self, change):
        self.session.change(**change)

    @rule(seed=some.integers(0, 1))
    def reseed(self, seed):
        self.session.set_seed(seed)

    @rule()
    def start(self):
        if (job := self.session.advance(wants_model=True)) is not None:
            self.jobs.append(job)

    @rule()
    def finish(self):
        self.gate.set()
        assert all(job.ended.wait(WAIT) and job.error is None for job in self.jobs)
        self.gate.clear()

    @rule()
    def cancel(self):
        for job in self.jobs:
            job.cancel()
        assert all(job.ended.wait(WAIT) for job in self.jobs)

    @rule()
    def train(self):
        """As the page does, with a press of Train if the last fit was cancelled."""
        self.finish()
        if (job := self.session.jobs.get("run")) is not None and job.cancelled:
            self.session.jobs.drop("run")
        self.start()
        self.finish()
        assert self.session.result is not None

    @rule(at=some.integers(0, 5))
    def restore(self, at):
        filed = self.session.runs[at % len(self.session.runs)]
        self.session.restore(filed)
        assert self.session.filed is filed

    @precondition(lambda self: self.session.result is not None)
    @rule()
    def certify(self):
        self.session.certify(result := self.session.result)
        self.tested.add((self.session.version.origin.key, result.request))

    @rule()
    def kill_and_reload(self):
        self.cancel()
        old, self.session = self.session, Session.within(self.keeper().find(self.session.project.token))
        assert (self.session.request, self.session.project.losses) == (old.request, [])
        assert [one.data.labels for one in self.session.shelf] == [one.data.labels for one in old.shelf]

    @invariant()
    def nothing_finished_is_lost(self):
        self.session.save()  # as the frame does after each act
        runs = {one.number: (one.run.request, one.run.curve.correct.tobytes()) for one in self.session.runs}
        assert self.finished.items() <= runs.items() and not self.session.project.trouble
        self.finished = runs
        assert sum(map(self.session.record.models_tested, {key for key, _ in self.tested})) == len(self.tested)

    @invariant()
    def the_result_belongs_to_the_request(self):
        session, request = self.session, self.session.request
        assert (data_key(session.data), request.seed) == session.parts.key == (request.data, request.seed)
        if (result := session.result) is not None:
            assert result.run.parts.key == session.parts.key and result.run.request.whole_path == request.whole_path
            assert dict(request.changed).items() <= settings_of(result.model).items()
            validation = session.parts.validation
            assert (result.model.predict(validation.items) == validation.labels).tolist() == result.correct.tolist()

    @invariant()
    def no_data_set_is_listed_twice(self):
        listed = [(one.origin.key, repr(one.origin.options), repr(one.rounds)) for one in self.session.shelf]
        assert len({*listed}) == len(listed)


TestWork = Work.TestCase
# Shrinking a failure would take minutes.
TestWork.settings = settings(max_examples=25, stateful_step_count=20, phases=[Phase.generate])
