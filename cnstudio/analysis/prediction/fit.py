"""From a table with some rated texts to a model, its report, and ratings for the rest."""

from cnstudio.analysis.dataset import Dataset
from cnstudio.analysis.prediction import breakdowns, filling, write_up
from cnstudio.analysis.prediction.growth import add_growth
from cnstudio.analysis.prediction.outcome import MODEL_FILE, FitReport
from cnstudio.analysis.prediction.sample import Sample, measure_sample
from cnstudio.analysis.requests import FEWEST_RATED, RatingFit
from cnstudio.analysis.session import ScoringSession, Work
from cnstudio.errors import UserError
from cnstudio.inference.installed import default_identities
from cnstudio.reports import apa
from cnstudio.scoring.predicted_rating.file import model_bytes
from cnstudio.scoring.predicted_rating.lab_fitting import Fit
from cnstudio.scoring.predicted_rating.lab_model import LabModel
from cnstudio.scoring.predicted_rating.lab_testing import cross_validate, hold_out_prompts

_MOST_FOR_ONE_TEXT = 0.4  # of the weights; among 30 ordinary texts the weightiest has about 0.2


def fit_to_raters(table: Dataset, request: RatingFit, session: ScoringSession) -> Work[FitReport]:
    sample = yield from measure_sample(table, request, session)
    size = f"{apa.counted(len(sample.rated.ratings), 'rated text')} of {table.name}"
    model = _model(sample, f"{size}. It predicts {sample.selection.criterion}.")
    tested = yield from cross_validate(sample.rated)

    report = FitReport("Rating model", f"{size}.")
    report.attachments = {
        MODEL_FILE: model_bytes(model),
        "held-out-predictions.csv": write_up.held_out_file(sample, tested),
    }
    write_up.add_findings(report, sample, tested)
    add_growth(report, sample, tested)
    write_up.add_agreement(report, sample, tested)
    if (prompts := sample.labels("prompt")) is not None:
        others = yield from hold_out_prompts(sample.rated, prompts, FEWEST_RATED)
        breakdowns.add_prompts(report, sample, prompts, tested, others)
    if (groups := sample.labels("group")) is not None:
        breakdowns.add_groups(report, sample, groups, tested)
    if request.predicts:
        yield from filling.add_predictions(report, table, sample, model, tested, session)
    write_up.add_methods(report, sample, model, tested)
    return report


def _model(sample: Sample, fitted_on: str) -> LabModel:
    fit = Fit(sample.rated)
    place, share = fit.weightiest()
    if share > _MOST_FOR_ONE_TEXT:
        raise UserError(
            f"The rating in data row {sample.selection.dataset.row_numbers[place]} is so far from "
            "the others that the model would be little more than a description of that text. "
            "Check the rating, or rate more texts."
        )
    return fit.model(fitted_on, default_identities())
