import numpy as np
import pytest

from cnstudio.inference.endings import ending_surprisals
from cnstudio.progress import finish
from cnstudio.write.other_words.alternatives import find_alternatives


@pytest.fixture
def find(models):
    """For the word in brackets."""
    return lambda text: finish(
        find_alternatives(models, text.replace("[", "").replace("]", ""), text.index("[") + 1)
    )


def words(alternatives):
    return [each.word for each in alternatives]


@pytest.mark.parametrize(
    ("text", "right"),
    [
        ("“Not tonight,” the old man [replied], and shut the door.", {"answered", "responded"}),
        ("She had [purchased] the house before the war.", {"bought"}),
        ("[Enormous] waves broke over the harbour wall.", {"Huge", "Immense", "Tremendous"}),
    ],
)
def test_the_first_keeps_the_sense_the_form_and_the_case(find, text, right):
    assert find(text).others[0].word in right


def test_the_sentence_decides_the_sense(find):
    assert "difficult" in words(find("It was a [hard] question to answer.").others)
    assert "difficult" not in words(find("He slept on the cold, [hard] floor.").others)


@pytest.mark.parametrize(
    ("text", "why"),
    [
        ("He climbed the [ladder] to the loft.", ""),
        ("They had no [money] left for the rent.", ""),
        ("We stayed with Mrs [Small] that summer.", "name"),
        ("At last she [gave] up the search.", "gave up"),
        ("He was a [small]-minded man.", "hyphenated"),
        ("The [zorblat] hummed.", "thesaurus has none"),
    ],
)
def test_nothing_is_offered_sooner_than_something_wrong(find, text, why):
    found = find(text)
    assert found.others == []
    assert why in found.why_none


def test_endings_read_together_are_as_surprising_as_each_alone(models):
    model = models.language
    opening = model.tokenise("The rain had stopped, and " * 12 + "she opened the")
    endings = [model.tokenise(each) for each in (" door.", " moon and then wept" * 14, " window")]
    together = finish(ending_surprisals(model, opening, endings))
    for ending, found in zip(endings, together, strict=True):
        alone = finish(models.reader().predictions([*opening, *ending])).surprisals[len(opening) :]
        assert np.abs(found - alone).mean() < 0.15
