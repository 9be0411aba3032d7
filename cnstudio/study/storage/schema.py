"""The tables of a study, of its bundles and of its backups.

Rows of the shared tables are only ever added, so a merge is a union, in any order and any number
of times. The one exception is a withdrawal, which removes a participant's rows wherever it goes.
"""

import json
import re

from sqlite_utils import Database

from cnstudio.store.database import Format

FORMAT = Format("study", "study")

ABOUT_THE_STUDY = (
    "protocols",
    "versions",
    "sounds",
    "laptops",
    "assistants",
    "withdrawals",
    "exports",
    "audit",
)
ABOUT_PARTICIPANTS = (
    "participants",
    "details",
    "arrangements",
    "handovers",
    "allocations",
    "runs",
    "visits",
    "visit_details",
    "visit_endings",
    "responses",
    "answers",
    "questionnaires",
    "endings",
    "log",
    "ratings",
)
SHARED = ABOUT_THE_STUDY + ABOUT_PARTICIPANTS
ERASABLE = (*ABOUT_PARTICIPANTS, "typing", "answering", "scores")
EVERY_TABLE = (*ABOUT_THE_STUDY, *ERASABLE, "facts", "requests")
# The columns that an assistant's key cannot read, in a study that has assistants.
SEALED = {
    "laptops": ("seed",),
    "details": ("body",),
    "allocations": ("hidden",),
    "visit_details": ("body",),
    "responses": ("text", "events"),
    "answers": ("body",),
    "questionnaires": ("body",),
    "log": ("reason",),
    "ratings": ("value",),
    "scores": ("body",),
}
_REFUSE = "BEGIN SELECT RAISE(ABORT, 'what a study has recorded cannot be changed'); END"


@FORMAT.migration
def create_study(database: Database) -> None:
    shared = {
        "protocols": "id TEXT PRIMARY KEY, body TEXT",
        "versions": "id TEXT PRIMARY KEY, number INT, protocol TEXT, basis TEXT, time TEXT",
        "sounds": "id TEXT PRIMARY KEY, data BLOB",
        "laptops": "id TEXT PRIMARY KEY, number INT, name TEXT, time TEXT",
        "withdrawals": "id TEXT PRIMARY KEY, participant TEXT, time TEXT",
        "exports": "id TEXT PRIMARY KEY, laptop INT, path TEXT, kind TEXT, holds TEXT, time TEXT",
        "participants": "participant TEXT PRIMARY KEY, id TEXT, laptop INT, pilot INT, time TEXT",
        "details": "id TEXT PRIMARY KEY, participant TEXT, turn INT, body TEXT, time TEXT",
        "runs": (
            "participant TEXT PRIMARY KEY, protocol TEXT, version TEXT, allocated_in TEXT, "
            "design TEXT, slot INT, plan TEXT, consented TEXT"
        ),
        "responses": (
            "participant TEXT, trial INT, text TEXT, events TEXT, seconds REAL, ended TEXT, "
            "time TEXT, PRIMARY KEY (participant, trial)"
        ),
        "answers": "participant TEXT, trial INT, body TEXT, PRIMARY KEY (participant, trial)",
        "endings": "participant TEXT PRIMARY KEY, how TEXT, time TEXT",
        "log": (
            "id TEXT PRIMARY KEY, participant TEXT, turn INT, kind TEXT, reason TEXT, "
            "decibels REAL, time TEXT"
        ),
        "ratings": (
            "id TEXT PRIMARY KEY, participant TEXT, turn INT, trial INT, judge TEXT, scale TEXT, "
            "value REAL, time TEXT"
        ),
    }
    local = {
        "facts": "name TEXT PRIMARY KEY, value TEXT",
        "typing": "participant TEXT, trial INT, events TEXT, milliseconds INT, time TEXT",
        "scores": (
            "participant TEXT, trial INT, basis TEXT, body TEXT, "
            "PRIMARY KEY (participant, trial, basis)"
        ),
    }
    _create(database, shared, local)


@FORMAT.migration
def key_scores_by_json(database: Database) -> None:
    """The first release stored scores under Python's repr of a version's basis."""
    for (basis,) in database.execute("SELECT basis FROM versions").fetchall():
        old = "Provenance(models={models!r}, corpus={corpus!r}, method={method!r})"
        database.execute(
            "UPDATE scores SET basis = ? WHERE basis = ?", [basis, old.format(**json.loads(basis))]
        )


