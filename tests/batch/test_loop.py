"""The loop on a real worker, driven with a window and without one."""

import pytest
from PySide6.QtCore import QObject

from cnstudio.batch import loop
from cnstudio.batch.loop import Measured, score_each, score_texts
from cnstudio.errors import UserError
from cnstudio.scoring.jobs import Scoring
from cnstudio.scoring.scores import Scores, Status
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.worker.messages import JobCrashedError, Priority
from cnstudio.worker.plans import carry_out, result_of
from cnstudio.worker.supervisor import BlockingWorker
from tests.ui.driving import PATIENCE_MS
from tests.worker.faulty_jobs import Count, Fail

JOBS = {"known": Fail("refuse"), "a": Count(2), "bug": Fail("bug"), "b": Count(2)}


def plan(store):
    return score_each(JOBS, store, lambda key: result_of(JOBS[key], with_updates=False))


@pytest.fixture
def slot(qapp):
    jobs = Jobs(owner := QObject())
    yield JobSlot(jobs, Priority.BACKGROUND)
    jobs.worker.close()
    owner.deleteLater()


def test_a_crash_fails_one_text_and_a_refusal_stops_them_all():
    store, updates = {"known": 0}, []
    with BlockingWorker() as worker:
        assert list(worker.run(plan(store), updates.append)) == ["bug"]
        with pytest.raises(UserError, match="Do this"):
            worker.run(plan({}))
    assert (list(store), store["bug"]) == (list(JOBS), Scores(Status.FAILED))
    assert [each.done for each in updates if not isinstance(each, Measured)] == [1, 2, 3, 4]


def test_a_text_that_crashes_its_group_fails_alone_and_the_rest_are_scored(monkeypatch):
    def steps_of(job):
        yield
        groups.append(texts := getattr(job, "texts", []))
        if "bug" in texts:
            raise JobCrashedError("It crashed.")
        return [text.upper() for text in texts]

    monkeypatch.setattr(loop, "usable_cores", lambda: 3)
    texts, store, groups = dict(enumerate(["known", "a", "bug", *"bcdef"])), {0: "kept"}, []
    assert list(carry_out(score_texts(texts, store, Scoring(None)), steps_of, id)) == [2]
    assert list(store.values()) == ["kept", "A", Scores(Status.FAILED), *"BCDEF"]
    assert groups[1:] == [["a", "bug", "b"], ["a"], ["bug"], ["b"], [*"cdef"]]


def test_the_window_stops_a_plan_on_an_update_and_goes_on_from_there(slot, qtbot):
    store = {"known": 0}
    slot.updated.connect(lambda update: getattr(update, "key", "") == "a" and slot.cancel())
    slot.submit(plan(store))
    qtbot.waitUntil(lambda: not slot.busy, timeout=PATIENCE_MS)
    assert list(store) == ["known", "a"]
    with qtbot.waitSignal(slot.done, timeout=PATIENCE_MS) as done:
        slot.submit(plan(store))
    assert (list(done.args[0]), list(store), slot.busy) == (["bug"], list(JOBS), False)
    with qtbot.waitSignal(slot.failed, timeout=PATIENCE_MS):
        slot.submit(plan({}))
