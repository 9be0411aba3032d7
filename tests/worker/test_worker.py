import multiprocessing
import os
import queue
import subprocess
import sys
import threading

import psutil
import pytest

from cnstudio.errors import UserError
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.scoring.jobs import ScoreText, Scoring
from cnstudio.scoring.scorers import Scorers
from cnstudio.store.settings import write_setting
from cnstudio.worker.messages import Done, JobCrashedError, Priority, Slot, Update
from cnstudio.worker.state import WorkerState
from cnstudio.worker.supervisor import BlockingWorker, Worker
from cnstudio.write.jobs import CollectMeasurements, DraftRequest, NoteDraft, ScoreDraft
from tests.support import ROOT, SHORT_STORY, STORY
from tests.worker.faulty_jobs import Count, Fail, FollowsCrash, LoadedModules

ENDLESS = Count(10**9)
DRAFT, BATCH = Slot(), Slot()


@pytest.fixture
def events():
    return queue.SimpleQueue()


@pytest.fixture
def worker(events):
    worker = Worker(events.put)
    yield worker
    worker.close()


def until(events, kind, ticket):
    seen = [events.get(timeout=120)]
    while not (isinstance(seen[-1], kind) and seen[-1].ticket == ticket):
        seen.append(events.get(timeout=120))
    return seen


def test_a_new_request_supersedes_the_old_one(worker, events):
    until(events, Update, worker.submit(DRAFT, ENDLESS))
    waiting = worker.submit(DRAFT, ENDLESS)
    seen = until(events, Done, worker.submit(DRAFT, Count(1)))
    assert not any(isinstance(event, Done) and event.ticket == waiting for event in seen)
    assert events.empty()


def test_typing_outranks_background_work_which_then_goes_on(worker, events):
    background = worker.submit(BATCH, ENDLESS)
    until(events, Update, background)
    typing = worker.submit(Slot(Priority.TYPING), Count(5))
    tickets = [event.ticket for event in until(events, Done, typing)]
    assert tickets[-6:] == [typing] * 6
    assert until(events, Update, background)[-1].value > 0


def test_cancelling_frees_the_worker(worker, events):
    until(events, Update, worker.submit(BATCH, ENDLESS))
    worker.submit(BATCH, None)
    assert until(events, Done, worker.submit(Slot(), Count(1)))[-1].value == worker.pid


def test_submitting_does_not_wait_for_a_stuck_worker(worker, events):
    until(events, Done, worker.submit(DRAFT, Count(0)))
    process = psutil.Process(worker.pid)
    process.suspend()
    tickets = [worker.submit(DRAFT, Count(0, "x" * 5_000_000)) for _ in range(5)]
    process.resume()
    assert [event.ticket for event in until(events, Done, tickets[-1])] == tickets[-1:]


@pytest.mark.skipif(os.name == "nt", reason="it imitates Windows")
def test_a_worker_that_is_closed_as_it_starts_is_not_waited_for(monkeypatch, events):
    context, left_open = multiprocessing.get_context("spawn"), []
    make_pipe, start = context.Pipe, context.Process.start

    def pipe():
        ours, theirs = make_pipe()
        left_open.append(os.dup(theirs.fileno()))
        return ours, theirs

    def start_and_freeze(process):
        start(process)
        psutil.Process(process.pid).suspend()
        events.put("frozen")

    monkeypatch.setattr(context, "Pipe", pipe)
    monkeypatch.setattr(context.Process, "start", start_and_freeze)
    worker = Worker(events.put)
    worker.submit(DRAFT, Count(0, "x" * 5_000_000))
    assert events.get(timeout=120) == "frozen"
    (closing := threading.Thread(target=worker.close)).start()
    closing.join(30)
    is_stuck = closing.is_alive()
    os.close(*left_open)
    assert not is_stuck


def test_a_killed_worker_restarts_and_finishes_the_job(worker, events, score):
    ticket = worker.submit(DRAFT, ScoreText(STORY, Scoring(DEFAULT_CORPUS)))
    until(events, Update, ticket)
    killed = worker.pid
    psutil.Process(killed).kill()
    scores = until(events, Done, ticket)[-1].value
    assert worker.pid != killed
    assert scores.guarded_cn == pytest.approx(score(STORY).guarded_cn, rel=0.01)


def test_failures_are_reported_without_the_text_and_the_next_job_runs():
    with BlockingWorker() as worker:
        with pytest.raises(UserError, match=r"Do this\."):
            worker.run(Fail("refuse"))
        with pytest.raises(JobCrashedError, match="KeyError") as raised:
            worker.run(Fail("bug"))
        assert "participant" not in str(raised.value)
        assert not worker.run(FollowsCrash())
        with pytest.raises(JobCrashedError, match="keeps stopping"):
            worker.run(Fail("abort"))
        assert worker.run(FollowsCrash())


def test_purging_replaces_the_process_and_is_no_crash(worker, events):
    ticket, processes = worker.submit(BATCH, Count(10**9)), set()
    for _ in range(4):
        while until(events, Update, ticket)[-1].value:  # it starts again from step 0
            pass
        processes.add(worker.pid)
        worker.purge()
    assert len(processes) == 4
    assert until(events, Done, worker.submit(BATCH, FollowsCrash()))[-1].value is False


def test_at_rest_only_the_reader_for_typing_is_kept(models):
    state = WorkerState()
    own = state.get(Scorers).models
    typing, other = own.reader(for_typing=True), own.reader()
    for free_memory in state.at_rest:
        free_memory()
    assert (own.reader(for_typing=True) is typing, own.reader() is other) == (True, False)


@pytest.mark.usefixtures("models")
def test_writing_loads_no_library_of_analysis(tmp_path, monkeypatch):
    """Together they would take 150 MB."""
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path))
    write_setting("corpus", DEFAULT_CORPUS)
    request = DraftRequest(SHORT_STORY, 0, DEFAULT_CORPUS, tmp_path / "none")
    with BlockingWorker() as worker:
        for job in (ScoreDraft, NoteDraft, CollectMeasurements):
            worker.run(job(request))
        loaded = worker.run(LoadedModules())
    assert "onnxruntime" in loaded
    assert not loaded & {"nltk", "pandas", "scipy", "sklearn"}


def test_the_worker_ends_when_its_owner_is_killed():
    owner_code = (
        "from cnstudio.worker.supervisor import BlockingWorker;"
        "from tests.worker.faulty_jobs import Count;"
        "print(BlockingWorker().run(Count(1)), flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", owner_code], cwd=ROOT, **pipes) as owner:
        orphan = psutil.Process(int(owner.stdout.readline()))
        owner.kill()
        # The worker shares the pipe, which therefore closes only when it has ended too.
        assert owner.communicate(timeout=60)[0] == b""
    assert orphan.pid != owner.pid
