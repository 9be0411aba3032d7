"""The pages of the protocol editor."""

from collections.abc import Callable

from msgspec import structs
from PySide6.QtWidgets import QComboBox

from cnstudio.corpora.listing import summaries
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
_COLUMN_HINT = "Such as verbal_iq"
CHILDREN = "Children"
Page = InputForm | ListForm


def pages(sound_files: dict[str, bytes]) -> dict[str, Callable[[], Page]]:
    """What makes each, by its title."""
    new_condition, new_questionnaire = (
        Condition("new condition"),
        Questionnaire("new_questionnaire"),
    )
    return {
        "Design": _design,
        "Conditions": lambda: ListForm("conditions", _condition(sound_files), new_condition),
        "Consent and debrief": _texts,
        "Warm-up and breaks": _warm_up,
        "Questions": lambda: ListForm("questions", _question(), Question("new_question")),
        "Details to record": lambda: ListForm("fields", _field(), Field("new_field")),
        # A simple study needs none of the rest.
        "Questionnaires": lambda: ListForm("questionnaires", _questionnaire(), new_questionnaire),
        "Visits and arms": _visits,
        CHILDREN: _children,
        "Flags and pauses": _flags,
        "Wording": _wording,
    }


def _design() -> InputForm:
    form = InputForm()
    form.text("groups", "Groups", 3)
    form.note("Put one group on each line. Participants never see these names.")
    form.number("group_size", "Participants in each group", range(1, 10_001))
    form.text("topics", "Topics", 7)
    form.note(
        "Put one topic on each line, with commas between its cue words. In a prompt, {A} becomes "
        "the first cue, {B} the second, and so on. Topics are counterbalanced over the "
        "conditions."
    )
    form.number(
        "trials_per_condition", "Trials in each condition", range(1, checks.MOST_TRIALS + 1)
    )
    form.tick("conditions_between", "Each participant does only one of the conditions")
    form.choice(
        "primary_outcome", "Primary outcome", dict(zip(OUTCOMES, _OUTCOME_TITLES, strict=True))
    )
    corpora = {each.name: each.name for each in summaries() if each.suits_writing}
    form.choice("corpus", "Corpus", corpora)
    form.note(
        "A corpus is the collection of texts that the responses are compared with. It is frozen "
        "with the protocol, and so are the models."
    )
    return form


def _condition(sound_files: dict[str, bytes]) -> InputForm:
    form = InputForm()
    form.line("name", "Name", "Participants never see it")
    form.text("introduction", "Before the start", 3, "What they read before the clock starts")
    form.text("prompt", "Prompt", 4, "The task, with {A} and {B} where the topic's cues go")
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
    form.text("visits", "Visits", 4, "Leave this empty for a single visit")
    form.note(
        "Put one visit on each line, and name it for what differs, such as medication or "
        "placebo. Everyone does every visit, with new topics each time. Participants and "
        "assistants see only “visit 1” and “visit 2”."
    )
    orders = {"counterbalanced": "Counterbalanced", "fixed": "As listed, such as before and after"}
    form.choice("visit_order", "Order of visits", orders)
    days = range(checks.MOST_DAYS + 1)
    form.number("days_between_visits", "Shortest gap between visits", days, " days", "None")
    form.text("arms", "Arms", 4, "Leave this empty for none")
    form.note(
        "Put one arm on each line, such as training and waiting list. Each participant is "
        "assigned to one at random, within their group. With visits or arms, this happens when "
        "they are enrolled, so that you can schedule them."
    )
    return form


def _children() -> InputForm:
    form = InputForm()
    form.number("adult_age", "Adult from the age of", checks.ADULT_AGES, " years")
    form.note(
        "This uses the detail whose column is named age. You can also mark anyone as a child "
        "when you enrol them."
    )
    form.text("parent_consent", "Parent's consent", 10)
    form.text("assent", "Child's assent", 8)
    form.note(
        "A child is shown these two texts in place of the usual consent, and takes part only if "
        "both parent and child agree. The template's texts are only examples. Use the ones that "
        "your ethics committee approved."
    )
    return form


