"""A rating model on disk: JSON that a person can read, apart from the vectors."""

import base64
import hashlib
import json
import math
from pathlib import Path

import msgspec
import numpy as np

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_file
from cnstudio.inference.catalogue import SCORING_ROLES
from cnstudio.locations import RESOURCES
from cnstudio.metrics import Floats, cn
from cnstudio.reference.file import HALF, from_blob, to_blob
from cnstudio.scoring.formulas import EARLIER_METHODS, METHOD
from cnstudio.scoring.predicted_rating.lab_model import ALL_TERMS, LabModel
from cnstudio.scoring.predicted_rating.profile import ROLES
from cnstudio.scoring.predicted_rating.story_model import PREDICTORS, StoryModel

RatingModel = StoryModel | LabModel

SUFFIX = ".cnrating"
STARTER_RATING = RESOURCES / "ratings" / f"short-stories{SUFFIX}"
_FORMATS: dict[type[RatingModel], int] = {StoryModel: 1, LabModel: 2}
_LIMIT_MEGABYTES = 50


def model_bytes(model: RatingModel) -> bytes:
    fields = msgspec.to_builtins(model, enc_hook=lambda rows: [to_blob(row, HALF) for row in rows])
    del fields["name"]
    fields = {"format": _FORMATS[type(model)]} | fields
    return f"{json.dumps(fields, indent=1, ensure_ascii=False)}\n".encode()


def read_model(path: Path) -> RatingModel:
    """It is named after its file and the start of that file's checksum, as a corpus is."""
    data = read_file(path, _LIMIT_MEGABYTES)
    try:
        content = json.loads(data)
        if content["format"] > max(_FORMATS.values()):
            raise UserError(f"The rating model {path} is from a newer CN Studio. Update the app.")
        # Of the content, since line ends change in a checkout or an editor.
        digest = hashlib.sha256(json.dumps(content).encode()).hexdigest()
        named = content | {"name": f"{path.stem}@{digest[:12]}"}
        (kind,) = (kind for kind, number in _FORMATS.items() if number == content["format"])
        model: RatingModel = msgspec.convert(named, kind, dec_hook=_vectors)
        if not _is_sound(model):
            raise ValueError("reported as damage")
    except (msgspec.DecodeError, ValueError, LookupError, TypeError, OverflowError, RecursionError):
        raise UserError(f"{path} is not a CN Studio rating model, or is damaged.") from None
    if model.method not in (METHOD, *EARLIER_METHODS):
        raise UserError(
            f"The rating model {path} was fitted under {model.method}, and this is {METHOD}. "
            "Fit it again."
        )
    return model


def _vectors(kind: type, rows: list[str]) -> Floats:
    vectors = np.stack([from_blob(base64.b64decode(row), HALF) for row in rows])
    if len(vectors) <= cn.NEIGHBOURS or not np.allclose(np.linalg.norm(vectors, axis=1), 1, 0.01):
        raise ValueError("reported as damage")
    return vectors


def _is_sound(model: RatingModel) -> bool:
    is_whole, numbers = _lab_parts(model) if isinstance(model, LabModel) else _story_parts(model)
    is_finite = all(map(math.isfinite, [*model.scale, *numbers]))
    return is_whole and is_finite and model.scale[0] < model.scale[1]


def _lab_parts(model: LabModel) -> tuple[bool, list[float]]:
    """Whether its parts go together, and its numbers."""
    numbers = [model.intercept, model.margin, *map(model.terms.__getitem__, ALL_TERMS)]
    is_whole = set(model.models) >= set(ROLES) and model.margin >= 0
    for part in map(model.vectors.__getitem__, ROLES):
        numbers += [part.usual_distance, *part.mean, *part.signed, *part.unsigned]
        is_whole &= len(part.mean) == len(part.signed) == len(part.unsigned) > 0
    return is_whole, numbers


def _story_parts(model: StoryModel) -> tuple[bool, list[float]]:
    formulas = {PREDICTORS[:-1]: model.alone, PREDICTORS: model.among_answers}
    numbers = [model.least_narrative]
    for predictors, formula in formulas.items():
        if formula:
            numbers += [
                formula.intercept,
                formula.margin,
                *map(formula.weights.__getitem__, predictors),
            ]
    has_models = set(model.models) >= set(SCORING_ROLES)
    return has_models and bool(model.among_answers) == bool(model.answers), numbers
