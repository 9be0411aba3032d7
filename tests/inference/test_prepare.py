import errno
import hashlib
import json
import os
import random
import shutil
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import gguf
import pytest

from cnstudio.errors import UserError
from cnstudio.inference import download, prepared
from cnstudio.inference.catalogue import Role, SourceFile, catalogue, default_model, standard_models
from cnstudio.inference.installed import named_model, remove_model
from cnstudio.inference.prepare import prepare, staging_folder
from cnstudio.inference.prepared import State, model_folder, model_state
from tests.hub import serving
from tests.store.damage import flipped

CONTENT = random.Random(0).randbytes(3_000_000)


def spec_of(*spans):
    wanted = b"".join(CONTENT[start:end] for start, end in spans)
    file = SourceFile("onnx/model.onnx", len(wanted), hashlib.sha256(wanted).hexdigest(), spans)
    return replace(default_model(Role.ENCODER), files=(file,), prepared_megabytes=3)


SPEC = spec_of((0, len(CONTENT)))


@pytest.fixture
def hub(no_models, monkeypatch):
    with serving(CONTENT) as hub:
        monkeypatch.setenv("HF_ENDPOINT", hub.address)
        monkeypatch.setattr(download, "RETRY_PAUSE_SECONDS", 0)
        yield hub


def model_file():
    return model_folder(SPEC) / "model.onnx"


def interrupt_half_way():
    steps = prepare([SPEC])
    next(progress for progress in steps if progress.fraction > 0.5)
    steps.close()


def test_the_catalogue_is_pinned_and_consistent():
    assert {spec.role for spec in catalogue()} == set(Role)
    for spec in catalogue():
        assert len(spec.revision) == 40
        for file in spec.files:
            assert sum(end - start for start, end in file.spans) == file.size


def test_only_the_optional_model_is_left_out_of_the_standard_ones_and_can_be_removed(no_models):
    (optional,) = set(catalogue()) - set(standard_models())
    for spec in catalogue():
        prepared.own_folder(spec).mkdir(parents=True)
    remove_model(named_model(optional.name))
    assert {path.name for path in no_models.glob("[!.]*")} == {s.name for s in standard_models()}
    for spec, problem in ((optional, "not been downloaded"), (standard_models()[-1], "default")):
        with pytest.raises(UserError, match=problem):
            remove_model(named_model(spec.name))


def test_a_model_is_fetched_once_with_progress(hub):
    done = [progress.done for progress in prepare([SPEC])]
    assert done == sorted(done)
    assert (done[0], done[-1]) == (0, len(CONTENT))
    assert model_file().read_bytes() == CONTENT
    assert not prepared.download_folder(SPEC).exists()
    assert list(prepare([SPEC])) == []
    assert len(hub.asked) == 1


def test_a_stopped_download_is_unusable_and_resumes(hub):
    interrupt_half_way()
    assert model_state(SPEC) is State.MISSING
    remaining = prepared.remaining_bytes(SPEC)
    assert 0 < remaining < len(CONTENT) / 2
    list(prepare([SPEC]))
    assert hub.asked[-1] == (len(CONTENT) - remaining, len(CONTENT))
    assert model_file().read_bytes() == CONTENT


def test_a_connection_that_keeps_dropping_still_gets_there(hub):
    hub.cut_at = 700_000
    list(prepare([SPEC]))
    assert len(hub.asked) > 4
    assert model_file().read_bytes() == CONTENT


@pytest.mark.parametrize("honours_ranges", [True, False])
def test_only_the_needed_spans_are_kept(hub, honours_ranges):
    hub.honours_ranges = honours_ranges
    list(prepare([spec_of((0, 100), (900_000, 1_500_000))]))
    assert model_file().read_bytes() == CONTENT[:100] + CONTENT[900_000:1_500_000]


def test_a_wrong_checksum_is_discarded(hub):
    hub.content = CONTENT[:-1] + b"?"
    with pytest.raises(UserError, match="checksum is wrong"):
        list(prepare([SPEC]))
    assert model_state(SPEC) is State.MISSING
    assert prepared.remaining_bytes(SPEC) == len(CONTENT)


def test_a_spoilt_partial_download_is_fetched_again(hub):
    interrupt_half_way()
    (prepared.download_folder(SPEC) / "model.onnx").write_bytes(b"<html>Sign in</html>")
    list(prepare([SPEC]))
    assert model_file().read_bytes() == CONTENT


