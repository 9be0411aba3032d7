"""`cnstudio models`: prepare, list and add."""

from pathlib import Path

from cnstudio.cli.console import ProgressLine, print_row, say
from cnstudio.inference import prepared
from cnstudio.inference.catalogue import Role, catalogue
from cnstudio.jobs.tasks import AddModel, PrepareModels
from cnstudio.jobs.worker import BlockingWorker
from cnstudio.locations import models_folder


def prepare_models() -> int:
    if remaining := prepared.bytes_to_download():
        say(f"Downloading {prepared.megabytes(remaining)} MB. If it is stopped, it resumes.")
    with BlockingWorker() as worker, ProgressLine() as line:
        worker.run(PrepareModels(), line.show)
    say(f"The models are ready in {models_folder()}.")
    return 0


def list_models() -> int:
    print_row(["name", "role", "state", "megabytes", "licence", "source"])
    for spec in catalogue():
        state = prepared.model_state(spec, thorough=True)
        size = spec.prepared_megabytes
        print_row([spec.name, spec.role, state, size, spec.licence, spec.identity])
    for folder in sorted(prepared.added_folder().glob("*")):
        size = prepared.megabytes(sum(file.stat().st_size for file in folder.iterdir()))
        state = prepared.folder_state(folder, thorough=True)
        print_row([folder.name, Role.LANGUAGE, state, size, None, "added"])
    return 0


def add_model(file: Path) -> int:
    with BlockingWorker() as worker, ProgressLine() as line:
        name = worker.run(AddModel(file.absolute()), line.show)
    say(f"Added {name}. Scores against a starter corpus always use the default models.")
    return 0
