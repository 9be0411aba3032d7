"""The study's log and its key logs, as tables."""

from cnstudio.files.cells import Cell
from cnstudio.study.export.tables import StudyTable
from cnstudio.study.keystrokes import Kind
from cnstudio.study.protocol.codebook import Variable
from cnstudio.study.running.responses import responses_of
from cnstudio.study.running.roster import roster
from cnstudio.study.storage.laptops import laptop_names
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import versions

_PARTICIPANT = Variable("participant", "Pseudonymous ID", "text")
_LOG = [
    Variable("time", "Time on the laptop that made the entry (UTC)", "text"),
    _PARTICIPANT,
    Variable("event", "What happened", "category"),
    Variable("detail", "The reason, or other detail", "text"),
]
_KEYS = [
    _PARTICIPANT,
    Variable("position", "Place of the trial", values={-2: "typing baseline", -1: "practice"}),
    Variable("milliseconds", "Time from the prompt's onset (ms)"),
    Variable("event", "A key going down or up, an edit, or a flag", "category"),
    Variable("text", "The name of the key, or what the edit put in", "text"),
    Variable("at", "Characters before the edit"),
    Variable("removed", "Characters that the edit took out"),
]


def log_table(study: Study) -> StudyTable:
    laptops = laptop_names(study)
    pilots = set(study.column("SELECT participant FROM participants WHERE pilot"))
    rows: list[list[Cell]] = []
    for version in versions(study):
        detail = (
            f"Version {version.label}. Primary outcome: {version.protocol.primary_outcome}. "
            f"Corpus: {version.basis.corpus}."
        )
        rows.append([version.time, None, "protocol frozen", detail])
    for row in study.rows("SELECT * FROM log ORDER BY turn, id"):
        reading = "" if row["decibels"] is None else f" Meter: {row['decibels']:g} dB."
        rows.append([row["time"], row["participant"], row["kind"], row["reason"] + reading])
    for row in study.rows("SELECT * FROM endings ORDER BY participant"):
        rows.append([row["time"], row["participant"], "run ended", row["how"]])
    for row in study.rows("SELECT * FROM withdrawals ORDER BY id"):
        rows.append([row["time"], row["participant"], "withdrew", "Erased."])
    for row in study.rows("SELECT * FROM exports ORDER BY id"):
        detail = f"{row['path']} ({row['kind']}, on {laptops[row['laptop']]})"
        rows.append([row["time"], None, "exported", detail])
    real = [row for row in rows if row[1] not in pilots]
    return StudyTable(_LOG, sorted(real, key=lambda row: str(row[0])))


def key_table(study: Study) -> StudyTable:
    rows: list[list[Cell]] = [
        [who.id, position, *event[:3], *(event[3:] if event.kind == Kind.EDIT else (None, None))]
        for who in roster(study)
        if not who.is_pilot
        for position, response in sorted(responses_of(study, who.id).items())
        for event in response.events
    ]
    return StudyTable(_KEYS, rows)
