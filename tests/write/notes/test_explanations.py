import math
import random

import pytest

from cnstudio.inference.catalogue import Role
from cnstudio.progress import finish
from cnstudio.write.drafts import measurements
from cnstudio.write.notes.marks import mark_text
from cnstudio.write.notes.reasons import find_reasons
from cnstudio.write.session import DraftSession
from tests.support import SHORT_STORY, STORY, book, random_words
from tests.yardsticks import reference_next_tokens


@pytest.fixture
def session(models, corpus, tmp_path):
    return DraftSession(models, corpus, tmp_path / "measurements.sqlite")


def marks_of(session, text):
    return finish(mark_text(session.background.measurer, session.layout(text), 0, len(text)))


def test_a_words_chance_and_rivals_are_those_that_transformers_gives(session):
    (late,) = [
        w for w in marks_of(session, SHORT_STORY).words if w.start == SHORT_STORY.index("late")
    ]
    reference = reference_next_tokens("The ferry was")
    assert math.log(late.probability) == pytest.approx(math.log(reference[" late"]), abs=0.3)
    assert late.expected[0][0] == max(reference, key=reference.get)
    for piece, probability in late.expected:
        assert probability == pytest.approx(reference[piece], rel=0.3)  # 8 bits cost about 0.1


def test_only_sentences_whose_loss_would_lower_dsi_are_marked(session, score):
    costs = {}
    for start, end, strength in marks_of(session, STORY).sentences:
        without = finish(session.background.measurer.dsi(f"{STORY[:start]}{STORY[end:]}".strip()))
        costs[strength] = score(STORY).dsi - without
    assert 2 < len(costs) < 10
    assert min(costs.values()) > 0
    assert [cost / costs[1] for cost in costs.values()] == pytest.approx(list(costs), abs=0.001)


def test_a_name_a_typo_and_a_showy_word_are_not_shaded(session):
    text = "The ferry was late, so Oluwaseun playd a toad for the pulchritudinous gulls."
    shaded = {text[start:end] for start, end, _ in marks_of(session, text).shades()}
    assert "ferry" in shaded
    assert not shaded & {"Oluwaseun", "playd", "pulchritudinous"}


def test_only_the_sentence_of_random_words_is_marked_as_senseless(session):
    salad = random_words(12, random.Random(0))
    text = f"{SHORT_STORY} {salad} She paid him in herring and went aboard."
    assert [text[start:end] for start, end in marks_of(session, text).senseless] == [salad[:-1]]


def test_reasons_quote_the_sentences_that_do_most_and_least(session):
    dull = "It was a very good day and we were all very happy."
    text = (
        f"😀 {SHORT_STORY} {dull} She paid the fare in herring, and he gave her feathrs for change."
    )
    layout = session.layout(text)
    reasons = finish(find_reasons(session.background.measurer, session.notes, layout, 0))
    quotes = [reasons.freshest, reasons.most_expected, reasons.furthest_reaching]
    assert reasons.most_expected.text == dull[:-1]
    assert len({quote.start for quote in quotes}) == 3
    assert all(text.startswith(quote.text, quote.start) for quote in quotes)


@pytest.mark.parametrize("text", ["", "?!", "Bee", "😀 x", "a\u0301\u200b. \U000f0000."])
def test_next_to_no_text_can_still_be_marked(session, text):
    marks = marks_of(session, text)
    assert all(0 <= word.start < word.end <= len(text) for word in marks.words)


def read_whole(session, text, cursor=0):
    outline = finish(session.outliner.steps(session.layout(text), cursor))
    return outline, finish(session.score(text, cursor))


def test_a_manuscript_from_first_passage_to_reopening(
    session, models, corpus, score, model_runs, tmp_path
):
    text = book(chapters=3)
    layout, measurer = session.layout(text), session.background.measurer
    cursor = layout.typed_span(*layout.spans[-2])[0] + 5

    first = finish(session.score(text, cursor))
    assert len(measurer.unread(layout.passages)) == len(layout.passages) - 1
    assert not measurer.unread(layout.passages[-2:-1])
    assert (first.is_whole, first.scores.words) == (False, score(layout.passages[-2].text).words)

    outline, whole = read_whole(session, text, cursor)
    assert (whole.is_whole, outline.progress.fraction) == (True, 1)
    assert [chapter.title for chapter in outline.chapters] == [f"Chapter {n}" for n in (1, 2, 3)]
    chapter = outline.chapters[1]
    alone = score(text[chapter.start : chapter.end])
    assert chapter.scores.guarded_cn == pytest.approx(alone.guarded_cn, rel=0.01)

    finish(session.notes.steps(layout))
    edited = text.replace("That was day 3.", "That was, alas, day 3.", 1)
    model_runs.clear()
    outline, whole = read_whole(session, edited)
    assert 1 <= model_runs.count(Role.ENCODER) <= 3

    measurements.apply(finish(session.unsaved(text)))
    notes = finish(session.notes.steps(session.layout(edited)))
    measurements.apply(changes := finish(session.unsaved(edited)))
    assert 0 < len(changes.removed) <= len(changes.added) <= 12
    model_runs.clear()
    reopened = DraftSession(models, corpus, tmp_path / "measurements.sqlite")
    assert finish(reopened.score(edited, 0)) == whole
    assert read_whole(reopened, edited)[0] == outline
    assert finish(reopened.notes.steps(reopened.layout(edited))) == notes
    assert all(word.expected for word in marks_of(reopened, edited).words)
    assert model_runs == []


def test_passages_too_short_to_score_alone_do_not_hold_up_the_whole(session):
    text = "\n\n".join([SHORT_STORY, *(f"{number} " + "!?" * 120 for number in range(6))])
    outline, whole = read_whole(session, text)
    assert whole.is_whole
    assert outline.points[-1].guarded_cn is None
