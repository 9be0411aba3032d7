"""Writing a SmolLM2 checkpoint as a GGUF file in Q8_0.

`gguf` rounds exactly as llama.cpp's quantiser does. That one needs an unrounded copy on disk, and
on Windows it cannot write to a folder whose name has an accent.
"""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gguf
import numpy as np
from numpy.typing import NDArray

from cnstudio.inference.prepared import TOKENIZER_FILE
from cnstudio.inference.weights import Weights

_LAYER_TENSORS = {
    "attn_norm": "input_layernorm",
    "attn_q": "self_attn.q_proj",
    "attn_k": "self_attn.k_proj",
    "attn_v": "self_attn.v_proj",
    "attn_output": "self_attn.o_proj",
    "ffn_norm": "post_attention_layernorm",
    "ffn_gate": "mlp.gate_proj",
    "ffn_up": "mlp.up_proj",
    "ffn_down": "mlp.down_proj",
}
_Q8_0 = gguf.GGMLQuantizationType.Q8_0


def export_gguf(sources: Path, weights: Weights, title: str, target: Path) -> Iterator[None]:
    config = json.loads((sources / "config.json").read_bytes())
    writer = gguf.GGUFWriter(target, "llama")
    writer.add_name(title)
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_file_type(gguf.LlamaFileType.MOSTLY_Q8_0)
    _describe_network(writer, config)
    _describe_vocabulary(writer, config, json.loads((sources / TOKENIZER_FILE).read_bytes()))
    if (settings := sources / "tokenizer_config.json").exists():  # fetched for a chat model
        writer.add_chat_template(json.loads(settings.read_bytes())["chat_template"])
    # Each is read twice, since all of a large model at once would not fit a laptop's memory.
    for name, tensor in _tensors(weights, config):
        kind = _kind(tensor)
        size = math.prod(gguf.quant_shape_to_byte_shape(tensor.shape, kind))
        writer.add_tensor_info(name, tensor.shape, tensor.dtype, size, kind)
        yield
    try:
        writer.write_header_to_file()
        writer.write_kv_data_to_file()
        writer.write_ti_data_to_file()
        for _, tensor in _tensors(weights, config):
            writer.write_tensor_data(gguf.quantize(tensor, _kind(tensor)))
            yield
    finally:
        writer.close()


def _kind(tensor: NDArray[np.float32]) -> gguf.GGMLQuantizationType:
    return _Q8_0 if tensor.ndim == 2 else gguf.GGMLQuantizationType.F32


def _describe_network(writer: gguf.GGUFWriter, config: dict[str, Any]) -> None:
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_rope_dimension_count(config["hidden_size"] // config["num_attention_heads"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])


def _describe_vocabulary(
    writer: gguf.GGUFWriter, config: dict[str, Any], tokenizer: dict[str, Any]
) -> None:
    ids = tokenizer["model"]["vocab"]
    tokens = sorted(ids, key=ids.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if token in special else gguf.TokenType.NORMAL for token in tokens]
    )
    writer.add_token_merges(tokenizer["model"]["merges"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])
    writer.add_add_bos_token(False)


def _tensors(weights: Weights, config: dict[str, Any]) -> Iterator[tuple[str, NDArray[np.float32]]]:
    # The output layer is tied to the embeddings, which llama.cpp assumes when it finds none.
    yield "token_embd.weight", weights["model.embed_tokens.weight"]
    yield "output_norm.weight", weights["model.norm.weight"]
    rotated = {"attn_q": config["num_attention_heads"], "attn_k": config["num_key_value_heads"]}
    for layer in range(config["num_hidden_layers"]):
        for name, source_name in _LAYER_TENSORS.items():
            tensor = weights[f"model.layers.{layer}.{source_name}.weight"]
            if name in rotated:
                tensor = _pair_rotary_rows(tensor, rotated[name])
            yield f"blk.{layer}.{name}.weight", tensor


def _pair_rotary_rows(projection: NDArray[np.float32], heads: int) -> NDArray[np.float32]:
    """The checkpoint rotates a head's first half against its second; llama.cpp, adjacent rows."""
    halves = np.arange(len(projection)).reshape(heads, 2, -1)
    return projection[halves.transpose(0, 2, 1).ravel()]
