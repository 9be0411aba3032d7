"""A flipped bit in a corpus changes no score: it gives a message."""

import random

import pytest

from cnstudio.corpora.build import build_corpus
from cnstudio.corpora.recipe import Recipe
from cnstudio.corpora.sharing import export_corpus, import_corpus
from cnstudio.errors import UserError
from cnstudio.progress import finish
from cnstudio.reference.file import STARTER_FOLDER, SUFFIX, check_undamaged, corpus_path
from cnstudio.scoring.scorers import Scorers
from cnstudio.worker.state import WorkerState
from tests.store.damage import flipped
from tests.support import SHORT_STORY


def flip_last_bit(path):
    path.write_bytes(flipped(data := path.read_bytes(), 8 * len(data) - 1))


@pytest.mark.usefixtures("own_home")
def test_500_flipped_bits_are_each_reported_before_any_score():
    path, scorers = corpus_path("tales"), Scorers(WorkerState())
    whole = path.read_bytes()
    for bit in random.Random(0).sample(range(8 * len(whole)), 500):
        path.write_bytes(flipped(whole, bit))
        with pytest.raises(UserError, match=r"is damaged\. Import or build it again"):
            finish(scorers.score(SHORT_STORY, "tales"))


@pytest.mark.usefixtures("own_home")
@pytest.mark.parametrize("with_text", [True, False])
def test_a_damaged_export_is_not_imported(tmp_path, with_text):
    export_corpus("tales", file := tmp_path / "out.cncorpus", with_text=with_text)
    flip_last_bit(file)
    with pytest.raises(UserError, match=r"out\.cncorpus is damaged"):
        import_corpus(file, "copy")


@pytest.mark.usefixtures("own_home")
def test_damage_is_not_passed_on_under_a_new_checksum(tmp_path, models):
    flip_last_bit(corpus_path("tales"))
    with pytest.raises(UserError, match="damaged"):
        export_corpus("tales", tmp_path / "out.cncorpus", with_text=False)
    with pytest.raises(UserError, match="damaged"):
        finish(build_corpus(Recipe("part", base="tales", period=("2000", "2010")), models))


@pytest.mark.parametrize("starter", sorted(STARTER_FOLDER.glob(f"*{SUFFIX}")), ids=lambda p: p.stem)
def test_a_starter_corpus_has_its_checksum(tmp_path, starter):
    (copy := tmp_path / starter.name).write_bytes(starter.read_bytes())
    check_undamaged(copy)
    flip_last_bit(copy)
    with pytest.raises(UserError, match="damaged"):
        check_undamaged(copy)
