"""Running the models for an analysis. All that it measures stays in memory."""

import hashlib
from collections.abc import Callable, Generator, Sequence
from typing import TYPE_CHECKING, Any, TypeVar

import numpy as np

from cnstudio.analysis.dataset import Dataset
from cnstudio.batch.loop import Measured, provenance_key
from cnstudio.corpora.listing import OWN_CORPUS
from cnstudio.errors import UserError
from cnstudio.files.cells import Cell
from cnstudio.inference.cores import usable_cores
from cnstudio.inference.side_by_side import counting
from cnstudio.metrics import Floats, unit_rows
from cnstudio.progress import Progress
from cnstudio.reference.file import DEFAULT_CORPUS
from cnstudio.scoring.columns import (
    LEADING_COLUMNS,
    PROVENANCE_COLUMNS,
    provenance_cells,
    rounded,
    score_cells,
)
from cnstudio.scoring.scores import MAX_CHARACTERS, Provenance, Scores, Status
from cnstudio.text.normalise import normalise
from cnstudio.text.words import count_words

if TYPE_CHECKING:
    from cnstudio.scoring.predicted_rating.profile import Profile
    from cnstudio.scoring.scorers import Scorers

T = TypeVar("T")
Work = Generator[object, None, T]
Memory = dict[bytes, Any]  # the window keeps it, to spare a later analysis the work
_TEXTS_FOR_A_CORE = 8  # in a group; a stop loses the group in hand


class ScoringSession:
    def __init__(self, scorers: "Scorers", memory: Memory) -> None:
        self._scorers = scorers
        self._memory = memory

    def scored(self, dataset: Dataset, corpus: str | None) -> Work[Dataset]:
        """With the columns that `cnstudio score` would add. Without a corpus, DSI alone."""
        scores = yield from self.scores(dataset.texts, corpus, "Scoring")
        rows = [{"rating_basis": rounded(each.rating_basis), **_cells(each)} for each in scores]
        return dataset.adding({name: [row[name] for row in rows] for name in rows[0]})

    def completed(self, dataset: Dataset) -> Work[Dataset]:
        """A study's texts that await their scores get them, as its protocol froze."""
        waiting = [row for row, status in enumerate(dataset.statuses()) if status == "not_scored"]
        if not (dataset.frozen and waiting):
            return dataset
        corpus, texts = (yield from self.corpus_behind(dataset.frozen)), dataset.texts
        scores = yield from self.scores([texts[row] for row in waiting], corpus, "Scoring")
        return dataset.filling(dict(zip(waiting, map(_cells, scores), strict=True)))

    def scores(self, texts: Sequence[str], corpus: str | None, activity: str) -> Work[list[Scores]]:
        basis = yield from self._provenance(corpus)
        scorer = yield from self._scorers.scorer(corpus)

        def score(text: str) -> Work[Scores]:
            return scorer.afresh().steps(text)

        return (yield from self._each(texts, "scores", basis, activity, score))

    def profiles(self, texts: Sequence[str], activity: str) -> Work[list["Profile | Status"]]:
        """What a rating model sees of each text, or why it sees nothing."""
        from cnstudio.scoring.predicted_rating.profiling import measure_profile

        scorer = yield from self._scorers.scorer(None)

        def measure(text: str) -> Work["Profile | Status"]:
            return measure_profile(scorer.afresh().measurer, text)

        return (yield from self._each(texts, "profile", scorer.provenance, activity, measure))

    def senses(self, texts: Sequence[str]) -> Work[list[float]]:
        """Of texts that have a profile. Only the language model reads them."""
        scorer = yield from self._scorers.scorer(DEFAULT_CORPUS)

        def read(typed: str) -> Work[float]:
            measurer = scorer.afresh().measurer
            return (yield from measurer.reading(measurer.passages(normalise(typed).text))).sense

        return (yield from self._each(texts, "sense", scorer.provenance, "Checking", read))

    def centroid_distances(self, texts: Sequence[str], corpus: str) -> Work[Floats]:
        """The cosine distance to the corpus's mean vector, over passages weighted as for Δ."""
        basis = yield from self._provenance(corpus)
        scorer = yield from self._scorers.scorer(corpus)
        centroid = unit_rows(self._scorers.corpus(corpus).contents.vectors.mean(axis=0))

        def distance(typed: str) -> Work[float]:
            text = normalise(typed).text if len(typed) <= MAX_CHARACTERS else ""
            if not count_words(text):
                return float("nan")
            passages, cosines = scorer.measurer.passages(text), []
            for passage in passages:
                cosines.append(
                    scorer.measurer.models.passage_encoder.embed(passage.text) @ centroid
                )
                yield None
            return 1 - float(np.average(cosines, weights=[len(p.tokens.ids) for p in passages]))

        return np.array((yield from self._each(texts, "centroid", basis, "Baselines", distance)))

    def corpus_to_score_with(self, dataset: Dataset, chosen: str | None) -> Work[str | None]:
        """None if the table's own scores will do: it has some, and no others are asked for."""
        own = dataset.provenance() or dataset.frozen
        if own and (chosen is None or (yield from self._provenance(chosen)) == own):
            return None
        return chosen or DEFAULT_CORPUS

    def corpus_behind(self, scored_with: Provenance | None) -> Work[str | None]:
        """The corpus that gave a table's scores, which any further ones must come from too."""
        if scored_with is None:
            raise UserError("The table does not say which models and corpus gave its scores.")
        name = scored_with.corpus.rpartition("@")[0] or None
        if name == OWN_CORPUS or (yield from self._provenance(name)) != scored_with:
            raise UserError(
                f"These texts are scored with {scored_with.corpus or scored_with.models} "
                f"({scored_with.method}), and this computer does not have that very version. "
                "Score them all again: a study on its Data tab or with `cnstudio study score "
                "--again`, and a table with `cnstudio score`."
            )
        return name

    def _provenance(self, corpus: str | None) -> Work[Provenance]:
        if corpus and corpus.casefold() == OWN_CORPUS:
            raise UserError(f"Run `cnstudio score --corpus {OWN_CORPUS}`, and analyse its table.")
        scorer = yield from self._scorers.scorer(corpus)
        return scorer.provenance

    def _each(
        self,
        texts: Sequence[str],
        kind: str,
        basis: Provenance,
        activity: str,
        measure: Callable[[str], Work[T]],
    ) -> Work[list[T]]:
        prefix = f"{kind} {provenance_key(basis)} "
        keys = [hashlib.sha256((prefix + text).encode(errors="replace")).digest() for text in texts]
        by_key = dict(zip(keys, texts, strict=True))
        wanted = [key for key in by_key if key not in self._memory]
        size, known = _TEXTS_FOR_A_CORE * usable_cores(), len(by_key) - len(wanted)
        for start in range(0, len(wanted), size):
            group = wanted[start : start + size]
            begun = Progress(activity, known + start, len(by_key))
            found = yield from counting([measure(by_key[key]) for key in group], begun)
            for key, value in zip(group, found, strict=True):
                self._memory[key] = value
                yield Measured(key, value)
        return [self._memory[key] for key in keys]


def _cells(scores: Scores) -> dict[str, Cell]:
    cells = [*score_cells(scores), *provenance_cells(scores)]
    return dict(zip((*LEADING_COLUMNS, *PROVENANCE_COLUMNS), cells, strict=True))
