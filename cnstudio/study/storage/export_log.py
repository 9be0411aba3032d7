"""The list of files that left the study with participants' data, which an erasure cannot reach."""

import json
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from cnstudio.files.atomic import privately, remove_unfinished
from cnstudio.study.storage.audit import Action, audit, storable
from cnstudio.study.storage.laptops import laptop_name
from cnstudio.study.storage.study import Study

_STANDARD_OUTPUT = "standard output"


@dataclass(frozen=True)
class Export:
    path: str
    kind: str
    laptop: str
    time: str

    def __str__(self) -> str:
        return f"{self.path} ({self.kind}, written on {self.laptop}, {self.time[:10]})"


@contextmanager
def exporting(
    study: Study, path: Path | None, kind: str, holds: Collection[str] | None = None
) -> Iterator[None]:
    """Write in the clear within it. Unless told, the file holds everyone who has consented."""
    study.require_administrator()
    everyone = study.column("SELECT participant FROM runs") if holds is None else holds
    note_export(study, path, kind, everyone)
    with privately():
        yield


def note_export(study: Study, path: Path | None, kind: str, holds: Collection[str]) -> None:
    """Before it is written, so that no file goes unlisted. No path is standard output."""
    place = storable(path.absolute()) if path else _STANDARD_OUTPUT
    with study.change():
        audit(study, Action.EXPORTED, f"{place} ({kind})")
        if holds:
            listed = json.dumps(sorted(holds))
            study.append("exports", laptop=study.laptop, path=place, kind=kind, holds=listed)


def exports_holding(study: Study, participant: str) -> list[Export]:
    found = {
        (row["laptop"], row["path"]): Export(
            row["path"], row["kind"], laptop_name(study, row["laptop"]), row["time"]
        )
        for row in study.rows("SELECT * FROM exports ORDER BY time, id")
        if participant in json.loads(row["holds"])
    }
    return list(found.values())


def remove_unfinished_exports(study: Study) -> list[Path]:
    """Deletes what an export left when it was killed. Returns the files that it could not."""
    query = "SELECT DISTINCT path FROM exports WHERE laptop = ? AND path != ?"
    paths = study.column(query, study.laptop, _STANDARD_OUTPUT)
    return [left for path in paths for left in remove_unfinished(Path(path))]
