"""The only importer of onnxruntime, whose telemetry is on unless it is switched off first."""

import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import onnxruntime
from tokenizers import Tokenizer

from cnstudio.inference.cores import model_threads
from cnstudio.inference.prepared import ONNX_FILE, TOKENIZER_FILE

onnxruntime.disable_telemetry_events()


def open_session(folder: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = model_threads()
    # Idle threads would spin, taking the cores from llama.cpp and draining the battery.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # A memory plan is kept for every input length, and no two inputs are alike.
    options.enable_mem_pattern = False
    return onnxruntime.InferenceSession(
        folder / ONNX_FILE, options, providers=["CPUExecutionProvider"]
    )


def open_tokenizer(folder: Path) -> Tokenizer:
    tokenizer: Tokenizer = Tokenizer.from_file(str(folder / TOKENIZER_FILE))
    # MiniLM's file asks to cut and pad at 128 pieces; its real window is 256.
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True  # a typed "[SEP]" stays text
    return tokenizer
