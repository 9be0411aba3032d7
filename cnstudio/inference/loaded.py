"""One model for each role, loaded when it is first needed."""

import copy
import platform
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

from cnstudio.errors import UserError
from cnstudio.inference import llama, prepared
from cnstudio.inference.any_encoder import AnyEncoder
from cnstudio.inference.catalogue import Role
from cnstudio.inference.cores import model_threads
from cnstudio.inference.encoders import Encoder, PassageEncoder, WordEncoder
from cnstudio.inference.installed import Installed, default_identities, find_model, named_generator
from cnstudio.inference.language_model import CONTEXT_TOKENS, Network, Reader
from cnstudio.inference.offload import offloaded
from cnstudio.inference.runtime import return_freed_memory

T = TypeVar("T")

_IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
_FAST = "+int8"  # ends the identity of the DSI model when it runs in 8-bit integers


class Models:
    def __init__(self) -> None:
        self.identities = default_identities()
        self._dsi_threads = model_threads()
        self._kept: dict[tuple[str, str], Any] = {}

    def using(self, identities: Mapping[Role, str]) -> Self:
        """Another choice of models, which shares whatever is loaded already."""
        twin = copy.copy(self)
        twin.identities = dict(identities)
        return twin

    def for_many_texts(self, is_fast: bool) -> Self:
        """A twin whose word encoder takes one core, unless that would load BERT a second time."""
        twin = self.using(self.identities | {Role.DSI: self.identities[Role.DSI] + _FAST * is_fast})
        if twin._key(Role.DSI, f"on {self._dsi_threads}") not in self._kept:
            twin._dsi_threads = 1
        return twin

    def installed(self, role: Role) -> Installed:
        """Checked once, since that can mean reading the whole model."""

        def check() -> Installed:
            model = find_model(self.identities[role].removesuffix(_FAST))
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
        """Its vocabulary, without its weights."""
        return self._keep(
            Role.LANGUAGE, "vocabulary", lambda: llama.Model(self._gguf, vocabulary_only=True)
        )

    @property
    def network(self) -> Network:
        """The language model, on whatever runs it fastest here."""

        def load() -> Network:
            if on_card := offloaded(self._gguf):
                return on_card
            if not (_IS_X86 and self.installed(Role.LANGUAGE).spec):
                return llama.Model(self._gguf)
            from cnstudio.inference.repacked import Repacked

            return Repacked(self._gguf, self.language, CONTEXT_TOKENS)

        return self._keep(Role.LANGUAGE, "model", load)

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
        def load() -> WordEncoder:
            folder = self.folder(Role.DSI)
            if not self.identities[Role.DSI].endswith(_FAST):
                return WordEncoder(folder, self._dsi_threads)
            from cnstudio.inference.bert_int8 import int8_graph  # onnx is slow to import

            return WordEncoder(folder, self._dsi_threads, int8_graph(folder))

        return self._keep(Role.DSI, f"on {self._dsi_threads}", load)

    def generator(self, identity: str) -> llama.Model:
        """The last one that was asked for stays loaded."""
        model = named_generator(identity)
        last = self._kept.get((Role.GENERATOR, "model"))
        if last is None or last[0] != model.identity:
            path = model.require() / prepared.GGUF_FILE
            last = model.identity, offloaded(path) or llama.Model(path)
            self._kept[Role.GENERATOR, "model"] = last
        loaded: llama.Model = last[1]
        return loaded

    def reader(self, lane: str) -> Reader:
        """Each lane has its own key-value cache, so background work never evicts the draft's."""
        return self._keep(Role.LANGUAGE, f"lane {lane}", lambda: Reader(self.network))

    @property
    def _gguf(self) -> Path:
        return self.folder(Role.LANGUAGE) / prepared.GGUF_FILE

    def _key(self, role: Role, what: str) -> tuple[str, str]:
        return f"{role} {self.identities[role]}", what

    def _keep(self, role: Role, what: str, make: Callable[[], T]) -> T:
        key = self._key(role, what)
        if key not in self._kept:
            self._kept[key] = make()
            return_freed_memory()
        kept: T = self._kept[key]
        return kept
