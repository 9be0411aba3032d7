"""The tables of a study, of its bundles and of its backups.

Rows of the shared tables are only ever added, so a merge is a union, in any order and any number
of times. The one exception is a withdrawal, which removes a participant's rows wherever it goes.
"""

import json

from sqlite_utils import Database, Migrations

from cnstudio.store.database import Format

_migrations = Migrations("study")
FORMAT = Format("study", _migrations)

ABOUT_THE_STUDY = ("protocols", "versions", "sounds", "laptops", "withdrawals", "exports")
ABOUT_PARTICIPANTS = (
    "participants",
    "details",
    "runs",
    "responses",
    "answers",
    "endings",
    "log",
    "ratings",
)
SHARED = ABOUT_THE_STUDY + ABOUT_PARTICIPANTS
ERASABLE = (*ABOUT_PARTICIPANTS, "typing", "scores")


@_migrations()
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
    for table, columns in (shared | local).items():
        database.execute(f"CREATE TABLE {table} ({columns})")
    refuse = "BEGIN SELECT RAISE(ABORT, 'what a study has recorded cannot be changed'); END"
    unless_withdrawn = (
        "WHEN old.participant NOT IN (SELECT participant FROM withdrawals)"
        " OR old.participant IS NULL"
    )
    for table, columns in shared.items():
        when = unless_withdrawn if "participant TEXT" in columns and table != "withdrawals" else ""
        database.execute(f"CREATE TRIGGER {table}_stay BEFORE UPDATE ON {table} {refuse}")
        database.execute(f"CREATE TRIGGER {table}_last BEFORE DELETE ON {table} {when} {refuse}")


@_migrations()
def key_scores_by_json(database: Database) -> None:
    """The first release stored scores under Python's repr of a version's basis."""
    for (basis,) in database.execute("SELECT basis FROM versions").fetchall():
        old = "Provenance(models={models!r}, corpus={corpus!r}, method={method!r})"
        database.execute(
            "UPDATE scores SET basis = ? WHERE basis = ?", [basis, old.format(**json.loads(basis))]
        )
