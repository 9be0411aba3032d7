"""Building a corpus. Work goes into an unfinished file, which replaces the corpus when done."""

import hashlib
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import msgspec
from sqlite_utils import Database

from cnstudio.corpora import listing
from cnstudio.corpora.gather import check_enough, gather, gather_files
from cnstudio.corpora.recipe import Recipe
from cnstudio.errors import UserError
from cnstudio.files.atomic import move_into_place
from cnstudio.files.dates import in_period, read_dates
from cnstudio.inference.catalogue import SCORING_ROLES, Role
from cnstudio.inference.installed import chosen_identities
from cnstudio.inference.loaded import Models
from cnstudio.locations import index_file
from cnstudio.progress import Steps
from cnstudio.reference.documents import (
    Document,
    holds_text,
    read_documents,
    sample_of,
    write_documents,
)
from cnstudio.reference.file import (
    SUFFIX,
    UNFINISHED_SUFFIX,
    changing,
    check_undamaged,
    corpus_path,
    open_corpus,
    read_facts,
    write_facts,
)
from cnstudio.reference.reference import reading_corpus
from cnstudio.scoring.calibrate import calibrate
from cnstudio.scoring.formulas import METHOD
from cnstudio.store.checksum import seal
from cnstudio.store.database import delete_database
from cnstudio.text.normalise import TEXT_VERSION


@dataclass
class Plan:
    documents: list[Document]
    models: Mapping[Role, str]
    facts: dict[str, Any]
    keeps_text: bool = True
    base: Path | None = None
    origins: list[int] = field(default_factory=list)  # the first documents' numbers in the base


def build_corpus(recipe: Recipe, models: Models) -> Steps[listing.Summary]:
    if not recipe.base or recipe.base.casefold() != recipe.name.casefold():
        if recipe.sources or recipe.base:
            listing.check_new_name(recipe.name)
        elif not listing.summary_of(recipe.name).is_building:
            return listing.summary_of(recipe.name)
    target = listing.own_path(recipe.name)
    with changing(target):
        if recipe.sources or recipe.base:
            plan = yield from _plan(recipe, target)
            yield from carry_out(plan, target, models)
        else:
            with _writing(target.with_suffix(UNFINISHED_SUFFIX)) as database:
                documents = read_documents(database.conn)
            yield from _finish(target, documents, models)
    return listing.summarise(target)


def build_own_corpus(texts: Sequence[str], target: Path, models: Models) -> Steps[listing.Summary]:
    """A batch as its own reference. The file holds none of its text."""
    with changing(target):
        if not target.exists():
            documents, notes = yield from gather(texts)
            check_enough(documents, notes)
            facts = {"description": "the texts themselves", "is_batch": True}
            plan = Plan(documents, chosen_identities(), facts, keeps_text=False)
            yield from carry_out(plan, target, models)
    return listing.summarise(target)


def carry_out(plan: Plan, target: Path, models: Models) -> Steps[None]:
    """The same plan again goes on where it stopped."""
    for role in SCORING_ROLES:
        models.using(plan.models).installed(role)
    unfinished = target.with_suffix(UNFINISHED_SUFFIX)
    digest = hashlib.sha256(msgspec.json.encode([sorted(plan.models.values()), TEXT_VERSION]))
    for document in plan.documents:
        digest.update(msgspec.json.encode(document))
    if _plan_digest(unfinished) != digest.hexdigest():
        begun = target.with_name(f".{target.stem}.begun")
        delete_database(begun)
        with _writing(begun) as database:
            write_facts(database, **plan.facts, plan=digest.hexdigest())
            write_facts(database, models=plan.models, text_version=TEXT_VERSION)
            write_documents(database, plan.documents, with_text=plan.keeps_text)
            if plan.base:
                _carry_over(plan, plan.base, database)
        Path(f"{unfinished}-journal").unlink(missing_ok=True)
        move_into_place(begun, unfinished)
    yield from _finish(target, plan.documents, models)


