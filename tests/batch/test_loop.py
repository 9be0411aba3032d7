"""The loop on a real worker, driven with a window and without one."""

import pytest
from PySide6.QtCore import QObject

from cnstudio.batch import loop
from cnstudio.batch.loop import Measured, score_texts
from cnstudio.errors import UserError
from cnstudio.scoring.jobs import Scoring
from cnstudio.scoring.scores import Scores, Status
from cnstudio.ui.widgets.jobs import Jobs, JobSlot
from cnstudio.worker.messages import Priority
from cnstudio.worker.supervisor import BlockingWorker
from tests.ui.driving import PATIENCE_MS
from tests.worker.faulty_jobs import Count, Shout

JOBS = {"known": "refuse", **{text: text for text in ("a", "bug", *"bcd")}}


def plan(store):
    return score_texts(JOBS, store, Scoring(None))


@pytest.fixture(autouse=True)
def groups(monkeypatch):
    """The texts of each job, on a computer with three cores."""
    given = []
    monkeypatch.setattr(loop, "usable_cores", lambda: 3)
    monkeypatch.setattr(loop, "ForecastScoring", lambda *_: Count(0))
    monkeypatch.setattr(loop, "ScoreTexts", lambda texts, *_: given.append(texts) or Shout(texts))
    return given


@pytest.fixture
def slot(qapp):
    jobs = Jobs(owner := QObject())
    yield JobSlot(jobs, Priority.BACKGROUND)
    jobs.worker.close()
    owner.deleteLater()


def test_a_crash_fails_one_text_and_a_refusal_stops_them_all(groups):
    store, updates = {"known": 0}, []
    with BlockingWorker() as worker:
        assert list(worker.run(plan(store), updates.append)) == ["bug"]
        with pytest.raises(UserError, match="Do this"):
            worker.run(plan({}))
    assert list(store.values()) == [0, "A", Scores(Status.FAILED), *"BCD"]
    assert groups[:5] == [["a", "bug", "b"], ["a"], ["bug"], ["b"], ["c", "d"]]
    assert [each.done for each in updates if not isinstance(each, Measured)] == [1, 1, 2, 3, 4, 6]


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
