"""A masked model as a corpus's language model."""

import numpy as np
import pytest
import torch
from transformers import AutoTokenizer, BertConfig, BertForMaskedLM

from cnstudio import api
from cnstudio.corpora.build import build_corpus
from cnstudio.corpora.listing import summary_of
from cnstudio.corpora.recipe import Recipe
from cnstudio.corpora.sharing import export_corpus, import_corpus
from cnstudio.errors import UserError
from cnstudio.inference import add_model, installed
from cnstudio.inference.add_model import add_models
from cnstudio.inference.loaded import Models
from cnstudio.inference.masked_model import MaskedModel
from cnstudio.progress import finish
from cnstudio.scoring.scorers import Scorers
from cnstudio.worker.state import WorkerState
from tests.support import SHORT_STORY, little_stories
from tests.yardsticks import reference_masked_surprisals

BERT = "google-bert/bert-base-uncased"


@pytest.fixture(scope="module")
def bert():
    return MaskedModel(BERT)


def test_surprisals_are_those_of_transformers_sentence_by_sentence(bert):
    sentences = ["The ferry was late, so Ines queued.", "A naïve gull 😀 objected!"]
    ours = finish(bert.predictions(" ".join(sentences))).surprisals
    assert ours == pytest.approx(reference_masked_surprisals(sentences, BERT), abs=1e-3)


def test_a_typed_mask_stays_text_and_tokens_map_to_their_characters(bert):
    tokens = bert.tokens(passage := "Café [MASK]")
    assert "".join(passage[index] for index in tokens.last_characters) == "é[K]"


def test_an_encoder_that_cannot_guess_words_is_refused(no_models):
    with pytest.raises(UserError, match="cannot predict English"):
        finish(add_models("sentence-transformers/all-MiniLM-L6-v2", None, masked=True))


@pytest.fixture
def small(tmp_path):
    """A network of BERT's kind that knows the common words. BERT would take minutes."""
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    model = BertForMaskedLM(BertConfig(num_hidden_layers=1, **sizes))
    tokenizer = AutoTokenizer.from_pretrained(BERT)
    counts = np.bincount(
        tokenizer(" ".join([add_model._TRIAL, SHORT_STORY, *little_stories(20)]))["input_ids"],
        minlength=len(tokenizer),
    )
    model.cls.predictions.bias.data[:] = torch.tensor(np.log(counts + 0.003))
    for part in (model, tokenizer):
        part.save_pretrained(tmp_path / "small")
    return tmp_path / "small"


def test_its_corpus_gives_only_the_scores_that_are_valid(own_models, own_home, small, tmp_path):
    model = installed.named_model(*finish(add_models(str(small), None, masked=True)))
    assert model not in installed.generators()
    installed.choose_model(model)
    finish(build_corpus(Recipe("tales", base="tales", recalibrates=True), Models()))
    assert "pseudo-perplexity" in summary_of("tales").uncertainty
    assert not summary_of("tales").suits_writing

    (row,) = api.score(SHORT_STORY, corpus="tales")
    expected = np.exp(
        np.mean(reference_masked_surprisals(SHORT_STORY.replace(". ", ".|").split("|"), small))
    )
    assert row["perplexity"] == pytest.approx(expected, rel=1e-4)
    assert row["models"].startswith("masked@")
    assert None not in [
        row[f"{name}_percentile"] for name in ("cn", "surprise", "coherence", "dsi")
    ]
    invalid = ("guarded_cn", "guarded_cn_percentile", "surprise_rank", "sense", "verdict")
    assert {row[name] for name in (*invalid, "predicted_rating")} == {None}
    export_corpus("tales", tmp_path / "tales.cncorpus", with_text=False)
    assert import_corpus(tmp_path / "tales.cncorpus", "theirs").is_usable
    with pytest.raises(UserError, match="Choose another corpus for writing"):
        finish(Scorers(WorkerState()).scorer("tales")).for_typing()
