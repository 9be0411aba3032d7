"""Where the user's data, the prepared models and the shipped files are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries resources/ and models/ inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _SHIPPED / "resources"
MODEL_CATALOGUE = _SHIPPED / "models" / "catalogue.toml"
SAMPLE_STORY = RESOURCES / "sample-story.txt"


def _folder(variable: str, default_name: str) -> Path:
    chosen = os.environ.get(variable)
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("cnstudio", appauthor=False) / default_name


def home_folder() -> Path:
    return _folder("CNSTUDIO_HOME", "home")


def models_folder() -> Path:
    return _folder("CNSTUDIO_MODELS", "models")


def index_folder() -> Path:
    """Holds only what can be rebuilt from the corpora."""
    return home_folder() / "indexes"
