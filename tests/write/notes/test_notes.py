"""Each kind of note, on the real models. The texts are model-written."""

import random

import pytest

from cnstudio import api
from cnstudio.inference.loaded import Models
from cnstudio.progress import finish
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.measure import Measurer
from cnstudio.text.words import count_words
from cnstudio.write.notes.echoes import close_echoes
from cnstudio.write.notes.finder import NoteFinder
from cnstudio.write.notes.layout import Layout
from cnstudio.write.notes.pet_words import pet_words, uses_in
from cnstudio.write.notes.results import FAULTS, Kind
from cnstudio.write.notes.sentences import read_sentences
from cnstudio.write.notes.worn_sentences import worn_sentences
from tests.scoring.test_headline import SCENE
from tests.support import SHORT_STORY, STORY, cnstudio, little_stories, write_csv

CLICHED = "“It’s late…” said Ine\u0301s 🐝, and her heart  pounded like a drum."


@pytest.fixture
def noted(measurer):
    def noted(text, *kinds):
        notes = finish(NoteFinder(measurer).steps(Layout(text, measurer)))
        assert all(text[note.start : note.end] == note.text for note in notes)
        return [note.text for note in notes if note.kind in kinds]

    return noted


def test_cliches_are_noted_and_names_of_things_are_not(noted):
    found = " | ".join(noted(SCENE["cliche"], Kind.STOCK_PHRASE))
    assert "thicker than water" in found
    assert "ran down my spine" in found
    literal = "She left the peanut butter on the washing machine and went out by the front door."
    assert noted(literal, Kind.STOCK_PHRASE) == []


@pytest.mark.parametrize(
    ("sentence", "cliche", "revised"),
    [
        ("When the nurse came in, he went {}.", "as white as a sheet", "as white as a parsnip"),
        ("We left {} and drove until the petrol ran low.", "at the crack of dawn", "at five"),
        ("The ambulance came {} and took her away.", "in the nick of time", "in nine minutes"),
        ("When I saw the house, {}.", "a wave of grief washed over me", "a van of eels reversed"),
    ],
)
def test_a_cliche_is_noted_whole_and_its_revision_is_not(noted, sentence, cliche, revised):
    assert noted(sentence.format(cliche), Kind.STOCK_PHRASE) == [cliche]
    assert noted(sentence.format(revised), Kind.STOCK_PHRASE) == []


def test_a_stock_phrase_stops_where_another_statement_begins(noted):
    text = "The news hit him like a ton of bricks when he opened the door."
    (found,) = noted(text, Kind.STOCK_PHRASE)
    assert found.endswith("like a ton of bricks")


def test_cliches_are_noted_without_the_default_language_models_states(models, monkeypatch):
    monkeypatch.setattr(Models, "has_default_language", False)
    measurer = Measurer(Models(), Cache())
    assert not finish(measurer.stock_by_token(measurer.passage(STORY))).any()
    notes = finish(NoteFinder(measurer).steps(Layout(SCENE["cliche"], measurer)))
    found = " | ".join(note.text for note in notes if note.kind is Kind.STOCK_PHRASE)
    assert "thicker than water" in found
    assert "ran down my spine" in found


def test_a_stock_phrase_keeps_its_place_after_words_that_the_models_split_differently(noted):
    text = "Half-awake — well… «sort of» - O'Neil & 東京's cat sat up, and my blood ran cold."
    assert noted(text, Kind.STOCK_PHRASE) == ["my blood ran cold"]


def test_the_notes_need_no_model_to_read_a_scored_text_again(measurer, noted, monkeypatch):
    text = "The ferryman counted his herring twice. Her heart pounded like a drum."
    finish(measurer.dsi(text))
    finish(measurer.reading(measurer.passages(text)))
    monkeypatch.setattr(measurer.reader, "predictions", None)
    monkeypatch.setattr(measurer.models.word_encoder, "encode", None)
    assert noted(text, Kind.STOCK_PHRASE)


def test_plain_prose_is_hardly_queried_and_worn_prose_is(noted):
    assert len(noted(SCENE["plain"], *FAULTS)) <= 1
    assert len(noted(SCENE["cliche"], Kind.WORN_SENTENCE, Kind.STOCK_PHRASE)) >= 8


def test_a_saying_is_noted_and_a_plain_sentence_of_the_story_is_not(noted):
    text = "Ines lifted the box. The box was light. The silence was deafening. She put it down."
    assert noted(text, *FAULTS) == ["The silence was deafening"]
    plain = "She opened the door. It was raining. The dog barked. The room was cold. He was tired."
    assert noted(plain, *FAULTS) == []


