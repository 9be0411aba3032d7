import random
import re
from itertools import combinations

import numpy as np
import openpyxl
import pytest
from threadpoolctl import ThreadpoolController

from cnstudio import api
from cnstudio.batch import loop
from cnstudio.errors import UserError
from cnstudio.inference import side_by_side
from cnstudio.inference.catalogue import Role
from tests.support import (
    ROOT,
    SHORT_STORY,
    STORY,
    data_rows,
    little_stories,
    shuffled,
    write_csv,
)


def test_every_text_gets_a_row_and_nonsense_no_rank(score):
    plain, salad = little_stories(1)[0], shuffled(SHORT_STORY, random.Random(0))
    rows = api.score([plain, None, SHORT_STORY, salad, float("nan"), SHORT_STORY], rank_by="dsi")
    assert [row["status"] for row in rows] == ["ok", "empty", "ok", "ok", "empty", "ok"]
    assert rows[3]["dsi"] > rows[0]["dsi"]
    assert [row["rank"] for row in rows] == [3, None, 1, None, None, 1]
    assert rows[2]["guarded_cn"] == pytest.approx(score(SHORT_STORY).guarded_cn, rel=1e-5)


def test_a_file_as_a_german_spreadsheet_saves_it(tmp_path):
    rows = [
        ["007", f"- {SHORT_STORY}", "3,5"],
        ["007", "=A1", "-0,02"],
        ["123456789012345678", "", ""],
    ]
    clean = write_csv(tmp_path / "clean.csv", ["id", "text", "rating"], rows)
    lines = ["Studie 2;;", ";;", "id;TEXT;rating", *(";".join(row) for row in rows), ";;"]
    (tmp_path / "german.csv").write_text("\r\n".join(lines), encoding="utf-16", newline="")
    results = api.score_files(tmp_path / "german.csv", output=tmp_path / "out.xlsx")
    assert [list(row.values()) for row in results] == [
        list(row.values()) for row in api.score_files(clean)
    ]
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert [[cell or "" for cell in row[:3]] for row in sheet.values][1:] == rows
    assert (sheet["F2"].value, sheet["E2"].value) == (
        results[0]["verdict"],
        results[0]["guarded_cn"],
    )


def test_fast_dsi_is_close_has_its_own_name_and_ignores_its_batch_mates():
    stories = [row["Story"] for row in data_rows("dsi-study1.csv")[::9]]
    joined = f"{stories[1]} {stories[0]}"  # so that its sentences have been seen before
    *fast, last = api.score([*stories, joined], corpus=None, fast=True, rank_by="dsi")
    exact = api.score(stories, corpus=None)
    errors = [abs(a["dsi_fast"] - b["dsi"]) for a, b in zip(fast, exact, strict=True)]
    assert 0.00001 < max(errors) <= 0.001
    assert "dsi" not in last
    assert last["models"] == f"{exact[0]['models']}+int8"
    assert api.score(joined, corpus=None, fast=True)[0]["dsi_fast"] == last["dsi_fast"]
    with pytest.raises(UserError, match="no corpus"):
        api.score(joined, fast=True)


@pytest.mark.parametrize("corpus", [None, "stories"])
def test_a_score_owes_nothing_to_its_batch_or_its_core(request, monkeypatch, corpus):
    """To the last digit, though the texts share sentences and openings."""
    first, second = little_stories(2)
    texts = [first, "", f"{first} {second}", "Hi", SHORT_STORY, f"{second} {SHORT_STORY}", first]
    alone = [api.score(text, corpus=corpus)[0] for text in texts]
    request.getfixturevalue("four_cores")
    monkeypatch.setattr(side_by_side, "idle_threads", lambda: 1)  # or they would crawl here
    monkeypatch.setattr(loop, "usable_cores", lambda: 4)
    assert api.score(texts, corpus=corpus) == alone
    assert [row["status"] for row in alone[:4]] == ["ok", "empty", "ok", "too_short"]


