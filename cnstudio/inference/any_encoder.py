"""Any encoder that sentence-transformers can run. That library is an optional extra."""

import hashlib
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from pathlib import Path

import numpy as np

from cnstudio.errors import UserError
from cnstudio.inference.cores import model_threads
from cnstudio.metrics import Floats
from cnstudio.progress import Steps

# These families were trained with a prefix on every text. Each is theirs for comparing like texts.
_PREFIXES = {
    re.compile(r"nomic[-_]embed[-_]text", re.IGNORECASE): "clustering: ",
    re.compile(r"(?<![a-z0-9])e5[-_](?:small|base|large)", re.IGNORECASE): "query: ",
}
_LICENCE = re.compile(r"(?m)^license: *(\S+)")
_WORDS_AT_ONCE = 100


def usual_prefix(name: str) -> str:
    return next((prefix for family, prefix in _PREFIXES.items() if family.search(name)), "")


class AnyEncoder:
    def __init__(self, source: Path | str, prefix: str) -> None:
        """A folder is read without the network, and a name is fetched from the Hugging Face hub."""
        os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
        try:
            library = import_module("sentence_transformers")
        except ImportError:
            raise UserError(
                "Other encoders need the extra `encoders`, which brings PyTorch: "
                'run `pip install ".[encoders]"` in a checkout of CN Studio.'
            ) from None
        import_module("torch").set_num_threads(model_threads())
        import_module("transformers.utils.logging").disable_progress_bar()
        try:
            self._model = library.SentenceTransformer(
                str(source),
                device="cpu",
                trust_remote_code=False,
                local_files_only=isinstance(source, Path),
            )
        except Exception as error:  # of any kind, from any of its many dependencies
            reason = str(error).strip().partition("\n")[0]
            raise UserError(f"Could not load {source} as an encoder: {reason}") from None
        self._source = str(source)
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
        """Of all that its vectors depend on, and not of files, which differ between versions."""
        digest = hashlib.sha256(f"{self._prefix} {self._model.max_seq_length}".encode())
        for weights in self._model.parameters():
            digest.update(weights.detach().float().numpy().tobytes())
        return digest.hexdigest()

    def licence(self) -> str:
        """As its model card states it. Loading the model has fetched any card."""
        find = import_module("sentence_transformers.util").load_file_path
        with suppress(OSError, ValueError):
            card = find(self._source, "README.md", local_files_only=True)
            if card and (stated := _LICENCE.search(Path(card).read_text(encoding="utf-8"))):
                return stated[1]
        return ""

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
