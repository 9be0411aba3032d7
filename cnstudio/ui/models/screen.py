"""What each model is for, its size, memory and licence, and whether it is ready."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QLabel, QWidget

from cnstudio.corpora import listing
from cnstudio.corpora.recipe import Recipe
from cnstudio.errors import UserError
from cnstudio.inference import installed, prepared
from cnstudio.inference.catalogue import Role
from cnstudio.inference.installed import Installed
from cnstudio.locations import models_folder
from cnstudio.ui.models.adding import Adding
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.models.setup import Setup
from cnstudio.ui.widgets.controls import (
    Notice,
    button,
    column,
    frame,
    label,
    row,
    scrolling,
    telling_failure,
)
from cnstudio.ui.widgets.dialogs import ask_name, choose_file, choose_folder, confirm
from cnstudio.ui.widgets.job_bar import JobBar

_STATES = {
    prepared.State.READY: "✓ Ready",
    prepared.State.MISSING: "Not downloaded",
    prepared.State.DAMAGED: "Damaged",
}
_PURPOSES = {
    Role.LANGUAGE: "Measures surprise",
    Role.ENCODER: "Places a text among a corpus's texts",
}
_MASKED = "Measures surprise in files, without guarded CN"
_ADVICE = (
    "A corpus always scores with the models that it was measured with, and the starter corpora "
    "with the default ones. A language model that you add should be a base model, not a chat model."
)
_IMPORTING = "With no network, copy them from another computer on a USB stick."
_ASK_ENCODER = (
    "A sentence-transformers model: its folder, or its name on huggingface.co to download:"
)
_ASK_MASKED = (
    "A model like BERT or SciBERT, to measure surprise in files: its folder, or its name on "
    "huggingface.co to download:"
)


class ModelsScreen(QWidget):
    recalibration_wanted = Signal(object)

    def __init__(self, preparation: Preparation) -> None:
        super().__init__()
        self._preparation = preparation
        self.setup = Setup(preparation)
        self.adding = Adding(self)
        self.bar = JobBar("Cancel", self.adding.stop)
        self.problem = Notice()
        self.states: dict[str, QLabel] = {}
        self.cards: dict[str, QWidget] = {}
        self._list_widget = QWidget()
        self._list = column(self._list_widget, spacing=10)
        self._activity: str | None = None
        self._lay_out()
        self.setFocusProxy(self.setup.button)
        preparation.changed.connect(self._follow_preparation)
        self.adding.slot.updated.connect(self.bar.advance)
        self.adding.ended.connect(self._end_adding)

    def open_files(self, paths: Sequence[Path]) -> None:
        self._add(str(paths[0]))

    def showEvent(self, event: QShowEvent) -> None:
        self.setup.refresh()
        self._show_models()

    def _add(self, source: str | Path | None, *, masked: bool = False) -> None:
        if source:
            self.problem.say()
            self.bar.begin(f"Adding {Path(source).name}")
            self.adding.start(str(source), masked=masked)

    def _end_adding(self, problem: str) -> None:
        self.bar.hide()
        self.problem.say(problem)
        self._preparation.announce_models()

    def _use(self, model: Installed) -> None:
        with telling_failure(self):
            installed.choose_model(model)
            self._show_models()
            names = [corpus.name for corpus in listing.measured_otherwise()]
            question = (
                f"New corpora will be measured with {model.title}. Recalibrate {', '.join(names)} "
                "with it too? Until then, each goes on scoring with its own models."
            )
            if names and confirm(self, question, "Recalibrate", refusal="Not now"):
                for name in names:
                    self.recalibration_wanted.emit(Recipe(name, base=name, recalibrates=True))

    def _remove(self, model: Installed) -> None:
        with telling_failure(self):
            listing.check_unneeded(model)
            if confirm(self, f"Delete CN Studio's copy of {model.title}?", "Delete it"):
                installed.remove_model(model)
                self._show_models()

    def _follow_preparation(self) -> None:
        progress = self._preparation.progress if self._preparation.running else None
        activity = progress.activity if progress else None
        if self.isVisible() and (activity is None or activity != self._activity):
            self._show_models()
        self._activity = activity

    def _show_models(self) -> None:
        for card in self.cards.values():
            card.hide()
            card.deleteLater()
        self.cards, self.states = {}, {}
        with telling_failure(self):
            models, chosen = installed.installed_models(), installed.chosen_identities().values()
            for model in models:
                alike = sum(other.role is model.role for other in models)
                has_rivals = model.role in installed.CHOOSABLE and alike > 1
                self.cards[model.name] = self._card(model, has_rivals, model.identity in chosen)
                self._list.addWidget(self.cards[model.name])

    def _card(self, model: Installed, has_rivals: bool, is_chosen: bool) -> QWidget:
        try:
            state = _STATES[model.state()]
        except UserError:
            state = "Needs a newer app"
        self.states[model.name] = label(state)
        title = label(model.title, "heading")
        title.setMinimumWidth(1)
        controls: list[QWidget] = []
        if has_rivals and is_chosen:
            controls.append(label("Used for new corpora", "section"))
        elif has_rivals and state == _STATES[prepared.State.READY]:
            controls.append(button("Use for new corpora", partial(self._use, model)))
        if model.is_removable:
            controls.append(button("Remove…", partial(self._remove, model)))
        facts = label(
            f"{model.megabytes:,} MB on disk  ·  about {model.memory_megabytes:,} MB of memory"
            f"  ·  licence {model.licence}",
            "small",
        )
        if origin := model.spec.repository if model.spec else model.prefix:
            facts.setText(f"{facts.text()}\n{'From' if model.spec else 'Prefix:'} {origin}")
        facts.setMinimumWidth(1)
        card = frame("card")
        layout = column(card, (16, 10, 16, 10), spacing=4)
        kind = _MASKED if installed.is_masked(model.identity) else _PURPOSES.get(model.role, "")
        purpose = label(model.spec.purpose if model.spec else kind)
        layout.add(row(title, None, self.states[model.name]), row(purpose, None, *controls))
        layout.add(facts)
        return card

    def _lay_out(self) -> None:
        def gguf() -> Path | None:
            return choose_file(self, "Add a language model", "GGUF", [".gguf"])

        def folder() -> Path | None:
            return choose_folder(self, "Choose a folder of prepared models")

        def masked() -> None:
            self._add(ask_name(self, _ASK_MASKED, ""), masked=True)

        adders = row(
            button("Add a language model…", lambda: self._add(gguf())),
            button("Add a masked model…", masked),
            button("Add an encoder…", lambda: self._add(ask_name(self, _ASK_ENCODER, ""))),
            None,
        )
        importing = button("Import prepared models…", lambda: self._add(folder()))
        importer = row(importing, (label(_IMPORTING, "muted", wrap=True), 1), spacing=12)
        where = label(f"Kept in {models_folder()}", "small", wrap=True)
        where.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        content = QWidget()
        content.setMaximumWidth(720)
        layout = column(content, (20, 24, 20, 20), spacing=12)
        layout.add(self.setup, importer, label("Add a model of your own", "section"))
        layout.add(
            adders, self.bar, self.problem, label("All models", "section"), self._list_widget
        )
        layout.add(label(_ADVICE, "small", wrap=True), where, None)
        page = frame("page")
        QHBoxLayout(page).addWidget(content)
        column(self).addWidget(scrolling(page))
