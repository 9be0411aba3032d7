"""A predicted rating for every row of the table."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.prediction.outcome import FitReport
from cnstudio.analysis.prediction.sample import Sample
from cnstudio.analysis.session import ScoringSession, Work
from cnstudio.reports import apa
from cnstudio.reports.document import Heading
from cnstudio.scoring.columns import rounded
from cnstudio.scoring.predicted_rating.features import SENSE_NEEDED
from cnstudio.scoring.predicted_rating.lab_model import LabModel
from cnstudio.scoring.predicted_rating.lab_testing import CrossValidation
from cnstudio.scoring.predicted_rating.profile import Profile, Profiles
from cnstudio.scoring.scores import MIN_WORDS, Unrated

_COLUMNS = ("predicted_rating", "predicted_rating_low", "predicted_rating_high")
_COLUMNS_OF_WORDS = ("rating_basis", "unlike_rated")
_HELD_OUT, _PREDICTED = "held_out", "predicted"


class _Prediction(NamedTuple):
    basis: str  # or why there is none
    limits: Sequence[float | None] = (None, None, None)
    unlike: str = ""


def add_predictions(
    report: FitReport,
    table: Dataset,
    sample: Sample,
    model: LabModel,
    tested: CrossValidation,
    session: ScoringSession,
) -> Work[None]:
    """A rated text gets its cross-validated prediction, so that the whole column is comparable."""
    rated = sample.selection.dataset.row_numbers
    held_out = zip(rated, tested.predictions.mean(axis=0).tolist(), tested.unlike, strict=True)
    found = {n: _Prediction(_HELD_OUT, limits, unlike) for n, limits, unlike in held_out}
    texts = dict(zip(table.row_numbers, table.texts, strict=True))
    rest = yield from _predict({n: texts[n] for n in texts if n not in found}, model, session)
    for number in sample.other_prompts & rest.keys():
        if (each := rest[number]).basis == _PREDICTED:
            rest[number] = each._replace(unlike=", ".join(filter(None, [each.unlike, "prompt"])))
    found |= rest
    rows = [(*each.limits, each.basis, each.unlike) for each in map(found.__getitem__, texts)]
    names = (*_COLUMNS, *_COLUMNS_OF_WORDS)
    report.predictions = {name: [rounded(row[n]) for row in rows] for n, name in enumerate(names)}

    added = report.with_predictions(table).columns[len(table.columns) :]
    bases = Counter(each.basis for each in rest.values())
    report.add(Heading("The other texts"))
    report.say(
        f"The model predicted a rating for {apa.counted(bases.pop(_PREDICTED, 0), 'further text')}"
        f", in the column {added[0]}. For a rated text, that column has its held-out prediction."
    )
    if marked := sorted(number for number, each in rest.items() if each.unlike):
        report.caution(
            f"Unlike the rated texts, and so best rated by a person: {apa.data_rows(marked)}. The "
            f"column {added[-1]} says how each differs."
        )
    if bases:
        counts = [f"{count:,} {why.replace('_', ' ')}" for why, count in bases.most_common()]
        report.caution(f"Texts with no prediction: {apa.listed(counts)}.")


def _predict(
    texts: dict[int, str], model: LabModel, session: ScoringSession
) -> Work[dict[int, _Prediction]]:
    found, usable = {}, {}
    measured = yield from session.profiles([*texts.values()], "Measuring the other texts")
    for number, profile in zip(texts, measured, strict=True):
        if not isinstance(profile, Profile):
            found[number] = _Prediction(str(profile))
        elif refusal := model.refusal(profile.words):
            found[number] = _Prediction(str(refusal))
        else:
            usable[number] = profile
    if usable:
        rows = Profiles.of([*usable.values()])
        predicted = zip(usable, model.predict(rows).tolist(), model.differences(rows), strict=True)
        found |= {n: _Prediction(_PREDICTED, limits, unlike) for n, limits, unlike in predicted}
    # Random words would get the top rating, and need not look unlike the rated texts.
    checked = [number for number, profile in usable.items() if profile.words >= MIN_WORDS]
    senses = (yield from session.senses([texts[n] for n in checked])) if checked else []
    for number, sense in zip(checked, senses, strict=True):
        if sense < SENSE_NEEDED:
            found[number] = _Prediction(str(Unrated.NONSENSE))
    return found
