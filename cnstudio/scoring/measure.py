"""Running the models on a normalised text, skipping whatever the cache already holds."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from cnstudio.corpus.space import Placement, ReferenceSpace
from cnstudio.inference.catalogue import Role
from cnstudio.inference.language_model import Tokens, tokenise
from cnstudio.inference.loaded import Models
from cnstudio.metrics import Floats, dsi
from cnstudio.progress import Steps
from cnstudio.scoring.cache import Cache, cache_key
from cnstudio.scoring.combine import METHOD
from cnstudio.scoring.guard import Reading, combine_tallies, tally_passage
from cnstudio.text.dsi_sentences import dsi_sentences
from cnstudio.text.passages import passage_spans

_REMEMBERED_PASSAGES = 2048


@dataclass(frozen=True)
class Passage:
    text: str
    tokens: Tokens


class Measurer:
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
        totals: dict[str, Floats] = {}
        for parts in self.models.word_encoder.encode(new):
            for index, vectors, is_last in parts:
                sentence = new[index]
                totals[sentence] = totals.get(sentence, 0) + dsi.tally(vectors)
                if is_last:  # cached at once, as a newer edit may drop this run at any yield
                    tallies[sentence] = tally = totals.pop(sentence).astype(np.float32)
                    self._cache.put(cache_key(model, sentence), tally)
            yield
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
        placements = []
        for passage in passages:
            work = space.work_of(passage.text) if own_work is None else own_work
            key = cache_key(space.fingerprint, str(work), passage.text)
            placed = self._cache.get(key)
            if placed is None:
                placed = np.array(
                    space.place(self.models.passage_encoder.embed(passage.text), work)
                )
                self._cache.put(key, placed)
                yield
            placements.append(placed)
        weights = [len(passage.tokens.ids) for passage in passages]
        return Placement(*map(float, np.average(placements, axis=0, weights=weights)))

    def surprisals(self, passage: Passage) -> Steps[Floats]:
        """-ln p of each of the passage's tokens."""
        key = cache_key(self.models.identities[Role.LANGUAGE], passage.text)
        values = self._cache.get(key)
        if values is None:
            values = yield from self.models.reader(self._lane).surprisals(passage.tokens.ids)
            self._cache.put(key, values)
            yield
        return values

    def reading(self, passages: Sequence[Passage]) -> Steps[Reading]:
        tallies = []
        for passage in passages:
            key = cache_key(self.models.identities[Role.LANGUAGE], METHOD, passage.text)
            tally = self._cache.get(key)
            if tally is None:
                surprisals = yield from self.surprisals(passage)
                tally = tally_passage(passage.text, passage.tokens.last_characters, surprisals)
                self._cache.put(key, tally)
            tallies.append(tally)
        return combine_tallies(tallies)
