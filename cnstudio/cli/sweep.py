"""`cnstudio sweep`: a row of scores for each text sampled at each temperature."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from cnstudio.cli.console import ProgressLine, print_table, say
from cnstudio.files.atomic import write_for_user
from cnstudio.files.documents import read_document
from cnstudio.files.export import check_exportable, check_writable
from cnstudio.inference import installed, prepared
from cnstudio.inference.catalogue import Role, default_model
from cnstudio.inference.jobs import PrepareModels
from cnstudio.metrics.sampling import Cuts
from cnstudio.progress import Progress
from cnstudio.scoring.jobs import GetReady, Scoring
from cnstudio.scoring.scores import Provenance
from cnstudio.temperature import summary
from cnstudio.temperature.curve import Curve
from cnstudio.temperature.export import export_samples, figure_file, is_figure
from cnstudio.temperature.jobs import RunSweep
from cnstudio.temperature.store import Experiment, list_experiments, with_samples
from cnstudio.temperature.sweep import Sample, Sweep, draft_ending, parse_temperatures
from cnstudio.worker.supervisor import BlockingWorker


def sweep(
    prompt: str,
    continues: bool,
    model: str | None,
    temperatures: str,
    top_k: int,
    top_p: float,
    min_p: float,
    refine: bool,
    output: list[Path],
    corpus: str,
    **numbers: Any,
) -> None:
    writer = installed.named_generator(model or default_model(Role.GENERATOR).name)
    if continues:
        prompt = draft_ending(read_document(Path(prompt)))
    else:
        prompt = prompt.encode(errors="replace").decode()
    parsed, cuts = parse_temperatures(temperatures), Cuts(top_k, top_p, min_p)
    settings = Sweep(prompt, writer.identity, continues, corpus, parsed, cuts=cuts, **numbers)
    for path in output:
        if is_figure(path):
            check_writable(path)
        else:
            check_exportable(path, [])

    with BlockingWorker() as worker, ProgressLine() as line:
        provenance = worker.run(GetReady(Scoring(corpus)))
        if writer.spec and writer.state() is not prepared.State.READY:
            size = prepared.megabytes(prepared.remaining_bytes(writer.spec))
            say(f"Downloading {writer.title} ({size} MB). If it is stopped, it resumes.")
            worker.run(PrepareModels((writer.spec,)), line.update)
        experiment = _earlier_run(settings, provenance, refine) or Experiment(
            settings, writer.title
        )

        def keep(update: Sample | Progress) -> None:
            if isinstance(update, Sample):
                experiment.add(update)
                update = Progress("Sampling", len(experiment.samples), experiment.sweep.size())
            line.update(update)

        def run() -> None:
            done = frozenset(experiment.samples)
            worker.run(RunSweep(experiment.sweep, done, forecasts=True), keep)

        run()
        if refine and not experiment.sweep.refinements:
            if not (near := Curve(experiment.samples.values()).near_the_peak()):
                say("There is no peak to refine.")
            else:
                experiment.refine(near)
                run()

    for path in output:
        if is_figure(path):
            write_for_user(path, figure_file(path, [experiment]))
        else:
            export_samples(path, [experiment])
    if all(map(is_figure, output)):
        print_table(summary.COLUMNS, summary.sample_rows(experiment))
    curve = Curve(experiment.samples.values())
    say(summary.best_temperature(curve), summary.papers_claim(curve), summary.unscored_note(curve))


def _earlier_run(settings: Sweep, provenance: Provenance, refine: bool) -> Experiment | None:
    """One with these very settings and models, which gives the same texts, to go on from."""
    for listed in list_experiments():
        stages = len(listed.sweep.refinements)
        if replace(listed.sweep, refinements=()) == settings and stages <= refine:
            experiment = with_samples(listed)
            if all(
                each.scores.provenance in (None, provenance) for each in experiment.samples.values()
            ):
                return experiment
    return None
