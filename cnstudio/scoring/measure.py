"""Running the models on a normalised text, skipping whatever the cache already holds."""

import copy
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from typing import Self

import numpy as np

from cnstudio.inference.catalogue import Role
from cnstudio.inference.encoders import EncodedPart
from cnstudio.inference.language_model import Predictions, Reader, Tokens, tokenise
from cnstudio.inference.loaded import Models
from cnstudio.inference.side_by_side import in_turn, on_a_core, side_by_side
from cnstudio.metrics import Floats, dsi, unit_rows
from cnstudio.progress import Progress, Steps, quietly
from cnstudio.reference.space import Placement, ReferenceSpace
from cnstudio.scoring.cache import Cache, cache_key
from cnstudio.scoring.formulas import METHOD
from cnstudio.scoring.guard.reading import Reading, combine_tallies, tally_passage
from cnstudio.scoring.guard.style import FLAWS, STOCK, piece_vectors, style_model
from cnstudio.scoring.running_total import RunningTotal
from cnstudio.scoring.stock_states import STOCK_COLUMNS, stock_columns, stock_fingerprint
from cnstudio.text.dsi_sentences import dsi_sentences
from cnstudio.text.memo import Memo
from cnstudio.text.names import with_plain_names
from cnstudio.text.passages import passage_spans
from cnstudio.text.words import Span

_CHARACTERS_IN_A_PASSAGE = 400  # on the short side
# The cache has two entries for a sentence, and seven for a passage.
_CHARACTERS_FOR_AN_ENTRY = 20
_REMEMBERED_VECTORS = 8  # so that a short text is embedded once, for both Δ and its rating
_FEW_TOKENS = 8
_REPORTED_PASSAGES = 5  # fewer are over before a report on them could be read


@dataclass(frozen=True)
class Passage:
    text: str
    tokens: Tokens


