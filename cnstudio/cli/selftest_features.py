"""The self-test's checks that need no model. Each works in an empty folder of its own."""

import io
import math
import os
import pkgutil
import random
import sqlite3
import statistics
import subprocess
import sys
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from importlib import import_module
from pathlib import Path

import numpy as np
import psutil

import cnstudio
from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.jobs import Analyse, MakeReportFiles
from cnstudio.analysis.report_files import DOCUMENT, PAGE
from cnstudio.analysis.requests import GroupByCondition
from cnstudio.errors import UserError
from cnstudio.files.cells import Row
from cnstudio.files.documents import WRITABLE, read_document, write_document
from cnstudio.files.documents.styled import Styled
from cnstudio.files.export import export_table
from cnstudio.files.tables import read_table
from cnstudio.locations import SAMPLE_STORY
from cnstudio.store.database import read_database
from cnstudio.study.export.files import export_study
from cnstudio.study.protocol.file import template
from cnstudio.study.running.enrolment import Details, enrol
from cnstudio.study.running.run import Run
from cnstudio.study.running.steps import Page
from cnstudio.study.running.system_volume import read_volume
from cnstudio.study.running.tasks import Ended
from cnstudio.study.storage import opening
from cnstudio.study.storage.assistants import add_assistant
from cnstudio.study.storage.sounds import read_sound_file
from cnstudio.text.language import is_another_language
from cnstudio.worker.state import WorkerState
from cnstudio.worker.supervisor import BlockingWorker
from cnstudio.write.drafts.library import Library
from cnstudio.write.drafts.schema import FORMAT, LIBRARY_FILE
from cnstudio.write.note_comments import write_comments
from cnstudio.write.notes.results import Kind, Note
from cnstudio.write.spelling import LANGUAGES, Speller

_PASSPHRASE = "only for the self-test"
_GERMAN = "Am Abend ging die alte Frau noch einmal zum Hafen und wartete auf das letzte Schiff."
_LOOKS_FOR_THE_WINDOW = 1800  # ten a second


def expect(holds: bool, finding: str) -> str:
    if not holds:
        raise UserError(f"Unexpected result: {finding}. Install CN Studio again.")
    return finding


def drafts(story: str, folder: Path) -> str:
    with closing(Library(folder)) as library:
        library.create(story)
    with closing(Library(folder)) as library:
        kept = library.latest().body
    return expect(kept == story, f"{len(kept)} of {len(story)} characters saved and read back")


def files(story: str, folder: Path) -> str:
    documents = [folder / f"story{suffix}" for suffix in WRITABLE]
    for document in documents:
        write_document(document, story)
    export_table(table := folder / "stories.xlsx", ["text"], [[story]])
    read = [*map(read_document, documents), *read_table(table).texts]
    kept = read.count(story)
    return expect(kept == len(read), f"{kept} of {len(read)} kinds of file written and read back")


def comments(story: str, folder: Path) -> str:
    import docx  # slow to import

    write_document(original := folder / "story.docx", story)
    note = Note(Kind.FRESH, 4, 14, story[4:14], "A test.")
    write_comments(copy := folder / "notes.docx", Styled(story), [note], original)
    found = len(docx.Document(str(copy)).comments)
    holds = found == 1 and read_document(copy) == story
    return expect(holds, f"{found} of 1 comments added to a copy of a Word file")


def thesaurus() -> str:
    from cnstudio.write.other_words.thesaurus import synonyms  # slow to import

    pairs = {"sofas": "couches", "began": "started", "huge": "immense", "quickly": "rapidly"}
    found = sum(pairs[word] in {each.word for each in synonyms(word, [])} for word in pairs)
    return expect(found == len(pairs), f"{found} of {len(pairs)} synonyms found")


def volume() -> str:
    """A study warns of a muted sound only where this can be read."""
    found = read_volume()
    if found is None:
        return "this computer does not say how loud it is set"
    return f"set to {found.percent}%{' and muted' if found.is_muted else ''}"


def spelling() -> str:
    text = "Their colour and color."
    found = [len([*Speller(language, ()).mistakes(text, 0, len(text))]) for language in LANGUAGES]
    return expect(found == [1, 1], f"{found.count(1)} of 2 dictionaries read")


def languages(story: str) -> str:
    right = is_another_language(_GERMAN) + (not is_another_language(story))
    return expect(right == 2, f"{right} of 2 languages recognised")


