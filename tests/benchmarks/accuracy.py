"""The scores against the reference implementations.

python -m tests.benchmarks.accuracy
"""

import numpy as np

from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.reference.file import DEFAULT_CORPUS, corpus_path
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.scorer import Scorer
from cnstudio.text.normalise import normalise
from tests.benchmarks.guard import column
from tests.support import data_rows
from tests.yardsticks import reference_embeddings, reference_perplexities


def against_yardsticks(name, texts, scores, models):
    errors = column(scores, "perplexity") / reference_perplexities(texts) - 1
    ours = np.stack([models.passage_encoder.embed(text) for text in texts])
    cosine = np.sum(ours * reference_embeddings(texts), axis=1).min()
    print(
        f"{name}, {len(texts)} texts: perplexity off by {np.abs(errors).mean():.2%} on average "
        f"(signed {errors.mean():+.2%}, at most {np.abs(errors).max():.2%}); cosine ≥ {cosine:.7f}"
    )


def main():
    models = Models()
    scorer = Scorer(models, ReferenceCorpus(corpus_path(DEFAULT_CORPUS)), Cache())

    def score_all(texts):
        return [finish(scorer.steps(text)) for text in texts]

    rows = data_rows("dsi-study1.csv")
    stories = [normalise(row["Story"]).text for row in rows]
    own = score_all(stories)
    script = [float(row["DSI_script_rerun"]) for row in rows]
    print(f"DSI differs from the script by at most {np.abs(column(own, 'dsi') - script).max():.1e}")
    against_yardsticks("Study 1", stories, own, models)
    passages = [normalise(row["text"]).text for row in data_rows("fiction-passages.csv")[::30]]
    passages = [text for text in passages if models.passage_encoder.fits(text)]
    against_yardsticks("fiction", passages, score_all(passages), models)


if __name__ == "__main__":
    main()
