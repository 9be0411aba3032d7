import pytest

from cnstudio.inference.catalogue import Role, default_model
from cnstudio.inference.generation import Writer, Written, prompt_tokens
from cnstudio.metrics.sampling import Cuts
from cnstudio.progress import finish
from cnstudio.temperature.ideas.find import choose_ideas, find_ideas
from cnstudio.temperature.ideas.insertion import as_inserted
from cnstudio.temperature.ideas.whole_sentence import whole_sentence
from cnstudio.temperature.sweep import draft_ending

FUNERAL = (
    "They buried my father on a wet Tuesday. My brother held the umbrella over the priest, "
    "and my mother would not look at the grave."
)


@pytest.mark.parametrize(
    ("draft", "written", "is_all", "sentence"),
    [
        ("It rained.", " Mr. Hale came in at last. He", False, " Mr. Hale came in at last."),
        ("It rained.", " Mr. Hale came in at last.", False, None),
        ("It rained.", " Mr. Hale came in at last.", True, " Mr. Hale came in at last."),
        ("It rained.", " Mr. Hale came in and", True, None),
        ("It rained.", " No. Nobody came that day. Then", False, " No. Nobody came that day."),
        ("It rained.", "\n\n“Go home now, Tom!” she", False, None),
        ("It rained.", " “Go home now, Tom. Run!” He", False, " “Go home now, Tom. Run!”"),
        ("“It rained.", " We all went home early. And", False, " We all went home early."),
        ("He opened the", " door to the yard.\n\nIt", False, " door to the yard."),
    ],
)
def test_an_idea_ends_with_its_sentence_and_closes_its_speech(draft, written, is_all, sentence):
    assert whole_sentence(draft, written, is_all=is_all) == sentence


@pytest.mark.parametrize(
    ("typed", "idea", "result"),
    [
        ("It rained.|", " We left.", "It rained. We left."),
        ("It rained. |Night fell.", " We left.", "It rained. We left. Night fell."),
        ("It rained.|", "\n\nWe\x00 left.", "It rained.\u2029We left."),
        ("It rained.\u2029|", "\n\nWe left.", "It rained.\u2029We left."),
    ],
)
def test_an_idea_is_inserted_with_one_gap_on_either_side(typed, idea, result):
    before, after = typed.split("|")
    assert before + as_inserted(idea, before, after) + after == result


def test_half_an_emoji_is_kept_from_the_model():
    assert draft_ending("It \ud83drained 😀") == "It rained 😀"


def test_real_ideas_are_whole_sentences_other_than_the_expected_one(models):
    model = models.generator(default_model(Role.GENERATOR).identity)
    found = finish(find_ideas(FUNERAL, model, models.passage_encoder, 0.7, 0))
    every = [found.expected, *found.sentences]
    assert len(set(every)) == len(every) > 2
    assert all(whole_sentence(FUNERAL, each, is_all=True) == each for each in found.sentences)
    alone = Writer(model, prompt_tokens(model, FUNERAL, continues=True), 1, 1)
    assert found.expected.startswith(finish(alone.write([(0, 0)], Cuts()))[0].text)


@pytest.fixture
def choose(models):
    """Among sentences that the model might have written, and found equally likely."""

    def choose(draft, *sentences):
        written = [Written(f" {each}", 12, True, 15) for each in sentences]
        found = finish(choose_ideas(draft, written, models.passage_encoder))
        return found.expected.strip(), [each.strip() for each in found.sentences]

    return choose


def test_no_obscenity_is_shown_that_the_draft_lacks(choose):
    rude, polite = "Nobody gave a shit about the hymns.", "The sexton leaned on his spade."
    assert choose(FUNERAL, "It was a fucking long day.", rude, polite) == ("", [polite])
    assert rude in choose(f"Shit. {FUNERAL}", "It was a long day.", rude, polite)[1]


def test_what_is_cut_off_copied_marked_up_or_said_already_is_left_out(choose):
    expected, usable = "I stood in the rain and cried.", "The sexton leaned on his spade."
    unusable = [
        "I stood in the rain and wept.",
        "My mother would not look at the grave.",
        "Afterwards we all went to the",
        "**Chapter two** begins in the town.",
    ]
    assert choose(FUNERAL, expected, *unusable, usable, usable) == (expected, [usable])


def test_what_fits_the_draft_and_adds_to_it_comes_first(choose):
    best = "The sexton waited with his spade beside the coffin."
    unrelated, bare = "Quarterly software revenue rose by nine percent.", "And so it was, I think."
    assert choose(FUNERAL, "I was only five.", unrelated, bare, best)[1][0] == best
