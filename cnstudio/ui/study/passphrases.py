"""Asking for a new passphrase, and for proof of the present one."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QWidget

from cnstudio.errors import UserError
from cnstudio.study.storage.opening import prove_administrator
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.forms import FormDialog, InputForm
from cnstudio.ui.widgets.waiting import waited_for


def add_new_passphrase(form: InputForm, title: str = "New passphrase") -> None:
    form.line("new", title, "Four unrelated words", secret=True)
    form.line("again", "Type it again", secret=True)


def new_passphrase(values: dict[str, Any]) -> str:
    if values["new"] != values["again"]:
        raise UserError("The two passphrases differ. Type the same one in both boxes.")
    return str(values["new"])


class ProvenDialog(FormDialog):
    """Its last field is the passphrase, so that finding the study unlocked is not enough."""

    def __init__(
        self,
        parent: QWidget,
        study: Study,
        heading: str,
        about: str,
        action: str,
        submit: Callable[[dict[str, Any]], object] = lambda values: None,
    ) -> None:
        def prove_and_submit(values: dict[str, Any]) -> object:
            waited_for(self, "Checking", lambda: prove_administrator(study, values["passphrase"]))
            return submit(values)

        super().__init__(parent, heading, about, action, prove_and_submit)

    def open(self) -> None:
        self.form.line("passphrase", "Study's passphrase", "or the recovery key", secret=True)
        super().open()
