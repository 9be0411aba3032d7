"""The default language model's Q8_0 weights, run by onnxruntime.

On x86, llama.cpp multiplies Q8_0 blocks as they lie in the file. onnxruntime repacks them first,
and reads twice as fast. The weights, and the rounding of activations in blocks of 32, are the same.
"""

from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper

from cnstudio.inference import llama
from cnstudio.inference.graphs import ONNXRUNTIME, Graph
from cnstudio.inference.runtime import onnxruntime, open_session

_BLOCK = 32
_Q8_0 = np.dtype([("step", "<f2"), ("steps", "i1", _BLOCK)])
_INT8_ACTIVATIONS = 4  # onnxruntime's "accuracy level"
_ROOM_STEP = 64  # tokens, of 46 kB each in every lane's cache
_BATCH_TOKENS = 96


class Repacked:
    def __init__(self, path: Path, vocabulary: llama.Model, capacity: int) -> None:
        """For a file from gguf_export.py, and texts of up to `capacity` tokens."""
        self.start_token = vocabulary.start_token
        graph = _Transformer(path, vocabulary, capacity)
        self.session = open_session(graph.build(), weights=graph.weights)
        self.cache_shape = len(graph.caches), 1, graph.shared_heads, graph.head_width
        self.caches = graph.caches
        self.logits = np.empty((_BATCH_TOKENS, vocabulary.vocabulary_size), np.float32)
        start, size = graph.places["token_embd.weight"]
        shape = vocabulary.vocabulary_size, size // vocabulary.vocabulary_size // _Q8_0.itemsize
        self._embeddings = np.memmap(path, _Q8_0, "r", start, shape)

    def context(self, capacity: int) -> "Context":
        return Context(self)

    def embed(self, tokens: list[int]) -> NDArray[np.float32]:
        blocks = np.asarray(self._embeddings[tokens])
        rows: NDArray[np.float32] = blocks["steps"] * blocks["step"][..., None].astype(np.float32)
        return rows.reshape(1, len(tokens), -1)


class Context:
    """A key-value cache, which the graph adds to in place. It grows as it is needed."""

    batch_tokens = _BATCH_TOKENS

    def __init__(self, model: Repacked) -> None:
        self._model = model
        self._binding = model.session.io_binding()
        *leading, width = model.cache_shape
        self._cache = np.empty((*leading, 0, width), np.float32)

    def decode(self, tokens: list[int], position: int) -> NDArray[np.float32]:
        """Replace all from `position` on with `tokens`. The logits last until the next call."""
        model, binding, total = self._model, self._binding, position + len(tokens)
        if total > self._cache.shape[-2]:
            self._make_room(total + -total % _ROOM_STEP)
        inputs = {
            "embedded": model.embed(tokens),
            "last": np.array([total - 1], np.int32),
            "total": np.array(total, np.int32),
        }
        for name, value in inputs.items():
            binding.bind_cpu_input(name, value)
        logits = model.logits[: len(tokens)]
        binding.bind_ortvalue_output("logits", _shared(logits[None]))
        model.session.run_with_iobinding(binding)
        return logits

    def _make_room(self, tokens: int) -> None:
        more = tokens - self._cache.shape[-2]
        self._cache = np.pad(self._cache, [(0, 0)] * 3 + [(0, more), (0, 0)])
        for (before, after), part in zip(self._model.caches, self._cache, strict=True):
            self._binding.bind_ortvalue_input(before, _shared(part))
            self._binding.bind_ortvalue_output(after, _shared(part))


def _shared(array: NDArray[np.float32]) -> Any:
    return onnxruntime.OrtValue.ortvalue_from_numpy(array)


