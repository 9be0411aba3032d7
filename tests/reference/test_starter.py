"""The corpora that ship."""

import shutil
from collections import Counter
from contextlib import closing
from functools import cache

import numpy as np
import pytest

from cnstudio.corpora.listing import summarise
from cnstudio.corpora.starter_sources import STARTERS
from cnstudio.corpora.timeline import cn_over_time
from cnstudio.errors import UserError
from cnstudio.metrics import cn
from cnstudio.progress import finish
from cnstudio.reference.file import corpus_path, open_corpus, write_facts
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.openings import opening
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import RANKED
from cnstudio.text.words import count_words
from tests.support import DATA, STORY, data_rows


@pytest.fixture(scope="module", params=STARTERS)
def starter(request, home):
    return ReferenceCorpus(corpus_path(request.param))


@cache
def sources_of(name):
    data_rows("ml-abstracts.csv")
    return STARTERS[name].read(DATA)


def test_each_covers_its_sources_with_norms_from_1000_texts(starter):
    documents = {"stories": 4 * 880, "fiction": 3981 + 1067, "ml-abstracts": 7959}[starter.name]
    summary = summarise(starter.path)
    assert (summary.documents, summary.sampled, summary.uncertainty) == (documents, 1000, "")
    assert len(starter.norms.scores_near("perplexity", 10)) == 1000
    assert 1 < starter.perplexity_base < starter.perplexity_ceiling


def test_it_holds_none_of_the_text(starter):
    stored = starter.path.read_bytes()
    assert not any(each.text[-60:].encode() in stored for each in sources_of(starter.name)[::20])


def test_its_norms_are_what_scoring_gives_today(starter, models):
    """Fails if the text rules or the guard change and the corpus is not measured again."""
    longest, sources = starter.norms.longest, sources_of(starter.name)
    scorer = Scorer(models, starter, Cache())
    with closing(open_corpus(starter.path)) as database:
        rows = database.execute(
            "SELECT document FROM samples WHERE words = ? ORDER BY 1", [longest]
        )
        texts = [sources[document].text for (document,) in rows]
    whole = [(place, text) for place, text in enumerate(texts) if opening(text, longest) == text]
    assert whole
    for place, text in whole[:3]:
        scores = finish(scorer.steps(text))
        stored = {name: starter.norms.scores_near(name, longest)[place] for name in RANKED}
        # Processors round the quantised model differently, by about 1% of a perplexity.
        assert scores.perplexity == pytest.approx(stored["perplexity"], rel=0.04)
        assert scores.guarded_cn == pytest.approx(stored["guarded_cn"], abs=0.06)
        for name in ("dsi", "retention", "alignment", "generativity", "coherence"):
            assert getattr(scores, name) == pytest.approx(stored[name], rel=0.001), name


def test_each_source_has_an_equal_part_in_the_norms_of_stories_at_every_length():
    sample = sources_of("stories")[:1000]
    for words in (10, 190, 230):
        licences = Counter(each.licence for each in sample if count_words(each.text) >= words)
        assert licences["O-UDA 1.0"] == licences["CC BY-SA 3.0"] == licences.total() / 4


def test_short_texts_are_ranked_among_short_texts(corpus):
    norms = corpus.norms
    assert norms.percentile("perplexity", 10, 40) < norms.percentile("perplexity", 100, 40) - 30
    by_length = [norms.percentile("dsi", words, 0.78) for words in (22, 27, 33)]
    assert by_length[0] > by_length[1] > by_length[2]
    assert norms.percentile("dsi", 50_000, 0.8) == norms.percentile("dsi", norms.longest, 0.8)


def test_the_index_agrees_with_exact_search(corpus, models):
    space = corpus.space
    for text in STORY.split(". "):
        vector = models.passage_encoder.embed(text)
        exact = space.contents.vectors[np.argsort(-(space.contents.vectors @ vector))[:10]]
        placed = space.place(vector, text)
        assert placed.retention == pytest.approx(cn.retention(vector, exact), abs=1e-6)
        assert placed.generativity == pytest.approx(cn.generativity(exact), abs=1e-6)


def test_a_reference_text_is_not_its_own_neighbour(corpus, models, score):
    text = next(source.text for source in reversed(sources_of("stories")) if len(source.text) < 500)
    with_itself = corpus.space.place(models.passage_encoder.embed(text), "").retention
    assert score(text).retention < with_itself - 0.02


@pytest.mark.parametrize(
    "change",
    [
        {"method": "text 0, guard 0"},
        {"models": dict.fromkeys(("language", "encoder", "dsi"), "other")},
    ],
)
def test_constants_from_another_model_or_method_are_refused(tmp_path, models, change):
    copy = shutil.copy(corpus_path("fiction"), tmp_path / "other.cncorpus")
    with closing(open_corpus(copy, read_only=False)) as database:
        write_facts(database, **change)
    with pytest.raises(UserError, match="was measured with"):
        Scorer(models, ReferenceCorpus(copy), Cache())


def test_a_text_on_a_new_subject_moves_into_its_field_over_time(models):
    abstracts = ReferenceCorpus(corpus_path("ml-abstracts"))
    scorer = Scorer(models, abstracts, Cache())
    text = (
        "We train generative adversarial networks with deep convolutional layers, and show that "
        "adversarial training makes the neural network robust on image benchmarks."
    )
    periods = finish(cn_over_time(scorer, abstracts.contents, text))
    assert (periods[0].period[:4], periods[-1].period) == ("1999", "2019")
    assert sum(period.documents for period in periods) == 7959
    assert periods[-1].coherence > 1.5 * periods[0].coherence