class Interrupted(Exception):
    pass


def test_a_batch_is_its_own_corpus_and_resumes_without_storing_text(own_home, model_runs):
    stories = little_stories(60)

    def stop(progress):
        if progress.activity == "Scoring" and progress.done >= 30:
            raise Interrupted

    with pytest.raises(Interrupted):
        api.score([*stories, stories[0]], corpus="self", progress=stop)
    stored = b"".join(path.read_bytes() for path in (own_home / "batches").iterdir())
    assert stories[0][:25].encode() not in stored

    model_runs.clear()
    rows = api.score([*stories, stories[0]], corpus="self")
    assert model_runs.count(Role.LANGUAGE) < len(stories)
    assert rows[0]["corpus"].startswith("self@")
    assert not list((own_home / "batches").iterdir())
    # The same texts made the corpus "tales", and a duplicate is no neighbour either.
    (copied,) = api.score(stories[0], corpus="tales")
    assert (
        rows[0]["guarded_cn"]
        == rows[-1]["guarded_cn"]
        == pytest.approx(copied["guarded_cn"], rel=1e-4)
    )


def test_static_dsi_is_the_mean_distance_between_content_words(tmp_path, models):
    words = ["ferry", "late", "gulls", "queue", "the", "was", "11"]
    spaces = {"a.6B.txt": np.stack([models.passage_encoder.embed(word) for word in words])}
    spaces["b.vec"] = np.random.default_rng(0).normal(size=(len(words), 5))
    expected = []
    for name, vectors in spaces.items():
        lines = (
            f"{word} {' '.join(map(str, row))}\n" for word, row in zip(words, vectors, strict=True)
        )
        (tmp_path / name).write_text("".join(lines))
        used = [vector / np.linalg.norm(vector) for vector in vectors[[0, 1, 2, 3, 2]]]
        expected.append(np.mean([1 - a @ b for a, b in combinations(used, 2)]))
    texts = ["The ferry was late: 11 Gulls’ queue, unknown gulls.", "The ferry was."]
    row, short = api.score(texts, corpus=None, word_vectors=[tmp_path / name for name in spaces])
    found = [row["dsi_a.6B"], row["dsi_b"], row["dsi_static_mean"]]
    assert found == pytest.approx([*expected, np.mean(expected)], abs=1e-6)
    assert (short["dsi_b"], short["dsi_static_mean"]) == (None, None)


def test_the_manuals_first_example_runs(capsys):
    example = re.search(
        r"```python\n(.*?)```", (ROOT / "docs" / "python.md").read_text(), re.DOTALL
    )
    exec(example[1])
    assert re.fullmatch(r"([12] 0\.\d+ (creative|conventional)\n){2}", capsys.readouterr().out)


def test_bad_arguments_say_what_is_wanted():
    with pytest.raises(api.UserError, match="must be a string"):
        api.score([3])
    with pytest.raises(api.UserError, match="must be one of"):
        api.score(STORY, rank_by="charm")


def test_an_input_found_by_a_glob_is_never_overwritten(tmp_path):
    table = tmp_path / "texts.csv"
    table.write_text("id,text\n1,The door stood open all night.\n", encoding="utf-8")
    before = table.read_bytes()
    with pytest.raises(UserError, match="is one of the inputs"):
        api.score_files(tmp_path.glob("*.csv"), output=table)
    assert table.read_bytes() == before


def test_numpy_leaves_the_cores_to_the_models_and_gets_them_back():
    blas, during = ThreadpoolController().select(user_api="blas"), set()

    def threads():
        return {library["num_threads"] for library in blas.info()}

    with blas.limit(limits=2):
        before = threads()
        api.score(SHORT_STORY, progress=lambda _: during.update(threads()))
        assert (during, threads()) == ({1} if before else set(), before)  # a Mac's has no such pool
