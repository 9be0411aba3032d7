"""The pages of the protocol editor."""

from msgspec import structs
from PySide6.QtWidgets import QComboBox

from cnstudio.reference.file import corpus_files
from cnstudio.study.protocol import checks
from cnstudio.study.protocol.definition import (
    OUTCOMES,
    Condition,
    Field,
    Question,
    Questionnaire,
    Score,
)
from cnstudio.study.protocol.wording import Wording
from cnstudio.study.running.flags import FLAG_TITLES
from cnstudio.study.storage import sounds
from cnstudio.ui.study.forms import InputForm
from cnstudio.ui.study.list_form import ListForm
from cnstudio.ui.widgets.controls import button, row, telling_failure
from cnstudio.ui.widgets.dialogs import choose_file

_SECONDS = range(checks.LONGEST_SECONDS + 1)
_OUTCOME_TITLES = ("Guarded CN", "CN, as published", "Surprise, S", "Coherence, Δ", "DSI")
_COLUMN_HINT = "In the export, such as verbal_iq"


def pages(sound_files: dict[str, bytes]) -> dict[str, InputForm | ListForm]:
    new_questionnaire = Questionnaire("new_questionnaire")
    return {
        "Design": _design(),
        "Conditions": ListForm("conditions", _condition(sound_files), Condition("new condition")),
        "Consent and debrief": _texts(),
        "Warm-up and breaks": _warm_up(),
        "Questions": ListForm("questions", _question(), Question("new_question")),
        "Details to record": ListForm("fields", _field(), Field("new_field")),
        # A simple study needs none of the rest.
        "Questionnaires": ListForm("questionnaires", _questionnaire(), new_questionnaire),
        "Visits and arms": _visits(),
        "Children": _children(),
        "Flags and pauses": _flags(),
        "Wording": _wording(),
    }


def _design() -> InputForm:
    form = InputForm()
    form.text("groups", "Groups", 3)
    form.note("One on each line. Participants never see them.")
    form.number("group_size", "Participants in each", range(1, 10_001))
    form.text("topics", "Topics", 7)
    form.note(
        "One on each line, with commas between its cues. A prompt's {A} becomes the first cue, {B} "
        "the second, and so on. Topics are counterbalanced over all conditions."
    )
    form.number(
        "trials_per_condition", "Trials in each condition", range(1, checks.MOST_TRIALS + 1)
    )
    form.tick("conditions_between", "Each participant does only one of the conditions")
    form.choice(
        "primary_outcome", "Primary outcome", dict(zip(OUTCOMES, _OUTCOME_TITLES, strict=True))
    )
    form.choice("corpus", "Corpus", {path.stem: path.stem for path in corpus_files().values()})
    form.note("The corpus, and the models that measured it, freeze with the protocol.")
    return form


def _condition(sound_files: dict[str, bytes]) -> InputForm:
    form = InputForm()
    form.line("name", "Name", "Participants never see it")
    form.text("introduction", "Before the start", 3, "Read before the clock starts")
    form.text("prompt", "Prompt", 4, "With {A} and {B} for the topic's cues")
    form.number("seconds", "Time limit", _SECONDS, " s", "None")
    form.tick("shows_clock", "Show the time that is left")
    names = ("", *sounds.BUILT_IN, *sound_files)
    box = form.choice("sound", "Sound", {name: sounds.sound_title(name) for name in names})
    form.rows.addRow(
        "", row(button("Use a sound file…", lambda: _choose_sound(box, sound_files)), None)
    )
    form.note("Steady white or pink noise can help people with ADHD, and so may not distract.")
    form.number("decibels", "Level to aim for", range(checks.LOUDEST + 1), " dB", "Any")
    return form


def _choose_sound(box: QComboBox, sound_files: dict[str, bytes]) -> None:
    if chosen := choose_file(box, "Use a sound file", "Sound", sounds.FILE_SUFFIXES):
        with telling_failure(box):
            name, data = sounds.read_sound_file(chosen)
            sound_files[name] = data
            if box.findData(name) < 0:
                box.addItem(sounds.sound_title(name), name)
            box.setCurrentIndex(box.findData(name))


def _visits() -> InputForm:
    form = InputForm()
    form.text("visits", "Visits", 4, "Empty for a single visit")
    form.note(
        "One on each line, named for what differs, such as medication and placebo. Everyone does "
        "each visit, with its own topics. Participants and assistants see only visit 1, visit 2."
    )
    orders = {"counterbalanced": "Counterbalanced", "fixed": "As listed, such as before and after"}
    form.choice("visit_order", "Their order", orders)
    days = range(checks.MOST_DAYS + 1)
    form.number("days_between_visits", "Least time between", days, " days", "None")
    form.text("arms", "Arms", 4, "Empty for none")
    form.note(
        "One on each line, such as training and waiting list. Each participant is drawn into one, "
        "within their group. With visits or arms, the plan is drawn on enrolling, so that it can "
        "be scheduled."
    )
    return form