def _plan(recipe: Recipe, target: Path) -> Steps[Plan]:
    plan = Plan([], chosen_identities(), {"description": f"the corpus “{target.stem}”"})
    notes = []
    if recipe.base:
        # A second change includes a first that was left unfinished.
        unfinished = target.with_suffix(UNFINISHED_SUFFIX)
        is_same = recipe.base.casefold() == target.stem.casefold()
        plan.base = unfinished if is_same and _plan_digest(unfinished) else corpus_path(recipe.base)
        check_undamaged(plan.base)
        with reading_corpus(plan.base) as database:
            if not holds_text(database):
                raise UserError(f"The corpus '{recipe.base}' holds no text, which this needs.")
            documents, facts = read_documents(database), read_facts(database)
            if not recipe.recalibrates:
                plan.models = {role: facts["models"][role] for role in SCORING_ROLES}
        plan.origins = list(range(len(documents)))
        if recipe.period:
            first, last = (each or "" for each in read_dates(recipe.period))
            plan.origins = [n for n in plan.origins if in_period(documents[n].date, first, last)]
            undated = sum(document.date is None for document in documents)
            notes.append(
                f"It is the part of “{plan.base.stem}” dated from {first or 'the start'} to "
                f"{last or 'the end'}." + (f" Left out as undated: {undated:,}." if undated else "")
            )
        plan.documents = [documents[number] for number in plan.origins]
    if recipe.sources:
        added, left_out = yield from gather_files(recipe.sources, plan.documents)
        if not added and plan.base and plan.base.suffix == SUFFIX:
            raise UserError(" ".join(["There is nothing new to add.", *left_out]))
        plan.documents += added
        notes += left_out
    check_enough(plan.documents, notes)
    plan.facts["notes"] = notes
    return plan


def _carry_over(plan: Plan, base: Path, database: Database) -> None:
    """Whatever was measured with the same models and rules. Δ depends on all, and is never kept."""
    numbers = {origin: number for number, origin in enumerate(plan.origins)}
    sample = set(sample_of(plan.documents))
    with reading_corpus(base) as source, database.atomic():
        facts = read_facts(source)
        same = {role for role in SCORING_ROLES if facts["models"][role] == plan.models[role]}
        if facts["text_version"] != TEXT_VERSION or Role.ENCODER not in same:
            return
        passages = source.execute("SELECT document, digest, vector FROM passages ORDER BY id")
        database.conn.executemany(
            "INSERT INTO passages (document, digest, vector) VALUES (?, ?, ?)",
            ((numbers[origin], *rest) for origin, *rest in passages if origin in numbers),
        )
        if same == set(SCORING_ROLES):
            flaws = "flaws" if facts.get("method") == METHOD else "NULL"
            samples = source.execute(
                f"SELECT document, words, dsi, surprisals, {flaws} FROM samples"
            )
            database.conn.executemany(
                "INSERT INTO samples (document, words, dsi, surprisals, flaws)"
                " VALUES (?, ?, ?, ?, ?)",
                ((numbers[old], *rest) for old, *rest in samples if numbers.get(old) in sample),
            )


def _finish(target: Path, documents: Sequence[Document], models: Models) -> Steps[None]:
    unfinished = target.with_suffix(UNFINISHED_SUFFIX)
    with _writing(unfinished) as database:
        facts = read_facts(database.conn)
        if facts["text_version"] != TEXT_VERSION:
            raise UserError(f"'{target.stem}' was begun under other text rules. Recalibrate it.")
        chosen = models.using({role: facts["models"][role] for role in SCORING_ROLES})
        yield from calibrate(database, documents, chosen, index_file(target))
        database.vacuum()
    seal(unfinished)
    move_into_place(unfinished, target)


def _plan_digest(unfinished: Path) -> str | None:
    if not unfinished.exists():
        return None
    with _writing(unfinished) as database:  # which also undoes a write that a crash cut short
        return read_facts(database.conn).get("plan")


@contextmanager
def _writing(path: Path) -> Iterator[Database]:
    try:
        with closing(open_corpus(path, read_only=False)) as database:
            yield database
    except sqlite3.Error as error:
        raise UserError(f"Could not write {path}: {error}. The work so far is kept.") from None
