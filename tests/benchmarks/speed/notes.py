"""What the notes add to the time of scoring, on texts that the models have not read."""

import time

from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.reference.file import DEFAULT_CORPUS, corpus_path
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.scorer import Scorer
from cnstudio.text.words import count_words
from cnstudio.write.notes.finder import NoteFinder
from cnstudio.write.notes.layout import Layout
from tests.support import STORY, data_rows


def main():
    scorer = Scorer(Models(), ReferenceCorpus(corpus_path(DEFAULT_CORPUS)), Cache())
    finder = NoteFinder(scorer.measurer)

    def seconds(text):
        began = time.process_time()
        finish(scorer.steps(text))
        scored = time.process_time()
        finish(finder.steps(Layout(text, scorer.measurer)))
        return scored - began, time.process_time() - scored

    seconds(STORY)  # which loads all that either needs
    manuscript = "\n\n".join(row["text"] for row in data_rows("fiction-passages.csv")[-20:])
    middle = manuscript.index(" the ", len(manuscript) // 2)
    for name, texts in {
        "20 short stories": [row["Story"] for row in data_rows("dsi-study1.csv")[-20:]],
        f"A text of {count_words(manuscript):,} words": [manuscript],
        "A word added in its middle": [f"{manuscript[:middle]} even{manuscript[middle:]}"],
    }.items():
        scoring, noting = map(sum, zip(*map(seconds, texts), strict=True))
        print(
            f"{name}: scores {scoring:.2f} s of processor time; notes {noting / scoring:.1%} more"
        )
