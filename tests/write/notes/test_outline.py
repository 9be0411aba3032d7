"""The first reading of a long text, with a passage for each core."""

from collections import Counter

from cnstudio.inference import side_by_side
from cnstudio.inference.language_model import Reader
from cnstudio.progress import finish
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.scorer import Scorer
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.outline import Outliner
from tests.support import long_text


def test_each_passage_is_read_once_and_each_chapter_scored(models, corpus, four_cores, monkeypatch):
    read, predictions = Counter(), Reader.predictions

    def counted(reader, tokens):
        read[tuple(tokens)] += 1
        return predictions(reader, tokens)

    monkeypatch.setattr(Reader, "predictions", counted)
    monkeypatch.setattr(side_by_side, "idle_threads", lambda: 1)
    text = f"Chapter 1\n\n{long_text(9, seed=1)}\n\nChapter 2\n\n{long_text(2, seed=2)}"
    scorer = Scorer(models, corpus, Cache())
    layout = Layout(text, scorer.measurer)
    outline = finish(Outliner(scorer).steps(layout, 0))
    assert len(layout.passages) > len(outline.chapters) == 2
    assert {read[tuple(passage.tokens.ids)] for passage in layout.passages} == {1}
    assert all(point.guarded_cn is not None for point in outline.points)
    assert all(chapter.scores.verdict for chapter in outline.chapters)
