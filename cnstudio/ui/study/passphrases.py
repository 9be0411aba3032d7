"""Asking for a new passphrase, and for proof of the present one."""

from typing import Any

from cnstudio.errors import UserError
from cnstudio.study.storage.keys import SHORTEST_PASSPHRASE
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.forms import InputForm


def add_new_passphrase(form: InputForm) -> None:
    hint = f"At least {SHORTEST_PASSPHRASE} characters"
    form.line("new", "New passphrase", hint, secret=True)
    form.line("again", "The same again", secret=True)


def new_passphrase(values: dict[str, Any]) -> str:
    if values["new"] != values["again"]:
        raise UserError("The two passphrases differ.")
    return str(values["new"])


def add_proof(form: InputForm) -> None:
    form.line("passphrase", "Present passphrase", "or the recovery key", secret=True)


def check_proof(study: Study, values: dict[str, Any]) -> None:
    if not study.key.answers_to(values["passphrase"]):
        raise UserError("That is not the study's passphrase.")
