"""Every call into llama.cpp, whose interface changes from version to version.

Threads may share a model, but not a context.
"""

import ctypes
import re
import weakref
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import llama_cpp
import numpy as np
from llama_cpp._ctypes_extensions import load_shared_library
from llama_cpp._ggml import libggml, libggml_base_path  # no public call loads a back end
from numpy.typing import NDArray

from cnstudio.errors import UserError
from cnstudio.inference.cores import model_threads
from cnstudio.inference.side_by_side import threads_now

BATCH_TOKENS = 64
_NO_DEVICES = (ctypes.c_void_p * 1)()  # a list that ends at once
_CARD, _BUILT_IN_CARD = 1, 2  # ggml's types of device


@llama_cpp.llama_log_callback  # type: ignore[untyped-decorator]
def _discard_log(level: int, message: bytes, user_data: ctypes.c_void_p) -> None:
    """Its messages can quote the text."""


llama_cpp.llama_log_set(_discard_log, ctypes.c_void_p(0))
# pip links in the kernels for this computer. An installer has a library for each generation of
# processors, and llama.cpp would look for those beside the program and in the current folder.
if not libggml.ggml_backend_reg_count():
    libggml.ggml_backend_load_all_from_path(bytes(libggml_base_path))
llama_cpp.llama_backend_init()


def kernel_features() -> list[str]:
    """What the kernels in use were compiled for, such as AVX2."""
    return re.findall(r"(\w+) = 1", llama_cpp.llama_print_system_info().decode())


def has_gpu() -> bool:
    return bool(llama_cpp.llama_supports_gpu_offload())


def _free_with(owner: object, free: Callable[[Any], None], handle: object, on_gpu: bool) -> None:
    """Metal aborts a program that ends with memory on the card. At exit the newest goes first."""
    weakref.finalize(owner, free, handle).atexit = on_gpu


def free_gpu_bytes() -> int:
    find = libggml.ggml_backend_dev_by_type
    find.restype = ctypes.c_void_p
    free, total = ctypes.c_size_t(), ctypes.c_size_t()
    if device := find(_CARD) or find(_BUILT_IN_CARD):
        ask = load_shared_library("ggml-base", libggml_base_path).ggml_backend_dev_memory
        ask(ctypes.c_void_p(device), ctypes.byref(free), ctypes.byref(total))
    return free.value


