"""Every call into llama.cpp, whose interface changes from version to version. Not thread-safe."""

import ctypes
import errno
import weakref
from collections.abc import Sequence
from pathlib import Path

import llama_cpp
import numpy as np
from numpy.typing import NDArray

from cnstudio.errors import UserError
from cnstudio.inference.cores import model_threads

# More tokens than this in one call abort the process.
BATCH_TOKENS = 64


@llama_cpp.llama_log_callback  # type: ignore[untyped-decorator]
def _discard_log(level: int, message: bytes, user_data: ctypes.c_void_p) -> None:
    """Its messages can quote the text."""


llama_cpp.llama_log_set(_discard_log, ctypes.c_void_p(0))
llama_cpp.llama_backend_init()


def quantise_q8_0(source: Path, target: Path) -> None:
    settings = llama_cpp.llama_model_quantize_default_params()
    settings.ftype = llama_cpp.LLAMA_FTYPE_MOSTLY_Q8_0
    settings.nthread = model_threads()
    if llama_cpp.llama_model_quantize(bytes(source), bytes(target), ctypes.byref(settings)):
        raise OSError(errno.EIO, "the quantised model could not be written")


class Model:
    def __init__(self, path: Path) -> None:
        settings = llama_cpp.llama_model_default_params()
        settings.n_gpu_layers = 0
        handle = llama_cpp.llama_model_load_from_file(bytes(path), settings)
        if not handle:
            raise UserError(f"{path} is damaged, or is not a GGUF model that llama.cpp can run.")
        self.handle = handle
        weakref.finalize(self, llama_cpp.llama_model_free, handle).atexit = False
        vocabulary = llama_cpp.llama_model_get_vocab(handle)
        assert vocabulary is not None
        self._vocabulary = vocabulary
        self.vocabulary_size: int = llama_cpp.llama_vocab_n_tokens(vocabulary)
        start = llama_cpp.llama_vocab_bos(vocabulary)
        self.start_token: int = start if start >= 0 else llama_cpp.llama_vocab_eos(vocabulary)

    def metadata(self, key: str) -> str:
        buffer = ctypes.create_string_buffer(256)
        llama_cpp.llama_model_meta_val_str(self.handle, key.encode(), buffer, len(buffer))
        return buffer.value.decode(errors="replace")

    def tokenise(self, text: str) -> list[int]:
        """A typed "<|endoftext|>" stays text."""
        data = text.encode()
        room = len(data) + 8
        tokens = (llama_cpp.llama_token * room)()
        count = llama_cpp.llama_tokenize(
            self._vocabulary, data, len(data), tokens, room, False, False
        )
        if count < 0:
            raise RuntimeError("llama.cpp gave more tokens than the text has bytes")
        return list(tokens[:count])

    def token_bytes(self, token: int) -> bytes:
        buffer = ctypes.create_string_buffer(256)
        size = llama_cpp.llama_token_to_piece(
            self._vocabulary, token, buffer, len(buffer), 0, False
        )
        return buffer.raw[:size]


class Context:
    """One sequence's key-value cache."""

    def __init__(self, model: Model, capacity: int) -> None:
        settings = llama_cpp.llama_context_default_params()
        settings.n_ctx = capacity
        settings.n_batch = settings.n_ubatch = BATCH_TOKENS
        settings.n_threads = settings.n_threads_batch = model_threads()
        # Flash attention picks its kernel by batch size, so that a typed text and the same text
        # scored cold would differ.
        settings.flash_attn_type = llama_cpp.LLAMA_FLASH_ATTN_TYPE_DISABLED
        handle = llama_cpp.llama_init_from_model(model.handle, settings)
        if not handle:
            raise UserError("The language model could not start. Close other programs and retry.")
        self._model = model
        self._handle = handle
        self._batch = llama_cpp.llama_batch_init(BATCH_TOKENS, 0, 1)
        weakref.finalize(self, llama_cpp.llama_batch_free, self._batch).atexit = False
        weakref.finalize(self, llama_cpp.llama_free, handle).atexit = False

    def decode(self, tokens: Sequence[int], position: int) -> NDArray[np.float32]:
        """Replace all from `position` on with `tokens`. The logits last until the next call."""
        if len(tokens) > BATCH_TOKENS:
            raise ValueError("too many tokens for one batch")
        memory = llama_cpp.llama_get_memory(self._handle)
        if not memory or not llama_cpp.llama_memory_seq_rm(memory, 0, position, -1):
            raise UserError("This model cannot go back in a text, which scoring needs.")
        batch = self._batch
        batch.n_tokens = len(tokens)
        for row, token in enumerate(tokens):
            batch.token[row] = token
            batch.pos[row] = position + row
            batch.n_seq_id[row] = 1
            batch.seq_id[row][0] = 0
            batch.logits[row] = True
        if status := llama_cpp.llama_decode(self._handle, batch):
            raise RuntimeError(f"llama_decode failed with status {status}")
        logits = llama_cpp.llama_get_logits(self._handle)
        return np.ctypeslib.as_array(logits, (len(tokens), self._model.vocabulary_size))
