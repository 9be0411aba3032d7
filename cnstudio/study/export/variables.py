"""A study's columns, from every version of its protocol.

A category's code is its place in a list that the data never decide and that only grows at its end.
So a code means the same in every column, every table and every later export.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from cnstudio.files.cells import Cell, Row
from cnstudio.files.export import distinct_name
from cnstudio.progress import Progress, Reporter, unreported
from cnstudio.scoring.scores import Status, Verdict
from cnstudio.study.protocol import codebook
from cnstudio.study.protocol.codebook import Variable
from cnstudio.study.protocol.counterbalance import condition_orders, order_name, visit_orders
from cnstudio.study.protocol.definition import Protocol, topic_name
from cnstudio.study.protocol.questionnaires import Occasion, occasions
from cnstudio.study.running.roster import State
from cnstudio.study.running.tasks import Ended
from cnstudio.study.storage.laptops import laptop_names
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.sounds import BUILT_IN, sound_title
from cnstudio.study.storage.versions import current_protocol, versions_as_made

Cells = dict[str, Cell]
CONSENT_BY = ("participant", "parent and child")
NOT_WRITTEN, NOT_SCORED, UNFINISHED = "not_written", "not_scored", "unfinished"


@dataclass(frozen=True)
class StudyTable:
    variables: list[Variable]
    rows: list[list[Cell]]

    @classmethod
    def of(cls, variables: list[Variable], rows: Iterable[Cells]) -> "StudyTable":
        return cls(variables, [[row.get(each.name) for each in variables] for row in rows])

    @property
    def columns(self) -> list[str]:
        return [variable.name for variable in self.variables]


@dataclass(frozen=True)
class TableInParts:
    """Its rows are made as they are read, a part at a time, and may be read again."""

    variables: list[Variable]
    holds: list[str]  # the participants
    parts: Sequence[Callable[[], Iterable[Row]]]
    report: Reporter = unreported

    @classmethod
    def of(cls, table: StudyTable) -> "TableInParts":
        place = table.columns.index(codebook.PARTICIPANT.name)
        holds = {str(row[place]) for row in table.rows if row[place]}
        return cls(table.variables, sorted(holds), [lambda: table.rows])

    @property
    def columns(self) -> list[str]:
        return [variable.name for variable in self.variables]

    def __iter__(self) -> Iterator[Row]:
        for done, part in enumerate(self.parts):
            self.report(Progress("Participants", done, len(self.parts)))
            yield from part()


class Columns:
    """Those of a participant, of a visit and of a trial. The newest label wins."""

    def __init__(self, study: Records, with_text: bool) -> None:
        made = versions_as_made(study)
        self.protocols = protocols = [each.protocol for each in made] or [current_protocol(study)]
        self._categories = _categories(protocols) | {
            "laptop": tuple(laptop_names(study).values()),
            "protocol_version": tuple(each.label for each in made),
        }
        fields = [field for each in protocols for field in each.fields]
        given = [occasion for each in protocols for occasion in occasions(each)]
        questions = [codebook.of_a_question(asked) for p in protocols for asked in p.questions]
        own = [
            [
                *(codebook.of_a_field(f) for f in fields if f.asked == "enrolment"),
                *_asked(given, "once"),
            ],
            [
                *(codebook.of_a_field(f) for f in fields if f.asked != "enrolment"),
                *_asked(given, "visit"),
            ],
            [*questions, *_asked(given, "trial")],
        ]
        self._labs_names = {each.name for level in own for each in level}
        about, of_a_visit, of_a_trial = map(_united, own)
        has_visits = any(each.visits for each in protocols)
        drawn = [codebook.ARM] if any(each.arms for each in protocols) else []
        drawn += [codebook.VISIT_ORDER] if has_visits else []
        self.person = [*self.coded([*codebook.OF_A_PARTICIPANT, *drawn]), *about]
        several = codebook.OF_SEVERAL_VISITS if has_visits else []
        self.visit = [*self.coded([*several, *codebook.OF_A_VISIT]), *of_a_visit]
        text = [codebook.TEXT] if with_text else []
        self.trial = [
            *self.coded([*codebook.OF_THE_DESIGN, *text, *codebook.OF_THE_SCORES]),
            *of_a_trial,
            *self.coded([codebook.SOUND_HEARD, *codebook.OF_THE_TYPING]),
        ]

    def coded(self, ours: Sequence[Variable]) -> list[Variable]:
        return [
            replace(
                each, name=self.name_of(each.name), categories=self._categories.get(each.name, ())
            )
            for each in ours
        ]

    def cells(self, ours: Cells, labs: Cells) -> Cells:
        return {self.name_of(name): cell for name, cell in ours.items()} | labs

    def name_of(self, ours: str) -> str:
        """An earlier release's protocol keeps a name that we have since taken."""
        return distinct_name(ours, self._labs_names) if ours in self._labs_names else ours


def _asked(given: Sequence[Occasion], level: str) -> list[Variable]:
    return [
        variable
        for each in given
        if level == ("trial" if each.when == "trial" else "once" if each.is_once else "visit")
        for variable in codebook.of_an_occasion(each)
    ]


def _united(variables: Sequence[Variable]) -> list[Variable]:
    found: dict[str, Variable] = {}
    for each in variables:
        earlier = found.get(each.name, each).categories
        found[each.name] = replace(each, categories=_distinct([*earlier, *each.categories]))
    return list(found.values())


def _categories(protocols: Sequence[Protocol]) -> dict[str, tuple[str, ...]]:
    conditions = [condition for each in protocols for condition in each.conditions]
    found: dict[str, Iterable[str]] = {
        "group": (name for each in protocols for name in each.groups),
        "arm": (name for each in protocols for name in each.arms),
        "visit": (name for each in protocols for name in each.visits),
        "visit_order": (order_name(order) for each in protocols for order in visit_orders(each)),
        "condition": (each.name for each in conditions),
        "order": (
            order_name(each.conditions[at].name for at in order)
            for each in protocols
            for order in condition_orders(each)
        ),
        "topic": (topic_name(topic) for each in protocols for topic in each.topics),
        "sound": map(sound_title, ["", *BUILT_IN, *(each.sound for each in conditions)]),
        "state": State,
        "ended": Ended,
        "consent_by": CONSENT_BY,
        "status": (Status.OK, NOT_WRITTEN, NOT_SCORED, UNFINISHED, *Status),
        "verdict": Verdict,
    }
    return {name: _distinct(names) for name, names in found.items()}


def _distinct(names: Iterable[str]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(str, filter(None, names))))
