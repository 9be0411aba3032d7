"""The same measurements made plainly, in fp32, with transformers and sentence-transformers."""

from functools import cache

import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForCausalLM, AutoModelForMaskedLM, AutoTokenizer

from cnstudio.inference.catalogue import Role, default_model


@cache
def _language_model():
    spec = default_model(Role.LANGUAGE)
    tokenizer = AutoTokenizer.from_pretrained(spec.repository, revision=spec.revision)
    model = AutoModelForCausalLM.from_pretrained(
        spec.repository, revision=spec.revision, dtype=torch.float32
    )
    return tokenizer, model


@torch.no_grad()
def _read(text):
    tokenizer, model = _language_model()
    ids = torch.tensor(
        [[tokenizer.bos_token_id, *tokenizer.encode(text, add_special_tokens=False)]]
    )
    return model(ids, labels=ids)


def reference_perplexities(texts):
    return [_read(text).loss.exp().item() for text in texts]


def reference_next_tokens(text):
    """The probability of each of the likeliest continuations."""
    chances, tokens = _read(text).logits[0, -1].softmax(0).topk(3000)
    pieces = (_language_model()[0].decode([token]) for token in tokens)
    return dict(zip(pieces, chances.tolist(), strict=True))


def reference_embeddings(texts, name="sentence-transformers/all-MiniLM-L6-v2"):
    model = SentenceTransformer(name, device="cpu")
    return model.encode(texts, normalize_embeddings=True)


def reference_chat_tokens(message):
    spec = default_model(Role.GENERATOR)
    tokenizer = AutoTokenizer.from_pretrained(spec.repository, revision=spec.revision)
    chat = [{"role": "user", "content": message}]
    return tokenizer.apply_chat_template(chat, add_generation_prompt=True, return_dict=False)


@torch.no_grad()
def reference_masked_surprisals(sentences, name):
    """One run of the whole model for each token."""
    tokenizer, model = (
        kind.from_pretrained(name) for kind in (AutoTokenizer, AutoModelForMaskedLM)
    )
    surprisals = []
    for sentence in sentences:
        ids = tokenizer(sentence, return_tensors="pt")["input_ids"]
        for place in range(1, ids.shape[1] - 1):
            hidden, labels = ids.clone(), torch.full_like(ids, -100)
            hidden[0, place], labels[0, place] = tokenizer.mask_token_id, ids[0, place]
            surprisals.append(model(hidden, labels=labels).loss.item())
    return surprisals
