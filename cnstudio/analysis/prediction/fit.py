"""From a table of rated texts to a fitted model and its cross-validated figures."""

from collections.abc import Sequence

import numpy as np

from cnstudio.analysis.bench import Bench, Work
from cnstudio.analysis.cells import fold
from cnstudio.analysis.prediction.job import FitRatingModel
from cnstudio.analysis.prediction.write_up import write_up
from cnstudio.analysis.report import apa
from cnstudio.analysis.report.document import Report
from cnstudio.analysis.requests import Validation
from cnstudio.analysis.stats.correlation import varies
from cnstudio.analysis.validation.selection import select
from cnstudio.corpus.file import DEFAULT_CORPUS
from cnstudio.errors import UserError
from cnstudio.inference.installed import default_identities
from cnstudio.metrics import Floats
from cnstudio.scoring.rating.examples import measure_example
from cnstudio.scoring.rating.file import SUFFIX, model_bytes
from cnstudio.scoring.rating.fitting import FEWEST_TEXTS, FOLDS, Example, Fitter
from cnstudio.scoring.rating.model import Features

MODEL_FILE = f"ratings{SUFFIX}"
_MOST_TEXTS = 3000  # every fold compares each text with all the others

_Measured = tuple[Features, Floats] | None


class ExampleBench(Bench):
    def measured(self, texts: Sequence[str]) -> Work[list[_Measured]]:
        scorer, cache = yield from self._workshop.scorer(DEFAULT_CORPUS, self._lane)

        def measure(text: str) -> Work[_Measured]:
            found = yield from measure_example(scorer.measurer, text)
            cache.trim()
            return found

        return (yield from self._each(texts, f"example {scorer.provenance}", "Measuring", measure))


def fit_to_raters(job: FitRatingModel, bench: ExampleBench) -> Work[Report]:
    if not job.dataset.text_column:
        raise UserError(
            f"The model is fitted to texts. Choose the text column of {job.dataset.name}."
        )
    selection = select(job.dataset, Validation(job.criteria, participant=job.participant))
    dataset, ratings = selection.dataset, selection.frame["criterion"].tolist()
    texts = dataset.texts
    authors = selection.frame["participant"].tolist() if job.participant else [*map(fold, texts)]
    _check_enough(authors)
    examples, left_out = [], []
    for place, measured in enumerate((yield from bench.measured(texts))):
        if measured and measured[0].makes_sense:
            examples.append(Example(*measured, ratings[place], authors[place]))
        else:
            left_out.append(dataset.row_numbers[place])
    _check_enough([each.author for each in examples])
    if not varies(np.array([each.rating for each in examples])):
        raise UserError("The texts that can be scored all have the same rating.")

    size = f"{apa.counted(len(examples), 'text')} of {dataset.name}"
    fitter = Fitter(
        f"{size}, rated by {selection.criterion}.", default_identities(), job.uses_answers
    )
    held_out = yield from fitter.cross_validate(examples)
    model = fitter.fit(examples)
    report = Report("Rating model", f"{size}.", attachments={MODEL_FILE: model_bytes(model)})
    for caution in selection.cautions:
        report.caution(caution)
    if left_out:
        report.caution(
            "Left out as too short, in another language or partly nonsense: "
            f"data row{'s' * bool(left_out[1:])} {apa.listed(left_out, 20)}."
        )
    write_up(report, model, examples, held_out, selection.criterion)
    return report


def _check_enough(authors: Sequence[str]) -> None:
    if not FEWEST_TEXTS <= len(authors) <= _MOST_TEXTS:
        raise UserError(
            f"A model needs from {FEWEST_TEXTS} to {_MOST_TEXTS:,} rated texts that can be scored, "
            f"and there are {len(authors):,}."
        )
    if len(set(authors)) < FOLDS:
        raise UserError(f"Cross-validation needs texts from at least {FOLDS} participants.")
