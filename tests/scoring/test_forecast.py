"""What is said before a long job. The models' trial is real, and only its clock is not."""

from types import SimpleNamespace

import pytest

from cnstudio import api
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.progress import Forecast, Progress, TimeLeft, in_words
from cnstudio.scoring import forecast
from cnstudio.temperature import running
from cnstudio.temperature.jobs import RunSweep
from cnstudio.temperature.sweep import Sweep
from cnstudio.worker.state import WorkerState
from tests.support import SHORT_STORY, STORY, little_stories, write_csv


class Told(Exception):
    pass


def first_report(start):
    def stop(progress):
        if progress.activity in ("Scoring", "Embedding") or isinstance(progress, Forecast):
            raise Told(progress.activity)

    with pytest.raises(Told) as told:
        start(stop)
    return str(told.value)


@pytest.fixture(autouse=True)
def _a_second_for_each_trial(monkeypatch, models):
    def a_second(work, timed=forecast.seconds_of):
        return bool((yield from timed(work)))

    for module in (forecast, running):
        monkeypatch.setattr(module, "seconds_of", a_second)
    monkeypatch.setattr(forecast, "usable_cores", lambda: 1)
    monkeypatch.setattr(forecast, "_trial_text", lambda: SHORT_STORY[:100])


def test_a_long_batch_says_what_it_needs_and_a_short_one_just_begins():
    assert first_report(lambda report: api.score(STORY, progress=report)) == "Scoring"
    texts = [STORY[:600]] * 200  # 1,200 trials for each of three models
    said = first_report(lambda report: api.score(texts, progress=report))
    assert said == "This will take about 60 minutes, and about 1.1 GB of memory."
    said = first_report(lambda report: api.score(texts * 3, corpus=None, progress=report))
    assert said == "This will take about 60 minutes, and about 0.8 GB of memory."


def test_a_corpus_that_will_not_fit_in_memory_says_so_before_any_trial(tmp_path, monkeypatch):
    monkeypatch.setattr(forecast.psutil, "virtual_memory", lambda: SimpleNamespace(total=1.2e9))
    rows = [[f"{story} {STORY}"] for story in little_stories(80)]
    table = write_csv(tmp_path / "long.csv", ["text"], rows)
    monkeypatch.setenv("CNSTUDIO_HOME", str(tmp_path))
    said = first_report(lambda report: api.build_corpus("long", table, progress=report))
    assert said.startswith("This needs about 1.1 GB of memory. This computer has 1.2 GB")


def test_a_sweep_counts_its_writer_too():
    sweep = Sweep("Write.", default_model(Role.GENERATOR).identity, samples=20)
    said = next(filter(None, RunSweep(sweep, forecasts=True).run(WorkerState()))).activity
    assert said == "This will take up to about 65 minutes, and about 1.6 GB of memory."


@pytest.mark.parametrize(
    ("seconds", "said"),
    [(5, "a minute"), (430, "7 minutes"), (1630, "25 minutes"), (9500, "3 hours"), (4e5, "5 days")],
)
def test_times_in_words(seconds, said):
    assert in_words(seconds) == said


def test_the_time_left_follows_the_pace_and_is_not_said_of_finished_work(monkeypatch):
    seconds = iter([0, 60, 240])
    monkeypatch.setattr("cnstudio.progress.time", SimpleNamespace(monotonic=lambda: next(seconds)))
    left = TimeLeft()
    said = [left.summarise(Progress("Scoring", done, 4)) for done in (0, 1, 4)]
    assert said == ["Scoring: 0%", "Scoring: 25%, about 3 min left", "Scoring: 100%"]
