"""No graphics card is needed: a real model on the processor stands in for one, with its faults."""

import numpy as np
import pytest

from cnstudio.corpora.build import build_corpus
from cnstudio.corpora.recipe import Recipe
from cnstudio.errors import UserError
from cnstudio.inference import installed, llama, prepared
from cnstudio.inference.add_model import add_models
from cnstudio.inference.catalogue import Role
from cnstudio.inference.cores import GPU_SWITCH
from cnstudio.inference.language_model import Reader
from cnstudio.inference.loaded import Models
from cnstudio.inference.offload import offloaded
from cnstudio.progress import finish
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.scoring.scorers import Scorers
from cnstudio.worker.state import WorkerState
from tests.support import SHORT_STORY, STORY


def at_rows(logits, rows, factor):
    logits[rows] *= factor
    return logits


def failing(logits):
    raise RuntimeError


@pytest.mark.parametrize(
    ("changed", "is_offloaded"),
    [
        pytest.param(lambda logits: logits, True, id="exact"),
        # As a real card rounds a model of four bits or fewer.
        pytest.param(lambda logits: at_rows(logits, slice(3), 0.6), True, id="a few tokens off"),
        pytest.param(lambda logits: logits * 0.85, False, id="every token off"),
        pytest.param(lambda logits: at_rows(logits, slice(32, None), 0), False, id="blank end"),
        pytest.param(lambda logits: at_rows(logits, 5, np.nan), False, id="not a number"),
        pytest.param(failing, False, id="fails"),
    ],
)
def test_only_a_sound_card_is_used(file, loaded_on_card, monkeypatch, changed, is_offloaded):
    change_logits_on_card(monkeypatch, changed)
    model = offloaded(file)
    assert bool(model and model.on_gpu) is is_offloaded


def test_a_card_that_cannot_load_the_model_is_not_used(file, loaded_on_card, monkeypatch):
    def load(path, *, on_gpu):
        raise UserError("It did not load.")

    monkeypatch.setattr(llama, "Model", load)
    assert offloaded(file) is None


def test_a_nearly_full_card_computes_nothing(file, loaded_on_card, monkeypatch):
    monkeypatch.setattr(llama, "free_gpu_bytes", lambda: 50_000_000)
    change_logits_on_card(monkeypatch, lambda _: pytest.fail("CUDA would have aborted"))
    assert offloaded(file) is None


def test_the_card_can_be_switched_off(file, loaded_on_card, monkeypatch):
    monkeypatch.setenv(GPU_SWITCH, "0")
    assert offloaded(file) is None
    assert not loaded_on_card


def test_typed_and_afresh_agree_on_a_card_that_rounds_by_batch(file, loaded_on_card, monkeypatch):
    def by_size_and_row(logits):
        return logits * (1 + np.linspace(0, len(logits) / 1000, len(logits))[:, None])

    change_logits_on_card(monkeypatch, by_size_and_row)
    model = llama.Model(file, on_gpu=True)
    tokens, reader = model.tokenise(STORY)[:70], Reader(model)
    for end in (5, 64, 65, 70):
        typed = finish(reader.predictions(tokens[:end]))
    assert np.array_equal(typed.rows, finish(Reader(model).predictions(tokens)).rows)


def change_logits_on_card(monkeypatch, changed):
    real_decode = llama.Context.decode

    def decode(context, *arguments):
        logits = real_decode(context, *arguments)
        return changed(logits) if context._model.on_gpu else logits

    monkeypatch.setattr(llama.Context, "decode", decode)


@pytest.fixture
def file(models):
    return models.folder(Role.LANGUAGE) / prepared.GGUF_FILE


@pytest.fixture
def loaded_on_card(monkeypatch):
    """There is a sound card. This lists the files that were loaded onto it."""
    real_load, loaded = llama.Model.__init__, []

    def load(model, path, *, on_gpu=False):
        if on_gpu:
            loaded.append(path)
        real_load(model, path, on_gpu=on_gpu)

    monkeypatch.setattr(llama, "has_gpu", lambda: True)
    monkeypatch.setattr(llama, "free_gpu_bytes", lambda: 4_000_000_000)
    monkeypatch.setattr(llama.Model, "__init__", load)
    monkeypatch.delenv(GPU_SWITCH, raising=False)
    return loaded


def models_in_provenance(corpus):
    return finish(Scorers(WorkerState()).score(SHORT_STORY, corpus)).provenance.models.split()


def test_the_default_model_never_goes_to_the_card(own_models, loaded_on_card):
    assert models_in_provenance(DEFAULT_CORPUS) == list(installed.default_identities().values())
    assert not loaded_on_card


def test_an_added_model_on_the_card_says_so_in_the_provenance(
    own_models, own_home, loaded_on_card, models
):
    file = models.folder(Role.LANGUAGE) / prepared.GGUF_FILE
    added = installed.named_model(*finish(add_models(str(file), None)))
    installed.choose_model(added)
    finish(build_corpus(Recipe("tales", base="tales", recalibrates=True), Models()))
    language, *others = models_in_provenance("tales")
    assert language == f"{added.identity}+gpu"
    assert others == list(installed.default_identities().values())[1:]
    assert set(loaded_on_card) == {added.folder / prepared.GGUF_FILE}

    after_a_crash = Models(may_use_gpu=False).using(installed.chosen_identities())
    assert after_a_crash.as_run(Role.LANGUAGE) == added.identity
