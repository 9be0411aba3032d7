"""The pictures of a study, with simulated participants:  python docs/study_screenshots.py"""

import random

from screenshots import FOLDER, fresh_window, photograph, wait_until

from cnstudio.files.documents import read_document
from cnstudio.locations import SAMPLE_STORY
from cnstudio.study.keystrokes import Event, Kind
from cnstudio.study.protocol.file import template
from cnstudio.study.running.enrolment import Details, enrol
from cnstudio.study.running.run import Run
from cnstudio.study.running.steps import Page
from cnstudio.study.running.tasks import Ended
from cnstudio.study.running.writing import Writing
from cnstudio.study.storage.opening import create_study, usual_path
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.participant_window.frame import Frame
from cnstudio.ui.study.participant_window.trial import TrialPage

NAME = "Simulated study"
TEXT = " ".join(read_document(SAMPLE_STORY).split()[:70])


def begin(study: Study, group: str, rng: random.Random) -> Run:
    details = Details(
        group, {"age": float(rng.randint(18, 40)), "verbal_iq": float(rng.randint(95, 120))}
    )
    run = Run(study, enrol(study, details))
    run.begin()
    run.consent()
    return run


def finish(run: Run, rng: random.Random) -> None:
    for step in run.steps():
        if step.task and step.page is Page.WRITING:
            events, now = [], 0
            for place, character in enumerate(TEXT):
                now += 2500 if rng.random() < 0.02 else rng.randint(90, 260)
                events += [Event(now, Kind.DOWN), Event(now, Kind.EDIT, character, place)]
            run.open_trial(step.task)
            run.close_trial(step.task, Writing(0, events, now), Ended.FINISHED)
        elif step.task and step.page is Page.QUESTIONS:
            run.answer(step, {})


def main() -> None:
    rng = random.Random(0)
    with fresh_window() as window:
        study = create_study(
            usual_path(NAME),
            NAME,
            template("experiment-3"),
            "pictures of herons, walnuts and lamps",
            "Lab",
        )
        for group in ["ADHD", "Control"] * 5:
            finish(begin(study, group, rng), rng)
        window.go_to(window.study)
        window.study.unlock_page.unlocked.emit(study)
        photograph(window, "study")

        run = begin(study, "ADHD", rng)
        task = next(step.task for step in run.steps() if step.task and step.task.seconds)
        frame, page = (
            Frame(run.protocol, run.type_size, study.key.answers_to),
            TrialPage(run, task, print),
        )
        frame.resize(window.size())
        frame.show()
        frame.show_page(page, task.title)
        page.box.insertPlainText(" ".join(TEXT.split()[:32]))
        wait_until(lambda: True, 500)
        frame.grab().save(str(FOLDER / "study-participant.png"))


if __name__ == "__main__":
    main()
