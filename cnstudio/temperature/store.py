"""The experiments that have been run, which the window and the command line share."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from datetime import UTC, datetime

import msgspec
from sqlite_utils import Database

from cnstudio.errors import UserError, explaining
from cnstudio.locations import home_folder
from cnstudio.scoring.scores import scores_from_json, scores_to_json
from cnstudio.store.database import Format, using_database
from cnstudio.temperature.sweep import Sample, SampleKey, Sweep

_TITLE_CHARACTERS = 40

_FORMAT = Format(
    "file of experiments",
    "experiments",
    "Restore it from a backup, or rename it to begin a new one.",
)


@_FORMAT.migration
def create_experiments(database: Database) -> None:
    experiments = {"id": int, "begun": str, "model_title": str, "sweep": str}
    database.table("experiments").create(experiments, pk="id")
    key = {"experiment": int, "stage": int, "temperature": float, "round": int}
    database.table("samples").create(
        {**key, "seed": int, "text": str, "tokens": int, "ended": int, "scores": str},
        pk=tuple(key),
        foreign_keys=[("experiment", "experiments", "id")],
    )


@_FORMAT.migration
def record_graphics_card(database: Database) -> None:
    database.table("samples").add_column("on_gpu", int)  # NULL where it was not recorded


@dataclass
class Experiment:
    sweep: Sweep
    model_title: str
    id: int | None = None  # None until it has a sample, and for one that is not kept
    samples: dict[SampleKey, Sample] = field(default_factory=dict)
    is_kept: bool = True

    @property
    def title(self) -> str:
        words = " ".join(self.sweep.prompt.split())
        if len(words) > _TITLE_CHARACTERS:
            ending, opening = words[-_TITLE_CHARACTERS:], words[:_TITLE_CHARACTERS]
            words = f"…{ending}" if self.sweep.continues else f"{opening}…"
        return f"{words} · {self.model_title}"

    @property
    def is_finished(self) -> bool:
        return len(self.samples) >= self.sweep.size()

    def add(self, sample: Sample) -> None:
        made_with = {each.scores.provenance for each in (sample, *self.samples.values())}
        if len(made_with - {None}) > 1:
            raise UserError(
                "The corpus or the method has changed since this experiment began. Run a new one."
            )
        if self.is_kept:
            self._store(sample)
        self.samples[sample.key] = sample

    def refine(self, temperatures: tuple[float, ...]) -> None:
        self.sweep = replace(self.sweep, refinements=(*self.sweep.refinements, temperatures))

    def _store(self, sample: Sample) -> None:
        with _experiments() as database:
            table, sweep = database.table("experiments"), json.dumps(asdict(self.sweep))
            if (number := self.id) is None:
                begun = datetime.now(UTC).isoformat(timespec="seconds")
                number = table.insert({"begun": begun, "model_title": self.model_title}).last_pk
            assert isinstance(number, int)
            database.execute("UPDATE experiments SET sweep = ? WHERE id = ?", [sweep, number])
            database.execute(
                "REPLACE INTO samples VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                [
                    number,
                    *sample.key,
                    sample.seed,
                    sample.text,
                    sample.tokens,
                    sample.ended,
                    scores_to_json(sample.scores),
                    sample.on_gpu,
                ],
            )
        self.id = number


def list_experiments() -> list[Experiment]:
    """The latest first, without their samples."""
    with _experiments() as database:
        rows = database.execute("SELECT sweep, model_title, id FROM experiments ORDER BY id DESC")
        return [
            Experiment(msgspec.convert(json.loads(sweep), Sweep), title, number)
            for sweep, title, number in rows
        ]


def with_samples(experiment: Experiment) -> Experiment:
    samples = {}
    with _experiments() as database:
        for row in database.table("samples").rows_where("experiment = ?", [experiment.id]):
            if scores := scores_from_json(row["scores"]):
                key = SampleKey(*(row[name] for name in SampleKey._fields))
                written = row["seed"], row["text"], row["tokens"], bool(row["ended"])
                samples[key] = Sample(key, *written, scores, bool(row["on_gpu"]))
    return replace(experiment, samples=samples)


def delete_experiment(experiment: Experiment) -> None:
    with _experiments() as database:
        database.execute("DELETE FROM samples WHERE experiment = ?", [experiment.id])
        database.execute("DELETE FROM experiments WHERE id = ?", [experiment.id])


@contextmanager
def _experiments() -> Iterator[Database]:
    file = home_folder() / "experiments.sqlite"
    with explaining(f"Could not use the experiments in {file}"):
        if not file.exists():
            file.parent.mkdir(parents=True, exist_ok=True)
            file.touch(0o600)  # a prompt may be a piece of a manuscript
    with using_database(file, _FORMAT) as database:
        try:
            yield database
        except msgspec.ValidationError:
            raise _FORMAT.damaged(file) from None
