"""Surprise from a model like BERT: each token is hidden in turn, and guessed from its sentence.

This is the pseudo-log-likelihood of Salazar et al. (2020), Masked Language Model Scoring.
"""

from bisect import bisect_right
from collections import OrderedDict
from importlib import import_module
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from cnstudio.errors import UserError
from cnstudio.inference.language_model import Predictions, Tokens
from cnstudio.inference.pytorch import digest_of, loading
from cnstudio.metrics import Floats
from cnstudio.progress import Steps
from cnstudio.text.sentences import sentence_starts

_LONGEST_SENTENCE = 128  # in tokens. The work grows with the square of it.
_TOKENS_IN_A_RUN = 256
_REMEMBERED_SENTENCES = 500  # a corpus reads each document's opening at ten lengths


class MaskedModel:
    def __init__(self, source: Path | str) -> None:
        with loading("transformers", source, "a masked model") as (library, options):
            self._torch = import_module("torch")
            self._tokenizer = library.AutoTokenizer.from_pretrained(str(source), **options)
            self._model = library.AutoModelForMaskedLM.from_pretrained(
                str(source), dtype=self._torch.float32, **options
            )
            self._mask: int | None = self._tokenizer.mask_token_id
            self._frame: list[int] = self._tokenizer("")["input_ids"]
        if self._mask is None or len(self._frame) != 2 or not self._tokenizer.is_fast:
            raise UserError(f"{source} is not a masked language model of BERT's kind.")
        self.vocabulary_size = len(self._tokenizer)
        self._known: OrderedDict[tuple[int, ...], Floats] = OrderedDict()

    def tokens(self, passage: str) -> Tokens:
        found = self._tokenizer(
            passage,
            add_special_tokens=False,
            split_special_tokens=True,  # a typed "[MASK]" stays text
            return_offsets_mapping=True,
            verbose=False,
        )
        ids = found["input_ids"] or [self._tokenizer.unk_token_id]
        ends = [max(end - 1, 0) for _, end in found["offset_mapping"]] or [0]
        return Tokens(ids, np.array(ends, np.int64))

    def predictions(self, passage: str) -> Steps[Predictions]:
        """Surprisals alone, without the likeliest tokens."""
        tokens, starts, parts = self.tokens(passage), sentence_starts(passage), []
        placed = zip(tokens.ids, tokens.last_characters, strict=True)
        for _, sentence in groupby(placed, lambda token: bisect_right(starts, token[1])):
            ids = tuple(token for token, _ in sentence)
            for start in range(0, len(ids), _LONGEST_SENTENCE):
                parts.append((yield from self._surprisals(ids[start : start + _LONGEST_SENTENCE])))
        return Predictions(np.concatenate(parts)[:, None])

    def digest(self) -> str:
        return digest_of(self._model, str(self.tokens("Café Noël").ids))  # which shows its casing

    def save(self, folder: Path) -> None:
        self._model.save_pretrained(folder)
        self._tokenizer.save_pretrained(folder)

    def _surprisals(self, ids: tuple[int, ...]) -> Steps[Floats]:
        found = self._known.pop(ids, None)
        if found is None:
            framed = [self._frame[0], *ids, self._frame[1]]
            places, at_once, runs = range(1, len(ids) + 1), _TOKENS_IN_A_RUN // len(framed), []
            for start in range(0, len(ids), at_once):
                yield None
                runs.append(self._run(framed, list(places[start : start + at_once])))
            found = np.concatenate(runs)
        self._known[ids] = found
        if len(self._known) > _REMEMBERED_SENTENCES:
            self._known.popitem(last=False)
        return found

    def _run(self, framed: list[int], hidden: list[int]) -> Floats:
        torch, rows = self._torch, list(range(len(hidden)))
        inputs = torch.tensor([framed] * len(hidden))
        inputs[rows, hidden] = self._mask

        def keep_hidden(module: Any, arguments: Any, output: Any) -> None:
            """Guessing at every other place too would be a fifth of the work."""
            output["last_hidden_state"] = output["last_hidden_state"][rows, hidden][:, None]

        with torch.inference_mode(), self._model.base_model.register_forward_hook(keep_hidden):
            chances = self._model(input_ids=inputs).logits[:, 0].log_softmax(-1)
        surprisals: Floats = -chances[rows, [framed[place] for place in hidden]].numpy()
        return surprisals
