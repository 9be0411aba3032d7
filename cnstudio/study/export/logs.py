"""The study's log, its audit trail and its schedule, as tables."""

from cnstudio.files.cells import Cell
from cnstudio.study.export.variables import Cells, Columns, StudyTable
from cnstudio.study.protocol import codebook
from cnstudio.study.protocol.codebook import PARTICIPANT, Variable
from cnstudio.study.running.roster import Logged, roster
from cnstudio.study.storage.audit import Action
from cnstudio.study.storage.erasure import Left, reasons_for_leaving
from cnstudio.study.storage.laptops import laptop_name
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol, versions_as_made

_TIME = Variable("time", "Time on the laptop that made the entry (UTC)", "text")
_FROZEN, _ENDED, _EXPORTED = "protocol frozen", "run ended", "exported"
_EVENTS = (_FROZEN, _ENDED, _EXPORTED, Left.WITHDREW, Left.DECLINED, "consent declined", *Logged)
_LOG = [
    _TIME,
    PARTICIPANT,
    Variable("event", "What happened", "category", categories=tuple(map(str, _EVENTS))),
    Variable("detail", "The reason, or other detail", "text"),
]
_AUDIT = [
    _TIME,
    Variable("copy", "Laptop on which it was done", "text"),
    Variable("who", "Who had unlocked the study", "text"),
    Variable("action", "What they did", "category", categories=tuple(map(str, Action))),
    PARTICIPANT,
    Variable("detail", "Detail", "text"),
]


def log_table(study: Study) -> StudyTable:
    """Of those who have consented. Someone who declined has a row with no ID."""
    study.require_administrator()
    shown = {None, *(each.id for each in roster(study) if each.is_exported)}
    rows: list[list[Cell]] = []
    for version in versions_as_made(study):
        detail = (
            f"Version {version.label}. Primary outcome: {version.protocol.primary_outcome}. "
            f"Corpus: {version.basis.corpus}."
        )
        rows.append([version.time, None, _FROZEN, detail])
    for row in study.rows("SELECT * FROM log ORDER BY turn, id"):
        is_of_a_trial = row["kind"] in (Logged.TRIAL_EXCLUDED, Logged.TRIAL_REINSTATED)
        detail = f"Trial {row['trial']}: {row['reason']}" if is_of_a_trial else row["reason"]
        reading = "" if row["decibels"] is None else f" Meter: {row['decibels']:g} dB."
        rows.append([row["time"], row["participant"], row["kind"], detail + reading])
    for row in study.rows("SELECT * FROM endings ORDER BY participant"):
        rows.append([row["time"], row["participant"], _ENDED, row["how"]])
    rows = [row for row in rows if row[1] in shown]
    for row in study.rows("SELECT * FROM withdrawals WHERE kind != ? ORDER BY id", str(Left.PILOT)):
        who = row["participant"] if row["kind"] == Left.WITHDREW else None
        rows.append([row["time"], who, row["kind"], "Erased."])
    for row in study.rows("SELECT * FROM exports ORDER BY id"):
        detail = f"{row['path']} ({row['kind']}, on {laptop_name(study, row['laptop'])})"
        rows.append([row["time"], None, _EXPORTED, detail])
    return StudyTable(_LOG, sorted(rows, key=lambda row: str(row[0])))


def audit_table(study: Study) -> StudyTable:
    study.require_administrator()
    left = reasons_for_leaving(study)
    names = {n: laptop_name(study, n) for n in study.column("SELECT DISTINCT laptop FROM audit")}
    rows: list[list[Cell]] = [
        [
            *(row["time"], names[row["laptop"]], row["who"], row["action"]),
            None if left.get(row["about"]) is Left.DECLINED else row["about"],
            row["detail"],
        ]
        for row in study.rows("SELECT * FROM audit ORDER BY time, turn, id")
    ]
    return StudyTable(_AUDIT, rows)


def schedule_table(study: Study) -> StudyTable:
    """What was drawn for each participant who counts. It has no group and no details."""
    study.require_administrator()
    columns, protocol = Columns(study, with_text=False), current_protocol(study)
    wanted = ("participant", "laptop", "state", "order", *(["arm"] if protocol.arms else []))
    ours = [each for each in (*codebook.OF_A_PARTICIPANT, codebook.ARM) if each.name in wanted]
    variables = columns.coded(ours)
    visits = tuple(dict.fromkeys(name for each in columns.protocols for name in each.visits))
    for number in range(1, len(protocol.visits) + 1):
        variables.append(Variable(f"visit_{number}", f"Visit {number}", "category", {}, visits))
    if protocol.visits:
        variables.append(Variable("due", "First day for the next visit", "text"))
    rows = []
    for who in (each for each in roster(study) if each.counts and not each.awaits_erasure):
        cells: Cells = {"participant": who.id, "laptop": laptop_name(study, who.laptop)}
        cells |= {"state": str(who.state), "due": str(who.due) if who.due else None}
        if plan := who.allocation:
            cells |= {"order": plan.order, "arm": plan.arm or None}
            cells |= {f"visit_{number}": name for number, name in enumerate(plan.visits, 1)}
        rows.append(cells)
    return StudyTable.of(variables, rows)