def _children() -> InputForm:
    form = InputForm()
    form.number("adult_age", "An adult from", checks.ADULT_AGES, " years")
    form.note("By the detail named age. Someone can also be ticked as a child on enrolling.")
    form.text("parent_consent", "Parent's consent", 10)
    form.text("assent", "Child's assent", 8)
    form.note(
        "A child gets these two in place of the consent, and takes part only if both agree. The "
        "template's are sketches: use the texts that your ethics committee approved."
    )
    return form


def _texts() -> InputForm:
    form = InputForm()
    form.text("consent", "Consent", 11)
    form.note(
        "The template's is a sketch. Use the text that your ethics committee approved. A child and "
        "their parent get the texts under Children instead."
    )
    form.text("instructions", "Instructions", 4, "Empty for none")
    form.text("debrief", "Debrief", 7)
    return form


def _warm_up() -> InputForm:
    form = InputForm()
    form.text("baseline_text", "Text to copy", 3, "Empty for no typing baseline")
    form.text("practice_prompt", "Practice prompt", 3, "Empty for no practice")
    form.number("practice_seconds", "Its time limit", _SECONDS, " s", "None")
    form.number("break_seconds", "Break between trials", _SECONDS, " s", "None")
    form.text("break_text", "Text in the break", 3)
    return form


def _question() -> InputForm:
    form = InputForm()
    form.line("name", "Column", _COLUMN_HINT)
    form.line("text", "Question", "Asked after each trial")
    form.number("points", "Points", range(2, checks.MOST_POINTS + 1))
    form.line("lowest", "The lowest means")
    form.line("highest", "The highest means")
    return form


def _questionnaire() -> InputForm:
    form = InputForm()
    form.line("name", "Columns start with", "Such as mood, for mood_1 and mood_total")
    form.line("title", "Heading", "As participants see it")
    form.text("introduction", "Introduction", 2)
    occasions = {
        "before": "Before the writing",
        "after": "After the writing",
        "both": "Before and after the writing",
        "trial": "After each trial",
    }
    form.choice("when", "When", occasions)
    form.tick("every_visit", "At every visit, and not just before the first or after the last")
    form.text("items", "Items", 6, "One on each line. Check that you may use them.")
    form.text("labels", "Points", 5, "One label on each line, from the lowest")
    form.number("first_value", "The first is worth", range(-10, 11))
    form.line("reversed", "Reversed items", "Their numbers, such as 2, 5-7")
    form.heading("Its total and subscales")
    scores = ListForm("scores", _score(), Score("subscale"))
    form.part(
        "scores", scores, lambda: scores.read()["scores"], lambda v: scores.fill({"scores": v})
    )
    return form


def _score() -> InputForm:
    form = InputForm()
    form.line("name", "Name", "Such as total")
    form.line("items", "Its items", "Such as 1-4, 7. Empty for all.")
    methods = {"sum": "The sum", "mean": "The mean", "count": "Items that reach a threshold"}
    form.choice("method", "Score", methods)
    form.line("thresholds", "Thresholds", "Only to count: one value, or one for each item")
    form.number("most_skipped", "May be skipped", range(checks.MOST_ITEMS), " items", "None")
    form.line("cutoff", "Cut-off", "Met by this score or more. Empty for none.")
    return form


def _flags() -> InputForm:
    form = InputForm()
    form.ticks("exclude_flagged", "Exclude a trial if", {str(f): t for f, t in FLAG_TITLES.items()})
    form.note(
        "Such a trial stays in the exports, marked, and is left out of the analysis. The report "
        "counts every flag, whether it is ticked or not."
    )
    form.number("pause_milliseconds", "A pause is at least", checks.PAUSE_THRESHOLDS, " ms")
    form.note("For pauses and bursts. An export can use another threshold.")
    return form


def _wording() -> InputForm:
    form, words = InputForm(), InputForm()
    form.note(
        "The app's own words on a participant's screen. Keep what is in braces. A study can run "
        "in any language, but only English texts are scored."
    )
    form.tick("right_to_left", "The language is written from right to left")
    for name, usual in structs.asdict(Wording()).items():
        words.line(name, name.replace("_", " ").capitalize(), usual)
    form.part("wording", words, words.read, words.fill)
    return form


def _field() -> InputForm:
    form = InputForm()
    form.line("name", "Column", _COLUMN_HINT)
    form.line("label", "Label")
    form.choice("kind", "Kind", {"number": "A number", "choice": "A choice", "text": "Text"})
    form.text("choices", "Choices", 6, "For a choice: one on each line")
    form.line("lowest", "Lowest", "For a number; empty for no bound")
    form.line("highest", "Highest", "For a number; empty for no bound")
    occasions = {
        "enrolment": "On enrolling",
        "visit": "At each visit, by an administrator",
        "visit_by_anyone": "At each visit, by whoever runs it",
    }
    form.choice("asked", "Recorded", occasions)
    form.tick("is_unique", "No two people share it, as with a screening number")
    return form
