"""Each kind of GGUF file works, or is refused as it is added."""

import subprocess
import sys

import numpy as np
import pytest

from cnstudio.errors import UserError
from cnstudio.inference import installed, llama
from cnstudio.inference.add_model import add_models
from cnstudio.inference.catalogue import Role
from cnstudio.inference.generation import Writer, prompt_tokens
from cnstudio.inference.language_model import Reader
from cnstudio.inference.loaded import Models
from cnstudio.metrics.sampling import Cuts
from cnstudio.progress import finish
from tests.support import ROOT, SHORT_STORY, STORY
from tests.tiny_models import tiny_gguf

TURN = "<|user|>{{ messages[0].content }}<|assistant|>"
EMPTY_THOUGHT = "<think>\n\n</think>\n\n"
pytestmark = pytest.mark.usefixtures("no_models")


def added(file):
    model = installed.named_model(*finish(add_models(str(file), None)))
    return Models().using({Role.LANGUAGE: model.identity})


def read(model, text):
    return finish(Reader(model).predictions(model.tokenise(text))).surprisals


@pytest.mark.parametrize("kind", ["llama", "mamba", "lfm2"])
def test_a_text_reads_the_same_whatever_came_before_it(tmp_path, kind):
    models = added(*tiny_gguf(tmp_path / "tiny.gguf", kind))
    model, reader = models.language, models.reader()
    assert model.can_go_back == (kind == "llama")
    texts = [
        SHORT_STORY,
        STORY[1:],
        SHORT_STORY[:40],
        SHORT_STORY,
        SHORT_STORY + "!",
        "A",
        STORY[:65],
    ]
    interrupted = reader.predictions(model.tokenise(STORY))
    for text in texts:
        next(interrupted)
        found = finish(reader.predictions(model.tokenise(text))).surprisals
        assert np.array_equal(found, read(model, text))
    assert np.array_equal(finish(interrupted).surprisals, read(model, STORY))
    assert read(model, "Abcd")[-1] != read(model, "Axcd")[-1]  # so it does have a memory


@pytest.mark.parametrize("kind", ["llama", "mamba", "lfm2"])
def test_texts_written_together_each_follow_the_prompt_and_their_own_words(tmp_path, kind):
    model = llama.Model(*tiny_gguf(tmp_path / "tiny.gguf", kind))
    prompt, members = prompt_tokens(model, "Once.", continues=True), [(1, 1), (1, 2), (1, 3)]
    writer = Writer(model, prompt, 12, len(members))
    texts = finish(writer.write(members, Cuts(top_k=12)))
    assert finish(writer.write(members, Cuts(top_k=12))) == texts
    for text, tokens, _, surprisal in texts:
        letters = [token for letter in text for token in model.tokenise(letter)]
        alone = finish(Reader(model).predictions([*prompt[1:], *letters])).surprisals[-tokens:]
        assert surprisal == pytest.approx(alone.sum(), abs=0.005)


def test_a_passage_past_the_models_context_is_read_in_parts(tmp_path):
    model = added(*tiny_gguf(tmp_path / "tiny.gguf", context=130)).language
    assert np.array_equal(read(model, "ab" * 100)[128:], read(model, "ab" * 36))


def test_any_part_of_a_split_model_adds_all_of_it(tmp_path):
    whole = llama.Model(*tiny_gguf(tmp_path / "whole.gguf"))
    first, second, third = tiny_gguf(tmp_path / "split é.gguf", tensors_in_a_part=4)
    identity = added(second).identities[Role.LANGUAGE]
    third.unlink()
    with pytest.raises(UserError, match=r"3 parts, and split é-00003-of-00003\.gguf is missing"):
        added(first)
    models = Models().using({Role.LANGUAGE: identity})
    assert models.installed(Role.LANGUAGE).title == "split é"
    for model in (models.generator(identity), models.language):
        assert np.array_equal(read(model, SHORT_STORY), read(whole, SHORT_STORY))
    assert models.generator(identity) is models.language


@pytest.mark.parametrize(
    ("template", "answers", "ending"),
    [
        (TURN + "<think>\n", None, EMPTY_THOUGHT),
        (TURN + "{% if enable_thinking is false %}</think>{% endif %}", "<think>", "</think>"),
        (TURN + "{# only earlier turns mention </think> #}", "<think>", EMPTY_THOUGHT),
        (TURN + "{# only earlier turns mention </think> #}", "e", ""),
    ],
)
def test_a_thinking_model_answers_at_once(tmp_path, template, answers, ending):
    model = added(*tiny_gguf(tmp_path / "tiny.gguf", template=template, answers=answers)).language
    asked = model.spelt(prompt_tokens(model, "Go.", continues=False))
    assert asked == f"<|user|>Go.<|assistant|>{ending}"
    continued = model.spelt(prompt_tokens(model, "It rained", continues=True))
    assert continued.endswith(f"<|assistant|>{ending}It rained")


def test_a_template_gets_the_same_date_on_any_day(tmp_path):
    template = "{{ strftime_now('%d.%m.%Y %H:%M') }}" + TURN
    model = added(*tiny_gguf(tmp_path / "tiny.gguf", template=template)).language
    assert model.spelt(prompt_tokens(model, "Go.", continues=False)).startswith("01.01.2025 00:00")


@pytest.mark.parametrize(
    ("oddity", "message"),
    [
        ({"template": TURN + "<|START_THINKING|>"}, "writes out its reasoning"),
        ({"template": TURN + "{# think #}", "answers": "<|START_THINKING|>"}, "its reasoning"),
        ({"template": "{{ raise_exception('no') }}"}, "template does not work"),
        ({"template": "<|user|>{{ messages[0].content[0].text }}"}, "template does not work"),
        ({"causal_attention": False}, "not a model that predicts the next word"),
    ],
)
def test_what_cannot_work_is_refused_and_not_listed(tmp_path, oddity, message):
    with pytest.raises(UserError, match=message):
        added(*tiny_gguf(tmp_path / "tiny.gguf", **oddity))
    assert all(model.spec for model in installed.installed_models())


def test_a_program_that_ends_frees_what_it_has_on_a_card_with_the_model_last(tmp_path):
    program = """
import sys, llama_cpp
from pathlib import Path
from cnstudio.inference import llama
for name in ("llama_free", "llama_model_free"):
    free = getattr(llama_cpp, name)
    setattr(llama_cpp, name, lambda handle, name=name, free=free: (free(handle), print(name)))
context = llama.Context(llama.Model(Path(sys.argv[1]), on_gpu=True), 64)
print("ends")
"""
    command = [sys.executable, "-c", program, *tiny_gguf(tmp_path / "tiny.gguf")]
    ended = subprocess.run(command, capture_output=True, text=True, cwd=ROOT, check=True)
    assert ended.stdout.split() == ["ends", "llama_free", "llama_model_free"]
