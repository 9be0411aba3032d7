"""A corpus's constants and norms, from its stored measurements. No model is run."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from sqlite_utils import Database

from cnstudio.corpus.file import HALF, from_blob, read_facts, write_facts
from cnstudio.corpus.norms import Norms
from cnstudio.corpus.space import Placement
from cnstudio.errors import UserError
from cnstudio.inference.loaded import Models
from cnstudio.metrics import ranks
from cnstudio.scoring.cache import MemoryCache
from cnstudio.scoring.calibrate import NORM_LENGTHS, ReferenceText, opening
from cnstudio.scoring.combine import EARNED_SURPRISAL, METHOD, coherence_scores, novelty_scores
from cnstudio.scoring.guard import Reading, combine_tallies, tally_passage
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.scores import RANKED
from cnstudio.text.normalise import TEXT_VERSION

_CEILING_PERCENTILE = 99
_FEWEST_TEXTS_FOR_A_NORM = 20

_Sample = tuple[dict[str, Any], Reading]


def derive_norms(database: Database, texts: Sequence[ReferenceText], models: Models) -> None:
    facts = read_facts(database)
    if (facts["models"], facts["text_version"]) != (models.identities, TEXT_VERSION):
        raise UserError(
            "The corpus was measured with other models or text rules. Measure it again."
        )
    measurer = Measurer(models, MemoryCache(), lane="calibration")
    by_length: dict[int, list[_Sample]] = defaultdict(list)
    whole: dict[int, float] = {}
    for row in database.query("SELECT * FROM samples ORDER BY document, words"):
        reading = _reread(row, texts[row["document"]], measurer)
        by_length[row["words"]].append((row, reading))
        whole[row["document"]] = reading.perplexity  # a document's last sample is all of it
    base = float(np.mean(list(whole.values())))
    ceiling = float(np.percentile(list(whole.values()), _CEILING_PERCENTILE))
    scored = {
        words: _score(by_length[words], base, ceiling)
        for words in NORM_LENGTHS
        if len(by_length[words]) >= _FEWEST_TEXTS_FOR_A_NORM
    }
    norms = Norms(
        {
            name: {words: np.array([row[name] for row in rows]) for words, rows in scored.items()}
            for name in (*RANKED, EARNED_SURPRISAL)
        }
    )
    with database.atomic():
        norms.write(database)
        write_facts(database, perplexity_base=base, perplexity_ceiling=ceiling, method=METHOD)


def _reread(row: dict[str, Any], reference: ReferenceText, measurer: Measurer) -> Reading:
    passages = measurer.passages(opening(reference.text, row["words"]))
    surprisals = from_blob(row["surprisals"], HALF)
    ends = np.cumsum([len(passage.tokens.ids) for passage in passages])
    if ends[-1] != len(surprisals):
        raise UserError(f"'{reference.title}' is not the text that was measured. Measure it again.")
    return combine_tallies(
        [
            tally_passage(passage.text, passage.tokens.last_characters, own)
            for passage, own in zip(passages, np.split(surprisals, ends[:-1]), strict=True)
        ]
    )


def _score(samples: Sequence[_Sample], base: float, ceiling: float) -> list[dict[str, float]]:
    earned = ranks.quantiles(np.array([reading.earned_surprisal for _, reading in samples]))
    rows = []
    for row, reading in samples:
        placed = coherence_scores(Placement(*(row[name] for name in Placement._fields)))
        novelty = novelty_scores(reading, placed["coherence"], base, ceiling, earned)
        rows.append(
            {"dsi": row["dsi"], EARNED_SURPRISAL: reading.earned_surprisal, **placed, **novelty}
        )
    return rows
