"""For contributors: make a starter corpus, or the rating model that ships, from source tables."""

import argparse
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from cnstudio.cli.console import ProgressLine, run_command
from cnstudio.corpora.build import Plan, carry_out
from cnstudio.corpora.starter_sources import STARTERS, read_rows
from cnstudio.files.atomic import write_for_user
from cnstudio.inference.loaded import Models
from cnstudio.progress import Progress, Steps, quietly
from cnstudio.reference.file import STARTER_FOLDER, SUFFIX
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.predicted_rating.examples import measure_example
from cnstudio.scoring.predicted_rating.features import COVERAGE
from cnstudio.scoring.predicted_rating.file import STARTER_RATING, model_bytes
from cnstudio.scoring.predicted_rating.story_fitting import Example, Fitter, predict_all
from cnstudio.scoring.renew import renew

_CREDIT = (
    "179 five-sentence stories on stamp-letter-send, each with the mean of five raters (1 to 5). "
    "Johnson et al. (2023), Behavior Research Methods 55, Study 1."
)


def _examples(
    rows: Sequence[dict[str, str]], text: str, rating: str, measurer: Measurer
) -> Steps[list[Example]]:
    examples = []
    for done, row in enumerate(rows):
        yield Progress("Measuring", done, len(rows))
        if measured := (yield from quietly(measure_example(measurer, row[text]))):
            examples.append(Example(*measured, float(row[rating]), str(done)))
    return examples


def fit_starter(folder: Path, measurer: Measurer) -> Steps[None]:
    """Its users' raters are not Study 1's, so the interval comes from another panel's ratings."""
    own = read_rows(folder / "dsi-study1.csv")
    examples = yield from _examples(own, "Story", "StoryRaterMean", measurer)
    model = Fitter(_CREDIT, measurer.models.identities).fit(examples)
    rows = [r for r in read_rows(folder / "cue-word-stories.csv") if r["story_author"] == "human"]
    others = yield from _examples(rows, "story_text", "expert_mean_creativity", measurer)
    others = [each for each in others if not model.refusal(each.features)]
    errors = abs(predict_all(model, others)[:, 0] - [each.rating for each in others])
    margin = float(np.quantile(errors, COVERAGE, method="higher"))
    model = replace(
        model,
        alone=replace(model.alone, margin=margin),
        among_answers=model.among_answers and replace(model.among_answers, margin=margin),
        answers=model.answers and replace(model.answers, name="stamp-letter-send"),
    )
    write_for_user(STARTER_RATING, model_bytes(model))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("name", choices=[*STARTERS, "rating"])
    parser.add_argument("data", type=Path, help="the folder that holds the source tables")
    parser.add_argument("--norms-only", action="store_true", help="with no language model run")
    arguments, models = parser.parse_args(), Models()
    if arguments.name == "rating":
        steps = fit_starter(arguments.data, Measurer(models, Cache()))
    else:
        read, description, credit = STARTERS[arguments.name]
        target, documents = STARTER_FOLDER / f"{arguments.name}{SUFFIX}", read(arguments.data)
        facts = {"description": description, "notes": [credit]}
        steps = carry_out(
            Plan(documents, models.identities, facts, keeps_text=False), target, models
        )
        if arguments.norms_only:
            steps = renew(target, documents, Measurer(models, Cache()), {})
    with ProgressLine() as line:
        for update in steps:
            line.update(update)


if __name__ == "__main__":
    raise SystemExit(run_command(main))