def test_a_refusal_is_named(hub):
    hub.status = 404
    with pytest.raises(UserError, match="answered 404"):
        list(prepare([SPEC]))


def test_being_offline_is_named(hub, monkeypatch):
    with serving(b"") as stopped:
        monkeypatch.setenv("HF_ENDPOINT", stopped.address)
    with pytest.raises(UserError, match="cannot be reached"):
        list(prepare([SPEC]))


def test_too_little_room_is_refused_before_downloading(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=1_000_000))
    with pytest.raises(UserError, match=r"needs 6 MB .* 1 MB is free"):
        list(prepare([SPEC]))
    assert not hub.asked


def test_a_disk_that_fills_leaves_no_usable_model(hub, monkeypatch):
    def full(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(UserError, match="No space left"):
        list(prepare([SPEC]))
    assert model_state(SPEC) is State.MISSING
    assert prepared.remaining_bytes(SPEC) == 0


def test_two_preparations_do_not_run_at_once(hub):
    with staging_folder(), pytest.raises(UserError, match="Another CN Studio"):
        list(prepare([SPEC]))


@pytest.mark.parametrize(
    "damage",
    [
        lambda file: file.write_bytes(CONTENT[:-1]),
        lambda file: file.write_bytes(CONTENT[:-1] + b"?"),
        lambda file: file.unlink(),
        lambda file: file.with_name("manifest.json").write_text("{"),
    ],
    ids=["truncated", "altered", "deleted", "manifest"],
)
def test_damage_is_noticed_and_repaired(hub, damage):
    list(prepare([SPEC]))
    os.utime(model_file(), (0, 0))  # as after a copy, which is no damage
    assert model_state(SPEC) is State.READY
    damage(model_file())
    if model_file().exists():
        os.utime(model_file(), (1, 1))
    with pytest.raises(prepared.ModelUnavailableError, match=r"damaged.*models prepare"):
        prepared.require(SPEC)
    list(prepare([SPEC]))
    assert model_file().read_bytes() == CONTENT


def test_a_bit_that_flips_with_no_sign_on_the_file_is_noticed_before_use(hub):
    list(prepare([SPEC]))
    before = model_file().stat()
    model_file().write_bytes(flipped(CONTENT, 1_000_001))
    os.utime(model_file(), ns=(before.st_atime_ns, before.st_mtime_ns))
    with pytest.raises(prepared.ModelUnavailableError, match=r"damaged.*models prepare"):
        prepared.require(SPEC)
    assert model_state(SPEC) is State.DAMAGED


def test_another_revision_does_not_count(hub):
    list(prepare([SPEC]))
    assert model_state(replace(SPEC, revision="0" * 40)) is State.MISSING


def test_a_newer_manifest_is_refused_and_left_alone(hub):
    list(prepare([SPEC]))
    (model_folder(SPEC) / "manifest.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(UserError, match="newer CN Studio"):
        list(prepare([SPEC]))
    assert model_file().exists()


@pytest.fixture
def bundled(hub, tmp_path, monkeypatch):
    """The model's folder inside the app, as an offline installer leaves it."""
    list(prepare([SPEC]))
    monkeypatch.setattr(prepared, "BUNDLED_MODELS", tmp_path / "app")
    return Path(shutil.move(model_folder(SPEC), tmp_path / "app" / SPEC.name))


def test_a_model_that_came_with_the_app_is_used_where_it_is(bundled):
    assert list(prepare([SPEC])) == []
    assert prepared.require(SPEC) == bundled
    assert not prepared.own_folder(SPEC).exists()


def test_a_damaged_model_in_the_app_is_prepared_again_outside_it(bundled):
    (file := bundled / "model.onnx").write_bytes(b"damaged")
    list(prepare([SPEC]))
    assert prepared.require(SPEC) == prepared.own_folder(SPEC)
    assert file.read_bytes() == b"damaged"


@pytest.mark.usefixtures("models")
def test_the_language_model_is_rounded_as_llama_cpp_would():
    """The checksum is of what `llama_model_quantize` makes of the same checkpoint."""
    reader = gguf.GGUFReader(model_folder(default_model(Role.LANGUAGE)) / prepared.GGUF_FILE)
    found = hashlib.sha256()
    for tensor in sorted(reader.tensors, key=lambda each: each.name):
        found.update(tensor.data)
    assert found.hexdigest() == "1230c16bb9168731ac536427b7bf56652bc99333b85b83ca9662f7c4b0bd3803"