@FORMAT.migration
def add_visits_and_assistants(database: Database) -> None:
    """What it derives depends on one row alone, so that two copies still agree afterwards."""
    turned = "id TEXT PRIMARY KEY, turn INT, time TEXT"
    of_a_visit = "participant TEXT, visit INT, time TEXT"
    shared = {
        "assistants": f"{turned}, name TEXT, public_key TEXT",
        "audit": f"{turned}, laptop INT, who TEXT, action TEXT, about TEXT, detail TEXT",
        "arrangements": f"{turned}, participant TEXT, is_child INT, type_size INT, extra_time INT",
        "handovers": f"{turned}, participant TEXT, laptop INT",
        "allocations": (
            f"{turned}, participant TEXT, laptop INT, design TEXT, plan TEXT, hidden TEXT"
        ),
        "visits": (
            f"{of_a_visit}, run_by TEXT, type_size INT, extra_time INT, "
            "PRIMARY KEY (participant, visit)"
        ),
        "visit_details": f"{turned}, participant TEXT, visit INT, body TEXT",
        "visit_endings": f"{of_a_visit}, PRIMARY KEY (participant, visit)",
        "questionnaires": (
            f"{of_a_visit}, trial INT, name TEXT, body TEXT, "
            "PRIMARY KEY (participant, visit, trial, name)"
        ),
    }
    local = {
        "answering": "participant TEXT PRIMARY KEY, step TEXT, body TEXT",
        "requests": (
            "id TEXT PRIMARY KEY, participant TEXT, kind TEXT, time TEXT, source TEXT, "
            "is_decided INT"
        ),
    }
    _create(database, shared, local)
    for table, column in (
        ("laptops", "seed TEXT"),
        ("versions", "maker TEXT"),
        ("withdrawals", "kind TEXT DEFAULT 'withdrew'"),
        ("runs", "allocation TEXT"),
        ("runs", "is_child INT DEFAULT 0"),
        ("log", "visit INT DEFAULT 1"),
        ("log", "trial INT"),
    ):
        database.execute(f"ALTER TABLE {table} ADD COLUMN {column}")
    for table in ("runs", "log"):
        database.execute(f"DROP TRIGGER {table}_stay")
    for run in list(database.query("SELECT * FROM runs")):
        who, time = run["participant"], run["consented"]
        hidden = {"group": run["allocated_in"], "slot": run["slot"], "arm": "", "visits": []}
        database.execute(
            "INSERT INTO allocations VALUES (?, 0, ?, ?, ?, ?, ?, ?)",
            [who, time, who, int(who[1:3]), run["design"], run["plan"], json.dumps(hidden)],
        )
        database.execute("INSERT INTO visits VALUES (?, 1, ?, NULL, 100, 0)", [who, time])
    database.execute("UPDATE runs SET allocation = participant")
    for column in ("allocated_in", "design", "slot", "plan"):
        database.execute(f"ALTER TABLE runs DROP COLUMN {column}")
    for entry in list(database.query("SELECT id, reason FROM log WHERE kind = 'interrupted'")):
        if part := re.search(r"Part (\d+)", entry["reason"]):
            database.execute("UPDATE log SET trial = ? WHERE id = ?", [int(part[1]), entry["id"]])
    for table in ("runs", "log"):
        _refuse_updates(database, table)


def _create(database: Database, shared: dict[str, str], local: dict[str, str]) -> None:
    for table, columns in (shared | local).items():
        database.execute(f"CREATE TABLE {table} ({columns})")
    unless_withdrawn = (
        "WHEN old.participant NOT IN (SELECT participant FROM withdrawals)"
        " OR old.participant IS NULL"
    )
    for table, columns in shared.items():
        when = unless_withdrawn if "participant TEXT" in columns and table != "withdrawals" else ""
        _refuse_updates(database, table)
        database.execute(f"CREATE TRIGGER {table}_last BEFORE DELETE ON {table} {when} {_REFUSE}")


def _refuse_updates(database: Database, table: str) -> None:
    database.execute(f"CREATE TRIGGER {table}_stay BEFORE UPDATE ON {table} {_REFUSE}")
