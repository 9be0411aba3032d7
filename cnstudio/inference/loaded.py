"""The default models, each loaded when it is first needed."""

from functools import cached_property

from cnstudio.inference import llama, prepared
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.inference.encoders import PassageEncoder, WordEncoder
from cnstudio.inference.language_model import SurprisalReader


class Models:
    def __init__(self) -> None:
        self.specs = {role: default_model(role) for role in Role}
        self.identities = {role: spec.identity for role, spec in self.specs.items()}
        self._readers: dict[str, SurprisalReader] = {}

    def require(self, *roles: Role) -> None:
        """Fail now, and not after a long wait for the other models."""
        for role in roles:
            prepared.require(self.specs[role])

    @cached_property
    def language(self) -> llama.Model:
        return llama.Model(prepared.require(self.specs[Role.LANGUAGE]) / prepared.GGUF_FILE)

    @cached_property
    def passage_encoder(self) -> PassageEncoder:
        return PassageEncoder(prepared.require(self.specs[Role.ENCODER]))

    @cached_property
    def word_encoder(self) -> WordEncoder:
        return WordEncoder(prepared.require(self.specs[Role.DSI]))

    def reader(self, lane: str) -> SurprisalReader:
        """Each lane has its own key-value cache, so background work never evicts the draft's."""
        if lane not in self._readers:
            self._readers[lane] = SurprisalReader(self.language)
        return self._readers[lane]
