"""`cnstudio models`: prepare, list, add, use and remove."""

from cnstudio.cli.console import ProgressLine, print_row, say
from cnstudio.corpora.listing import check_unneeded, measured_otherwise
from cnstudio.errors import UserError
from cnstudio.inference import installed, prepared
from cnstudio.inference.catalogue import scoring_models, standard_models
from cnstudio.inference.jobs import AddModels, PrepareModels
from cnstudio.locations import models_folder
from cnstudio.worker.messages import JobCrashedError
from cnstudio.worker.supervisor import BlockingWorker


def prepare_models(every: bool) -> None:
    specs = standard_models() if every else scoring_models()
    if remaining := prepared.bytes_to_download(specs):
        say(f"Downloading {prepared.megabytes(remaining)} MB. If it is stopped, it resumes.")
    with BlockingWorker() as worker, ProgressLine() as line:
        worker.run(PrepareModels(specs), line.update)
    say(f"The models are ready in {models_folder()}.")


def list_models() -> None:
    print_row(
        ["name", "role", "state", "megabytes", "licence", "source", "memory_megabytes", "chosen"]
    )
    chosen = installed.chosen_identities().values()
    for model in installed.installed_models():
        state, is_chosen = model.state(thorough=True), "yes" if model.identity in chosen else ""
        facts = (model.megabytes, model.licence, model.identity, model.memory_megabytes)
        print_row([model.name, model.role, state, *facts, is_chosen])


def add_models(source: str, prefix: str | None, masked: bool) -> None:
    job = AddModels(source, prefix, masked)
    with BlockingWorker() as worker, ProgressLine() as line:
        try:
            names = worker.run(job, line.update)
        except JobCrashedError:
            raise UserError(job.crash_message) from None
    for model in map(installed.named_model, names):
        wants = f" Texts get the prefix '{model.prefix}'." if model.prefix else ""
        choice = "" if model.spec else f" To choose it: cnstudio models use {model.name}"
        memory = f"It needs about {model.memory_megabytes:,} MB of memory."
        say(f"Added {model.name}. {memory}{wants}{choice}")


def use_model(name: str) -> None:
    model = installed.named_model(name)
    installed.choose_model(model)
    say(f"New corpora are now measured with {model.title}. Finished ones keep their own models.")
    for summary in measured_otherwise():
        say(f'To change one over: cnstudio corpus recalibrate "{summary.name}"')


def remove_model(name: str) -> None:
    model = installed.named_model(name)
    if not model.spec:
        check_unneeded(model)
    installed.remove_model(model)
    say(f"Removed {model.name}.")
