"""The only importer of onnxruntime, whose telemetry is on unless it is switched off first."""

import ctypes
import math
import mmap
import os
import platform
import sys
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import numpy as np
import onnxruntime
from tokenizers import Tokenizer

from cnstudio.inference.prepared import TOKENIZER_FILE

onnxruntime.disable_telemetry_events()


class MappedTable:
    """A model's vectors for its word pieces. They stay in its file, as a text needs few of them."""

    def __init__(self, file: Path, name: str, offset: int, shape: tuple[int, int]) -> None:
        self.name = name
        with file.open("rb") as opened:
            self._map = mmap.mmap(opened.fileno(), 0, access=mmap.ACCESS_READ)
        rows = np.frombuffer(self._map, np.float32, math.prod(shape), offset).reshape(shape)
        self.value = onnxruntime.OrtValue.ortvalue_from_numpy(rows)

    def release(self) -> None:
        """The system maps many rows around each that is read. Windows lets go of them itself."""
        if sys.platform != "win32":
            self._map.madvise(mmap.MADV_DONTNEED)


def open_session(
    graph: Path | bytes,
    threads: int = 1,
    *,
    side_files: Path | None = None,
    table: MappedTable | None = None,
) -> onnxruntime.InferenceSession:
    """A graph in bytes finds its weights in the folder `side_files`."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    # Threads spin between a run's steps. After it they would take the cores from the next model.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    # A memory plan is kept for every input length, and no two inputs are alike.
    options.enable_mem_pattern = False
    # From the arena, the weights' first form would stay in memory after they have been repacked.
    options.add_session_config_entry("session.use_device_allocator_for_initializers", "1")
    if table:
        options.add_initializer(table.name, table.value)
    if side_files:
        setting = "session.model_external_initializers_file_folder_path"
        options.add_session_config_entry(setting, str(side_files))
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])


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
