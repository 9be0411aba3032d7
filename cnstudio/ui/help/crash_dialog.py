"""After a fault: the draft is saved first, and the user is told where things stand."""

from contextlib import suppress

from PySide6.QtWidgets import QWidget

from cnstudio.ui.widgets.controls import button, column, label, primary_button, row
from cnstudio.ui.widgets.dialogs import Dialog
from cnstudio.ui.write.drafts.open_draft import OpenDraft

_WIDTH_IN_LINES = 32
_NO_START = ("CN Studio could not start", "Your drafts and studies are as they were last saved.")
PAST = (
    "CN Studio crashed last time",
    "Your draft is back as it was last saved, which happens several times a second. If a study's "
    "run was cut off, unlock the study and choose Resume the run.",
)
IN_A_RUN = (
    "Something went wrong during the run",
    "The participant was shown nothing, and the run went on. Look at their responses under "
    "Participants, and log a deviation if one is affected.",
)
JUST_NOW = (
    "Something went wrong",
    "Your draft is saved. The last thing that you did may not have worked. You can go on, and if "
    "anything seems wrong, quit and start again.",
)
_UNSAVED = (
    "Something went wrong",
    "The latest changes to your draft could not be saved. They are still here: save a copy of the "
    "text before you quit.",
)
_REPORTING = "This is a fault in CN Studio. If you report it, please attach the diagnostics."


class CrashDialog(Dialog):
    def __init__(
        self, open_draft: OpenDraft | None, fault: str, news: tuple[str, str] = JUST_NOW
    ) -> None:
        """With no open draft, the window could not be opened."""
        super().__init__(open_draft.window() if open_draft else None, "CN Studio")
        buttons: list[QWidget | None] = [button("Diagnostics…", self._show_diagnostics), None]
        if open_draft is None:
            heading, situation = _NO_START
        elif _is_saved(open_draft):
            heading, situation = news
        else:
            heading, situation = _UNSAVED
            buttons.append(button("Save a copy…", open_draft.export))
        # Whoever is typing presses this one by accident, so it is the one that does no harm.
        leave = primary_button("Go on" if open_draft else "Quit", self.accept)
        leave.setDefault(True)
        leave.setAccessibleDescription(f"{heading}. {situation}")
        self.situation = label(situation, wrap=True)
        cause = ": ".join(line.strip() for line in fault.splitlines()[:2])
        layout = column(self, (24, 20, 24, 18), spacing=12)
        layout.add(label(heading, "heading"), self.situation, label(_REPORTING, wrap=True))
        layout.add(label(cause, "small", wrap=True), row(*buttons, leave))
        width = _WIDTH_IN_LINES * self.fontMetrics().height()
        self.resize(width, self.heightForWidth(width))
        leave.setFocus()

    def _show_diagnostics(self) -> None:
        from cnstudio.ui.help.diagnostics_dialog import DiagnosticsDialog

        DiagnosticsDialog(self).open()


def _is_saved(open_draft: OpenDraft) -> bool:
    with suppress(Exception):  # the fault may lie in saving itself
        return open_draft.autosave.flush()
    return False
