"""The app's own words on a participant's screen. A protocol can replace every one of them."""

import re

from msgspec import Struct

PLACEHOLDER = re.compile(r"\{\w+\}")


class Wording(Struct, frozen=True, forbid_unknown_fields=True, kw_only=True):
    """Each has the placeholders that its default has."""

    window_title: str = "Writing study"
    consent_heading: str = "Taking part"
    consent_version: str = "Consent form, version {version}"
    not_a_real_run: str = "Not a real run"
    agree: str = "I agree"
    disagree: str = "I do not agree"
    parent_heading: str = "For the parent or guardian"
    assent_heading: str = "For the young person"
    assent_agree: str = "Yes, I want to take part"
    assent_disagree: str = "No, I do not want to"
    decline_question: str = "Leave without taking part? The details that you gave will be erased."
    decline: str = "Leave without taking part"
    back: str = "Back"
    declined_heading: str = "That is fine"
    declined_text: str = "Thank you for coming."
    instructions_heading: str = "What happens next"
    next_page: str = "Continue"
    start: str = "Start"
    starting: str = "Starting…"
    baseline_title: str = "Copy this"
    baseline_introduction: str = (
        "First, a short typing exercise. You will see a few words. "
        "Copy them at your usual speed, and correct mistakes as you usually would."
    )
    practice_title: str = "Practice"
    practice_introduction: str = "Next is a practice, to get used to the screen. It does not count."
    trial_title: str = "Part {number} of {total}"
    resuming: str = (
        "This part was interrupted. Your text is kept, and you will go on where you were."
    )
    text_box_name: str = "Your text."
    text_box_help: str = "Ctrl+Enter is Done, and Shift+Tab leaves the text."
    time_left: str = "{time} left"
    time_is_up: str = "Time is up."
    page_is_full: str = "The page is full."
    done: str = "Done"
    done_question: str = "Have you finished? You cannot come back to this text."
    keep_writing: str = "Keep writing"
    finished: str = "I have finished"
    questions_heading: str = "How was that part?"
    sound_question: str = "Could you hear the sound for the whole of that part?"
    yes: str = "Yes"
    no: str = "No"
    may_skip: str = "You may leave a question unanswered."
    clear_answer: str = "Clear"
    skipped_question: str = "You have left {number} of the questions unanswered."
    answer_them: str = "Go back"
    skip_them: str = "Go on without"
    break_heading: str = "A short break"
    break_wait: str = "You can go on in {time}"
    break_over: str = "Go on when you are ready"
    stop: str = "Stop"
    stop_question: str = "Would you like to stop? You need not give a reason."
    go_on: str = "Go on"
    stop_taking_part: str = "Stop taking part"
    stopped_heading: str = "You have stopped"
    visit_end_heading: str = "That is all for today"
    visit_end_text: str = "Thank you. We look forward to your next visit."
    end_heading: str = "That is the end"
    your_id: str = "Your ID is {id}. Keep it: you will need it to have your data erased."
    call_researcher: str = "Please call the researcher."
    problem_heading: str = "Please call the researcher"
    no_sound: str = "This part cannot start without its sound."
    saving_failed: str = "Saving has failed. Please tell the researcher."
    nothing_is_lost: str = "Nothing is lost while this screen stays open."
    try_again: str = "Try again"
    researcher: str = "Researcher"
    passphrase_name: str = "Passphrase"
    passphrase_question: str = "For the researcher: your passphrase."
    wrong_passphrase: str = "That is not the passphrase."
    unsaved_warning: str = "What could not be saved will be lost."
    lock_question: str = "For the researcher: leaving this screen locks the study."
    leave: str = "Leave"


def filled(words: str, **values: object) -> str:
    """Not `format`, to which a lab's own braces would be a fault."""
    return PLACEHOLDER.sub(lambda found: str(values.get(found[0][1:-1], found[0])), words)
