"""What was measured under an earlier guard."""

import json
from contextlib import closing

import pytest

from cnstudio.corpora import listing
from cnstudio.corpora.gather import gather
from cnstudio.corpora.sharing import export_corpus, import_corpus
from cnstudio.errors import UserError
from cnstudio.inference.catalogue import Role
from cnstudio.progress import Progress, finish
from cnstudio.reference.file import corpus_path, open_corpus, write_facts
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.formulas import METHOD
from cnstudio.scoring.scorers import Scorers
from cnstudio.scoring.scores import EARNED_SURPRISE, RANKED, Verdict, scores_from_json
from cnstudio.worker.state import WorkerState
from tests.support import SHORT_STORY

pytestmark = pytest.mark.usefixtures("own_home")


def label_as(method):
    """With norms that are wrong for today's guard."""
    with closing(open_corpus(corpus_path("tales"), read_only=False)) as database:
        write_facts(database, method=method)
        with database.atomic():
            database.execute("UPDATE norms SET scores = zeroblob(length(scores))")
            database.execute("UPDATE samples SET flaws = NULL")
            database.execute("DELETE FROM norms WHERE measure = 'rare_share'")


def test_a_corpus_is_brought_up_to_date_by_bert_alone(model_runs):
    current = ReferenceCorpus(corpus_path("tales")).norms
    label_as("text 1, guard 2")
    assert not listing.measured_otherwise()
    scorers = Scorers(WorkerState())
    renewed = finish(scorers.renewed("tales"))
    assert (renewed.method, set(model_runs)) == (METHOD, {Role.DSI})
    for name in (*RANKED, EARNED_SURPRISE):
        assert renewed.norms.scores_near(name, 10) == pytest.approx(
            current.scores_near(name, 10), abs=0.001
        )
    assert finish(scorers.score(SHORT_STORY, "tales")).guarded_cn > 0
    assert not list(renewed.path.parent.glob("*.renewed*"))


def test_a_renewal_that_is_dropped_locks_nothing_and_goes_on_where_it_stopped():
    label_as("text 1, guard 2")
    scorers = Scorers(WorkerState())
    first = scorers.renewed("tales")
    stopped = next(each for each in first if isinstance(each, Progress) and each.done == 50)
    assert next(second := scorers.renewed("tales")) == stopped
    assert finish(second).method == METHOD


def test_one_from_a_later_guard_is_refused_and_left_as_it_is():
    label_as("text 1, guard 99")
    before = corpus_path("tales").read_bytes()
    with pytest.raises(UserError, match="guard 99"):
        finish(Scorers(WorkerState()).score(SHORT_STORY, "tales"))
    assert corpus_path("tales").read_bytes() == before


def test_one_without_its_text_gives_the_published_scores_and_says_what_it_lacks(tmp_path):
    today = finish(Scorers(WorkerState()).score(SHORT_STORY, "tales"))
    label_as("text 1, guard 2")
    export_corpus("tales", tmp_path / "bare.cncorpus", with_text=False)
    import_corpus(tmp_path / "bare.cncorpus", "bare")
    scores = finish(Scorers(WorkerState()).score(SHORT_STORY, "bare"))
    assert (scores.cn, scores.dsi) == pytest.approx((today.cn, today.dsi))
    assert (scores.guarded_cn, scores.surprise_rank, scores.verdict) == (None, None, None)
    assert set(RANKED) - set(scores.percentiles) == {"guarded_cn", "surprise_rank"}
    assert "no guarded CN" in listing.summary_of("bare").uncertainty


def test_stored_scores_still_open():
    """Drafts' snapshots and experiments hold them in this form."""
    stored = {
        **dict.fromkeys(RANKED, 0.25),
        "status": "ok",
        "words": 26,
        "verdict": "creative",
        "sense": 1.0,
        "percentiles": dict.fromkeys(RANKED, 60.0),
        "provenance": {"models": "m", "corpus": "fiction@0", "method": "text 1, guard 2"},
    }
    scores = scores_from_json(json.dumps(stored))
    assert (scores.verdict, scores.guarded_cn) == (Verdict.CREATIVE, 0.25)
    assert scores.provenance.method == "text 1, guard 2"


def test_a_corpus_leaves_out_texts_in_another_language():
    spanish = "La abuela guardaba los sellos en una lata de galletas junto a la ventana."
    documents, notes = finish(gather([SHORT_STORY, spanish]))
    assert [each.text for each in documents] == [SHORT_STORY]
    assert notes == ["Of 2 texts, it left out 1 in another language."]