def _texts() -> InputForm:
    form = InputForm()
    form.text("consent", "Consent", 11)
    form.note(
        "The template's text is only an example. Use the one that your ethics committee "
        "approved. The texts for a child and their parent are under Children."
    )
    form.text("instructions", "Instructions", 4, "Leave this empty for none")
    form.text("debrief", "Debrief", 7)
    return form


def _warm_up() -> InputForm:
    form = InputForm()
    form.text(
        "baseline_text",
        "Text to copy",
        3,
        "Copying this measures their typing speed. Leave it empty to skip that.",
    )
    form.text("practice_prompt", "Practice prompt", 3, "Leave this empty for no practice")
    form.number("practice_seconds", "Time limit of the practice", _SECONDS, " s", "None")
    form.number("break_seconds", "Break between trials", _SECONDS, " s", "None")
    form.text("break_text", "Text in the break", 3)
    return form


def _question() -> InputForm:
    form = InputForm()
    form.line("name", "Column in exports", _COLUMN_HINT)
    form.line("text", "Question", "Asked after each trial")
    form.number("points", "Points on the scale", range(2, checks.MOST_POINTS + 1))
    form.line("lowest", "Label of the lowest")
    form.line("highest", "Label of the highest")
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
    form.text("labels", "Points on the scale", 5, "One label on each line, from the lowest")
    form.number("first_value", "First point is worth", range(-10, 11))
    form.line("reversed", "Reversed items", "Their numbers, such as 2, 5-7")
    form.heading("Total and subscales")
    scores = ListForm("scores", _score(), Score("subscale"))
    form.part(
        "scores", scores, lambda: scores.read()["scores"], lambda v: scores.fill({"scores": v})
    )
    return form


def _score() -> InputForm:
    form = InputForm()
    form.line("name", "Name", "Such as total")
    form.line("items", "Items", "Such as 1-4, 7. Leave empty for all.")
    methods = {"sum": "The sum", "mean": "The mean", "count": "Items that reach a threshold"}
    form.choice("method", "Score", methods)
    form.line("thresholds", "Thresholds", "For a count: one value, or one for each item")
    form.number("most_skipped", "May be skipped", range(checks.MOST_ITEMS), " items", "None")
    form.line("cutoff", "Cut-off", "Optional. A score of this or more meets it.")
    return form


def _flags() -> InputForm:
    form = InputForm()
    form.ticks("exclude_flagged", "Exclude a trial if", {str(f): t for f, t in FLAG_TITLES.items()})
    form.note(
        "An excluded trial stays in the exports, where it is marked, and is left out of the "
        "analysis. The report counts all of these events, whether you tick them or not."
    )
    form.number("pause_milliseconds", "A pause is at least", checks.PAUSE_THRESHOLDS, " ms")
    form.note(
        "This decides what counts as a pause in the typing. You can choose another length when "
        "you export."
    )
    return form


def _wording() -> InputForm:
    form, words = InputForm(), InputForm()
    form.note(
        "These are the app's own words on a participant's screen, which you can reword or "
        "translate. Keep anything in braces, such as {time}. Only texts written in English can "
        "be scored."
    )
    form.tick("right_to_left", "The language is written from right to left")
    for name, usual in structs.asdict(Wording()).items():
        words.line(name, name.replace("_", " ").capitalize(), usual)
    form.part("wording", words, words.read, words.fill)
    return form


def _field() -> InputForm:
    form = InputForm()
    form.line("name", "Column in exports", _COLUMN_HINT)
    form.line("label", "Label")
    form.choice("kind", "Kind", {"number": "A number", "choice": "A choice", "text": "Text"})
    form.text("choices", "Choices", 6, "For a choice: one on each line")
    form.line("lowest", "Lowest", "For a number. Leave empty for no limit.")
    form.line("highest", "Highest", "For a number. Leave empty for no limit.")
    occasions = {
        "enrolment": "On enrolling",
        "visit": "At each visit, by an administrator",
        "visit_by_anyone": "At each visit, by whoever runs it",
    }
    form.choice("asked", "Recorded", occasions)
    form.tick("is_unique", "No two people share it, as with a screening number")
    return form
