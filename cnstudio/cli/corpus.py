"""`cnstudio corpus`: make, change, share and remove reference corpora."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from cnstudio.cli.console import ProgressLine, print_row, say
from cnstudio.corpora import listing
from cnstudio.corpora.browsing import Period
from cnstudio.corpora.jobs import BuildCorpus, ExportCorpus, FollowOverTime, ImportCorpus
from cnstudio.corpora.recipe import Recipe, Sources
from cnstudio.errors import UserError
from cnstudio.files.documents import read_document
from cnstudio.scoring.columns import rounded
from cnstudio.worker.messages import Job
from cnstudio.worker.supervisor import BlockingWorker


def build(name: str, files: Sequence[Path], **columns: str | None) -> int:
    return _make(BuildCorpus(Recipe(name, Sources(tuple(files), **columns))))


def add(name: str, files: Sequence[Path], **columns: str | None) -> int:
    return _make(BuildCorpus(Recipe(name, Sources(tuple(files), **columns), base=name)))


def restrict(name: str, new_name: str, first: str, last: str) -> int:
    if not (first or last):
        raise UserError("Give the period with --from, --to or both.")
    listing.check_new_name(new_name)
    return _make(BuildCorpus(Recipe(new_name, base=name, period=(first, last))))


def recalibrate(name: str) -> int:
    return _make(BuildCorpus(Recipe(name, base=name, recalibrates=True)))


def resume(name: str) -> int:
    return _make(BuildCorpus(Recipe(name)))


def import_corpus(file: Path, name: str | None) -> int:
    return _make(ImportCorpus(file, name or file.stem))


def export(name: str, file: Path, without_text: bool) -> int:
    _run(ExportCorpus(name, file, not without_text))
    holds = listing.summary_of(name).has_text and not without_text
    say(f"Wrote {file}, which holds {'every text in full' if holds else 'no text'}.")
    return 0


def remove(name: str) -> int:
    listing.remove_corpus(name)
    say(f"Removed {name}.")
    return 0


def list_corpora() -> int:
    print_row(
        ["name", "kind", "state", "documents", "calibrated_on", "first_date", "last_date", "models"]
    )
    for each in listing.summaries():
        kind, dates = "starter" if each.is_starter else "own", each.dates or ("", "")
        models = " ".join(each.models.values())
        print_row([each.name, kind, each.state, each.documents, each.sampled, *dates, models])
    return 0


def timeline(name: str, file: Path) -> int:
    periods = _run(FollowOverTime(read_document(file), name))
    print_row(Period._fields)
    for period in periods:
        print_row([rounded(each) for each in period])
    return 0


def _run(job: Job) -> Any:
    with BlockingWorker() as worker, ProgressLine() as line:
        return worker.run(job, line.update)


def _make(job: Job) -> int:
    summary: listing.Summary = _run(job)
    say(f"The corpus '{summary.name}' is ready, with {summary.documents:,} documents.")
    for note in filter(None, [*summary.notes, summary.uncertainty]):
        say(note)
    return 0
