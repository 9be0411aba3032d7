"""The list of files that left the study with participants' data, which an erasure cannot reach."""

import json
from dataclasses import dataclass
from pathlib import Path

from cnstudio.study.storage.laptops import laptop_names
from cnstudio.study.storage.study import Study


@dataclass(frozen=True)
class Export:
    path: str
    kind: str
    laptop: str
    time: str

    def __str__(self) -> str:
        return f"{self.path} ({self.kind}, written on {self.laptop}, {self.time[:10]})"


def note_export(study: Study, path: Path | None, kind: str) -> None:
    """Call it before writing, so that no file goes unlisted. No path is standard output.

    The file counts as holding everyone who is enrolled.
    """
    if holds := sorted(study.column("SELECT participant FROM participants")):
        place = (
            str(path.absolute()).encode(errors="replace").decode() if path else "standard output"
        )
        study.append("exports", laptop=study.laptop, path=place, kind=kind, holds=json.dumps(holds))


def exports_holding(study: Study, participant: str) -> list[Export]:
    names = laptop_names(study)
    found = {
        (row["laptop"], row["path"]): Export(
            row["path"], row["kind"], names[row["laptop"]], row["time"]
        )
        for row in study.rows("SELECT * FROM exports ORDER BY time, id")
        if participant in json.loads(row["holds"])
    }
    return list(found.values())
