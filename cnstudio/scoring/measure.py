"""Running the models on a normalised text, skipping whatever the cache already holds."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cnstudio.corpus.space import Placement, ReferenceSpace
from cnstudio.inference.catalogue import Role
from cnstudio.inference.language_model import Tokens, tokenise
from cnstudio.inference.loaded import Models
from cnstudio.metrics import Floats, dsi
from cnstudio.progress import Progress, Steps
from cnstudio.scoring.cache import Cache, cache_key
from cnstudio.scoring.combine import METHOD
from cnstudio.scoring.guard import Reading, combine_tallies, tally_passage
from cnstudio.text.dsi_sentences import dsi_sentences
from cnstudio.text.passages import passage_spans

_REMEMBERED_PASSAGES = 2048
# Less work than this is over before a report on it could be read.
_REPORTED_SENTENCES = 60
_REPORTED_PASSAGES = 5


@dataclass(frozen=True)
class Passage:
    text: str
    tokens: Tokens


class Measurer:
    """Caches each result before it yields, as a newer edit may drop the run at any yield."""

    def __init__(self, models: Models, cache: Cache, lane: str) -> None:
        self.models = models
        self._cache = cache
        self._lane = lane
        remember = lru_cache(_REMEMBERED_PASSAGES)
        self._fits = remember(lambda text: models.passage_encoder.fits(text))
        self._passage = remember(lambda text: Passage(text, tokenise(models.language, text)))

    def passages(self, text: str) -> list[Passage]:
        return [self._passage(text[start:end]) for start, end in passage_spans(text, self._fits)]

    def dsi(self, text: str) -> Steps[float | None]:
        model = self.models.identities[Role.DSI]
        sentences = Counter(dsi_sentences(text))
        tallies = {sentence: self._cache.get(cache_key(model, sentence)) for sentence in sentences}
        new = [sentence for sentence, tally in tallies.items() if tally is None]
        unfinished: dict[str, Floats] = {}
        for parts in self.models.word_encoder.encode(new):
            for index, vectors, is_last in parts:
                sentence = new[index]
                unfinished[sentence] = unfinished.get(sentence, 0) + dsi.tally(vectors)
                if is_last:
                    tallies[sentence] = tally = unfinished.pop(sentence).astype(np.float32)
                    self._cache.put(cache_key(model, sentence), tally)
            progress = Progress("DSI", parts[-1].sentence, len(new))
            yield progress if len(new) >= _REPORTED_SENTENCES else None
        counted = [
            sentences[sentence] * tally.astype(np.float64)
            for sentence, tally in tallies.items()
            if tally is not None
        ]
        return dsi.mean_pairwise_distance(np.sum(counted, axis=0)) if counted else None

    def placement(
        self, passages: Sequence[Passage], space: ReferenceSpace, own_work: int | None = None
    ) -> Steps[Placement]:
        """P, A and R as token-weighted means over the passages."""

        def place(passage: Passage) -> Steps[Floats]:
            yield from ()  # done in one step
            work = space.work_of(passage.text) if own_work is None else own_work
            return np.array(space.place(self.models.passage_encoder.embed(passage.text), work))

        placed = yield from self._each(
            passages, "Coherence", f"{space.fingerprint} {own_work}", place
        )
        weights = [len(passage.tokens.ids) for passage in passages]
        return Placement(*map(float, np.average(placed, axis=0, weights=weights)))

    def surprisals(self, passage: Passage) -> Steps[Floats]:
        """-ln p of each of the passage's tokens."""
        key = cache_key(self.models.identities[Role.LANGUAGE], passage.text)
        values = self._cache.get(key)
        if values is None:
            values = yield from self.models.reader(self._lane).surprisals(passage.tokens.ids)
            self._cache.put(key, values)
        return values

    def reading(self, passages: Sequence[Passage]) -> Steps[Reading]:
        def tally(passage: Passage) -> Steps[Floats]:
            surprisals = yield from self.surprisals(passage)
            return tally_passage(passage.text, passage.tokens.last_characters, surprisals)

        basis = f"{self.models.identities[Role.LANGUAGE]} {METHOD}"
        return combine_tallies((yield from self._each(passages, "Surprise", basis, tally)))

    def _each(
        self,
        passages: Sequence[Passage],
        activity: str,
        basis: str,
        measure: Callable[[Passage], Steps[Floats]],
    ) -> Steps[list[Floats]]:
        """`basis` names all that a result depends on besides its passage."""
        known: dict[str, Floats] = {}
        new: dict[str, Passage] = {}
        for passage in passages:
            if (cached := self._cache.get(cache_key(basis, passage.text))) is None:
                new[passage.text] = passage
            else:
                known[passage.text] = cached
        for done, passage in enumerate(new.values()):
            yield Progress(activity, done, len(new)) if len(new) >= _REPORTED_PASSAGES else None
            known[passage.text] = yield from measure(passage)
            self._cache.put(cache_key(basis, passage.text), known[passage.text])
        return [known[passage.text] for passage in passages]
