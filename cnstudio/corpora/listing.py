"""The corpora that are here, by name."""

import math
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from cnstudio.errors import UserError
from cnstudio.files.export import WINDOWS_DEVICE
from cnstudio.inference.catalogue import SCORING_ROLES, Role
from cnstudio.inference.installed import Installed, chosen_identities, is_masked
from cnstudio.locations import corpora_folder, index_file
from cnstudio.reference.documents import SAMPLE_SIZE, holds_text
from cnstudio.reference.file import (
    STARTER_FOLDER,
    SUFFIX,
    UNFINISHED_SUFFIX,
    changing,
    corpus_files,
    read_facts,
)
from cnstudio.reference.reference import reading_corpus
from cnstudio.scoring.formulas import EARLIER_METHODS, METHOD
from cnstudio.scoring.scores import MASKED_CORPUS, OLD_CORPUS
from cnstudio.store.database import delete_database

OWN_CORPUS = "self"  # a batch as its own reference
_NAME = re.compile(r"[^\W_](?:[\w -]{0,58}\w)?")


@dataclass(frozen=True)
class Summary:
    name: str
    path: Path
    is_usable: bool = False
    is_building: bool = False  # it has been begun, or is being changed, and is not finished
    problem: str = ""
    description: str = ""
    documents: int = 0
    sampled: int = 0
    has_text: bool = False
    dates: tuple[str, str] | None = None
    models: dict[Role, str] = field(default_factory=dict)
    method: str = ""
    notes: list[str] = field(default_factory=list)  # on what was left out
    uncertainty: str = ""  # if it lacks some norms, or is smaller than the paper asks

    @property
    def is_starter(self) -> bool:
        return self.path.parent == STARTER_FOLDER

    @property
    def suits_writing(self) -> bool:
        return self.is_usable and not is_masked(self.models[Role.LANGUAGE])

    @property
    def state(self) -> str:
        if self.is_building:
            return "change unfinished" if self.is_usable else "unfinished"
        return "unreadable" if self.problem else "ready"


def summaries() -> list[Summary]:
    finished, unfinished = corpus_files(), corpus_files(UNFINISHED_SUFFIX)
    paths = finished | {name: path for name, path in unfinished.items() if name not in finished}
    return [summarise(path, is_building=name in unfinished) for name, path in paths.items()]


def summary_of(name: str) -> Summary:
    every = summaries()
    for summary in every:
        if summary.name.casefold() == name.casefold():
            return summary
    available = ", ".join(summary.name for summary in every)
    raise UserError(f"There is no corpus named '{name}'. Available: {available}.")


def measured_otherwise() -> list[Summary]:
    """The user's corpora that could be recalibrated with the chosen models, and have not been."""
    return [each for each in summaries() if each.is_usable and each.has_text and is_outdated(each)]


def is_outdated(summary: Summary) -> bool:
    renews_itself = summary.method in EARLIER_METHODS
    return summary.models != chosen_identities() or not (summary.method == METHOD or renews_itself)


def check_unneeded(model: Installed) -> None:
    needing = [each.name for each in summaries() if model.identity in each.models.values()]
    if needing:
        raise UserError(
            f"{model.title} is needed by {', '.join(needing)}. Recalibrate or remove that first."
        )


def summarise(path: Path, *, is_building: bool = False) -> Summary:
    try:
        with reading_corpus(path) as database:
            facts = read_facts(database)
            documents, *dates = database.execute(
                "SELECT count(*), min(date), max(date) FROM documents"
            ).fetchone()
            (sampled,) = database.execute("SELECT count(DISTINCT document) FROM samples").fetchone()
            has_text = holds_text(database)
            return Summary(
                path.stem,
                path,
                is_usable=path.suffix == SUFFIX,
                is_building=is_building,
                description=str(facts["description"]),
                documents=documents,
                sampled=sampled,
                has_text=has_text,
                dates=(dates[0], dates[1]) if dates[0] else None,
                models={role: str(facts["models"][role]) for role in SCORING_ROLES},
                method=str(facts.get("method", "")),
                notes=[*map(str, facts.get("notes", []))],
                uncertainty=f"{_lack(facts, has_text)} {_uncertainty(facts, sampled)}".strip(),
            )
    except UserError as error:
        return Summary(path.stem, path, is_building=is_building, problem=str(error))


def check_new_name(name: str) -> None:
    if not _NAME.fullmatch(name) or name.casefold() == OWN_CORPUS or WINDOWS_DEVICE.fullmatch(name):
        raise UserError(
            f"'{name}' cannot name a corpus. Use up to 60 letters, digits, spaces and hyphens, "
            f"and not '{OWN_CORPUS}'."
        )
    if name.casefold() in corpus_files():
        raise UserError(f"There is a corpus named '{name}' already. Choose another name.")


def own_path(name: str) -> Path:
    """Where a user's corpus is or will be, in the letter case that it already has."""
    known = (corpus_files(UNFINISHED_SUFFIX) | corpus_files()).get(name.casefold())
    if known and known.parent == STARTER_FOLDER:
        raise UserError(f"'{known.stem}' is a starter corpus, which cannot be changed.")
    return corpora_folder() / f"{known.stem if known else name}{SUFFIX}"


def remove_corpus(name: str, *, only_unfinished: bool = False) -> None:
    path = own_path(summary_of(name).name)
    with changing(path):
        delete_database(path.with_suffix(UNFINISHED_SUFFIX))
        if not only_unfinished:
            delete_database(path)
        index_file(path).unlink(missing_ok=True)


def _lack(facts: dict[str, Any], has_text: bool) -> str:
    if is_masked(str(facts["models"][Role.LANGUAGE])):
        return MASKED_CORPUS
    return OLD_CORPUS if facts.get("method") in EARLIER_METHODS and not has_text else ""


def _uncertainty(facts: dict[str, Any], sampled: int) -> str:
    if "method" not in facts or sampled >= SAMPLE_SIZE:
        return ""
    base, ceiling = (
        "{:.1f} (95% interval {:.1f} to {:.1f})".format(
            facts[f"perplexity_{name}"], *facts[f"{name}_interval"]
        )
        for name in ("base", "ceiling")
    )
    points = 100 * 1.96 * math.sqrt(0.25 / max(sampled, 1))
    return (
        f"The corpus is calibrated on {sampled} documents, not the CN paper's {SAMPLE_SIZE:,}. "
        f"A percentile is uncertain by about {points:.0f} points either way, and more at lengths "
        f"that few documents reach. Mean perplexity is {base}, and its 99th percentile {ceiling}."
    )
