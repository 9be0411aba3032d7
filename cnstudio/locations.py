"""Where the user's data, the prepared models and the shipped files are."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent
# A wheel carries resources/ and models/ inside the package; a checkout has them beside it.
_SHIPPED = _PACKAGE if (_PACKAGE / "resources").is_dir() else _PACKAGE.parent

RESOURCES = _SHIPPED / "resources"
BUNDLED_MODELS = _SHIPPED / "models"  # only an offline installer has any
MODEL_CATALOGUE = BUNDLED_MODELS / "catalogue.toml"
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


def corpora_folder() -> Path:
    return home_folder() / "corpora"


def studies_folder() -> Path:
    return home_folder() / "studies"


def study_backups_folder() -> Path:
    return home_folder() / "study-backups"


def batches_folder() -> Path:
    """Holds what an interrupted batch needs to go on."""
    return home_folder() / "batches"


def index_file(corpus: Path) -> Path:
    """A cache, which can be rebuilt from the corpus."""
    return home_folder() / "indexes" / f"{corpus.stem}.hnsw.npz"
