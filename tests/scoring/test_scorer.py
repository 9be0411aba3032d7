import math
import random
from collections import Counter
from itertools import islice

import numpy as np
import pytest

from cnstudio.inference import llama, side_by_side
from cnstudio.inference.loaded import Models
from cnstudio.inference.prepared import ModelUnavailableError
from cnstudio.progress import finish
from cnstudio.scoring.cache import Cache
from cnstudio.scoring.guard.reading import Reading, Tally
from cnstudio.scoring.running_total import RunningTotal
from cnstudio.scoring.scorer import Scorer
from cnstudio.scoring.scores import MAX_CHARACTERS, RANKED, Status, Verdict
from cnstudio.scoring.verdicts import verdict
from cnstudio.write.session import DraftSession
from tests.support import SHORT_STORY, STORY, long_text

INSERTS = [
    " the",
    " 😀",
    "👩‍👩‍👧",
    " cafe\u0301",
    ". Then",
    "\n\n",
    "\u2029",
    "—",
    " “so”",
    "x",
    " ",
]


def test_a_story_gets_every_score_and_they_follow_the_formulas(score, corpus):
    s = score(STORY)
    assert (s.status, s.words, s.sense) == (Status.OK, len(STORY.split()), 1)
    p, a, r = s.retention, s.alignment, s.generativity
    assert s.coherence == pytest.approx(p * a * r / (2 - a - p + 1e-6))
    squashed = s.coherence / (s.coherence + 1)
    scaled = (s.perplexity - corpus.perplexity_base) / (
        corpus.perplexity_ceiling - corpus.perplexity_base
    )
    assert s.surprise == pytest.approx(max(scaled, 0))
    assert s.cn == pytest.approx(s.surprise * squashed)
    assert s.guarded_cn == pytest.approx(s.surprise_rank * s.sense)
    assert set(s.percentiles) == set(RANKED)
    assert s.provenance.corpus.startswith("stories@")
    assert "SmolLM2-135M@93efa2f" in s.provenance.models


@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("", Status.EMPTY),
        (" \n\u200b\t", Status.EMPTY),
        ("?! ... — 😀", Status.NO_WORDS),
        ("Lighthouse", Status.TOO_SHORT),
        ("x" * 5000, Status.TOO_SHORT),
        ("a " * MAX_CHARACTERS, Status.TOO_LONG),
    ],
    ids=["empty", "blank", "punctuation", "one word", "one huge word", "past the limit"],
)
def test_what_cannot_be_scored_gets_a_reason_and_no_number(score, text, status):
    scores = score(text)
    assert scores.status is status
    assert [getattr(scores, name) for name in (*RANKED, "sense", "verdict")] == [None] * 12


def test_under_ten_words_there_is_only_dsi(score):
    words = SHORT_STORY.split()
    nine, ten = score(" ".join(words[:9])), score(" ".join(words[:10]))
    assert (nine.status, nine.guarded_cn, ten.status) == (Status.TOO_SHORT, None, Status.OK)
    assert 0.5 < nine.dsi < 1


def test_a_600_word_sentence_is_scored_to_its_last_word(score):
    words = [word.strip('.,"') for word in long_text(30).split()[:600]]
    whole, other_ending = score(" ".join(words)), score(" ".join([*words[:-1], "volcano"]))
    assert (whole.status, whole.words) == (Status.OK, 600)
    for name in ("dsi", "perplexity", "retention"):
        assert getattr(whole, name) != getattr(other_ending, name), name


@pytest.mark.parametrize(
    "oddity",
    ["<|endoftext|> [SEP] [CLS]", "\U00040000\U000f0000 \ud83d \x04", "* " * 300, "z" * 2100],
    ids=["control tokens", "rare bytes", "wordless passage", "huge word"],
)
def test_odd_characters_give_whole_scores(score, oddity):
    scores = score(f"{SHORT_STORY}\n\n{oddity}")
    assert scores.status is Status.OK
    assert all(math.isfinite(getattr(scores, name)) for name in RANKED)


def test_passages_are_pooled_by_their_tokens(score, measurer, corpus):
    text = f"{STORY}\n\n{long_text(3)}"
    passages = measurer.passages(text)
    tokens = [len(passage.tokens.ids) for passage in passages]
    apart = [score(passage.text) for passage in passages]
    whole = score(text)
    assert len(passages) > 1
    pooled = np.exp(np.average(np.log([each.perplexity for each in apart]), weights=tokens))
    assert whole.perplexity == pytest.approx(pooled)
    for name in ("retention", "alignment", "generativity"):
        mean = np.average([getattr(each, name) for each in apart], weights=tokens)
        assert getattr(whole, name) == pytest.approx(mean)


def edited(text, rng):
    at = rng.choice([len(text), rng.randrange(len(text) + 1)])
    if rng.random() < 0.3:
        return text[: max(at - rng.randint(1, 25), 0)] + text[at:]
    return text[:at] + rng.choice([*INSERTS, f" {SHORT_STORY}"]) + text[at:]


