"""The only importer of onnxruntime, whose telemetry is on unless it is switched off first."""

import ctypes
import os
import platform
from collections.abc import Mapping
from pathlib import Path
from typing import Any

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from cnstudio.inference.prepared import ONNX_FILE, TOKENIZER_FILE
from cnstudio.inference.word_table import WordTable

onnxruntime.disable_telemetry_events()


def open_session(
    graph: Path | bytes,
    threads: int = 1,
    *,
    side_files: Path | None = None,
    given: Mapping[str, onnxruntime.OrtValue] = {},
) -> onnxruntime.InferenceSession:
    """A graph in bytes finds its weights in `side_files`. Values `given` must be kept alive."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Threads spin between a run's steps. After it they would take the cores from the next model.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # A memory plan is kept for every input length, and no two inputs are alike.
    options.enable_mem_pattern = False
    # From the arena, the weights' first form would stay in memory after they have been repacked.
    options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
    for name, value in given.items():
        options.add_initializer(name, value)
    if side_files:
        setting = "session.model_external_initializers_file_folder_path"
        options.add_session_config_entry(setting, str(side_files))
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


class EncoderSession:
    """Runs a prepared encoder, or another graph over the same weights."""

    def __init__(self, folder: Path, threads: int, graph: bytes | None = None) -> None:
        self._table = table = WordTable(folder)
        self._given = {table.name: onnxruntime.OrtValue.ortvalue_from_numpy(table.rows)}
        self._session = open_session(
            graph or folder / ONNX_FILE, threads, side_files=folder, given=self._given
        )

    def run(self, inputs: Mapping[str, NDArray[Any]]) -> list[NDArray[np.float32]]:
        outputs: list[NDArray[np.float32]] = self._session.run(None, inputs)
        self._table.release()
        return outputs


def return_freed_memory() -> None:
    """glibc would keep the hundreds of megabytes that loading a model has used and freed."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).malloc_trim(0)


def open_tokenizer(folder: Path) -> Tokenizer:
    tokenizer: Tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    # MiniLM's file asks to cut and pad at 128 pieces; its real window is 256.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # a typed "[SEP]" stays text
    return tokenizer