class _Transformer(Graph):
    """The Llama architecture, with the output layer tied to the embeddings."""

    def __init__(self, path: Path, vocabulary: llama.Model, capacity: int) -> None:
        super().__init__()

        def setting(name: str) -> float:
            return float(vocabulary.metadata(f"llama.{name}"))

        self._path = path
        self.places = llama.tensor_places(path)
        self.weights: dict[str, NDArray[Any]] = {}
        self.caches: list[tuple[str, str]] = []  # the name of each as an input and as an output
        self._layers = int(setting("block_count"))
        self._width = int(setting("embedding_length"))
        self._inner_width = int(setting("feed_forward_length"))
        self._heads = int(setting("attention.head_count"))
        self.shared_heads = int(setting("attention.head_count_kv"))
        self.head_width = self._width // self._heads
        self._epsilon = setting("attention.layer_norm_rms_epsilon")
        pace = setting("rope.freq_base") ** -np.linspace(0, 1, self.head_width // 2, endpoint=False)
        angles = np.outer(np.arange(capacity), pace)
        self._rotations = [self.constant(each(angles).astype("f4")) for each in (np.cos, np.sin)]

    def build(self) -> bytes:
        state = "embedded"
        for layer in range(self._layers):
            state = self.node("Add", state, self._attention(f"blk.{layer}.attn", state))
            state = self.node("Add", state, self._feed_forward(f"blk.{layer}.ffn", state))
        self._dense(self._normalised("output", state), self._width, "token_embd", output="logits")
        describe, floats = helper.make_tensor_value_info, TensorProto.FLOAT
        cache: list[int | str] = [1, self.shared_heads, "room", self.head_width]
        inputs = [
            describe("embedded", floats, [1, "tokens", self._width]),
            describe("last", TensorProto.INT32, [1]),
            describe("total", TensorProto.INT32, []),
            *(describe(before, floats, cache) for before, _ in self.caches),
        ]
        outputs = ["logits", *(after for _, after in self.caches)]
        return self.serialise(inputs, [describe(name, floats, None) for name in outputs])

    def _attention(self, block: str, state: str) -> str:
        projections = (f"{block}_{name}" for name in "qkv")
        packed = self._dense(self._normalised(block, state), self._width, *projections)
        before, after = ([f"{block} {name} {when}" for name in "kv"] for when in ("in", "out"))
        self.caches += zip(before, after, strict=True)
        attended = self.node(
            "GroupQueryAttention",
            *(packed, "", "", *before, "last", "total", *self._rotations),
            domain=ONNXRUNTIME,
            num_heads=self._heads,
            kv_num_heads=self.shared_heads,
            do_rotary=1,
            rotary_interleaved=1,
        )
        self.nodes[-1].output.extend(after)
        return self._dense(attended, self._width, f"{block}_output")

    def _feed_forward(self, block: str, state: str) -> str:
        normalised = self._normalised(block, state)
        gate, up = (self._dense(normalised, self._width, f"{block}_{n}") for n in ("gate", "up"))
        silu = self.node("QuickGelu", gate, domain=ONNXRUNTIME, alpha=1.0)
        return self._dense(self.node("Mul", silu, up), self._inner_width, f"{block}_down")

    def _normalised(self, block: str, state: str) -> str:
        scale = self.constant(self._read(f"{block}_norm").view("<f4"))
        return self.node("SimplifiedLayerNormalization", state, scale, epsilon=self._epsilon)

    def _dense(self, value: str, width: int, *names: str, output: str = "") -> str:
        """The outputs of several layers, side by side."""
        raw = np.concatenate([self._read(name) for name in names])
        blocks = raw.view(_Q8_0).reshape(-1, width // _BLOCK)
        unsigned = blocks["steps"].view(np.uint8) ^ np.uint8(128)
        return self.node(
            "MatMulNBits",
            value,
            *map(self._in_memory, (unsigned, blocks["step"].astype(np.float32))),
            output=output,
            domain=ONNXRUNTIME,
            K=width,
            N=len(blocks),
            bits=8,
            block_size=_BLOCK,
            accuracy_level=_INT8_ACTIVATIONS,
        )

    def _in_memory(self, value: NDArray[Any]) -> str:
        name = self.external(value, location="memory")
        self.weights[name] = value
        return name

    def _read(self, name: str) -> NDArray[np.uint8]:
        start, size = self.places[f"{name}.weight"]
        return np.fromfile(self._path, np.uint8, size, offset=start)
