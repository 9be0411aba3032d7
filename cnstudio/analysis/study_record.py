"""What a report needs to know of a study that its long table does not say."""

from dataclasses import dataclass

from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.running.flow import Flow
from cnstudio.study.running.roster import Value


@dataclass(frozen=True)
class StudyRecord:
    protocol: Protocol  # the version in force
    flow: Flow
    details: dict[str, dict[str, Value]]  # by participant
