"""A predicted rating for every row of the table."""

from collections import Counter

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.prediction.outcome import FitReport
from cnstudio.analysis.prediction.sample import Sample
from cnstudio.analysis.session import ScoringSession, Work
from cnstudio.files.cells import Cell
from cnstudio.reports import apa
from cnstudio.reports.document import Heading
from cnstudio.scoring.columns import rounded
from cnstudio.scoring.predicted_rating.lab_model import LabModel
from cnstudio.scoring.predicted_rating.lab_testing import CrossValidation
from cnstudio.scoring.predicted_rating.profile import Profile, Profiles

_COLUMNS = ("predicted_rating", "predicted_rating_low", "predicted_rating_high")
_COLUMNS_OF_WORDS = ("rating_basis", "unlike_rated")
_HELD_OUT, _PREDICTED = "held_out", "predicted"


def add_predictions(
    report: FitReport,
    table: Dataset,
    sample: Sample,
    model: LabModel,
    tested: CrossValidation,
    session: ScoringSession,
) -> Work[None]:
    """A rated text gets its cross-validated prediction, so that the whole column is comparable."""
    held_out = zip(tested.predictions.mean(axis=0).tolist(), tested.unlike, strict=True)
    rows: dict[int, list[Cell]] = {
        number: [*limits, _HELD_OUT, unlike]
        for number, (limits, unlike) in zip(
            sample.selection.dataset.row_numbers, held_out, strict=True
        )
    }
    rest = table.keeping([number not in rows for number in table.row_numbers])
    measured = yield from session.profiles(rest.texts, "Measuring the other texts")
    usable, reasons = {}, Counter[str]()
    for number, profile in zip(rest.row_numbers, measured, strict=True):
        if isinstance(profile, Profile) and not model.refusal(profile.words):
            usable[number] = profile
        else:
            reason = str(model.refusal(profile.words) if isinstance(profile, Profile) else profile)
            rows[number] = [None, None, None, reason, ""]
            reasons[reason] += 1
    if usable:
        texts = Profiles.of([*usable.values()])
        found = zip(usable, model.predict(texts).tolist(), model.differences(texts), strict=True)
        rows |= {number: [*limits, _PREDICTED, unlike] for number, limits, unlike in found}
    report.predictions = {
        name: [rounded(rows[number][place]) for number in table.row_numbers]
        for place, name in enumerate((*_COLUMNS, *_COLUMNS_OF_WORDS))
    }

    report.add(Heading("The other texts"))
    added = report.with_predictions(table).columns[len(table.columns) :]
    report.say(
        f"The model predicted a rating for {apa.counted(len(usable), 'further text')}, in the "
        f"column {added[0]}. A rated text has there what a model predicted without its rating."
    )
    if marked := [number for number in usable if rows[number][-1]]:
        report.caution(
            f"Unlike the rated texts, and so best rated by a person: {apa.data_rows(marked)}. The "
            f"column {added[-1]} says how each differs."
        )
    if reasons:
        counts = [f"{count:,} {reason}" for reason, count in reasons.most_common()]
        report.caution(f"Some texts have no prediction: {apa.listed(counts)}.")