def study(story: str, folder: Path) -> str:
    import pyreadstat  # slow to import

    path, protocol = folder / "study.cnstudy", template("five-sentences")
    with _as_home(folder):
        with closing(opening.create_study(path, "Self-test", protocol, _PASSPHRASE)) as made:
            add_assistant(made, "Simulated assistant", _PASSPHRASE[::-1])  # which seals the texts
            run = Run(made, enrol(made, Details(protocol.groups[0], {})))
            run.begin()
            run.consent()
            tasks = [step.task for step in run.steps() if step.page is Page.WRITING and step.task]
            for task in tasks:
                writing = run.open_trial(task)
                writing.edit(story, len(story))
                run.close_trial(task, writing, Ended.FINISHED)
        with closing(opening.open_study(path, _PASSPHRASE)) as opened:
            export_study(opened, folder / "trials.sav", "long")
    table, _ = pyreadstat.read_sav(folder / "trials.sav", output_format="dict")
    kept, trials = list(table["text"]).count(story), sum(task.number > 0 for task in tasks)
    expect(story[:20].encode() not in path.read_bytes(), "a study's file is not encrypted")
    return expect(kept == trials, f"{kept} of {trials} trials encrypted and exported for SPSS")


def sound(folder: Path) -> str:
    import soundfile  # slow to import

    tone, rate = np.sin(np.arange(8000) / 3) / 2, 8000
    soundfile.write(encoded := io.BytesIO(), tone, rate, format="FLAC")
    (path := folder / "tone.flac").write_bytes(encoded.getvalue())
    _, data = read_sound_file(path)
    decoded, _ = soundfile.read(io.BytesIO(data))
    error = np.abs(decoded - tone).max()
    return expect(error < 0.001, f"a FLAC file written and read back within {error:.5f}")


def analysis(worker: BlockingWorker) -> str:
    """With two conditions, the interaction's F is the square of a t test on the changes."""
    draw = random.Random(0).random
    groups = {name: [(draw(), draw() + gain) for _ in range(6)] for name, gain in enumerate((0, 1))}
    rows: list[Row] = [
        [f"P{name}{number}", f"group {name}", condition, value]
        for name, people in groups.items()
        for number, values in enumerate(people)
        for condition, value in zip(("before", "after"), values, strict=True)
    ]
    first, second = ([after - before for before, after in people] for people in groups.values())
    difference = statistics.mean(first) - statistics.mean(second)
    expected = len(first) * difference**2 / sum(map(statistics.variance, (first, second)))

    dataset = Dataset.of("Self-test", ["participant", "group", "condition", "value"], rows)
    report = worker.run(Analyse(dataset, GroupByCondition(measures=("value",), first_words=0)))
    (interaction,) = (row for row in report.main.rows if "interaction" in row)
    found = interaction[report.main.columns.index("F")]
    written = worker.run(MakeReportFiles(report))
    holds = math.isclose(found, expected) and {PAGE, DOCUMENT, "figure-1.png"} <= set(written)
    return expect(holds, f"F {found:.4f} against {expected:.4f} and {len(written)} report files")


class ImportEverything:
    """Most screens, and their libraries, are otherwise loaded only when they are first wanted."""

    def run(self, state: WorkerState) -> Generator[None, None, str]:
        names = [module.name for module in pkgutil.walk_packages(cnstudio.__path__, "cnstudio.")]
        for name in names:
            try:
                import_module(name)
            except (ImportError, OSError) as error:
                raise UserError(f"{name} cannot be loaded: {error}.") from None
            yield
        return expect(__name__ in names, f"{len(names)} modules loaded")


def window(folder: Path) -> str:
    """The app is started as a user would, and has opened once it has made a draft of the story."""
    environment = {**os.environ, "CNSTUDIO_HOME": str(folder)}
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY"))):
        environment["QT_QPA_PLATFORM"] = "offscreen"
    program = [sys.executable, *([] if getattr(sys, "frozen", False) else ["-m", "cnstudio"])]
    with (
        (complaints := folder / "errors.txt").open("wb") as errors,
        subprocess.Popen([*program, SAMPLE_STORY], env=environment, stderr=errors) as app,
    ):
        try:
            for _ in range(_LOOKS_FOR_THE_WINDOW):
                if (opened := _holds_a_draft(folder)) or app.poll() is not None:
                    break
                time.sleep(0.1)
        finally:
            with suppress(psutil.Error):
                for process in psutil.Process(app.pid).children():
                    process.kill()
            app.kill()
    if not opened:
        said = " ".join(complaints.read_text(encoding="utf-8", errors="replace").split())
        raise UserError(f"The window did not open. {said or 'The app gave no reason.'}")
    unseen = environment.get("QT_QPA_PLATFORM") == "offscreen"
    return f"it opened the sample story {'without a' if unseen else 'on the'} screen"


def _holds_a_draft(home: Path) -> bool:
    try:
        with closing(read_database(home / LIBRARY_FILE, FORMAT)) as database:
            named = database.execute("SELECT 1 FROM drafts WHERE name = ?", [SAMPLE_STORY.stem])
            return bool(named.fetchone())
    except (UserError, sqlite3.Error):  # it is still being made
        return False


@contextmanager
def _as_home(folder: Path) -> Iterator[None]:
    """A study puts its backups there."""
    before = os.environ.get("CNSTUDIO_HOME", "")
    os.environ["CNSTUDIO_HOME"] = str(folder)
    try:
        yield
    finally:
        os.environ["CNSTUDIO_HOME"] = before