class Model:
    def __init__(self, path: Path, *, on_gpu: bool = False) -> None:
        self.on_gpu = on_gpu
        settings = llama_cpp.llama_model_default_params()
        settings.n_gpu_layers = -1 if on_gpu else 0
        if not on_gpu:  # or large batches would still go to the card, and round differently
            settings.devices = ctypes.addressof(_NO_DEVICES)
        handle = llama_cpp.llama_model_load_from_file(bytes(path), settings)
        if not handle:
            raise UserError(f"{path} is damaged, or is not a GGUF model that llama.cpp can run.")
        self.handle = handle
        _free_with(self, llama_cpp.llama_model_free, handle, on_gpu)
        vocabulary = llama_cpp.llama_model_get_vocab(handle)
        assert vocabulary is not None
        self._vocabulary = vocabulary
        self._pieces: dict[tuple[int, bool], bytes] = {}
        self.width: int = llama_cpp.llama_model_n_embd(handle)
        self.vocabulary_size: int = llama_cpp.llama_vocab_n_tokens(vocabulary)
        start = llama_cpp.llama_vocab_bos(vocabulary)
        self.end_token: int = llama_cpp.llama_vocab_eos(vocabulary)
        self.start_token: int = start if start >= 0 else self.end_token
        self.wants_start: bool = llama_cpp.llama_vocab_get_add_bos(vocabulary)
        self.trained_context: int = llama_cpp.llama_model_n_ctx_train(handle)
        template = llama_cpp.llama_model_chat_template(handle, None) or b""
        self.chat_template: str = template.decode(errors="replace")
        # A recurrent layer keeps only its latest state, and not one for each token.
        self.can_go_back = not (
            llama_cpp.llama_model_is_recurrent(handle) or llama_cpp.llama_model_is_hybrid(handle)
        )

    @property
    def predicts_next_token(self) -> bool:
        """llama.cpp also loads encoders, translators and diffusion models."""
        return (
            self.start_token >= 0
            and self._setting("attention.causal") != "false"
            and not llama_cpp.llama_model_has_encoder(self.handle)
            and not llama_cpp.llama_model_is_diffusion(self.handle)
        )

    def context_bytes(self, tokens: int) -> int:
        """About what a context takes: its keys and values, and two copies of a batch's logits."""
        heads = max(llama_cpp.llama_model_n_head(self.handle), 1)
        width = int(self._setting("attention.key_length") or self.width // heads)
        shared = llama_cpp.llama_model_n_head_kv(self.handle)
        kept = 4 * llama_cpp.llama_model_n_layer(self.handle) * shared * width
        return int(tokens * kept + 2 * 4 * BATCH_TOKENS * self.vocabulary_size)

    def _setting(self, name: str) -> str:
        return self.metadata(f"{self.metadata('general.architecture')}.{name}")

    def metadata(self, key: str) -> str:
        buffer = ctypes.create_string_buffer(256)
        llama_cpp.llama_model_meta_val_str(self.handle, key.encode(), buffer, len(buffer))
        return buffer.value.decode(errors="replace")

    def spelt(self, tokens: Sequence[int]) -> str:
        """With their control tokens."""
        pieces = (self.token_bytes(token, special=True) for token in tokens if token >= 0)
        return b"".join(pieces).decode(errors="replace")

    def ends_text(self, token: int) -> bool:
        return bool(llama_cpp.llama_vocab_is_eog(self._vocabulary, token))

    def tokenise(self, text: str, *, special: bool = False) -> list[int]:
        """Unless `special`, a typed "<|endoftext|>" stays text."""
        data = text.encode()
        room = len(data) + 8
        tokens = (llama_cpp.llama_token * room)()
        count = llama_cpp.llama_tokenize(
            self._vocabulary, data, len(data), tokens, room, False, special
        )
        if count < 0:
            raise RuntimeError("llama.cpp gave more tokens than the text has bytes")
        return list(tokens[:count])

    def token_bytes(self, token: int, *, special: bool = False) -> bytes:
        if (token, special) not in self._pieces:  # every key asks for a whole passage's
            buffer = ctypes.create_string_buffer(256)
            size = llama_cpp.llama_token_to_piece(
                self._vocabulary, token, buffer, len(buffer), 0, special
            )
            self._pieces[token, special] = buffer.raw[:size]
        return self._pieces[token, special]


class Context:
    """A key-value cache, for one sequence or for several that share their opening."""

    def __init__(
        self,
        model: Model,
        capacity: int,
        sequences: int = 1,
        batch_tokens: int = BATCH_TOKENS,
        *,
        gives_states: bool = False,
    ) -> None:
        settings = llama_cpp.llama_context_default_params()
        settings.embeddings = gives_states
        settings.n_ctx = capacity
        settings.n_seq_max = sequences
        settings.kv_unified = sequences > 1  # or sharing an opening would copy it
        settings.n_batch = settings.n_ubatch = batch_tokens
        # Flash attention picks its kernel by batch size, so that a typed text and the same text
        # scored cold would differ. Sampling has fixed batches, and is a third faster with it.
        if sequences == 1:
            settings.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        handle = llama_cpp.llama_init_from_model(model.handle, settings)
        if not handle:
            raise UserError("The language model could not start. Close other programs and retry.")
        self._model = model
        self._handle = handle
        self._sequences = sequences
        self._batch_tokens = batch_tokens
        self._batch = llama_cpp.llama_batch_init(batch_tokens, 0, 1)
        _free_with(self, llama_cpp.llama_batch_free, self._batch, model.on_gpu)
        # It holds on to its model, which would otherwise go first if both went at once.
        _free_with(self, lambda each: llama_cpp.llama_free(each[0]), (handle, model), model.on_gpu)

    def decode(self, tokens: Sequence[int], position: int) -> NDArray[np.float32]:
        """Replace all from `position` on with `tokens`. The logits last until the next call."""
        memory = llama_cpp.llama_get_memory(self._handle)
        if not memory or not llama_cpp.llama_memory_seq_rm(memory, 0, position, -1):
            raise UserError("This model cannot be used to read a text from its start.")
        return self.feed([(0, token, position + row) for row, token in enumerate(tokens)], True)

    def states(self) -> NDArray[np.float32]:
        """The last layer's, from which the latest logits came. They last as long as those."""
        states = llama_cpp.llama_get_embeddings(self._handle)
        return np.ctypeslib.as_array(states, (self._batch.n_tokens, self._model.width))

    def branch(self, count: int) -> None:
        """Start sequences 1 to `count` afresh, each as a copy of sequence 0."""
        memory = llama_cpp.llama_get_memory(self._handle)
        assert memory
        for sequence in range(1, self._sequences):
            llama_cpp.llama_memory_seq_rm(memory, sequence, -1, -1)
        for sequence in range(1, count + 1):
            llama_cpp.llama_memory_seq_cp(memory, 0, sequence, -1, -1)

    def feed(self, rows: Sequence[tuple[int, int, int]], wants_logits: bool) -> NDArray[np.float32]:
        """Each row is a sequence, a token and its position."""
        if len(rows) > self._batch_tokens:
            raise ValueError("too many tokens for one batch")  # llama.cpp would abort
        batch = self._batch
        batch.n_tokens = len(rows)
        for row, (sequence, token, position) in enumerate(rows):
            batch.token[row] = token
            batch.pos[row] = position
            batch.n_seq_id[row] = 1
            batch.seq_id[row][0] = sequence
            batch.logits[row] = wants_logits
        # Flash attention shares out a lone token among the threads, so it rounds by their number.
        threads = model_threads() if self._sequences > 1 and len(rows) == 1 else threads_now()
        llama_cpp.llama_set_n_threads(self._handle, threads, threads)
        if status := llama_cpp.llama_decode(self._handle, batch):
            raise RuntimeError(f"llama_decode failed with status {status}")
        if not wants_logits:
            return np.empty(0, np.float32)
        logits = llama_cpp.llama_get_logits(self._handle)
        return np.ctypeslib.as_array(logits, (len(rows), self._model.vocabulary_size))
