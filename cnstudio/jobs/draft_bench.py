"""What the worker keeps for the open draft, which all of the draft's jobs share."""

from collections.abc import Generator
from functools import lru_cache
from pathlib import Path

from cnstudio.corpus.reference import ReferenceCorpus
from cnstudio.drafts import measurements
from cnstudio.errors import UserError
from cnstudio.explaining.findings import DraftScores
from cnstudio.explaining.layout import Layout
from cnstudio.explaining.outline import Outliner
from cnstudio.inference.loaded import Models
from cnstudio.progress import Steps, quietly
from cnstudio.scoring.cache import MemoryCache
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import MAX_CHARACTERS, Scores, Status
from cnstudio.text.sections import sections

# With more unread than an edit leaves, the passage at the cursor does not wait for the rest.
_UNREAD_AFTER_AN_EDIT = 4
_SPARE_ENTRIES = 5000  # enough to undo the deletion of 50,000 words


class DraftBench:
    def __init__(self, models: Models, corpus: ReferenceCorpus, saved: Path) -> None:
        self._cache = MemoryCache(_SPARE_ENTRIES)
        self._typing = Scorer(models, corpus, self._cache, "draft")
        self.aside = self._typing.in_lane("aside")
        self.space = corpus.space
        self.outliner = Outliner(self.aside)
        self._saved = saved
        self._layout = lru_cache(2)(lambda typed: Layout(typed, self._typing.measurer))
        for key, values in measurements.read_all(saved):
            self._cache.put(key, values)

    def layout(self, typed: str) -> Layout:
        if len(typed) > MAX_CHARACTERS:
            raise UserError(f"The draft is over the limit of {MAX_CHARACTERS:,} characters.")
        return self._layout(typed)

    def score(self, typed: str, cursor: int) -> Generator[object, None, DraftScores]:
        if len(typed) > MAX_CHARACTERS:
            return DraftScores(Scores(Status.TOO_LONG), is_whole=True, is_long=False)
        layout = self.layout(typed)
        if len(self._typing.measurer.unread(layout.passages)) > _UNREAD_AFTER_AN_EDIT:
            passage = layout.passages[layout.passage_at(cursor)]
            scores = yield from quietly(self._typing.steps(passage.text))
            return DraftScores(scores, is_whole=False, is_long=True)
        scores = yield from self._typing.steps_of_normalised(layout.text)
        return DraftScores(scores, is_whole=True, is_long=layout.is_long)

    def unsaved(self, typed: str) -> Steps[measurements.Changes]:
        """What would bring the saved measurements up to this text. Memory is trimmed to it too."""
        layout = self.layout(typed)
        texts = [layout.text]
        if layout.is_long:
            texts += (passage.text for passage in layout.passages)
            texts += (layout.text[s.start : s.end] for s in sections(typed, layout.normalised))
        wanted: set[bytes] = set()
        for text in texts:
            wanted |= self.aside.measurer.cache_keys(text, self.space)
            yield None
        held = {key: values for key in wanted if (values := self._cache.get(key)) is not None}
        self._cache.trim()
        saved = measurements.read_keys(self._saved)
        new = {key: values for key, values in held.items() if key not in saved}
        return measurements.Changes(self._saved, new, saved - wanted)
