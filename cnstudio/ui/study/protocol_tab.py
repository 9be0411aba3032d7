"""The Protocol tab."""

from contextlib import suppress
from typing import Any

import msgspec
from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QFrame, QListWidget, QStackedWidget

from cnstudio.errors import UserError
from cnstudio.files.atomic import write_for_user
from cnstudio.study.protocol.checks import check_protocol
from cnstudio.study.protocol.counterbalance import design_of
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.protocol.file import protocol_text, read_protocol
from cnstudio.study.running.roster import State, roster
from cnstudio.study.running.run import start_preview
from cnstudio.study.storage import versions
from cnstudio.study.storage.sounds import kept_sounds
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.protocol_parts import CHILDREN, Page, pages
from cnstudio.ui.study.protocol_values import as_values, from_values
from cnstudio.ui.widgets.controls import (
    Notice,
    button,
    column,
    label,
    primary_button,
    row,
    scrolling,
)
from cnstudio.ui.widgets.dialogs import choose_file, confirm
from cnstudio.ui.widgets.lazy_page import LazyPage
from cnstudio.ui.widgets.save_dialog import choose_destination

_NEW_PLANS = (
    "This changes the design, so everyone who has not yet begun will be assigned again. Export "
    "the schedule again afterwards."
)
_NEW_VERSION = (
    "The protocol is frozen, so saving makes a new version. Anyone who has begun keeps the "
    "version that they began with, and exports say which it was. Other laptops get the new "
    "version when they merge a bundle from this one."
)


def has_kept_changes(study: Study) -> bool:
    return bool(study.is_master and study.fact("unsaved_protocol"))


class ProtocolTab(QFrame):
    changed = Signal()
    preview_wanted = Signal(object)

    def __init__(self, study: Study) -> None:
        super().__init__()
        self._study = study
        self._sound_files = kept_sounds(study)
        self._shown: dict[str, Any] = {}  # what is saved, as the pages give it back
        self._given: dict[str, Any] = {}  # what the pages were last filled with
        self.pages = {
            title: LazyPage(build, self._set_up)
            for title, build in pages(self._sound_files).items()
        }
        self.sections = QListWidget()
        self.sections.setSpacing(3)
        self.sections.setAccessibleName("Parts of the protocol")
        self.sections.addItems(list(self.pages))
        widest = max(map(self.fontMetrics().horizontalAdvance, self.pages))
        self.sections.setFixedWidth(widest + 2 * self.fontMetrics().height())
        self.status = label(kind="muted", wrap=True)
        self.problem = Notice()
        stack = QStackedWidget()
        for page in self.pages.values():
            page.setObjectName("page")
            page.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
            stack.addWidget(scrolling(page))
        self.sections.currentRowChanged.connect(stack.setCurrentIndex)
        preview = button("Preview", self._preview)
        self.sections.currentTextChanged.connect(
            lambda title: preview.setText("Preview as a child" if title == CHILDREN else "Preview")
        )
        self.sections.setCurrentRow(0)
        self._revert = button("Undo the changes", self._show_saved)
        editing = [
            button("Import…", self._import),
            self._revert,
            primary_button("Save", self._save),
        ]
        for each in editing:
            each.setVisible(study.is_master)
        top = row(self.sections, stack, spacing=18)
        footer = row(
            (self.status, 1),
            preview,
            button("Export…", self._export),
            *editing,
        )
        column(self, (0, 12, 0, 0), spacing=8).add((top, 1), self.problem, footer)
        self._show_saved()
        if has_kept_changes(study):
            self._fill(study.fact("unsaved_protocol"))
            self._show_status()
            with suppress(UserError):
                study.set_facts(unsaved_protocol=None)

    @property
    def is_unsaved(self) -> bool:
        return self._study.is_master and self._values() != self._shown

    def refresh(self) -> None:
        if not self.is_unsaved:
            self._show_saved()

    def keep_unsaved(self) -> None:
        """Until the next unlocking, when the study locks with nobody there to ask."""
        if self.is_unsaved:
            with suppress(UserError):
                self._study.set_facts(unsaved_protocol=self._values())

    def _values(self) -> dict[str, Any]:
        typed = {name: value for page in self._built() for name, value in page.read().items()}
        return self._given | typed

    def _built(self) -> list[Page]:
        return [page.built for page in self.pages.values() if page.built]

    def _set_up(self, page: Page) -> None:
        page.fill(self._shown)
        self._shown |= msgspec.to_builtins(page.read())  # a form may tidy what it is given
        page.fill(self._given)
        page.set_read_only(not self._study.is_master)
        page.changed.connect(self._show_status)

    def _edited(self) -> Protocol:
        if self._values() == self._shown:  # as it is stored, to the last space
            return versions.current_protocol(self._study)
        check_protocol(protocol := from_values(Protocol, self._values()))
        return protocol

    def _fill(self, values: dict[str, Any]) -> None:
        self._given = values
        for page in self._built():
            page.fill(values)
            page.set_read_only(not self._study.is_master)

    def _show_saved(self) -> None:
        self._sound_files |= kept_sounds(self._study)
        self._fill(as_values(versions.current_protocol(self._study)))
        self._shown = msgspec.to_builtins(self._values())
        self.problem.say()
        self._show_status()

    def _show_status(self) -> None:
        frozen = versions.versions(self._study)
        if self.is_unsaved:
            status = "There are changes that are not saved."
        elif not frozen:
            status = (
                "This is a draft. It freezes when the first real participant starts, or you "
                "issue a laptop."
            )
        else:
            changing = (
                "Saving a change makes a new version."
                if self._study.is_master
                else "It can be changed only on the master."
            )
            status = f"Version {frozen[-1].label}, frozen on {frozen[-1].time[:10]}. {changing}"
        self.status.setText(status)
        self._revert.setEnabled(self.is_unsaved)

    def _save(self) -> None:
        with self.problem.catching():
            protocol = self._edited()
            saved = versions.current_protocol(self._study)
            is_new = versions.versions(self._study) and protocol != saved
            warnings = [_NEW_VERSION] if is_new else []
            if design_of(protocol) != design_of(saved) and any(
                who.allocation and who.state is State.ENROLLED for who in roster(self._study)
            ):
                warnings.append(_NEW_PLANS)
            action = "Make a new version" if is_new else "Save"
            if not warnings or confirm(self, "\n\n".join(warnings), action):
                versions.save_protocol(self._study, protocol, self._sound_files)
                self._show_saved()
                self.changed.emit()
                self.status.setText(f"Saved. {self.status.text()}")

    def _preview(self) -> None:
        as_child = self.sections.currentItem().text() == CHILDREN
        with self.problem.catching():
            self.preview_wanted.emit(
                start_preview(self._edited(), self._sound_files, as_child=as_child)
            )

    def _export(self) -> None:
        with self.problem.catching():
            text, name = protocol_text(self._edited()), f"{self._study.name} protocol"
            if path := choose_destination(self, "Export the protocol", name, {".toml": "Protocol"}):
                write_for_user(path, text.encode())

    def _import(self) -> None:
        if chosen := choose_file(self, "Import", "Protocol", [".toml"]):
            with self.problem.catching():
                self._fill(as_values(read_protocol(chosen)))
                self._show_status()
