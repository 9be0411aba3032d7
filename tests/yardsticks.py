"""The same measurements made plainly, in fp32, with transformers and sentence-transformers."""

import torch
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForCausalLM, AutoTokenizer

from cnstudio.inference.catalogue import Role, default_model


def reference_perplexities(texts):
    spec = default_model(Role.LANGUAGE)
    tokenizer = AutoTokenizer.from_pretrained(spec.repository, revision=spec.revision)
    model = AutoModelForCausalLM.from_pretrained(
        spec.repository, revision=spec.revision, dtype=torch.float32
    )
    perplexities = []
    for text in texts:
        ids = torch.tensor(
            [[tokenizer.bos_token_id, *tokenizer.encode(text, add_special_tokens=False)]]
        )
        with torch.no_grad():
            perplexities.append(model(ids, labels=ids).loss.exp().item())
    return perplexities


def reference_embeddings(texts):
    model = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
    return model.encode(texts, normalize_embeddings=True)
