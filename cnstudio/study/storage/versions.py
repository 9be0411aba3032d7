"""A study's protocol: a draft at first, and from the first real participant frozen versions."""

import hashlib
import secrets
from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache

import msgspec

from cnstudio.batch.loop import provenance_key
from cnstudio.errors import UserError
from cnstudio.inference.catalogue import SCORING_ROLES
from cnstudio.inference.installed import is_masked
from cnstudio.reference.file import corpus_path
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.formulas import METHOD
from cnstudio.scoring.scores import Provenance
from cnstudio.store.settings import read_setting, write_setting
from cnstudio.study.protocol.checks import check_protocol
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.storage.audit import Action, audit
from cnstudio.study.storage.laptops import MASTER
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.sounds import check_levels, keep_sounds

_INSTALLATION = "installation"


@dataclass(frozen=True)
class Version:
    id: str
    number: int
    label: str
    protocol: Protocol
    basis: Provenance  # the models, corpus and method that it froze
    time: str
    maker: str | None  # the master copy that made it; the first release did not say


def versions(study: Records) -> list[Version]:
    """The one in force is last. Should two copies both have made a version 2, the second is 2b."""
    in_force = study.fact("version_in_force")
    return sorted(versions_as_made(study), key=lambda version: version.id == in_force)


def versions_as_made(study: Records) -> list[Version]:
    rows = study.rows("SELECT * FROM versions ORDER BY number, time, id")
    numbers = [row["number"] for row in rows]
    return [
        Version(
            row["id"],
            row["number"],
            _label(row["number"], numbers[:place].count(row["number"])),
            stored_protocol(study, row["protocol"]),
            msgspec.json.decode(row["basis"], type=Provenance),
            row["time"],
            row["maker"],
        )
        for place, row in enumerate(rows)
    ]


def current_protocol(study: Records) -> Protocol:
    frozen = versions(study)
    return frozen[-1].protocol if frozen else _decoded(study.fact("draft"))


def standing(study: Records) -> str:
    frozen = versions(study)
    return f"frozen at version {frozen[-1].label}" if frozen else "a draft"


def stored_protocol(study: Records, identity: str) -> Protocol:
    return _decoded(study.column("SELECT body FROM protocols WHERE id = ?", identity)[0])


def store_protocol(study: Records, protocol: Protocol) -> str:
    body = msgspec.json.encode(protocol)
    identity = hashlib.sha256(body).hexdigest()[:24]
    study.execute("INSERT OR IGNORE INTO protocols VALUES (?, ?)", identity, body.decode())
    return identity


def basis_here(protocol: Protocol) -> Provenance:
    """What this computer would score with. It needs no model to be installed."""
    corpus = ReferenceCorpus(corpus_path(protocol.corpus))
    return Provenance(
        " ".join(map(corpus.models.__getitem__, SCORING_ROLES)), corpus.identity, METHOD
    )


def check_basis(protocol: Protocol, basis: Provenance) -> None:
    if is_masked(basis.models):
        raise UserError(
            f"A study cannot use the corpus '{protocol.corpus}'. It was measured with a masked "
            "model, which gives no guarded CN and does not catch nonsense. Choose another corpus "
            "in the protocol."
        )


def save_protocol(
    study: Records, protocol: Protocol, sound_files: Mapping[str, bytes] | None = None
) -> None:
    """Replaces the draft or, once there is a frozen version, makes the next."""
    study.require_administrator()
    if study.fact("laptop") != MASTER:
        raise UserError("Only the master copy can change the protocol.")
    check_protocol(protocol)
    check_levels(protocol)
    basis, frozen = basis_here(protocol), versions(study)
    if frozen and protocol.corpus == frozen[-1].protocol.corpus:
        basis = frozen[-1].basis  # or an edit after an update would hide the stored scores
    check_basis(protocol, basis)
    with study.change():
        keep_sounds(study, protocol, sound_files or {})
        if not frozen:
            set_draft(study, protocol)
        elif protocol != frozen[-1].protocol:
            add_version(study, protocol, basis)


def set_draft(study: Records, protocol: Protocol) -> None:
    study.set_facts(draft=msgspec.json.encode(protocol).decode())


def freeze(study: Records) -> Version:
    if not versions(study):
        add_version(study, draft := current_protocol(study), basis_here(draft))
    return versions(study)[-1]


def add_version(study: Records, protocol: Protocol, basis: Provenance) -> None:
    check_basis(protocol, basis)  # the corpus may have been recalibrated since it was chosen
    with study.change():
        (number,) = study.column("SELECT coalesce(max(number), 0) + 1 FROM versions")
        stored = store_protocol(study, protocol)
        row = {"protocol": stored, "basis": provenance_key(basis), "maker": _maker(study)}
        put_in_force(study, study.append("versions", number=number, **row))
        audit(study, Action.FROZE, f"Version {number}")


def put_in_force(study: Records, version: str) -> None:
    study.set_facts(version_in_force=version)


def _maker(study: Records) -> str:
    """Another for a file that has been copied, whether on this computer or to a second."""
    if not read_setting(_INSTALLATION):
        write_setting(_INSTALLATION, secrets.token_hex(16))
    place = f"{read_setting(_INSTALLATION)} {study.fact('path')}"
    return hashlib.sha256(place.encode(errors="replace")).hexdigest()[:24]


def _label(number: int, repeats: int) -> str:
    return f"{number}{chr(ord('a') + repeats) if repeats else ''}"


@lru_cache(20)
def _decoded(body: str) -> Protocol:
    return msgspec.json.decode(body, type=Protocol)
