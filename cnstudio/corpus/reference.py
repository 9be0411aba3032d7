"""A finished corpus: its constants and norms, and what they were measured with."""

from collections.abc import Mapping
from contextlib import closing
from functools import cached_property
from pathlib import Path

from cnstudio.corpus.file import open_corpus, read_facts
from cnstudio.corpus.norms import Norms
from cnstudio.corpus.space import ReferenceSpace
from cnstudio.errors import UserError
from cnstudio.inference.catalogue import Role
from cnstudio.inference.prepared import file_sha256
from cnstudio.locations import index_folder


class ReferenceCorpus:
    def __init__(self, path: Path) -> None:
        self._path = path
        self.name = path.stem
        with closing(open_corpus(path)) as database:
            facts = read_facts(database)
            if "method" not in facts:
                raise UserError(f"The corpus '{self.name}' has not been measured to the end.")
            self.norms = Norms.read(database)
        self.description: str = facts["description"]
        self.perplexity_base: float = facts["perplexity_base"]
        self.perplexity_ceiling: float = facts["perplexity_ceiling"]
        self._measured_with: set[str] = {*facts["models"].values(), facts["method"]}

    @cached_property
    def identity(self) -> str:
        return f"{self.name}@{file_sha256(self._path)[:12]}"

    @cached_property
    def space(self) -> ReferenceSpace:
        with closing(open_corpus(self._path)) as database:
            return ReferenceSpace(database, index_folder())

    def check_measured_with(self, models: Mapping[Role, str], method: str) -> None:
        """Constants from another model or method would give wrong scores that look right."""
        in_use = {*models.values(), method}
        if in_use != self._measured_with:
            raise UserError(
                f"The corpus '{self.name}' was measured with "
                f"{', '.join(sorted(self._measured_with - in_use))}, so it cannot score with "
                f"{', '.join(sorted(in_use - self._measured_with))}. Measure it again."
            )
