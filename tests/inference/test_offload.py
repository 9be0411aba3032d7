"""No graphics card is needed: a real model on the processor stands in for one, with its faults."""

import pytest

from cnstudio.corpora.build import build_corpus
from cnstudio.corpora.recipe import Recipe
from cnstudio.errors import UserError
from cnstudio.inference import installed, llama, prepared
from cnstudio.inference.add_model import add_models
from cnstudio.inference.catalogue import Role
from cnstudio.inference.cores import GPU_SWITCH
from cnstudio.inference.loaded import Models
from cnstudio.inference.offload import offloaded
from cnstudio.progress import finish
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.scoring.scorers import Scorers
from cnstudio.worker.state import WorkerState
from tests.support import SHORT_STORY


@pytest.mark.parametrize(
    ("fault", "is_offloaded"),
    [(None, True), ("no memory", False), ("fails", False), ("wrong", False), ("off", False)],
)
def test_only_a_sound_card_is_used(models, monkeypatch, fault, is_offloaded):
    real_load, real_decode = llama.Model.__init__, llama.Context.decode

    def load(model, path, *, on_gpu=False):
        if on_gpu and fault == "no memory":
            raise UserError("It did not load.")
        real_load(model, path, on_gpu=on_gpu)

    def decode(context, *arguments):
        if context._model.on_gpu and fault == "fails":
            raise RuntimeError
        logits = real_decode(context, *arguments)
        return logits * (0.7 if context._model.on_gpu and fault == "wrong" else 1)

    monkeypatch.setattr(llama, "has_gpu", lambda: True)
    monkeypatch.setattr(llama.Model, "__init__", load)
    monkeypatch.setattr(llama.Context, "decode", decode)
    monkeypatch.setenv(GPU_SWITCH, "0" if fault == "off" else "")
    model = offloaded(models.folder(Role.LANGUAGE) / prepared.GGUF_FILE)
    assert bool(model and model.on_gpu) is is_offloaded


@pytest.fixture
def loaded_on_card(monkeypatch):
    """There is a sound card. This lists the files that were loaded onto it."""
    real_load, loaded = llama.Model.__init__, []

    def load(model, path, *, on_gpu=False):
        if on_gpu:
            loaded.append(path)
        real_load(model, path, on_gpu=on_gpu)

    monkeypatch.setattr(llama, "has_gpu", lambda: True)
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
