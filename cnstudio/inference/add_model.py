"""Taking a user's own GGUF file into the models folder."""

import shutil
from collections.abc import Generator
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.inference import llama, prepared
from cnstudio.inference.language_model import Reader
from cnstudio.inference.prepare import staging_folder
from cnstudio.progress import Progress, finish


def add_model(file: Path) -> Generator[Progress, None, str]:
    """Copy the model once it has shown that it runs. Returns the name that it is listed under."""
    if not file.is_file():
        raise UserError(f"{file} is not a file.")
    yield Progress(f"Checking {file.name}", 0, 2)
    model = llama.Model(file)
    finish(Reader(model).predictions(model.tokenise("A short trial run.")))
    digest = prepared.file_sha256(file)
    # The checksum keeps two files of one name apart, and makes adding a file twice harmless.
    name = f"{file.stem}-{digest[:8]}"
    yield Progress(f"Copying {file.name}", 1, 2)
    with staging_folder() as staged:
        shutil.copyfile(file, staged / prepared.GGUF_FILE)
        prepared.publish(staged, prepared.added_folder() / name, f"sha256:{digest}")
    return name
