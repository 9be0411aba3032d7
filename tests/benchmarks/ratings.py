"""Every score against the raters of each rated set, and `predicted_rating` cross-validated.

python -m tests.benchmarks.ratings CACHE
"""

import sys
from collections import Counter
from dataclasses import replace

import numpy as np
from scipy.stats import spearmanr

from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.reference.file import DEFAULT_CORPUS, corpus_path
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.predicted_rating.answers import Answers
from cnstudio.scoring.predicted_rating.examples import measure_example
from cnstudio.scoring.predicted_rating.figures import (
    agreement,
    correlation,
    correlation_beyond_length,
)
from cnstudio.scoring.predicted_rating.file import STARTER_RATING, read_model
from cnstudio.scoring.predicted_rating.story_fitting import Example, Fitter, predict_all
from cnstudio.scoring.scorer import Scorer
from cnstudio.text.narrative import narrative_share
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words
from tests.benchmarks.disk_cache import DiskCache
from tests.benchmarks.guard import column, share
from tests.benchmarks.guard_texts import rated_sets
from tests.support import data_rows

SCORES = ("dsi", "words", "guarded_cn", "surprise_rank", "perplexity", "cn")


def show(name, predictions, examples):
    ratings = np.array([each.rating for each in examples])
    words = np.array([each.features.words for each in examples])
    found = agreement(predictions.reshape(-1, len(examples), 3), ratings, words)
    figures = ", ".join(f"{key} {value:.3f}" for key, value in found._asdict().items())
    print(f"  {name}, n = {len(examples)}: {figures}; word count {correlation(words, ratings):.3f}")


def show_development(examples, models):
    fitter = Fitter("", models.identities)
    for name, each in (("among answers", fitter), ("alone", replace(fitter, uses_answers=False))):
        show(f"Nested cross-validation, {name}", finish(each.cross_validate(examples)), examples)
    shorter = [each for each in examples if each.features.words <= 83]  # 104 is 1.25 times that
    longer = [each for each in examples if each.features.words > 83]
    show("Fitted up to 83 words, tested above", predict_all(fitter.fit(shorter), longer), longer)


def main(cache_file):
    models, model = Models(), read_model(STARTER_RATING)
    scorer = Scorer(models, ReferenceCorpus(corpus_path(DEFAULT_CORPUS)), DiskCache(cache_file))
    for name, rows in rated_sets().items():
        scores = [finish(scorer.steps(text)) for text, _ in rows]
        ratings, words = np.array([rating for _, rating in rows]), column(scores, "words")
        print(f"{name}: {dict(Counter(str(each.verdict) for each in scores))}")
        print(f"  {dict(Counter(each.rating_basis for each in scores))}")
        for measure in SCORES:
            values = column(scores, measure)
            print(
                f"  {measure}: r {correlation(values, ratings):.3f}, "
                f"ρ {spearmanr(values, ratings)[0]:.3f}, "
                f"beyond length {correlation_beyond_length(values, ratings, words):.3f}, "
                f"0 in {np.sum(values == 0)}"
            )
        examples = [
            Example(*finish(measure_example(scorer.measurer, text)), rating, text)
            for text, rating in rows
        ]
        if name == "Study 1":
            show_development(examples, models)
            continue
        rated = [each for each in examples if not model.refusal(each.features)]
        show("Predicted rating, where it is given", predict_all(model, rated), rated)
        if name.startswith("Cue"):
            own = Answers("", (), np.stack([each.vector for each in examples]))
            with_own = predict_all(replace(model, answers=own), rated)
            show("The same, with the set as its corpus", with_own, rated)
    lay = [r for r in data_rows("cue-word-stories.csv") if r["story_author"] == "human"]
    examples = [
        Example(*finish(measure_example(scorer.measurer, row["story_text"])), float(rating), "")
        for row in lay
        if (rating := row["nonexpert_mean_creativity"])
    ]
    rated = [each for each in examples if not model.refusal(each.features)]
    show("Cue words, people, by non-experts", predict_all(model, rated), rated)
    abstracts = [normalise(row["abstract"]).text for row in data_rows("ml-abstracts.csv")]
    short = [text for text in abstracts if count_words(text) <= model.words[1]]
    passing = [narrative_share(text) >= model.least_narrative for text in short]
    print(f"Abstracts that are short enough, and pass for stories: {share(passing)}")


if __name__ == "__main__":
    main(sys.argv[1])
