"""The default models, each loaded when it is first needed."""

from functools import cached_property
from pathlib import Path

from cnstudio.inference import llama, prepared
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.inference.encoders import PassageEncoder, WordEncoder
from cnstudio.inference.language_model import Reader


class Models:
    def __init__(self) -> None:
        self.specs = {role: default_model(role) for role in Role}
        self.identities = {role: spec.identity for role, spec in self.specs.items()}
        self._readers: dict[str, Reader] = {}
        self._folders: dict[Role, Path] = {}

    def folder(self, role: Role) -> Path:
        """Checked once, since that can mean reading the whole model."""
        if role not in self._folders:
            self._folders[role] = prepared.require(self.specs[role])
        return self._folders[role]

    @cached_property
    def language(self) -> llama.Model:
        return llama.Model(self.folder(Role.LANGUAGE) / prepared.GGUF_FILE)

    @cached_property
    def passage_encoder(self) -> PassageEncoder:
        return PassageEncoder(self.folder(Role.ENCODER))

    @cached_property
    def word_encoder(self) -> WordEncoder:
        return WordEncoder(self.folder(Role.DSI))

    def reader(self, lane: str) -> Reader:
        """Each lane has its own key-value cache, so background work never evicts the draft's."""
        if lane not in self._readers:
            self._readers[lane] = Reader(self.language)
        return self._readers[lane]
