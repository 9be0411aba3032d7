"""A protocol as TOML: the templates, and the copy for a preregistration."""

from functools import cache
from pathlib import Path
from typing import Any

import msgspec
import tomli_w

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_text_file
from cnstudio.locations import RESOURCES
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.study.protocol.checks import check_protocol
from cnstudio.study.protocol.definition import FORMAT, Protocol

TEMPLATES = {
    "experiment-3": "Experiment 3: ADHD and control, supported and unsupported",
    "five-sentences": "Five-sentence stories on seven cue triplets",
    "medication": "Two visits, on and off medication, with a questionnaire",
}


class _Versioned(msgspec.Struct):
    format: int = 1


def template(name: str) -> Protocol:
    protocol = read_protocol(RESOURCES / "studies" / f"{name}.toml")
    return msgspec.structs.replace(protocol, corpus=DEFAULT_CORPUS)


def consent_warning(protocol: Protocol, *, is_child: bool = False) -> str:
    """Empty unless they would be shown a template's own consent form."""
    place, forms = "Protocol", {"consent form": protocol.consent}
    if is_child:
        place = "Protocol › Children"
        forms = {"parent's consent": protocol.parent_consent, "child's assent": protocol.assent}
    for name, text in forms.items():
        if text.strip() in _example_consents():
            return (
                f"The {name} is still the template's example. Put in the one that your ethics "
                f"committee approved, under {place} on the master."
            )
    return ""


@cache
def _example_consents() -> set[str]:
    texts = ((each.consent, each.parent_consent, each.assent) for each in map(template, TEMPLATES))
    return {text.strip() for three in texts for text in three} - {""}


def read_protocol(path: Path) -> Protocol:
    text = read_text_file(path, limit_megabytes=1)
    try:
        if msgspec.toml.decode(text, type=_Versioned).format > FORMAT:
            raise UserError(f"{path} was saved by a newer CN Studio. Update the app to open it.")
        protocol = msgspec.toml.decode(text, type=Protocol)
    except msgspec.MsgspecError as error:
        raise UserError(f"{path} is not a protocol: {error}.") from None
    check_protocol(protocol)
    return protocol


def protocol_text(protocol: Protocol) -> str:
    return tomli_w.dumps(_without_none(msgspec.to_builtins(protocol)), multiline_strings=True)


def _without_none(part: Any) -> Any:
    """TOML has no way to say it."""
    if isinstance(part, dict):
        return {name: _without_none(each) for name, each in part.items() if each is not None}
    return list(map(_without_none, part)) if isinstance(part, tuple | list) else part
