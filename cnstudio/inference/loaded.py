"""One model for each role, loaded when it is first needed."""

import copy
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any, Self, TypeVar

from cnstudio.errors import UserError
from cnstudio.inference import llama, prepared
from cnstudio.inference.any_encoder import AnyEncoder
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.inference.cores import ON_GPU, model_threads
from cnstudio.inference.encoders import Encoder, PassageEncoder, WordEncoder
from cnstudio.inference.installed import (
    Installed,
    default_identities,
    find_model,
    is_masked,
    named_generator,
)
from cnstudio.inference.language_model import Reader
from cnstudio.inference.masked_model import MaskedModel
from cnstudio.inference.offload import offloaded
from cnstudio.inference.runtime import return_freed_memory
from cnstudio.inference.side_by_side import own_copy

T = TypeVar("T")

_FAST = "+int8"  # ends the identity of the DSI model when it runs in 8-bit integers
# A key has to wait for a batch that has begun, and each token in one takes 0.4 MB.
_TYPING_BATCH_TOKENS = 32


class Models:
    def __init__(self, *, may_use_gpu: bool = True) -> None:
        self._may_use_gpu = may_use_gpu
        self.identities = default_identities()
        self._encoder_threads = 1  # for each run
        self._batch_tokens = llama.BATCH_TOKENS
        self._kept: dict[tuple[str, str], Any] = {}

    def suit_typing(self) -> None:
        """For the models that are loaded from now on. No score depends on it."""
        self._encoder_threads = max(model_threads() // 2, 1)  # a key runs both encoders at once
        self._batch_tokens = _TYPING_BATCH_TOKENS

    def using(self, identities: Mapping[Role, str]) -> Self:
        """Another choice of models, which shares whatever is loaded already."""
        copied = copy.copy(self)
        copied.identities = dict(identities)
        return copied

    def with_fast_dsi(self) -> Self:
        return self.using(self.identities | {Role.DSI: self.identities[Role.DSI] + _FAST})

    def installed(self, role: Role) -> Installed:
        """Checked once, since that means reading the whole model."""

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
        """The default stays on the processor, where the starter corpora were measured."""

        def load() -> llama.Model:
            model = self.installed(Role.LANGUAGE)
            return self._load(model.folder, may_offload=not model.spec)

        return self._keep(Role.LANGUAGE, "model", load)

    @property
    def has_default_language(self) -> bool:
        return self.identities[Role.LANGUAGE] == default_model(Role.LANGUAGE).identity

    @property
    def is_masked(self) -> bool:
        """Then `masked` takes the place of `language` and `reader`."""
        return is_masked(self.identities[Role.LANGUAGE])

    @property
    def masked(self) -> MaskedModel:
        return self._keep(Role.LANGUAGE, "masked", lambda: MaskedModel(self.folder(Role.LANGUAGE)))

    def as_run(self, role: Role) -> str:
        """A model's identity, marked if a graphics card runs it, since a card rounds otherwise."""
        may_be = role is Role.LANGUAGE and not (self.installed(role).spec or self.is_masked)
        return self.identities[role] + (ON_GPU if may_be and self.language.on_gpu else "")

    @property
    def passage_encoder(self) -> Encoder:
        def load() -> Encoder:
            model = self.installed(Role.ENCODER)
            if model.spec:
                return PassageEncoder(model.folder, self._encoder_threads)
            return AnyEncoder(model.folder, model.prefix)

        return self._keep(Role.ENCODER, "model", load)

    @property
    def word_encoder(self) -> WordEncoder:
        def load() -> WordEncoder:
            folder = self.folder(Role.DSI)
            if not self.identities[Role.DSI].endswith(_FAST):
                return WordEncoder(folder, self._encoder_threads)
            from cnstudio.inference.bert_int8 import int8_graph  # onnx is slow to import

            return WordEncoder(folder, self._encoder_threads, int8_graph(folder))

        return self._keep(Role.DSI, "model", load)

    def generator(self, identity: str) -> llama.Model:
        """The last one that was asked for stays loaded."""
        model = named_generator(identity)
        scoring = self.using({Role.LANGUAGE: model.identity})
        if not model.spec and scoring._key(Role.LANGUAGE, "model") in self._kept:
            return scoring.language  # or a large model would be held twice
        last = self._kept.get((Role.GENERATOR, "model"))
        if last is None or last[0] != model.identity:
            last = model.identity, self._load(model.require(), may_offload=True)
            self._kept[Role.GENERATOR, "model"] = last
        loaded: llama.Model = last[1]
        return loaded

    def reader(self, *, for_typing: bool = False) -> Reader:
        """Typing has a key-value cache of its own, so that other work never evicts the draft's."""
        name = "typing reader" if for_typing else "reader"

        def make() -> Reader:
            return Reader(self.language, self._batch_tokens, keeps_states=self.has_default_language)

        own = None if self.language.on_gpu else own_copy(self._key(Role.LANGUAGE, "reader"), make)
        return own or self._keep(Role.LANGUAGE, name, make)

    def rest(self) -> None:
        """Lets go of what only other work than typing needs, which is soon made again."""
        for key in [key for key in self._kept if key[1] == "reader"]:
            del self._kept[key]
        return_freed_memory()

    def _load(self, folder: Path, *, may_offload: bool) -> llama.Model:
        path = prepared.gguf_file(folder)
        on_card = offloaded(path) if may_offload and self._may_use_gpu else None
        return on_card or llama.Model(path)

    def _key(self, role: Role, what: str) -> tuple[str, str]:
        return f"{role} {self.identities[role]}", what

    def _keep(self, role: Role, what: str, make: Callable[[], T]) -> T:
        key = self._key(role, what)
        if key not in self._kept:
            self._kept[key] = make()
            return_freed_memory()
        kept: T = self._kept[key]
        return kept
