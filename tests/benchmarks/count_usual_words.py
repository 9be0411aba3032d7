"""Counts resources/style/usual-words.json, against which a manuscript's pet words are found.

python -m tests.benchmarks.count_usual_words
"""

from collections import Counter, defaultdict

import msgspec
import numpy as np

from cnstudio.corpora.starter_sources import STORY_TABLES, is_held_out, work_of
from cnstudio.text.normalise import normalise
from cnstudio.write.notes.pet_words import PHRASE_LENGTHS
from cnstudio.write.notes.usual_words import USUAL_FILE, Usual, phrases_of, words_of
from tests.support import data_rows

_FEWEST_WORKS = 10
# A word names a subject if it is in so much fewer texts than an even scatter would put it in.
_SCATTER_OF_A_SUBJECT = 0.8
_DESCRIPTION = (
    "Uses in a million words, counted in the sources of the corpus `stories`, which NOTICE.md "
    "credits. Each rate is the highest of the mean over the sources and half that in any one."
)


def main():
    uses = {table: Counter() for table in STORY_TABLES}
    works, texts_with, capitals, lengths = defaultdict(set), Counter(), Counter(), defaultdict(list)
    for table in STORY_TABLES:
        for row in data_rows(table):
            if is_held_out(row):
                continue
            words = words_of(normalise(row["text"]).text)
            found = [word.folded for word in words]
            capitals.update(w.folded for w in words if w.is_capital and not w.opens_sentence)
            found += [phrase for n in PHRASE_LENGTHS for phrase, _ in phrases_of(words, n)]
            uses[table].update(found)
            texts_with.update(set(found))
            lengths[table].append(len(words))
            work = work_of(row)
            for each in found:
                works[each].add(work)
    rates, subjects = {}, set()
    lengths = {table: np.array(own) for table, own in lengths.items()}
    for each, own in works.items():
        count = sum(counts[each] for counts in uses.values())
        if len(own) < _FEWEST_WORKS or capitals[each] > count / 3 or not each[0].isalpha():
            continue
        by_table = [1e6 * uses[table][each] / lengths[table].sum() for table in STORY_TABLES]
        rates[each] = float(f"{max(np.mean(by_table), max(by_table) / 2):.2g}")
        if " " not in each:
            scattered = sum(
                np.sum(1 - np.exp(-rate / 1e6 * lengths[table]))
                for table, rate in zip(STORY_TABLES, by_table, strict=True)
            )
            if texts_with[each] < _SCATTER_OF_A_SUBJECT * scattered:
                subjects.add(each)
    usual = Usual(_DESCRIPTION, rates, subjects)
    USUAL_FILE.write_bytes(msgspec.json.encode(usual, order="sorted") + b"\n")


if __name__ == "__main__":
    main()
