"""What each exported column means."""

from dataclasses import dataclass, field

from cnstudio.scoring.columns import LEADING_COLUMNS, PROVENANCE_COLUMNS
from cnstudio.study.keystrokes import PAUSE_MILLISECONDS
from cnstudio.study.protocol.definition import Field, Question

_PAUSE = f"{PAUSE_MILLISECONDS / 1000:g} s"


@dataclass(frozen=True)
class Variable:
    name: str
    label: str
    kind: str = "number"  # or text, category or rating
    values: dict[float, str] = field(default_factory=dict)  # what a number stands for
    categories: tuple[str, ...] = ()  # in the order of their codes in SPSS


def _variables(kind: str, **labels: str) -> list[Variable]:
    values: dict[float, str] = {0: "no", 1: "yes"} if kind == "flag" else {}
    kind = "number" if values else kind
    return [Variable(name, label, kind, values) for name, label in labels.items()]


OF_A_PARTICIPANT = [
    *_variables("text", study="Name of the study", participant="Pseudonymous ID"),
    *_variables(
        "category",
        group="Group",
        state="How far the run got",
        order="Order of the conditions",
        laptop="Laptop that enrolled and ran the participant",
        protocol_version="Version of the protocol, and so of the consent text",
    ),
    *_variables("text", consented="Time of consent (UTC)"),
    *_variables("flag", excluded="Excluded by the lab"),
    *_variables(
        "text", exclusion_reason="Reason for the exclusion", deviations="Logged deviations"
    ),
    *_variables(
        "number",
        interruptions="Times that the run was resumed",
        baseline_interval_ms="Typing baseline: median time between edits (ms)",
        baseline_per_minute="Typing baseline: characters a minute",
        baseline_accuracy="Typing baseline: likeness of the copy to the original (0-1)",
    ),
]
OF_THE_DESIGN = [
    *_variables("category", condition="Condition", topic="Cues of the topic"),
    *_variables("number", position="Place of the trial in the run", time_limit="Time limit (s)"),
    *_variables("category", sound="Sound played"),
    *_variables("number", decibels="Meter reading at the last sound check before the trial (dB)"),
    *_variables("text", onset="Time that the prompt appeared (UTC)"),
    *_variables("category", ended="How the trial ended"),
    *_variables("number", seconds="Time from the prompt's onset to the trial's end (s)"),
]
TEXT = Variable("text", "The response, as typed", "text")
OF_THE_TYPING = [
    *_variables(
        "number",
        first_key_seconds="Time from the prompt's onset to the first edit (s)",
        keystrokes="Keys pressed",
        characters_typed="Characters typed, with those deleted later",
        characters_deleted="Characters deleted",
        characters_per_minute="Characters typed a minute, from the first edit to the last",
        key_interval_ms="Median time between edits (ms)",
        pauses=f"Gaps of {_PAUSE} or more between edits",
        pause_seconds="Time in those pauses (s)",
        bursts="Stretches of typing between pauses",
        burst_characters="Mean characters in a burst",
        revisions="Runs of deletions, and returns to insert",
    ),
    *_variables(
        "flag",
        interrupted="The trial was interrupted",
        lost_focus="Another window had the keyboard",
        sleep="The laptop slept or stalled, or its clock was set forward",
        audio_failed="The sound stopped, or its device changed",
        paste_refused="Pasting was tried, and refused",
    ),
]
_SCORE_LABELS = {
    "words": "Words",
    "guarded_cn": "Guarded CN: surprise_rank x sense (guard 2: also x sigma(coherence))",
    "verdict": "Verdict",
    "sense": "Share of the text that is meaningful English (0-1)",
    "surprise_rank": "Rank of the text's surprise among reference texts of its length (0-1)",
    "dsi": "Divergent Semantic Integration (Johnson et al., 2023)",
    "cn": "Coherent Novelty (Thorarinson and Hensgen, 2026)",
    "perplexity": "Perplexity",
    "surprise": "Surprise, S",
    "retention": "Pattern retention, P",
    "alignment": "Alignment, A",
    "generativity": "Generativity, R",
    "coherence": "Coherence, Delta: likeness to the corpus",
    "status": "ok, or why there is no score",
    "predicted_rating": "Predicted creativity rating (1-5), fitted to Johnson et al.'s Study 1",
    "predicted_rating_low": "Lower end of the predicted rating's 95% prediction interval",
    "predicted_rating_high": "Upper end of the predicted rating's 95% prediction interval",
    "models": "Models that scored the text",
    "corpus": "Reference corpus",
    "method": "Version of the scoring method",
    "rating_basis": "What the predicted rating was made with, or why there is none",
}
_SCORE_KINDS = dict.fromkeys(("rating_basis", *PROVENANCE_COLUMNS), "text") | {
    "verdict": "category",
    "status": "category",
}


def _score(name: str) -> Variable:
    ranked = name.removesuffix("_percentile")
    percentile = f"Percentile of {ranked} among reference texts of the same length"
    label = _SCORE_LABELS[name] if ranked == name else percentile
    return Variable(name, label, _SCORE_KINDS.get(name, "number"))


OF_THE_SCORES = [_score(name) for name in (*LEADING_COLUMNS, "rating_basis", *PROVENANCE_COLUMNS)]
_SPSS_WORDS = {"all", "and", "by", "eq", "ge", "gt", "le", "lt", "ne", "not", "or", "to", "with"}
RESERVED_NAMES = _SPSS_WORDS | {
    variable.name
    for variable in (*OF_A_PARTICIPANT, *OF_THE_DESIGN, TEXT, *OF_THE_TYPING, *OF_THE_SCORES)
}


def of_a_field(enrolment: Field) -> Variable:
    kind = "category" if enrolment.kind == "choice" else enrolment.kind
    return Variable(enrolment.name, enrolment.title, kind, categories=enrolment.choices)


def of_a_question(question: Question) -> Variable:
    ends = {1.0: question.lowest, question.points: question.highest}
    return Variable(question.name, question.text, "rating", ends)
