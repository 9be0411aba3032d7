import shutil
import sqlite3
from contextlib import closing

import numpy as np
import pytest

from cnstudio import api
from cnstudio.corpora import listing
from cnstudio.corpora.build import build_corpus
from cnstudio.corpora.recipe import Recipe, Sources
from cnstudio.corpora.sharing import export_corpus, import_corpus
from cnstudio.errors import UserError
from cnstudio.inference import installed, prepared
from cnstudio.inference.add_model import add_models
from cnstudio.inference.any_encoder import usual_prefix
from cnstudio.inference.catalogue import Role, catalogue
from cnstudio.inference.cores import usable_cores
from cnstudio.metrics import cn
from cnstudio.progress import Progress, finish
from cnstudio.reference.file import corpus_path
from cnstudio.reference.reference import ReferenceCorpus
from cnstudio.scoring.scorers import Scorers
from cnstudio.store.checksum import seal
from cnstudio.worker.state import WorkerState
from tests.support import SHORT_STORY, STORY, little_stories, write_csv
from tests.yardsticks import reference_embeddings

pytestmark = pytest.mark.usefixtures("own_home")
STORIES = little_stories(60)


def scored(text, corpus="tales"):
    return finish(Scorers(WorkerState()).score(text, corpus))


def sources(tmp_path, texts):
    return Sources((write_csv(tmp_path / "more.csv", ["text"], [[text] for text in texts]),))


def test_a_corpus_says_what_it_left_out_and_how_sure_it_is():
    summary = listing.summary_of("Tales")
    assert (summary.documents, summary.dates, summary.state) == (60, ("2000", "2011"), "ready")
    assert summary.notes == [
        "Of 62 texts, it left out 1 as duplicates, and 1 with fewer than 10 words."
    ]
    assert "calibrated on 60 documents" in summary.uncertainty


def test_its_constants_are_those_of_its_texts_and_none_is_its_own_neighbour(models):
    corpus, scorers = ReferenceCorpus(corpus_path("tales")), Scorers(WorkerState())
    scores = [finish(scorers.score(story, "tales")) for story in STORIES]
    perplexities = [each.perplexity for each in scores]
    assert corpus.perplexity_base == pytest.approx(np.mean(perplexities), rel=0.005)
    assert corpus.perplexity_ceiling == pytest.approx(np.percentile(perplexities, 99), rel=0.005)
    vectors = np.stack([models.passage_encoder.embed(story) for story in STORIES])
    for vector, each in zip(vectors, scores, strict=True):
        others = np.sort(vectors @ vector)[-1 - cn.NEIGHBOURS : -1]
        assert each.retention == pytest.approx(others.mean(), abs=0.0002)
    shouted = finish(scorers.score(STORIES[0].upper(), "tales"))
    assert shouted.retention == pytest.approx(scores[0].retention)


def test_adding_measures_only_what_is_new_and_resumes_after_a_stop(tmp_path, models, model_runs):
    before = scored(SHORT_STORY)
    new = [story for story in little_stories(30, seed=1) if story not in STORIES][:6]
    recipe = Recipe("tales", sources(tmp_path, [*new, STORIES[3]]), base="tales")
    model_runs.clear()
    steps = build_corpus(recipe, models)
    next(each for each in steps if each == Progress("Calibrating", 40, 66))
    steps.close()
    assert listing.summary_of("tales").state == "change unfinished"
    assert scored(SHORT_STORY) == before

    updates = [each for each in build_corpus(Recipe("tales"), models) if each]
    done = [each.done for each in updates if each.activity == "Calibrating"]
    lost = 40 - done[0]  # those that had overtaken a slower one on another core
    assert done == list(range(done[0], 67))
    assert 0 <= lost < 20
    # And the one text scored above, and any that other cores had begun.
    assert model_runs.count(Role.LANGUAGE) <= 3 * (len(new) + lost + usable_cores() - 1) + 1
    summary = listing.summary_of("tales")
    assert (summary.documents, summary.sampled, summary.state) == (66, 66, "ready")
    assert scored(SHORT_STORY).provenance != before.provenance
    with pytest.raises(UserError, match="nothing new"):
        finish(build_corpus(recipe, models))


def test_a_period_becomes_a_corpus_without_the_language_model(models, model_runs):
    summary = finish(build_corpus(Recipe("early", base="tales", period=("", "2010")), models))
    assert (summary.documents, summary.dates) == (55, ("2000", "2010"))
    assert Role.LANGUAGE not in model_runs
    with pytest.raises(UserError, match=r"at least 50 .* would have 10"):
        finish(build_corpus(Recipe("late", base="tales", period=("2010", "")), models))
    assert [each.name for each in listing.summaries()][3:] == ["early", "tales"]


def test_a_text_past_the_limit_is_refused_before_any_model_runs(tmp_path, model_runs):
    with pytest.raises(UserError, match="Text 2 is over the limit"):
        api.build_corpus("big", sources(tmp_path, ["a", "a " * 1_000_001]).paths)
    assert (model_runs, api.corpora()) == ([], ["fiction", "ml-abstracts", "stories", "tales"])