class Measurer:
    """Caches each result before it yields, as a newer edit may drop the run at any yield."""

    def __init__(self, models: Models, cache: Cache) -> None:
        self.models = models
        self._cache = cache
        self._is_for_typing = False
        self._fits = Memo(lambda text: models.passage_encoder.fits(text))
        self.passage = Memo(lambda text: Passage(text, _tokens(models, text)))
        self.passage_spans = lru_cache(2)(self._cut)
        self._embed = lru_cache(_REMEMBERED_VECTORS)(
            lambda text: models.passage_encoder.embed(text)
        )
        self._last = dict.fromkeys(("dsi", FLAWS), RunningTotal(Counter(), None))
        # A basis names all that a result depends on besides its sentence or passage.
        self._dsi_basis = models.identities[Role.DSI]
        self._stock_basis = f"{self._dsi_basis} {style_model(STOCK).fingerprint}"

    @cached_property
    def _prediction_basis(self) -> str:
        return f"{self.models.as_run(Role.LANGUAGE)} {stock_fingerprint()}"

    @property
    def _reading_basis(self) -> str:
        return f"{self._prediction_basis} {METHOD}"

    def for_typing(self) -> Self:
        """A copy that shares all that is remembered, but for the model's key-value cache."""
        copied = copy.copy(self)
        copied._is_for_typing = True
        copied._last = dict(self._last)
        return copied

    @property
    def reader(self) -> Reader:
        return self.models.reader(for_typing=self._is_for_typing)

    def _cut(self, text: str) -> list[Span]:
        for memo in (self._fits, self.passage):
            memo.make_room(len(text) // _CHARACTERS_IN_A_PASSAGE)
        self._cache.make_room(len(text) // _CHARACTERS_FOR_AN_ENTRY)
        return passage_spans(text, self._fits)

    def passages(self, text: str) -> list[Passage]:
        return [self.passage(text[start:end]) for start, end in self.passage_spans(text)]

    def unread(self, passages: Sequence[Passage]) -> set[str]:
        """The text of those that the language model has yet to read."""
        texts = {passage.text for passage in passages}
        basis = self._prediction_basis
        return {text for text in texts if self._cache.get(cache_key(basis, text)) is None}

    def reading_if_quick(
        self, passages: Sequence[Passage], edited: Passage
    ) -> list[Steps[Reading]]:
        """The work of reading them, if only a word or so has been typed at the end of `edited`."""
        reader = self.reader  # now, since work on another core would be given an empty one

        def read() -> Steps[Reading]:
            yield from self.predictions(edited, reader)
            return (yield from quietly(self.reading(passages)))

        return [read()] if reader.left_to_read(edited.tokens.ids) <= _FEW_TOKENS else []

    def cache_keys(self, text: str, space: ReferenceSpace) -> set[bytes]:
        """Those under which all the measurements of a text are cached."""
        passages = self.passages(text)
        bases = (self._prediction_basis, _placement_basis(space, None))
        sentences = dsi_sentences(text)
        with_plain = {*sentences, *dsi_sentences(with_plain_names(text))}
        return {
            *(cache_key(self._dsi_basis, each) for each in with_plain),
            *(cache_key(self._stock_basis, each) for each in sentences),
            *(cache_key(basis, each.text) for each in passages for basis in bases),
            *(cache_key(self._reading_basis, *pair) for pair in with_text_before(passages)),
        }

    def dsi(self, text: str) -> Steps[float | None]:
        total = yield from self._total(text, "dsi")
        return None if total is None else dsi.mean_pairwise_distance(total)

    def flaws(self, text: str) -> Steps[float]:
        """BERT takes an uncommon name for a typo, so it reads such a sentence again without."""
        plain = with_plain_names(text)
        total = yield from self._total(plain, "dsi" if plain == text else FLAWS)
        return 0 if total is None else style_model(FLAWS).of(total)

    def renamed_tallies(self, passage: Passage) -> Steps[dict[str, Floats]]:
        """Those that `flaws` needs of a passage, and DSI does not."""
        own, plain = dsi_sentences(passage.text), dsi_sentences(with_plain_names(passage.text))
        return self.dsi_tallies([sentence for sentence in plain if sentence not in own])

    def _total(self, text: str, purpose: str) -> Steps[Floats | None]:
        sentences = dsi_sentences(text)
        self._cache.make_room(4 * len(sentences) + 7 * len(text) // _CHARACTERS_IN_A_PASSAGE)
        last = yield from self._last[purpose].towards(sentences, self.dsi_tallies)
        if last.is_long:  # a long text's own passages are measured between its edits
            self._last[purpose] = last
        return last.total

    def dsi_tallies(self, sentences: Sequence[str]) -> Steps[dict[str, Floats]]:
        """In the order given, without any sentence that has no word piece."""
        return self._from_bert(sentences, self._dsi_basis)

    def stock_by_word(self, sentences: Sequence[str]) -> Steps[dict[str, Floats]]:
        """The same, with how much each word is like part of a cliché."""
        return self._from_bert(sentences, self._stock_basis)

    def _from_bert(self, sentences: Sequence[str], basis: str) -> Steps[dict[str, Floats]]:
        """One reading gives both results, and the vectors themselves are too large to keep."""
        found = {each: self._cache.get(cache_key(basis, each)) for each in sentences}
        new = [sentence for sentence, values in found.items() if values is None]
        unfinished: dict[str, list[tuple[Floats, Floats]]] = defaultdict(list)

        def keep(part: EncodedPart) -> None:
            sentence = new[part.sentence]
            stock = style_model(STOCK).of_each(piece_vectors(part.vectors))
            unfinished[sentence].append((dsi.tally(part.vectors), stock))
            if part.is_last:
                tallies, stocks = zip(*unfinished.pop(sentence), strict=True)
                by_word = self.models.word_encoder.mean_by_word(sentence, np.concatenate(stocks))
                results = {
                    self._dsi_basis: np.sum(tallies, axis=0).astype(np.float32),
                    self._stock_basis: by_word.astype(np.float32),
                }
                for own, values in results.items():
                    self._cache.put(cache_key(own, sentence), values)
                found[sentence] = results[basis]

        if new:
            yield from self.models.word_encoder.encode(new, keep)
        return {sentence: values for sentence, values in found.items() if values is not None}

    def placement(
        self, passages: Sequence[Passage], space: ReferenceSpace, own_work: int | None = None
    ) -> Steps[Placement]:
        """P, A and R as token-weighted means over the passages."""

        def place(text: str) -> Steps[Floats]:
            return np.array(space.place((yield from self.embedding(text)), text, own_work))

        basis = _placement_basis(space, own_work)
        placed = yield from self.each(
            [(each.text,) for each in passages], "Coherence", basis, place
        )
        weights = [len(passage.tokens.ids) for passage in passages]
        return Placement(*map(float, np.average(placed, axis=0, weights=weights)))

    def embedding(self, passage: str) -> Steps[Floats]:
        if self.models.passage_encoder.runs_side_by_side:
            return (yield from on_a_core(partial(self._embed, passage)))
        return self._embed(passage)

    def vector(self, text: str) -> Floats:
        """The token-weighted mean of its passages', at unit length."""
        passages = self.passages(text)
        vectors = [self._embed(passage.text) for passage in passages]
        weights = [len(passage.tokens.ids) for passage in passages]
        return unit_rows(np.average(vectors, axis=0, weights=weights))

    def predictions(self, passage: Passage, reader: Reader | None = None) -> Steps[Predictions]:
        return Predictions((yield from self._read(passage, reader))[:, :-STOCK_COLUMNS])

    def stock_by_token(self, passage: Passage) -> Steps[Floats]:
        return (yield from self._read(passage))[:, -STOCK_COLUMNS:]

    def _read(self, passage: Passage, reader: Reader | None = None) -> Steps[Floats]:
        """One reading gives both results, and the states themselves are too large to keep."""
        key = cache_key(self._prediction_basis, passage.text)
        rows = self._cache.get(key)
        if rows is None:
            if self.models.is_masked:
                found = yield from self.models.masked.predictions(passage.text)
            else:
                found = yield from (reader or self.reader).predictions(passage.tokens.ids)
            self._cache.put(key, rows := np.hstack([found.rows, stock_columns(found)]))
        return rows.reshape(len(passage.tokens.ids), -1)

    def reading(self, passages: Sequence[Passage]) -> Steps[Reading]:
        def tally(text: str, before: str) -> Steps[Floats]:
            passage = self.passage(text)
            surprisals = (yield from self.predictions(passage)).surprisals
            return tally_passage(text, passage.tokens.last_characters, surprisals, before)

        # A passage that another core's reader had read would be read afresh at the next key.
        run = in_turn if self._is_for_typing else side_by_side
        pairs, basis = with_text_before(passages), self._reading_basis
        return combine_tallies((yield from self.each(pairs, "Surprise", basis, tally, run)))

    def each(
        self,
        inputs: Sequence[tuple[str, ...]],
        activity: str,
        basis: str,
        measure: Callable[..., Steps[Floats]],
        run: Callable[[Sequence[Steps[None]]], Steps[object]] = side_by_side,
    ) -> Steps[list[Floats]]:
        """What `measure` gives for each tuple of texts, from the cache where it is there."""
        cached = {texts: self._cache.get(cache_key(basis, *texts)) for texts in inputs}
        known = {texts: values for texts, values in cached.items() if values is not None}
        new = [texts for texts in cached if texts not in known]

        def measure_one(done: int, texts: tuple[str, ...]) -> Steps[None]:
            yield Progress(activity, done, len(new)) if len(new) >= _REPORTED_PASSAGES else None
            known[texts] = yield from measure(*texts)
            self._cache.put(cache_key(basis, *texts), known[texts])

        yield from run([measure_one(*each) for each in enumerate(new)])
        return [known[texts] for texts in inputs]


def with_text_before(passages: Sequence[Passage]) -> list[tuple[str, str]]:
    """Each passage's text, with that of the one before it."""
    texts = [passage.text for passage in passages]
    return list(zip(texts, ["", *texts], strict=False))


def _tokens(models: Models, text: str) -> Tokens:
    return models.masked.tokens(text) if models.is_masked else tokenise(models.language, text)


def _placement_basis(space: ReferenceSpace, own_work: int | None) -> str:
    return f"{space.fingerprint} {own_work}"