def test_a_worn_ending_is_noted_without_the_rest_of_its_sentence(measurer, noted):
    ending = "their hearts filled with a quiet sense of hope and belonging."
    text = f"They stood together on the porch as the sun went down, {ending}"
    worn = worn_sentences(text, finish(read_sentences(measurer, text)), ends_paragraph=True)
    assert [note.text for note in worn] == [ending]
    assert len(noted(text, *FAULTS)) == 1  # though it is a stock phrase too


def test_piled_up_rare_words_are_noted_and_one_exact_word_is_not(noted):
    assert len(noted(SCENE["purple"], Kind.OVERWRITTEN)) >= 3
    assert noted(STORY, Kind.OVERWRITTEN) == []
    assert noted("The vet said that the goat had laryngitis, and sent a bill.", *FAULTS) == []


def test_a_plain_sentence_is_not_overwritten_for_its_neighbours_fault(noted):
    purple = "The crepuscular effulgence suffused the verdant sward."
    plain = "In the office I found her ledger, her reading glasses and a tin of screws."
    (found,) = noted(f"{purple} {plain}", Kind.OVERWRITTEN)
    assert found in purple


def test_a_few_phrases_are_fresh_and_none_in_bad_prose(noted):
    assert 1 <= len(noted(STORY, Kind.FRESH)) <= 2
    assert noted(SCENE["purple"], Kind.FRESH) == noted(SCENE["cliche"], Kind.FRESH) == []


@pytest.mark.parametrize(
    ("text", "echoes"),
    [
        ("The boy glanced at the clock, put on his coat and glanced outside.", ["glanced"]),
        ("An enormous dog lay on the step of an enormous house.", ["enormous"]),
        ("The lamp fell. I lit the lamp and set the lamp on a sill.", ["lamp"]),
        ("She crept slowly to bed. An hour later he crept slowly to bed.", ["crept slowly to bed"]),
        ('"You never solved the puzzle?" "I solved it on the train."', []),
        ("The ferry was late, so we waited for the ferry in a bar.", []),
        ("Marisol ran. Marisol fell. Nobody helped Marisol.", []),
        ("They quarrelled bitterly over it, made up, and quarrelled bitterly.", ["quarrelled"]),
        ("It sank deeper and deeper.", []),
    ],
)
def test_echoes(text, echoes):
    assert [note.text for note in close_echoes(text, "")] == echoes


def test_an_echo_crosses_from_one_passage_to_the_next():
    assert [note.start for note in close_echoes("He shrugged.", "She shrugged and left.")] == [3]


def test_a_manuscripts_habits_are_noted_once_and_its_subject_is_not():
    rng, habits = random.Random(0), ["Suddenly, no.", "Zora took a deep breath."]
    names = "It was the Zorvian sextant of Zora."
    parts = [*little_stories(100), *habits * 9, *[names] * 12]
    text = " ".join(rng.sample(parts, len(parts)))
    uses = [uses_in(each) + [0, at, at] for each in [*habits, names] for at in places(text, each)]  # noqa: RUF005
    notes = pet_words(text, uses, count_words(text))
    assert {note.text for note in notes} == {"Suddenly", "took a deep breath"}
    assert pet_words(text, uses, 300) == []


def places(text, part):
    return [at for at in range(len(text)) if text.startswith(part, at)]


@pytest.mark.parametrize("text", ["", "?!", "Bee", "😀 x", "a\u0301\u200b. \U000f0000.", "- -"])
def test_next_to_no_text_has_no_notes(noted, text):
    assert noted(text, *Kind) == []


@pytest.mark.usefixtures("models")
def test_the_command_and_python_give_the_same_rows(tmp_path):
    spanish = "La abuela guardaba los sellos en una lata de galletas junto a la ventana."
    texts = [SHORT_STORY, "", f"=1+1. {CLICHED}", spanish]
    table = write_csv(tmp_path / "texts.csv", ["id", "Essay"], enumerate(texts))
    result, rows = cnstudio("notes", table, "--text-column", "essay"), api.notes(texts)
    assert result.returncode == 0
    assert "without notes: row 4." in result.stderr
    assert result.rows == [{name: str(cell) for name, cell in row.items()} for row in rows]
    assert list(rows[0]) == ["row", "kind", "start", "end", "text", "message"]
    (stock,) = [row for row in rows if row["kind"] == "stock_phrase"]
    assert stock["row"] == 3
    assert texts[2][stock["start"] : stock["end"]] == stock["text"]
    assert stock["text"].endswith("pounded like a drum")
    with pytest.raises(api.UserError, match="Text 2 is over the limit"):
        api.notes(["", "a " * 1_000_001])