@pytest.mark.parametrize(
    ("seed", "text"),
    [(0, SHORT_STORY), (1, SHORT_STORY * 2), (2, f"{STORY} {SHORT_STORY * 2}")],
    ids=["short", "medium", "at the window's edge"],
)
def test_live_scores_equal_cold_scores_after_any_edits(models, corpus, tmp_path, seed, text):
    rng = random.Random(seed)
    live = DraftSession(models, corpus, tmp_path / "none")
    for edit in range(1, 19):
        text = edited(text, rng)
        if edit % 6 and rng.random() < 0.6:  # the next key arrives part of the way through
            list(islice(live.score(text, len(text)), rng.randrange(6)))
            continue
        warm = finish(live.score(text, len(text))).scores
        if edit % 6:
            continue
        finish(models.reader().predictions(models.language.tokenise("§")))
        cold = finish(Scorer(models, corpus, Cache()).steps(text))
        assert (warm.status, warm.words, warm.verdict) == (Status.OK, cold.words, cold.verdict)
        assert warm.dsi == pytest.approx(cold.dsi, abs=0.00001)
        assert warm.coherence == pytest.approx(cold.coherence, abs=0.00001)
        assert warm.perplexity == pytest.approx(cold.perplexity, rel=0.01)
        assert warm.guarded_cn == pytest.approx(cold.guarded_cn, rel=0.01)


def test_a_long_texts_dsi_follows_its_edits_from_the_changed_sentences_alone():
    rng, asked = random.Random(0), []
    tallies = {str(n): np.random.default_rng(n).random(8, np.float32) for n in range(900)}

    def tally(sentences):
        asked.append(len(sentences))
        yield
        return {each: tallies[each] for each in sentences}

    sentences, running = rng.choices(list(tallies), k=600), RunningTotal(Counter(), None)
    for _ in range(300):
        at = rng.randrange(len(sentences))
        sentences[at : at + rng.randrange(3)] = rng.choices(list(tallies), k=rng.randrange(3))
        running = finish(running.towards(sentences, tally))
    afresh = np.sum([tallies[each] for each in sentences], axis=0, dtype=np.float64)
    assert running.total == pytest.approx(afresh, rel=1e-12)
    assert max(asked[1:]) <= 4


@pytest.fixture
def decoded(models, monkeypatch):
    """The size of each batch that the real language model is given."""
    kind = llama.Context
    sizes, decode = [], kind.decode

    def counting(context, tokens, position):
        sizes.append(len(tokens))
        return decode(context, tokens, position)

    monkeypatch.setattr(kind, "decode", counting)
    return sizes


def test_dsi_and_coherence_come_before_the_language_model_runs(models, corpus, decoded):
    steps = Scorer(models, corpus, Cache()).steps(STORY)
    first, second = islice(filter(None, steps), 2)
    assert (first.status, first.coherence, second.perplexity) == (Status.PARTIAL, None, None)
    assert {"dsi", "coherence"} <= set(second.percentiles)
    assert decoded == []


def test_a_word_at_the_end_costs_only_its_tokens_despite_background_work(models, corpus, decoded):
    background = Scorer(models, corpus, Cache())
    typing = background.for_typing()
    finish(typing.steps(SHORT_STORY))
    finish(background.steps("Nobody had ever asked the tide what it thought of the moon."))
    decoded.clear()
    finish(typing.steps(f"{SHORT_STORY} Twice"))
    assert sum(decoded) <= 3


def test_typing_goes_on_from_the_last_of_several_new_passages(measurer, monkeypatch):
    monkeypatch.setattr(side_by_side, "usable_cores", lambda: 2)
    typing = measurer.for_typing()
    passages = [typing.passage(text) for text in ("The tide had left a note.", SHORT_STORY)]
    finish(typing.reading(passages))
    assert typing.reader.left_to_read(passages[-1].tokens.ids) == 0


def test_a_missing_model_says_what_to_do(no_models, corpus):
    with pytest.raises(ModelUnavailableError, match="cnstudio models prepare"):
        Scorer(Models(), corpus, Cache())


@pytest.mark.parametrize(
    ("sense", "rare_words", "perplexity", "coherence", "surprise_rank", "expected"),
    [
        (0.2, 40, 99, 0, 0, Verdict.NOISE),
        (0.2, 0, 3, 50, 0, Verdict.DEGRADED),
        (1, 30, 99, 0, 60, Verdict.OVERWRITTEN),
        (1, 5, 99, 0.05, 60, Verdict.OFF_CORPUS),
        (1, 5, 80, 3, 60, Verdict.CREATIVE),
        (1, 5, 20, 90, 40, Verdict.CONVENTIONAL),
    ],
)
def test_verdicts(corpus, sense, rare_words, perplexity, coherence, surprise_rank, expected):
    reading = Reading(30, 5, rare_words / 100, sense, Tally(0, 0, rare_words=rare_words))
    percentiles = {"perplexity": perplexity, "coherence": coherence, "surprise_rank": surprise_rank}
    assert verdict(reading, 100, percentiles, corpus.norms) is expected


def test_the_cache_keeps_all_of_the_latest_text_and_little_else():
    cache = Cache(spare_entries=5)
    draft = [bytes([number]) for number in range(50)]
    cache.make_room(len(draft))
    for edit in range(100):
        for key in [*draft, b"edit %d" % edit]:
            if cache.get(key) is None:
                assert edit == 0 or key not in draft
                cache.put(key, np.zeros(1))
    assert len(cache) == 55
