"""Fit the weights of cnstudio/write/other_words/fit.py, in about three minutes.

python -m tests.benchmarks.fit_synonyms

synonym_labels.csv is model-labelled. Its `draft` counts the drafts for tuning, from 0.
"""

import csv
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.write.other_words.fit import Evidence, gather_evidence
from cnstudio.write.other_words.place import place_at
from cnstudio.write.other_words.thesaurus import synonyms
from tests.benchmarks.suggestion_cases import chosen_word, drafts


def labelled_evidence():
    labels, models, texts = defaultdict(dict), Models(), drafts(for_tuning=True)
    with Path(__file__).with_name("synonym_labels.csv").open(newline="") as file:
        for row in csv.DictReader(file):
            labels[texts[int(row["draft"])]][row["synonym"]] = int(row["keeps_meaning"])
    for draft, known in labels.items():
        place = place_at(draft, chosen_word(draft)[0])
        found = finish(gather_evidence(models, place, synonyms(place.word, place.words_before)))
        yield from ((found[each], known[each.word]) for each in found if each.word in known)


def main():
    evidence, keeps_meaning = map(np.array, zip(*labelled_evidence(), strict=True))
    spread = evidence.std(axis=0)
    fitted = LogisticRegression(max_iter=1000).fit(evidence / spread, keeps_meaning)
    print(Evidence(*(fitted.coef_[0] / spread).round(2).tolist()), fitted.intercept_.round(2))


if __name__ == "__main__":
    main()
