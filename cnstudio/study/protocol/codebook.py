"""What each exported column means."""

from dataclasses import dataclass, field

from cnstudio.scoring.columns import LEADING_COLUMNS, PROVENANCE_COLUMNS
from cnstudio.study.protocol.definition import Field, Protocol, Question
from cnstudio.study.protocol.questionnaires import Occasion, items_in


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


PARTICIPANT = Variable("participant", "Pseudonymous ID", "text")
OF_A_PARTICIPANT = [
    *_variables("text", study="Name of the study"),
    PARTICIPANT,
    *_variables(
        "category",
        group="Group",
        state="How far the run got",
        order="Order of the conditions",
        laptop="Laptop that has the participant",
        protocol_version="Version of the protocol, and so of the consent text",
    ),
    *_variables("text", consented="Time of consent (UTC)"),
    *_variables("flag", excluded="Excluded by the lab"),
    *_variables(
        "text", exclusion_reason="Reason for the exclusion", deviations="Logged deviations"
    ),
    *_variables("number", interruptions="Times that the run was resumed"),
    *_variables("category", consent_by="Who consented"),
]
ARM = Variable("arm", "Arm", "category")
VISIT_ORDER = Variable("visit_order", "Order of the visits", "category")
OF_SEVERAL_VISITS = [
    *_variables("category", visit="Visit"),
    *_variables(
        "number",
        visit_number="Place of the visit",
        days_since_visit="Days from the end of the visit before",
    ),
    *_variables("text", visit_began="Time that the visit began (UTC)"),
]
OF_A_VISIT = [
    *_variables("text", run_by="Who started the run"),
    *_variables(
        "number",
        type_size="Size of the type (% of the usual)",
        extra_time="Extra time (% of each time limit)",
        baseline_interval_ms="Typing baseline: median time between edits (ms)",
        baseline_per_minute="Typing baseline: characters a minute",
        baseline_accuracy="Typing baseline: likeness of the copy to the original (0-1)",
    ),
]
OF_THE_DESIGN = [
    *_variables("category", condition="Condition", topic="Cues of the topic"),
    *_variables(
        "number",
        position="Place of the trial in the run",
        time_limit="Time limit, with any extra time (s)",
    ),
    *_variables("category", sound="Sound played"),
    *_variables(
        "number",
        decibels="Meter reading at the last sound check before the trial began or resumed (dB)",
        decibels_highest="Highest meter reading under which any of the trial ran (dB)",
    ),
    *_variables("text", onset="Time that the prompt appeared (UTC)"),
    *_variables("category", ended="How the trial ended"),
    *_variables("number", seconds="Time from the prompt's onset to the trial's end (s)"),
    *_variables("flag", trial_excluded="Trial excluded, by the protocol's rule or by the lab"),
    *_variables("text", trial_exclusion_reason="Reason for the trial's exclusion"),
]
TEXT = Variable("text", "The response, as typed", "text")
(SOUND_HEARD,) = _variables("flag", sound_heard="The participant heard the sound throughout")
OF_THE_TYPING = [
    *_variables(
        "number",
        first_key_seconds="Time from the prompt's onset to the first edit (s)",
        keystrokes="Keys pressed",
        characters_typed="Characters typed, with those deleted later",
        characters_deleted="Characters deleted",
        characters_per_minute="Characters typed a minute, from the first edit to the last",
        key_interval_ms="Median time between edits (ms)",
        pause_threshold_ms="Shortest gap between edits that is a pause (ms)",
        pauses="Pauses",
        pause_seconds="Time in those pauses (s)",
        bursts="Stretches of typing between pauses",
        burst_characters="Mean characters in a burst",
        revisions="Runs of deletions, and returns to insert",
        pauses_within_words="Pauses within words",
        pause_seconds_within_words="Time in pauses within words (s)",
        pauses_between_words="Pauses between words",
        pause_seconds_between_words="Time in pauses between words (s)",
        pauses_between_sentences="Pauses between sentences",
        pause_seconds_between_sentences="Time in pauses between sentences (s)",
        pauses_between_paragraphs="Pauses between paragraphs",
        pause_seconds_between_paragraphs="Time in pauses between paragraphs (s)",
        pauses_before_revisions="Pauses before a deletion, or before going back to insert",
        pause_seconds_before_revisions="Time in pauses before revisions (s)",
        p_bursts="P-bursts: stretches of typing that a pause ended",
        p_burst_characters="Mean characters in a P-burst",
        p_burst_seconds="Mean length of a P-burst (s)",
        r_bursts="R-bursts: stretches of typing that a revision ended",
        r_burst_characters="Mean characters in an R-burst",
        r_burst_seconds="Mean length of an R-burst (s)",
        product_process_ratio="Characters in the text, over characters typed",
    ),
    *_variables(
        "flag",
        interrupted="The trial was interrupted",
        lost_focus="Another window had the keyboard",
        sleep="The laptop slept or stalled, or its clock was set forward",
        audio_failed="The sound stopped, was muted or changed, or was not heard",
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
# A protocol of the first release may well have these as details. Ours then get a number.
_LEFT_TO_LABS = {"run_by", "type_size", "extra_time"}
_ALWAYS = (
    *OF_A_PARTICIPANT,
    *OF_A_VISIT,
    *OF_THE_DESIGN,
    TEXT,
    SOUND_HEARD,
    *OF_THE_TYPING,
    *OF_THE_SCORES,
)


def reserved_names(protocol: Protocol) -> set[str]:
    used = [*_ALWAYS, *([ARM] if protocol.arms else [])]
    used += [VISIT_ORDER, *OF_SEVERAL_VISITS] if protocol.visits else []
    return _SPSS_WORDS | {variable.name for variable in used} - _LEFT_TO_LABS


def of_a_field(enrolment: Field) -> Variable:
    kind = "category" if enrolment.kind == "choice" else enrolment.kind
    return Variable(enrolment.name, enrolment.title, kind, categories=enrolment.choices)


def of_a_question(question: Question) -> Variable:
    ends = {1.0: question.lowest, question.points: question.highest}
    return Variable(question.name, question.text, "rating", ends)


def of_an_occasion(occasion: Occasion) -> list[Variable]:
    """Items are as they were answered. Only the scores have them reversed."""
    questionnaire, variables = occasion.questionnaire, []
    points: dict[float, str] = {float(value): text for value, text in questionnaire.points.items()}
    for number, item in enumerate(questionnaire.items, 1):
        label = f"{item} (reversed in scores)" if number in questionnaire.reversed else item
        variables.append(Variable(occasion.column(number), label, "rating", points))
    for score in questionnaire.scores:
        title = f"{occasion.title}: {score.name}"
        items = ", ".join(map(str, items_in(questionnaire, score)))
        label = f"{title} ({score.method} of items {items})"
        variables.append(Variable(occasion.column(score.name), label))
        if score.cutoff is not None:
            met = {occasion.cutoff_column(score): f"{title} is at least {score.cutoff:g}"}
            variables += _variables("flag", **met)
    return variables
