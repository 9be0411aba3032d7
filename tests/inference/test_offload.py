"""No graphics card is needed: a real model on the processor stands in for one, with its faults."""

import pytest

from cnstudio.errors import UserError
from cnstudio.inference import llama, prepared
from cnstudio.inference.catalogue import Role
from cnstudio.inference.cores import GPU_SWITCH
from cnstudio.inference.offload import offloaded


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