@pytest.mark.parametrize("with_text", [True, False])
def test_an_exported_corpus_scores_the_same_elsewhere(tmp_path, with_text):
    export_corpus("tales", file := tmp_path / "out.cncorpus", with_text=with_text)
    assert (STORIES[0][:30].encode() in file.read_bytes()) == with_text
    assert import_corpus(file, "copy").has_text == with_text
    assert scored(SHORT_STORY, "copy").percentiles == scored(SHORT_STORY).percentiles


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("CREATE TRIGGER t AFTER INSERT ON facts BEGIN DELETE FROM norms; END", "holds more"),
        ("ALTER TABLE norms RENAME TO x; CREATE VIEW norms AS SELECT * FROM x", "holds more"),
        ("INSERT INTO _sqlite_migrations (migration_set, name) VALUES ('corpus', 'x')", "newer"),
        ("UPDATE passages SET vector = x'00' WHERE id = 3", "damaged"),
        ("UPDATE anchors SET vector = zeroblob(8)", "damaged"),
        ("DELETE FROM norms WHERE measure = 'dsi'", "damaged"),
        ("DELETE FROM documents WHERE id = 4", "damaged"),
        ("UPDATE facts SET value = 'NaN' WHERE name = 'perplexity_base'", "damaged"),
        ("DELETE FROM facts WHERE name = 'method'", "not been measured"),
    ],
)
def test_a_tampered_file_is_not_imported(tmp_path, own_home, change, cause):
    export_corpus("tales", file := tmp_path / "out.cncorpus", with_text=True)
    with closing(sqlite3.connect(file)) as database:
        database.executescript(change)
    seal(file)
    with pytest.raises(UserError, match=cause):
        import_corpus(file, "copy")
    assert [path.name for path in (own_home / "corpora").glob("[!.]*")] == ["tales.cncorpus"]


def test_removing_a_corpus_removes_its_index_too(own_home):
    listing.remove_corpus("tales")
    assert not list(own_home.rglob("tales*"))


def test_another_encoder_is_used_only_once_a_corpus_is_recalibrated(own_models):
    before = scored(SHORT_STORY)
    (name,) = finish(add_models("intfloat/e5-small-v2", None))
    e5 = installed.named_model(name)
    installed.choose_model(e5)
    assert (e5.prefix, e5.licence) == ("query: ", "mit")
    assert scored(SHORT_STORY) == before
    assert [each.name for each in listing.measured_otherwise()] == ["tales"]

    scorers = Scorers(WorkerState())
    finish(build_corpus(Recipe("tales", base="tales", recalibrates=True), scorers.models))
    after = finish(scorers.score(SHORT_STORY, "tales"))
    assert e5.identity in after.provenance.models
    text, *others = reference_embeddings(
        [f"query: {each}" for each in (SHORT_STORY, *STORIES)], "intfloat/e5-small-v2"
    )
    assert after.retention == pytest.approx(np.sort(others @ text)[-10:].mean(), abs=0.0002)
    assert finish(scorers.score(f"{STORY} " * 4, "tales")).words == 600
    assert e5.identity not in scored(SHORT_STORY, "fiction").provenance.models

    with pytest.raises(UserError, match="needed by tales"):
        listing.check_unneeded(e5)
    installed.remove_model(e5)
    with pytest.raises(UserError, match=r"not here\. Add that model, or recalibrate"):
        scored(SHORT_STORY)


def test_another_gguf_file_gives_a_corpus_new_constants(own_models, tmp_path):
    q8 = installed.named_model("smollm2-135m").folder / prepared.GGUF_FILE
    changed = bytearray(q8.read_bytes())
    changed[-3_000_000:-2_900_000] = bytes(100_000)
    (file := tmp_path / "other model é.gguf").write_bytes(changed)
    before = ReferenceCorpus(corpus_path("tales")).perplexity_base
    installed.choose_model(installed.named_model(*finish(add_models(str(file), None))))
    finish(
        build_corpus(
            Recipe("tales", base="tales", recalibrates=True), Scorers(WorkerState()).models
        )
    )
    assert ReferenceCorpus(corpus_path("tales")).perplexity_base != before
    assert scored(SHORT_STORY).perplexity != scored(SHORT_STORY, "fiction").perplexity


def test_prepared_models_come_from_a_stick_only_if_they_are_whole(tmp_path, monkeypatch):
    (spec,) = [spec for spec in catalogue() if spec.role is Role.ENCODER]
    stick = shutil.copytree(prepared.model_folder(spec), tmp_path / "stick" / "models" / spec.name)
    monkeypatch.setenv("CNSTUDIO_MODELS", str(tmp_path / "laptop"))
    manifest = (stick / prepared.MANIFEST_FILE).read_text()
    for old, new in (('"tokenizer.json"', '"../tokenizer.json"'), ('"sha256": "', '"sha256": "0')):
        shutil.copy(stick / "tokenizer.json", stick.parent)
        (stick / prepared.MANIFEST_FILE).write_text(manifest.replace(old, new))
        with pytest.raises(UserError, match="damaged"):
            finish(add_models(str(tmp_path / "stick"), None))
        assert prepared.model_state(spec) is prepared.State.MISSING
    (stick / prepared.MANIFEST_FILE).write_text(manifest)
    assert finish(add_models(str(tmp_path / "stick"), None)) == [spec.name]
    assert prepared.model_state(spec, thorough=True) is prepared.State.READY


@pytest.mark.parametrize(
    ("name", "prefix"),
    [
        ("nomic-ai/nomic-embed-text-v1.5", "clustering: "),
        ("intfloat/multilingual-e5-large", "query: "),
        ("sentence-transformers/all-mpnet-base-v2", ""),
    ],
)
def test_prefixes(name, prefix):
    assert usual_prefix(name) == prefix
