"""The corpus that ships."""

import shutil
from contextlib import closing

import numpy as np
import pytest

from cnstudio.cli.starter_corpus import read_fiction
from cnstudio.corpus.file import corpus_path, open_corpus, write_facts
from cnstudio.corpus.reference import ReferenceCorpus
from cnstudio.errors import UserError
from cnstudio.metrics import cn
from cnstudio.scoring.cache import MemoryCache
from cnstudio.scoring.calibrate import opening
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import RANKED
from tests.support import DATA, STORY, data_rows


@pytest.fixture
def database():
    with closing(open_corpus(corpus_path("fiction"))) as database:
        yield database


@pytest.fixture(scope="module")
def sources():
    data_rows("fiction-passages.csv")
    return read_fiction(DATA)


def test_it_covers_both_sources_with_norms_from_1000_texts(database, corpus):
    assert database.table("documents").count == 3981 + 1067
    assert len(corpus.norms.scores_near("perplexity", 10)) >= 1000
    assert 1 < corpus.perplexity_base < corpus.perplexity_ceiling


def test_it_holds_none_of_the_text(sources):
    stored = corpus_path("fiction").read_bytes()
    assert not any(source.text[-60:].encode() in stored for source in sources[::20])


def test_its_norms_are_what_scoring_gives_today(database, sources, corpus, score):
    """Fails if the text rules or the guard change and the corpus is not measured again."""
    longest = corpus.norms.longest
    rows = database.query("SELECT document FROM samples WHERE words = ? ORDER BY 1", [longest])
    whole = [
        (place, sources[row["document"]].text)
        for place, row in enumerate(rows)
        if opening(sources[row["document"]].text, longest) == sources[row["document"]].text
    ]
    assert whole
    for place, text in whole[:3]:
        scores = score(text)
        for name in RANKED:
            stored = corpus.norms.scores_near(name, longest)[place]
            # Processors round the quantised model differently, which ranks magnify.
            assert getattr(scores, name) == pytest.approx(stored, rel=0.03, abs=0.02), name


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
        exact = space.vectors[np.argsort(-(space.vectors @ vector))[:10]]
        placed = space.place(vector, None)
        assert placed.retention == pytest.approx(cn.retention(vector, exact), abs=1e-6)
        assert placed.generativity == pytest.approx(cn.generativity(exact), abs=1e-6)


def test_a_reference_text_is_not_its_own_neighbour(sources, corpus, models, score):
    text = next(source.text for source in reversed(sources) if len(source.text) < 500)
    with_itself = corpus.space.place(models.passage_encoder.embed(text), None).retention
    assert score(text).retention < with_itself - 0.02


@pytest.mark.parametrize(
    "change", [{"method": "text 0, guard 0"}, {"models": {"language": "another model"}}]
)
def test_constants_from_another_model_or_method_are_refused(tmp_path, models, change):
    copy = shutil.copy(corpus_path("fiction"), tmp_path / "other.cncorpus")
    with closing(open_corpus(copy, read_only=False)) as database:
        write_facts(database, **change)
    with pytest.raises(UserError, match="was measured with"):
        Scorer(models, ReferenceCorpus(copy), MemoryCache())
