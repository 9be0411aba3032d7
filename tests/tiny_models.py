"""GGUF models of a few kilobytes, for running the real llama.cpp on each kind of network.

Their layers are random, so that context matters. Their last layer knows how common each letter is
in English, which is enough for a model to be accepted.
"""

from collections import Counter

import gguf
import numpy as np
from tokenizers.pre_tokenizers import ByteLevel

from tests.support import STORY

WIDTH = 64
CONTROLS = ["<|end|>", "<|user|>", "<|assistant|>", "<think>", "</think>", "<|START_THINKING|>"]
TOKENS = [*CONTROLS, *sorted(ByteLevel.alphabet()), "Ġt"]
_SQUARE, _ROW = (WIDTH, WIDTH), (WIDTH,)
_ATTENTION = {f"attn_{name}.weight": _SQUARE for name in ("q", "k", "v", "output")}
_DENSE = {f"ffn_{name}.weight": _SQUARE for name in ("gate", "up", "down")}
_NORMS = {"attn_norm.weight": _ROW, "ffn_norm.weight": _ROW}
_MAMBA = {
    "attn_norm.weight": _ROW,
    "ssm_in.weight": (4 * WIDTH, WIDTH),
    "ssm_conv1d.weight": (2 * WIDTH, 4),
    "ssm_conv1d.bias": (2 * WIDTH,),
    "ssm_x.weight": (4 + 2 * 16, 2 * WIDTH),
    "ssm_dt.weight": (2 * WIDTH, 4),
    "ssm_dt.bias": (2 * WIDTH,),
    "ssm_a": (2 * WIDTH, 16),
    "ssm_d": (2 * WIDTH,),
    "ssm_out.weight": (WIDTH, 2 * WIDTH),
}
_CONVOLUTION = {
    "shortconv.conv.weight": (WIDTH, 3),
    "shortconv.in_proj.weight": (3 * WIDTH, WIDTH),
    "shortconv.out_proj.weight": _SQUARE,
}
_HEAD_NORMS = {"attn_q_norm.weight": (WIDTH // 2,), "attn_k_norm.weight": (WIDTH // 2,)}
_LAYERS = {
    "llama": [_NORMS | _DENSE | _ATTENTION],
    "mamba": [_MAMBA],  # recurrent
    "lfm2": [_NORMS | _DENSE | _CONVOLUTION, _NORMS | _DENSE | _ATTENTION | _HEAD_NORMS],  # hybrid
}


def tiny_gguf(
    path, kind="llama", *, template=None, answers=None, tensors_in_a_part=0, context=4096, **facts
):
    """`answers` is the token that it is sure of after <|assistant|>. Returns its files."""
    writer, layers = gguf.GGUFWriter(path, kind, split_max_tensors=tensors_in_a_part), _LAYERS[kind]
    writer.add_context_length(context)
    writer.add_embedding_length(WIDTH)
    writer.add_block_count(len(layers))
    writer.add_feed_forward_length(0 if kind == "mamba" else WIDTH)
    writer.add_head_count(0 if kind == "mamba" else 2)
    writer.add_head_count_kv([2 if "attn_q.weight" in layer else 0 for layer in layers])
    writer.add_layer_norm_rms_eps(1e-5)
    if kind == "mamba":
        writer.add_ssm_conv_kernel(4)
        writer.add_ssm_inner_size(2 * WIDTH)
        writer.add_ssm_state_size(16)
        writer.add_ssm_time_step_rank(4)
    if kind == "lfm2":
        writer.add_shortconv_l_cache(3)
    if template:
        writer.add_chat_template(template)
    for name, value in facts.items():
        getattr(writer, f"add_{name}")(value)
    _add_vocabulary(writer)
    for name, tensor in _tensors(kind, answers).items():
        writer.add_tensor(name, tensor.astype(np.float32))
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    return sorted(path.parent.glob(f"{path.stem}*.gguf"))


def _add_vocabulary(writer):
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(TOKENS)
    kinds = (gguf.TokenType.NORMAL, gguf.TokenType.CONTROL)
    writer.add_token_types([kinds[token in CONTROLS] for token in TOKENS])
    writer.add_token_merges(["Ġ t"])
    writer.add_bos_token_id(0)
    writer.add_eos_token_id(0)


def _tensors(kind, answers):
    rng, counts = np.random.default_rng(0), Counter(STORY.replace(" ", "Ġ"))
    embeddings, output = rng.normal(0, 0.2, (2, len(TOKENS), WIDTH))
    embeddings[:, :2] = np.sqrt(WIDTH), 0
    output[:, 0] = np.log([counts[token] + 0.001 for token in TOKENS]) / np.sqrt(WIDTH)
    if answers:
        embeddings[TOKENS.index("<|assistant|>"), 1] = 8
        output[TOKENS.index(answers), 1] = 4
    last_norm = "token_embd_norm" if kind == "lfm2" else "output_norm"
    tensors = {"token_embd.weight": embeddings, "output.weight": output}
    tensors[f"{last_norm}.weight"] = np.ones(WIDTH)
    for number, layer in enumerate(_LAYERS[kind]):
        for name, shape in layer.items():
            values = np.ones(shape) if "norm" in name else rng.normal(0, 0.06, shape)
            tensors[f"blk.{number}.{name}"] = -np.exp(values) if name == "ssm_a" else values
    return tensors
