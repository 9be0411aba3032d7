"""A corpus's constants and norms, from its stored measurements. No model is run."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from cnstudio.errors import UserError
from cnstudio.metrics import Floats, ranks
from cnstudio.progress import Progress, Steps
from cnstudio.reference.documents import Document
from cnstudio.reference.file import HALF, from_blob, write_facts
from cnstudio.reference.norms import Norms
from cnstudio.reference.space import Placement
from cnstudio.scoring.formulas import METHOD, coherence_scores, guarded_scores, published_scores
from cnstudio.scoring.guard.reading import Reading, combine_tallies, tally_passage
from cnstudio.scoring.measure import Measurer, with_text_before
from cnstudio.scoring.openings import NORM_LENGTHS, opening
from cnstudio.scoring.scores import EARNED_SURPRISE, OF_THE_GUARD, RANKED, RARE_SHARE

if TYPE_CHECKING:
    from sqlite_utils import Database

_CEILING_PERCENTILE = 99
_FEWEST_TEXTS_FOR_A_NORM = 20
_RESAMPLES = 1000
_SAMPLES_IN_A_STEP = 100

_Sample = tuple[dict[str, Any], Reading]


def derive_norms(
    database: "Database", documents: Sequence[Document], measurer: Measurer
) -> Steps[None]:
    by_length: dict[int, list[_Sample]] = defaultdict(list)
    whole: dict[int, float] = {}
    samples = list(database.query("SELECT * FROM samples ORDER BY document, words"))
    for done, row in enumerate(samples):
        if done % _SAMPLES_IN_A_STEP == 0:
            yield Progress("Deriving norms", done, len(samples))
        reading = reread(row, documents[row["document"]], measurer)
        by_length[row["words"]].append((row, reading))
        whole[row["document"]] = reading.perplexity  # a document's last sample is all of it
    perplexities = np.array(list(whole.values()))
    base, ceiling = map(float, _constants(perplexities))
    if not ceiling > base:
        raise UserError(
            "A few documents are so unlike prose that the mean perplexity lies above the 99th "
            "percentile, and surprise has no scale. Remove them, and build the corpus again."
        )
    resampled = np.random.default_rng(0).choice(perplexities, (_RESAMPLES, len(perplexities)))
    base_interval, ceiling_interval = np.percentile(_constants(resampled), [2.5, 97.5], axis=1).T
    scored = {
        words: _score(by_length[words], base, ceiling)
        for words in NORM_LENGTHS
        if len(by_length[words]) >= _FEWEST_TEXTS_FOR_A_NORM
    }
    norms = Norms(
        {
            name: {words: np.array([row[name] for row in rows]) for words, rows in scored.items()}
            for name in (*RANKED, EARNED_SURPRISE, RARE_SHARE)
            if not (measurer.models.is_masked and name in OF_THE_GUARD)
        }
    )
    with database.atomic():
        norms.write(database)
        write_facts(
            database,
            perplexity_base=base,
            perplexity_ceiling=ceiling,
            base_interval=base_interval.tolist(),
            ceiling_interval=ceiling_interval.tolist(),
            method=METHOD,
        )


def _constants(perplexities: Floats) -> Floats:
    """The base and the ceiling, along the last axis."""
    ceiling = np.percentile(perplexities, _CEILING_PERCENTILE, axis=-1)
    return np.array([perplexities.mean(axis=-1), ceiling])


def reread(row: dict[str, Any], reference: Document, measurer: Measurer) -> Reading:
    return combine_tallies(
        [tally_passage(*each) for each in stored_passages(row, reference, measurer)]
    )


def stored_passages(
    row: dict[str, Any], reference: Document, measurer: Measurer
) -> list[tuple[str, NDArray[np.int64], Floats, str]]:
    """Each one's text, its tokens' ends and their surprisals, and the text before it."""
    passages = measurer.passages(opening(reference.text, row["words"]))
    surprisals = from_blob(row["surprisals"], HALF)
    ends = np.cumsum([len(passage.tokens.ids) for passage in passages])
    if ends[-1] != len(surprisals):
        raise UserError(f"'{reference.title}' is not the text that was measured. Measure it again.")
    parts = zip(passages, with_text_before(passages), np.split(surprisals, ends[:-1]), strict=True)
    return [
        (text, passage.tokens.last_characters, own, before)
        for passage, (text, before), own in parts
    ]


def _score(samples: Sequence[_Sample], base: float, ceiling: float) -> list[dict[str, float]]:
    earned = [reading.earned_surprise(row["flaws"]) for row, reading in samples]
    norm = ranks.quantiles(np.array(earned))
    rows = []
    for (row, reading), own in zip(samples, earned, strict=True):
        placed = coherence_scores(Placement(*(row[name] for name in Placement._fields)))
        rows.append(
            {"dsi": row["dsi"], EARNED_SURPRISE: own, RARE_SHARE: reading.rare_share}
            | placed
            | published_scores(reading, placed["coherence"], base, ceiling)
            | guarded_scores(reading, row["flaws"], norm)
        )
    return rows
