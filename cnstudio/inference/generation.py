"""Sampling many texts from one prompt, which is evaluated once."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

import numpy as np

from cnstudio.errors import UserError
from cnstudio.inference import llama
from cnstudio.inference.chat import ASK_FOR_PROSE, chat_prompt, with_start
from cnstudio.inference.endings import surprisal_of
from cnstudio.metrics.sampling import Cuts, draw_token
from cnstudio.progress import Steps

_LONGEST_CONTEXT = 4096  # whatever the model allows, a longer one takes too much memory
_PROMPT_TOKENS_IN_A_STEP = 16  # soon done, since typing waits for a step
_SLOT = "\ue000"


class Written(NamedTuple):
    text: str
    tokens: int
    ended: bool  # by the model's own choice, and not at the limit
    surprisal: float  # of all its tokens, to the model that wrote them, whatever the temperature


def prompt_tokens(model: llama.Model, prompt: str, *, continues: bool) -> list[int]:
    """In the chat template, if the model has one. A typed "<|im_end|>" stays text."""
    if continues:  # the draft stands as the start of the answer
        frame = chat_prompt(model, ASK_FOR_PROSE)
        frame = frame and frame + _SLOT
    else:
        frame = chat_prompt(model, _SLOT)
    if frame is None:
        return [model.start_token, *model.tokenise(prompt)]
    before, _, after = frame.partition(_SLOT)
    if model.tokenise(prompt, special=True) == model.tokenise(prompt):
        tokens = model.tokenise(before + prompt + after, special=True)
    else:
        opening, closing = (model.tokenise(part, special=True) for part in (before, after))
        tokens = [*opening, *model.tokenise(prompt), *closing]
    return with_start(model, tokens)


class Writer:
    def __init__(
        self, model: llama.Model, prompt: list[int], max_tokens: int, at_once: int
    ) -> None:
        room = min(model.trained_context, _LONGEST_CONTEXT)
        if len(prompt) + max_tokens > room:
            raise UserError(
                f"The prompt is too long: its {len(prompt):,} tokens and the {max_tokens:,} to be "
                f"written must fit in a context of {room:,}. Shorten one of them."
            )
        self._model = model
        self._prompt = prompt
        self._max_tokens = max_tokens
        self._context = llama.Context(model, len(prompt) + at_once * max_tokens, at_once + 1)
        self._evaluated = 0

    def write(
        self,
        members: Sequence[tuple[float, int]],
        cuts: Cuts,
        is_enough: Callable[[str], object] | None = None,
    ) -> Steps[list[Written]]:
        """A text for each temperature and seed, decoded side by side, each until it `is_enough`.

        Rounding depends on a batch's members, so only the same members give the same texts.
        """
        # Sequence 0 keeps the prompt. Its last token is left for each text, which needs its logits.
        *shared, last = self._prompt
        while self._evaluated < len(shared):
            start = self._evaluated
            chunk = shared[start : start + _PROMPT_TOKENS_IN_A_STEP]
            self._context.feed([(0, token, start + n) for n, token in enumerate(chunk)], False)
            self._evaluated += len(chunk)
            yield None
        self._context.branch(len(members))
        generators = [np.random.default_rng(seed) for _, seed in members]
        texts: list[list[int]] = [[] for _ in members]
        surprisals, ended = [0.0] * len(members), set()
        going = dict.fromkeys(range(len(members)), last)
        for step in range(self._max_tokens):
            rows = [(member + 1, token, len(shared) + step) for member, token in going.items()]
            for member, logits in zip(list(going), self._context.feed(rows, True), strict=True):
                draw = partial(draw_token, logits, members[member][0], cuts, generators[member])
                token = draw()
                while is_enough and not step and self._model.ends_text(token):
                    logits[token] = -np.inf  # nothing is never enough
                    token = draw()
                going[member] = token
                if self._model.ends_text(token):
                    ended.add(member)
                else:
                    texts[member].append(token)
                    surprisals[member] += surprisal_of(token, logits)
                if member in ended or (is_enough and is_enough(self._text(texts[member]))):
                    del going[member]
            yield None
            if not going:
                break
        return [
            Written(self._text(tokens), len(tokens), member in ended, surprisals[member])
            for member, tokens in enumerate(texts)
        ]

    def _text(self, tokens: list[int]) -> str:
        return b"".join(map(self._model.token_bytes, tokens)).decode(errors="replace")
