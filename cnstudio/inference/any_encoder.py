"""Any encoder that sentence-transformers can run. That library is an optional extra."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from cnstudio.inference.pytorch import digest_of, loading
from cnstudio.metrics import Floats
from cnstudio.progress import Steps

# These families were trained with a prefix on every text. Each is theirs for comparing like texts.
_PREFIXES = {
    re.compile(r"nomic[-_]embed[-_]text", re.IGNORECASE): "clustering: ",
    re.compile(r"(?<![a-z0-9])e5[-_](?:small|base|large)", re.IGNORECASE): "query: ",
}
_WORDS_AT_ONCE = 100


def usual_prefix(name: str) -> str:
    return next((prefix for family, prefix in _PREFIXES.items() if family.search(name)), "")


class AnyEncoder:
    runs_side_by_side = False

    def __init__(self, source: Path | str, prefix: str) -> None:
        """A folder is read without the network, and a name is fetched from the Hugging Face hub."""
        with loading("sentence_transformers", source, "an encoder") as (library, options):
            self._model = library.SentenceTransformer(str(source), device="cpu", **options)
        self._prefix = prefix

    def fits(self, passage: str) -> bool:
        pieces = self._model.tokenizer(self._prefix + passage, verbose=False)["input_ids"]
        return bool(len(pieces) <= self._model.max_seq_length)

    def embed(self, passage: str) -> Floats:
        vector: Floats = self._run([passage])[0]
        return vector

    def embed_words(self, words: Sequence[str]) -> Steps[Floats]:
        batches = []
        for start in range(0, len(words), _WORDS_AT_ONCE):
            batches.append(self._run(words[start : start + _WORDS_AT_ONCE]))
            yield None
        return np.concatenate(batches)

    def digest(self) -> str:
        return digest_of(self._model, f"{self._prefix} {self._model.max_seq_length}")

    def save(self, folder: Path) -> None:
        self._model.save(str(folder), create_model_card=False)

    def _run(self, texts: Sequence[str]) -> Floats:
        vectors: Floats = self._model.encode(
            [self._prefix + text for text in texts],
            prompt="",  # or the model's default one would come before ours
            normalize_embeddings=True,
            show_progress_bar=False,
        )
        return vectors.astype(np.float32)
