"""Every model that can be named: the catalogue's and those that the user has added."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import msgspec

from cnstudio.errors import UserError, explaining
from cnstudio.inference import prepared
from cnstudio.inference.catalogue import SCORING_ROLES, ModelSpec, Role, catalogue, default_model
from cnstudio.store.settings import read_setting, write_setting

CHOOSABLE = (Role.LANGUAGE, Role.ENCODER)
MASKED = "masked"  # begins the identity of a masked language model
# Besides its weights: a model's caches, and for some of those that are added PyTorch.
_WORKING_MEGABYTES = {Role.LANGUAGE: 100, Role.ENCODER: 60, Role.DSI: 60, Role.GENERATOR: 100}
_CACHES_FOR_WEIGHTS = 0.1  # they grow with a language model
PYTORCH_MEGABYTES = 500


def is_masked(identity: str) -> bool:
    return identity.startswith(f"{MASKED}@")


@dataclass(frozen=True)
class Installed:
    name: str
    role: Role
    title: str
    licence: str
    identity: str
    megabytes: int
    folder: Path
    spec: ModelSpec | None = None  # None if the user added it
    prefix: str = ""  # what an encoder wants before every text

    @property
    def memory_megabytes(self) -> int:
        """An estimate, to the nearest ten."""
        caches = self.megabytes * _CACHES_FOR_WEIGHTS if self.can_write else 0
        extra = PYTORCH_MEGABYTES if self.needs_pytorch else 0
        return int(round(self.megabytes + _WORKING_MEGABYTES[self.role] + caches + extra, -1))

    @property
    def needs_pytorch(self) -> bool:
        return not (self.spec or self.can_write)

    @property
    def can_write(self) -> bool:
        """Any GGUF file can."""
        return self.role in (Role.GENERATOR, Role.LANGUAGE) and not is_masked(self.identity)

    @property
    def is_removable(self) -> bool:
        return self.folder.exists() and (not self.spec or self.spec.is_optional)

    def state(self, *, thorough: bool = False) -> prepared.State:
        return prepared.folder_state(self.folder, self.identity, thorough=thorough)

    def require(self) -> Path:
        if self.spec:
            return prepared.require(self.spec)
        if self.state(thorough=True) is not prepared.State.READY:
            raise UserError(f"The model {self.title} is damaged in {self.folder}. Add it again.")
        return self.folder


def installed_models() -> list[Installed]:
    defaults = [
        Installed(
            spec.name,
            spec.role,
            spec.title,
            spec.licence,
            spec.identity,
            spec.prepared_megabytes,
            prepared.model_folder(spec),
            spec,
        )
        for spec in catalogue()
    ]
    return [*defaults, *map(read_added, sorted(prepared.added_folder().glob("*/")))]


def read_added(folder: Path) -> Installed:
    """A damaged one is still listed, so that it can be removed."""
    name = folder.name
    with suppress(OSError, ValueError, msgspec.DecodeError):
        manifest = prepared.read_manifest(folder)
        if about := manifest.about:
            size = prepared.megabytes(sum(file.size for file in manifest.files.values()))
            described = about.role, about.title, about.licence
            return Installed(name, *described, manifest.identity, size, folder, None, about.prefix)
    return Installed(name, Role.LANGUAGE, name, "", "damaged", 0, folder)


def find_model(name_or_identity: str) -> Installed | None:
    return next((m for m in installed_models() if name_or_identity in (m.name, m.identity)), None)


def named_model(name: str) -> Installed:
    if model := find_model(name):
        return model
    names = ", ".join(model.name for model in installed_models())
    raise UserError(f"There is no model named '{name}'. There are: {names}.")


def generators() -> list[Installed]:
    """The default comes first."""
    writers = (model for model in installed_models() if model.can_write)
    return sorted(writers, key=lambda model: model.role is not Role.GENERATOR)


def named_generator(name: str) -> Installed:
    if (model := named_model(name)) not in generators():
        raise UserError(f"{model.title} only reads, and cannot write. Choose a GGUF model.")
    return model


def default_identities() -> dict[Role, str]:
    return {role: default_model(role).identity for role in SCORING_ROLES}


def chosen_identities() -> dict[Role, str]:
    """What a new corpus is measured with. A finished one always scores with its own."""
    chosen = {role: read_setting(f"{role} model") for role in CHOOSABLE}
    return default_identities() | {
        role: each for role, each in chosen.items() if each and find_model(each)
    }


def choose_model(model: Installed) -> None:
    if model.role not in CHOOSABLE:
        raise UserError(f"{model.title} is no base language model, or encoder for CN.")
    write_setting(f"{model.role} model", model.identity)


def remove_model(model: Installed) -> None:
    if model.spec and not model.spec.is_optional:
        raise UserError(f"{model.title} is a default model, which the starter corpora need.")
    if not model.is_removable:
        raise UserError(f"{model.title} has not been downloaded.")
    with explaining(f"Could not remove {model.folder}"):
        prepared.discard(model.folder)
