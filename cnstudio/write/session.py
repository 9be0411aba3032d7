"""What the worker keeps for the open draft, which all of the draft's jobs share."""

from collections.abc import Generator
from functools import lru_cache
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.inference.loaded import Models
from cnstudio.progress import Steps, quietly
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scorers import Scorers
from cnstudio.scoring.scores import MAX_CHARACTERS, Scores, Status
from cnstudio.text.language import is_another_language
from cnstudio.text.normalise import normalise
from cnstudio.text.sections import sections
from cnstudio.worker.state import WorkerState
from cnstudio.write.drafts import measurements
from cnstudio.write.notes.edited_sentence import edited_sentence
from cnstudio.write.notes.finder import NoteFinder
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.outline import Outliner
from cnstudio.write.notes.results import DraftScores

# With more unread than an edit leaves, the passage at the cursor does not wait for the rest.
_UNREAD_AFTER_AN_EDIT = 4
_SPARE_ENTRIES = 5000  # enough to undo the deletion of 50,000 words


class DraftSession:
    def __init__(self, models: Models, corpus: ReferenceCorpus, saved: Path) -> None:
        self._cache = Cache(_SPARE_ENTRIES)
        self.background = Scorer(models, corpus, self._cache)
        self._typing = self.background.for_typing()
        self.corpus = corpus
        self.space = corpus.space
        self.outliner = Outliner(self.background)
        self.notes = NoteFinder(self.background.measurer)
        self._saved = saved
        self._layout = lru_cache(2)(lambda typed: Layout(typed, self._typing.measurer))
        for count, (key, values) in enumerate(measurements.read_all(saved)):
            self._cache.make_room(count)
            self._cache.put(key, values)

    def layout(self, typed: str) -> Layout:
        if len(typed) > MAX_CHARACTERS:
            raise UserError(f"The draft is over the limit of {MAX_CHARACTERS:,} characters.")
        return self._layout(typed)

    def score(self, typed: str, cursor: int) -> Generator[object, None, DraftScores]:
        if len(typed) > MAX_CHARACTERS:
            return DraftScores(Scores(Status.TOO_LONG), is_whole=True, is_long=False)
        layout, measurer = self.layout(typed), self._typing.measurer
        unread = measurer.unread(layout.passages)
        if len(unread) > _UNREAD_AFTER_AN_EDIT:
            passage = layout.passages[layout.passage_at(cursor)]
            steps = self._typing.steps_of_normalised(normalise(passage.text).text, passage)
            return DraftScores((yield from quietly(steps)), is_whole=False, is_long=True)
        edited = measurer.passage(unread.pop()) if len(unread) == 1 else None
        if edited and not is_another_language(layout.text):
            yield (yield from edited_sentence(measurer, self.notes, layout, cursor))
        scores = yield from self._typing.steps_of_normalised(layout.text, edited)
        return DraftScores(scores, is_whole=True, is_long=layout.is_long)

    def read_up_to(self, typed: str, cursor: int) -> Steps[None]:
        """So that the first key in another passage need not wait for that passage's opening."""
        layout = self.layout(typed)
        if layout.passages and self._typing.measurer.models.language.can_go_back:
            index = layout.passage_at(cursor)
            tokens = layout.passages[index].tokens
            before = tokens.first_of(layout.position(cursor) - layout.spans[index][0])
            yield from self._typing.measurer.reader.predictions(tokens.ids[:before])

    def unsaved(self, typed: str) -> Steps[measurements.Changes]:
        """What would bring the saved measurements up to this text."""
        layout = self.layout(typed)
        texts = [layout.text]
        if layout.is_long:
            texts += (passage.text for passage in layout.passages)
            texts += (layout.text[s.start : s.end] for s in sections(typed, layout.normalised))
        wanted: set[bytes] = set()
        for text in texts:
            wanted |= self.background.measurer.cache_keys(text, self.space)
            yield None
        held = {key: values for key in wanted if (values := self._cache.get(key)) is not None}
        saved = measurements.read_keys(self._saved)
        new = {key: values for key, values in held.items() if key not in saved}
        return measurements.Changes(self._saved, new, saved - wanted)


class OpenSession:
    """Holds the open draft's session. Another draft's is let go."""

    def __init__(self, state: WorkerState) -> None:
        scorers = state.get(Scorers)
        self.of = lru_cache(1)(
            lambda corpus, saved: DraftSession(scorers.models_of(corpus), corpus, saved)
        )
