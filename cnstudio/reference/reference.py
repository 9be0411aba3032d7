"""A finished corpus: its constants and norms, and what they were measured with."""

import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.inference.catalogue import SCORING_ROLES, Role
from cnstudio.inference.prepared import file_sha256
from cnstudio.locations import index_file
from cnstudio.progress import Steps, finish
from cnstudio.reference.documents import holds_text
from cnstudio.reference.file import FORMAT, check_undamaged, read_facts
from cnstudio.reference.norms import Norms
from cnstudio.reference.space import Contents, ReferenceSpace, open_space
from cnstudio.store.database import read_database


@contextmanager
def reading_corpus(path: Path) -> Iterator[sqlite3.Connection]:
    """Whatever in the file is missing or misshapen is reported as damage."""
    try:
        with closing(read_database(path, FORMAT)) as database:
            yield database
    except (sqlite3.Error, LookupError, ValueError, TypeError, AttributeError, StopIteration):
        raise FORMAT.damaged(path) from None


def file_stamp(path: Path) -> tuple[int, int]:
    """Changes when the file is replaced."""
    try:
        return path.stat().st_mtime_ns, path.stat().st_size
    except OSError as error:
        raise UserError(f"Could not read {path}: {error.strerror}.") from None


class ReferenceCorpus:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.stamp = file_stamp(path)
        self._space: ReferenceSpace | None = None
        with reading_corpus(path) as database:
            facts = read_facts(database)
            self.name = "self" if facts.get("is_batch") else path.stem
            if "method" not in facts:
                raise UserError(f"The corpus '{self.name}' has not been measured to the end.")
            self.norms = Norms.read(database)
            self.description = str(facts["description"])
            self.perplexity_base = float(facts["perplexity_base"])
            self.perplexity_ceiling = float(facts["perplexity_ceiling"])
            self.models = {role: str(facts["models"][role]) for role in SCORING_ROLES}
            self.method = str(facts["method"])
            self.has_text = holds_text(database)

    @cached_property
    def identity(self) -> str:
        check_undamaged(self.path)
        return f"{self.name}@{file_sha256(self.path)[:12]}"

    @cached_property
    def contents(self) -> Contents:
        with reading_corpus(self.path) as database:
            contents = Contents(database)
        if file_stamp(self.path) != self.stamp:  # its constants would be those of the old file
            raise UserError(f"The corpus '{self.name}' has just been changed. Try again.")
        return contents

    @property
    def space(self) -> ReferenceSpace:
        return finish(self.open_space())

    def open_space(self) -> Steps[ReferenceSpace]:
        """The same in steps, since a lost index takes a while to build."""
        if self._space is None:
            self._space = yield from open_space(self.contents, index_file(self.path))
        return self._space

    def check_measured_with(self, models: Mapping[Role, str], methods: Sequence[str]) -> None:
        """Constants from another model or method would give wrong scores that look right."""
        method = self.method if self.method in methods else methods[0]
        measured, in_use = {*self.models.values(), self.method}, {*models.values(), method}
        if in_use != measured:
            remedy = (
                "Recalibrate it."
                if self.has_text
                else "It holds no text to measure again: ask for a new export of it."
            )
            raise UserError(
                f"The corpus '{self.name}' was measured with {', '.join(sorted(measured - in_use))}"
                f", so it cannot score with {', '.join(sorted(in_use - measured))}. {remedy}"
            )
