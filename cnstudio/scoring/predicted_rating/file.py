"""A rating model on disk: JSON that a person can read, apart from the answers' vectors."""

import base64
import hashlib
import json
import math
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_file
from cnstudio.inference.catalogue import SCORING_ROLES
from cnstudio.locations import RESOURCES
from cnstudio.metrics import cn
from cnstudio.reference.file import HALF, from_blob, to_blob
from cnstudio.scoring.formulas import METHOD
from cnstudio.scoring.predicted_rating.answers import Answers
from cnstudio.scoring.predicted_rating.model import PREDICTORS, Formula, RatingModel

SUFFIX = ".cnrating"
STARTER_RATING = RESOURCES / "ratings" / f"short-stories{SUFFIX}"
_FORMAT = 1
_LIMIT_MEGABYTES = 50


def model_bytes(model: RatingModel) -> bytes:
    answers = model.answers
    content = {
        "format": _FORMAT,
        "fitted_on": model.fitted_on,
        "models": model.models,
        "method": model.method,
        "scale": model.scale,
        "words": model.words,
        "least_narrative": model.least_narrative,
        "alone": asdict(model.alone),
        "among_answers": model.among_answers and asdict(model.among_answers),
        "answers": answers
        and {
            "name": answers.name,
            "cues": answers.cues,
            "vectors": [base64.b64encode(to_blob(row, HALF)).decode() for row in answers.vectors],
        },
    }
    return f"{json.dumps(content, indent=1, ensure_ascii=False)}\n".encode()


def read_model(path: Path) -> RatingModel:
    """It is named after its file and the start of that file's checksum, as a corpus is."""
    data = read_file(path, _LIMIT_MEGABYTES)
    try:
        content = json.loads(data)
        if content["format"] > _FORMAT:
            raise UserError(f"The rating model {path} is from a newer CN Studio. Update the app.")
        # Of the content, since line ends change in a checkout or an editor.
        digest = hashlib.sha256(json.dumps(content).encode()).hexdigest()
        model = _model(f"{path.stem}@{digest[:12]}", content)
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise UserError(f"{path} is not a CN Studio rating model, or is damaged.") from None
    if model.method != METHOD:
        raise UserError(
            f"The rating model {path} was fitted under {model.method}, and this is {METHOD}. "
            "Fit it again."
        )
    return model


def _model(name: str, content: dict[str, Any]) -> RatingModel:
    lowest, highest = map(_number, content["scale"])
    shortest, longest = map(int, content["words"])
    _require(lowest < highest and shortest <= longest)
    _require(bool(content["among_answers"]) == bool(content["answers"]))
    return RatingModel(
        name,
        str(content["fitted_on"]),
        {role: str(content["models"][role]) for role in SCORING_ROLES},
        str(content["method"]),
        (lowest, highest),
        (shortest, longest),
        _number(content["least_narrative"]),
        _formula(content["alone"], PREDICTORS[:-1]),
        _formula(content["among_answers"], PREDICTORS) if content["answers"] else None,
        _answers(content["answers"]) if content["answers"] else None,
    )


def _formula(content: dict[str, Any], predictors: tuple[str, ...]) -> Formula:
    weights = {name: _number(content["weights"][name]) for name in predictors}
    return Formula(_number(content["intercept"]), weights, abs(_number(content["margin"])))


def _answers(content: dict[str, Any]) -> Answers:
    vectors = np.stack([from_blob(base64.b64decode(row), HALF) for row in content["vectors"]])
    is_unit = np.isclose(np.linalg.norm(vectors, axis=1), 1, atol=0.01)
    _require(len(vectors) > cn.NEIGHBOURS and bool(is_unit.all()))
    return Answers(str(content["name"]), tuple(map(str, content["cues"])), vectors)


def _number(value: Any) -> float:
    _require(math.isfinite(value))
    return float(value)


def _require(holds: bool) -> None:
    if not holds:
        raise ValueError("reported as damage")
