"""Our own inference against the reference implementations, on real texts."""

from functools import partial

import numpy as np
import onnx
import pytest

from cnstudio.cli import selftest
from cnstudio.inference import language_model, llama
from cnstudio.inference.bert_int8 import int8_graph
from cnstudio.inference.catalogue import Role
from cnstudio.inference.language_model import Reader, tokenise
from cnstudio.inference.word_table import PLACE_FILE, WordTable, record_place
from cnstudio.progress import finish
from cnstudio.text.normalise import normalise
from tests.support import SHORT_STORY, STORY, data_rows
from tests.yardsticks import reference_embeddings, reference_perplexities


@pytest.fixture(scope="module")
def real_texts(models):
    texts = [row["Story"] for row in data_rows("dsi-study1.csv")[::15]]
    texts += [row["text"] for row in data_rows("fiction-passages.csv")[::250]]
    clean = [normalise(text).text for text in texts]
    return [text for text in clean if models.passage_encoder.fits(text)]


def test_perplexity_is_within_3_percent_of_transformers(real_texts, score):
    *expected, sample = reference_perplexities([*real_texts, STORY])
    ours = np.array([score(text).perplexity for text in real_texts])
    assert np.mean(np.abs(ours / expected - 1)) <= 0.03
    assert sample == pytest.approx(selftest.SAMPLE_PERPLEXITY, abs=0.01)


def test_embeddings_match_sentence_transformers(real_texts, models):
    assert max(len(text.split()) for text in real_texts) > 150  # past the tokenizer file's cut
    ours = np.stack([models.passage_encoder.embed(text) for text in real_texts])
    assert np.sum(ours * reference_embeddings(real_texts), axis=1).min() >= 0.9999


def test_dsi_matches_the_published_script_on_all_of_study_1(measurer):
    rows = data_rows("dsi-study1.csv")
    ours = np.array([finish(measurer.dsi(normalise(row["Story"]).text)) for row in rows])
    assert len(rows) == 179
    assert np.abs(ours - [float(row["DSI_script_rerun"]) for row in rows]).max() <= 0.0001
    assert np.corrcoef(ours, [float(row["StoryRaterMean"]) for row in rows])[0, 1] >= 0.76


def encoded(models, sentences):
    finish(models.word_encoder.encode(sentences, (parts := []).append))
    return parts


def test_a_sentence_is_encoded_the_same_whatever_its_batch_mates(models):
    (alone,) = encoded(models, ["The gulls queued"])
    _, packed, _ = encoded(models, ["Late again", "The gulls queued", "By noon"])
    assert packed.vectors == pytest.approx(alone.vectors, abs=1e-4)


def test_a_sentence_past_the_window_keeps_every_piece(models):
    parts = encoded(models, ["sea " * 600])
    assert [(len(part.vectors), part.is_last) for part in parts] == [(1020, False), (180, True)]


def test_fast_dsi_loads_from_files_that_are_links(models, tmp_path):
    for file in models.folder(Role.DSI).iterdir():
        (tmp_path / file.name).symlink_to(file)
    assert len(int8_graph(tmp_path)) > 80_000_000  # a byte for each weight of seven layers


@pytest.mark.parametrize(("role", "width"), [(Role.ENCODER, 384), (Role.DSI, 1024)])
def test_the_word_table_is_found_with_or_without_a_record(models, tmp_path, role, width):
    folder = models.folder(role)
    for file in folder.iterdir():
        if file.name != PLACE_FILE:
            (tmp_path / file.name).symlink_to(file)
    tables = [WordTable(tmp_path)]
    record_place(tmp_path)
    tables.append(WordTable(tmp_path))
    graph = onnx.load(folder / "model.onnx", load_external_data=False).graph
    (tensor,) = (each for each in graph.initializer if list(each.dims) == [30522, width])
    if tensor.external_data:  # the first that was written
        expected = np.fromfile(folder / "weights.bin", np.float32, 30522 * width)
    else:
        expected = onnx.numpy_helper.to_array(tensor).ravel()
    for table in tables:
        assert (table.name, table.rows.shape) == (tensor.name, (30522, width))
        assert np.array_equal(table.rows.ravel(), expected)


def test_typed_control_tokens_stay_text(models):
    assert models.language.start_token not in models.language.tokenise("a <|endoftext|> b")
    assert not models.passage_encoder.fits("[SEP] " * 100)


def test_tokens_map_to_their_characters(models):
    passage = "A café 😀 opened"
    tokens = tokenise(models.language, passage)
    ends = "".join(passage[index] for index in tokens.last_characters)
    assert ends.startswith("Aé")
    assert ends.endswith("😀d")


def test_a_passage_reads_the_same_in_any_batches(models):
    """Exactly, since rounding to 8 bits would magnify the least difference."""
    tokens, reader = models.language.tokenise(STORY), Reader(models.language, 32, keeps_states=True)
    for end in (1, 2, 5, 6, 23, 64, 65, 130, 131, 134, len(tokens)):
        typed = finish(reader.predictions(tokens[:end]))
    assert np.array_equal(typed.rows, finish(Reader(models.language).predictions(tokens)).rows)


def test_most_keys_need_no_run_and_each_reads_as_it_would_afresh(models, monkeypatch):
    model, text = models.language, "Ines wandered, unbothered."
    typed = [text[:end] for end in range(1, len(text) + 1)]
    typed += ["Ines wandered, un", "Ines wandered on", "Ines wandered, unb", "Ivo", text]
    new_reader = partial(Reader, model, keeps_states=True)
    afresh = {each: finish(new_reader().predictions(model.tokenise(each))) for each in typed}
    reader, runs, decode = new_reader(), [], llama.Context.decode
    monkeypatch.setattr(llama.Context, "decode", lambda *given: runs.append(1) or decode(*given))
    for each in typed:
        found = finish(reader.predictions(model.tokenise(each)))
        assert np.array_equal(found.rows, afresh[each].rows)
        assert np.array_equal(found.states, afresh[each].states)
    assert len(runs) < len(typed) / 2


def test_a_passage_reads_the_same_on_any_threads_and_in_a_larger_context(models, monkeypatch):
    tokens, found = models.language.tokenise(SHORT_STORY), []
    for threads, room in ((1, 512), (3, 2048)):
        monkeypatch.setattr(llama, "threads_now", lambda threads=threads: threads)
        monkeypatch.setattr(language_model, "USUAL_CONTEXT", room)
        found.append(finish(Reader(models.language).predictions(tokens)).rows)
    assert np.array_equal(*found)


def test_a_reader_survives_being_interrupted_by_another_passage(models):
    reader = models.reader()
    story, other = map(models.language.tokenise, (STORY, SHORT_STORY))
    expected = finish(reader.predictions(story)).surprisals
    finish(reader.predictions(other))
    interrupted = reader.predictions(story)
    next(interrupted)
    finish(reader.predictions(other))
    assert finish(interrupted).surprisals == pytest.approx(expected, abs=0.05)
