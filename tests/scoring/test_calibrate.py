import random
from contextlib import closing
from itertools import islice

import numpy as np
import pytest

from cnstudio.corpus.file import open_corpus, write_facts
from cnstudio.corpus.reference import ReferenceCorpus
from cnstudio.errors import UserError
from cnstudio.progress import finish
from cnstudio.scoring.cache import MemoryCache
from cnstudio.scoring.calibrate import ReferenceText, measure_corpus
from cnstudio.scoring.derive_norms import derive_norms
from cnstudio.scoring.scorer import Scorer
from tests.support import STORY


def test_a_stopped_calibration_resumes_and_agrees_with_scoring(tmp_path, models):
    words = STORY.split()
    starts = random.Random(0).sample(range(len(words) - 14), 24)
    texts = [
        ReferenceText(" ".join(words[start : start + 14]), start, "Title", "Author", "", "MIT")
        for start in starts
    ]
    path = tmp_path / "tiny.cncorpus"
    with closing(open_corpus(path, read_only=False)) as database:
        list(islice(measure_corpus(database, texts, models, 24), 30))
        with pytest.raises(UserError, match="not been measured to the end"):
            ReferenceCorpus(path)
        assert len(list(measure_corpus(database, texts, models, 24))) == 19
        derive_norms(database, texts, models)
        write_facts(database, description="simulated")

    corpus = ReferenceCorpus(path)
    scorer = Scorer(models, corpus, MemoryCache())
    perplexities = [finish(scorer.steps(text.text)).perplexity for text in texts]
    assert corpus.perplexity_base == pytest.approx(np.mean(perplexities), rel=0.005)
    assert corpus.perplexity_ceiling == pytest.approx(np.percentile(perplexities, 99), rel=0.005)
