"""The pages of the protocol editor."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import msgspec
from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QListWidget, QWidget

from cnstudio.reference.file import corpus_files
from cnstudio.study.protocol.checks import LONGEST_SECONDS, LOUDEST, MOST_POINTS, MOST_TRIALS
from cnstudio.study.protocol.definition import OUTCOMES, Condition, Field, Part, Question
from cnstudio.study.storage import sounds
from cnstudio.ui.study.forms import InputForm
from cnstudio.ui.widgets.controls import button, column, frame, row, telling_failure
from cnstudio.ui.widgets.dialogs import choose_file

_SECONDS = range(LONGEST_SECONDS + 1)
_LIST_IN_LINES = 10
_OUTCOME_TITLES = ("Guarded CN", "CN, as published", "Surprise, S", "Coherence, Δ", "DSI")
_COLUMN_HINT = "In the export, such as verbal_iq"


class ListForm(QWidget):
    """A list of parts, and a form for the chosen one."""

    changed = Signal()

    def __init__(self, name: str, form: InputForm, new: Part) -> None:
        super().__init__()
        self.form = form
        self.list = QListWidget()
        self.list.setAccessibleName(name.capitalize())
        self.list.setSpacing(3)
        self._name = name
        self._items: list[dict[str, Any]] = []
        left = frame("card")
        left.setFixedWidth(_LIST_IN_LINES * self.fontMetrics().height())
        self._buttons = (
            button("Add", lambda: self._add(as_values(new))),
            button("Remove", self._remove),
        )
        column(left, (6, 6, 6, 6), spacing=6).add((self.list, 1), row(*self._buttons))
        self.setLayout(row(left, form, spacing=18))
        self.list.currentRowChanged.connect(self._show_current)
        form.changed.connect(self._take)

    def read(self) -> dict[str, Any]:
        return {self._name: self._items}

    def fill(self, values: Mapping[str, Any]) -> None:
        self._show(values[self._name], max(self.list.currentRow(), 0))

    def set_read_only(self, read_only: bool) -> None:
        self.form.set_read_only(read_only)
        for each in self._buttons:
            each.setHidden(read_only)

    def _show(self, items: Sequence[dict[str, Any]], current: int) -> None:
        self._items = []
        self.list.clear()
        self._items = list(items)
        self.list.addItems([item["name"] for item in items])
        self.list.setCurrentRow(min(current, len(items) - 1))
        self._show_current()

    def _show_current(self) -> None:
        self.form.setEnabled(bool(self._items))
        if 0 <= self.list.currentRow() < len(self._items):
            self.form.fill(self._items[self.list.currentRow()])

    def _take(self) -> None:
        item = self._items[self.list.currentRow()] = self.form.read()
        self.list.currentItem().setText(item["name"])
        self.changed.emit()

    def _add(self, item: dict[str, Any]) -> None:
        self._show([*self._items, item], len(self._items))
        self.form.inputs["name"].setFocus()
        self.changed.emit()

    def _remove(self) -> None:
        at = self.list.currentRow()
        self._show(self._items[:at] + self._items[at + 1 :], at)
        self.changed.emit()


def as_values(part: Part) -> dict[str, Any]:
    """As the forms hold them: lists as lines, and a bound that may be absent as text."""
    values: dict[str, Any] = msgspec.structs.asdict(part)
    for name, value in values.items():
        if name in ("conditions", "questions", "fields"):
            values[name] = list(map(as_values, value))
        elif isinstance(value, tuple):
            values[name] = "\n".join(
                each if isinstance(each, str) else ", ".join(each) for each in value
            )
        elif isinstance(part, Field) and name in ("lowest", "highest"):
            values[name] = "" if value is None else f"{value:.15g}"
    return values


def from_values(values: Mapping[str, Any], read_number: Callable[[str], object]) -> dict[str, Any]:
    def split(text: str, separator: str = "\n") -> list[str]:
        return [each.strip() for each in text.split(separator) if each.strip()]

    fields = [
        field
        | {"choices": split(field["choices"])}
        | {bound: read_number(field[bound]) for bound in ("lowest", "highest")}
        for field in values["fields"]
    ]
    topics = [split(line, ",") for line in split(values["topics"])]
    return {**values, "groups": split(values["groups"]), "topics": topics, "fields": fields}


def pages(sound_files: dict[str, bytes]) -> dict[str, InputForm | ListForm]:
    return {
        "Design": _design(),
        "Conditions": ListForm("conditions", _condition(sound_files), Condition("new condition")),
        "Consent and debrief": _texts(),
        "Warm-up and breaks": _warm_up(),
        "Questions": ListForm("questions", _question(), Question("new_question")),
        "Enrolment fields": ListForm("fields", _field(), Field("new_field")),
    }


def _design() -> InputForm:
    form = InputForm()
    form.text("groups", "Groups", 3)
    form.note("One on each line. Participants never see them.")
    form.number("group_size", "Participants in each", range(1, 10_001))
    form.text("topics", "Topics", 7)
    form.note(
        "One on each line, with commas between its cues. A prompt's {A} becomes the first cue, {B} "
        "the second, and so on. Topics are counterbalanced over all conditions."
    )
    form.number("trials_per_condition", "Trials in each condition", range(1, MOST_TRIALS + 1))
    form.choice(
        "primary_outcome", "Primary outcome", dict(zip(OUTCOMES, _OUTCOME_TITLES, strict=True))
    )
    form.choice("corpus", "Corpus", {path.stem: path.stem for path in corpus_files().values()})
    form.note("The corpus, and the models that measured it, freeze with the protocol.")
    return form


def _condition(sound_files: dict[str, bytes]) -> InputForm:
    form = InputForm()
    form.line("name", "Name", "Participants never see it")
    form.text("introduction", "Before the start", 3, "Read before the clock starts")
    form.text("prompt", "Prompt", 4, "With {A} and {B} for the topic's cues")
    form.number("seconds", "Time limit", _SECONDS, " s", "None")
    form.tick("shows_clock", "Show the time that is left")
    names = ("", *sounds.BUILT_IN, *sound_files)
    box = form.choice("sound", "Sound", {name: sounds.sound_title(name) for name in names})
    form.rows.addRow(
        "", row(button("Use a sound file…", lambda: _choose_sound(box, sound_files)), None)
    )
    form.note("Steady white or pink noise can help people with ADHD, and so may not distract.")
    form.number("decibels", "Level to aim for", range(LOUDEST + 1), " dB", "Any")
    return form


def _choose_sound(box: QComboBox, sound_files: dict[str, bytes]) -> None:
    if chosen := choose_file(box, "Use a sound file", "Sound", sounds.FILE_SUFFIXES):
        with telling_failure(box):
            name, data = sounds.read_sound_file(chosen)
            sound_files[name] = data
            if box.findData(name) < 0:
                box.addItem(sounds.sound_title(name), name)
            box.setCurrentIndex(box.findData(name))


def _texts() -> InputForm:
    form = InputForm()
    form.text("consent", "Consent", 11)
    form.note("The template's is a sketch. Use the text that your ethics committee approved.")
    form.text("instructions", "Instructions", 4, "Empty for none")
    form.text("debrief", "Debrief", 7)
    return form


def _warm_up() -> InputForm:
    form = InputForm()
    form.text("baseline_text", "Text to copy", 3, "Empty for no typing baseline")
    form.text("practice_prompt", "Practice prompt", 3, "Empty for no practice")
    form.number("practice_seconds", "Its time limit", _SECONDS, " s", "None")
    form.number("break_seconds", "Break between trials", _SECONDS, " s", "None")
    form.text("break_text", "Text in the break", 3)
    return form


def _question() -> InputForm:
    form = InputForm()
    form.line("name", "Column", _COLUMN_HINT)
    form.line("text", "Question", "Asked after each trial")
    form.number("points", "Points", range(2, MOST_POINTS + 1))
    form.line("lowest", "The lowest means")
    form.line("highest", "The highest means")
    return form


def _field() -> InputForm:
    form = InputForm()
    form.line("name", "Column", _COLUMN_HINT)
    form.line("label", "Label")
    form.choice("kind", "Kind", {"number": "A number", "choice": "A choice", "text": "Text"})
    form.text("choices", "Choices", 6, "For a choice: one on each line")
    form.line("lowest", "Lowest", "For a number; empty for no bound")
    form.line("highest", "Highest", "For a number; empty for no bound")
    return form
