"""A chat model's prompt, such that it answers at once, and alike on any day."""

import re
from datetime import datetime
from weakref import WeakKeyDictionary

from llama_cpp.llama_chat_format import Jinja2ChatFormatter

from cnstudio.errors import UserError
from cnstudio.inference import llama

ASK_FOR_PROSE = "Write a story."
_DAY = datetime(2025, 1, 1)  # for the templates that tell the model the date
# How models begin their reasoning, and what makes it an empty one.
_THOUGHTS = {
    "<think>": "<think>\n\n</think>\n\n",
    "<thought>": "<thought>\n\n</thought>\n\n",
    "<seed:think>": "<seed:think></seed:think>",
    "[THINK]": "[THINK][/THINK]",
    "<|channel>thought": "<|channel>thought\n<channel|>",
    "<|channel|>analysis": "<|channel|>final<|message|>",
}
_OF_THOUGHT = "think|thought|reason|channel"
_OPENS_THOUGHT = re.compile(rf"\s*[<\[◁][\w|:]*(?:{_OF_THOUGHT})", re.IGNORECASE)
_LEFT_OPEN = re.compile(r"[<\[◁](?![\w|]*(?:end|close))[\w|:]*(?:think|thought)\S*\s*\Z", re.I)
_FIRST_TOKENS = 6
_empty_thoughts: WeakKeyDictionary[llama.Model, str] = WeakKeyDictionary()


class _Undated(Jinja2ChatFormatter):
    @staticmethod
    def strftime_now(f: str) -> str:
        return _DAY.strftime(f)


def chat_prompt(model: llama.Model, message: str) -> str | None:
    """The message in the model's own template, up to its answer; None for a base model."""
    if not model.chat_template:
        return None
    if model not in _empty_thoughts:
        _empty_thoughts[model] = _empty_thought(model)
    return _rendered(model, message) + _empty_thoughts[model]


def with_start(model: llama.Model, tokens: list[int]) -> list[int]:
    lacks_start = model.wants_start and tokens[0] != model.start_token
    return [model.start_token, *tokens] if lacks_start else tokens


def _rendered(model: llama.Model, message: str) -> str:
    start, end = (model.spelt([token]) for token in (model.start_token, model.end_token))
    try:
        formatter = _Undated(model.chat_template, eos_token=end, bos_token=start)
        messages = [{"role": "user", "content": message}]
        prompt = formatter(messages=messages, enable_thinking=False).prompt  # type: ignore[arg-type]
    except Exception:  # a template is a program, run in a sandbox, and may fail in any way
        prompt = ""
    if message not in prompt:
        raise UserError("This model's chat template does not work.")
    for opening, empty in _THOUGHTS.items():
        if prompt.rstrip().endswith(opening):
            return prompt.rstrip().removesuffix(opening) + empty
    return prompt


def _empty_thought(model: llama.Model) -> str:
    """What must follow the template, for a model that would begin to reason by itself."""
    if not re.search(_OF_THOUGHT, model.chat_template, re.IGNORECASE):
        return ""
    prompt, empty = _rendered(model, ASK_FOR_PROSE), ""
    answer = _first_words(model, prompt)
    if opening := next((each for each in _THOUGHTS if answer.lstrip().startswith(each)), None):
        empty = _THOUGHTS[opening]
        answer = _first_words(model, prompt + empty)
    if _LEFT_OPEN.search(prompt) or _OPENS_THOUGHT.match(answer):
        raise UserError(
            "This model writes out its reasoning before it answers, and cannot be made to stop. "
            "That would be scored as its story. Choose a version that does not reason."
        )
    return empty


def _first_words(model: llama.Model, prompt: str) -> str:
    tokens = with_start(model, model.tokenise(prompt, special=True))
    context, fed, asked = llama.Context(model, len(tokens) + _FIRST_TOKENS), 0, len(tokens)
    while len(tokens) < asked + _FIRST_TOKENS:
        batch = tokens[fed : fed + llama.BATCH_TOKENS]
        logits = context.decode(batch, fed)
        fed += len(batch)
        if fed == len(tokens):
            tokens.append(int(logits[-1].argmax()))
    return model.spelt(tokens[asked:])
