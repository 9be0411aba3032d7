"""For contributors: fit the rating model that ships, from its source table."""

import argparse
import csv
from dataclasses import replace
from pathlib import Path

from cnstudio.cli.console import ProgressLine, run_command
from cnstudio.files.atomic import write_for_user
from cnstudio.inference.loaded import Models
from cnstudio.progress import Progress, Steps, quietly
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.measure import Measurer
from cnstudio.scoring.predicted_rating.examples import measure_example
from cnstudio.scoring.predicted_rating.file import STARTER_RATING, model_bytes
from cnstudio.scoring.predicted_rating.fitting import Example, Fitter

_CREDIT = (
    "179 five-sentence stories on stamp-letter-send, each with the mean of five raters (1 to 5). "
    "Johnson et al. (2023), Behavior Research Methods 55, Study 1."
)


def fit_starter(folder: Path, measurer: Measurer) -> Steps[None]:
    with (folder / "dsi-study1.csv").open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines))
    examples = []
    for done, row in enumerate(rows):
        yield Progress("Measuring", done, len(rows))
        if measured := (yield from quietly(measure_example(measurer, row["Story"]))):
            examples.append(Example(*measured, float(row["StoryRaterMean"]), row["ID"]))
    model = Fitter(_CREDIT, measurer.models.identities).fit(examples)
    answers = model.answers and replace(model.answers, name="stamp-letter-send")
    write_for_user(STARTER_RATING, model_bytes(replace(model, answers=answers)))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds dsi-study1.csv")
    folder = parser.parse_args().data
    with ProgressLine() as line:
        for update in fit_starter(folder, Measurer(Models(), Cache())):
            line.update(update)
    return 0


if __name__ == "__main__":
    raise SystemExit(run_command(main))
