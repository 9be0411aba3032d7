"""One model for each role, loaded when it is first needed."""

import copy
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

from cnstudio.errors import UserError
from cnstudio.inference import llama, prepared
from cnstudio.inference.any_encoder import AnyEncoder
from cnstudio.inference.catalogue import Role
from cnstudio.inference.encoders import Encoder, PassageEncoder, WordEncoder
from cnstudio.inference.installed import Installed, default_identities, find_model, named_generator
from cnstudio.inference.language_model import Reader

T = TypeVar("T")


class Models:
    def __init__(self) -> None:
        self.identities = default_identities()
        self._kept: dict[tuple[str, str], Any] = {}

    def using(self, identities: Mapping[Role, str]) -> Self:
        """Another choice of models, which shares whatever is loaded already."""
        twin = copy.copy(self)
        twin.identities = dict(identities)
        return twin

    def installed(self, role: Role) -> Installed:
        """Checked once, since that can mean reading the whole model."""

        def check() -> Installed:
            model = find_model(self.identities[role])
            if model is None or model.role is not role:
                raise UserError(
                    f"The corpus was measured with the {role} model {self.identities[role]}, which "
                    "is not here. Add that model, or recalibrate the corpus."
                )
            model.require()
            return model

        return self._keep(role, "checked", check)

    def folder(self, role: Role) -> Path:
        return self.installed(role).folder

    @property
    def language(self) -> llama.Model:
        role = Role.LANGUAGE
        return self._keep(
            role, "model", lambda: llama.Model(self.folder(role) / prepared.GGUF_FILE)
        )

    @property
    def passage_encoder(self) -> Encoder:
        def load() -> Encoder:
            model = self.installed(Role.ENCODER)
            return (
                PassageEncoder(model.folder)
                if model.spec
                else AnyEncoder(model.folder, model.prefix)
            )

        return self._keep(Role.ENCODER, "model", load)

    @property
    def word_encoder(self) -> WordEncoder:
        return self._keep(Role.DSI, "model", lambda: WordEncoder(self.folder(Role.DSI)))

    def generator(self, identity: str) -> llama.Model:
        """The last one that was asked for stays loaded."""
        model = named_generator(identity)
        if model.identity == self.identities[Role.LANGUAGE]:
            return self.language
        last = self._kept.get((Role.GENERATOR, "model"))
        if last is None or last[0] != model.identity:
            last = model.identity, llama.Model(model.require() / prepared.GGUF_FILE)
            self._kept[Role.GENERATOR, "model"] = last
        loaded: llama.Model = last[1]
        return loaded

    def reader(self, lane: str) -> Reader:
        """Each lane has its own key-value cache, so background work never evicts the draft's."""
        return self._keep(Role.LANGUAGE, f"lane {lane}", lambda: Reader(self.language))

    def _keep(self, role: Role, what: str, make: Callable[[], T]) -> T:
        key = f"{role} {self.identities[role]}", what
        if key not in self._kept:
            self._kept[key] = make()
        kept: T = self._kept[key]
        return kept
