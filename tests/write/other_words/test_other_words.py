import pytest

from cnstudio.errors import UserError
from cnstudio.progress import finish
from cnstudio.write.other_words.alternatives import find_alternatives
from cnstudio.write.session import DraftSession


@pytest.fixture
def session(models, corpus, tmp_path):
    return DraftSession(models, corpus, tmp_path / "measurements.sqlite")


def test_alternatives_are_less_expected_and_their_scores_are_true(session, score):
    text = "It was a cold night, and the old man walked slowly home along the river."
    found = finish(find_alternatives(session.background, session.layout(text), text.index("old n")))
    assert (text[found.start : found.end], found.original.word) == ("cold", "cold")
    assert {"chilly", "snowy", "rainy", "frozen"} & {other.word for other in found.others}
    for other in found.others:
        assert other.probability < found.original.probability
        assert not other.word.startswith("cold")
        true = score(text.replace("cold", other.word))
        assert other.scores.guarded_cn == pytest.approx(true.guarded_cn, rel=0.01)
        assert other.scores.dsi == pytest.approx(true.dsi, abs=0.00001)


@pytest.mark.parametrize("text", ["", "?! …", "one   —   two"])
def test_alternatives_need_a_word(session, text):
    with pytest.raises(UserError, match="cursor in a word"):
        finish(find_alternatives(session.background, session.layout(text), len(text) // 2 + 1))
