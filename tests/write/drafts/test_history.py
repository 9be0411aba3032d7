from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cnstudio.errors import UserError
from cnstudio.files.documents.styled import Styled
from cnstudio.progress import finish
from cnstudio.write.drafts.differences import Change, differences
from tests.support import STORY, long_text

DRAFT = STORY.replace("\n\n", "\u2029")


def kept(library, draft):
    history = library.history
    return [(each.name, history.text(each.id).text) for each in history.snapshots(draft.id)]


def test_a_snapshot_is_kept_for_every_ten_minutes_of_writing(pass_time, library):
    draft = library.create()
    for minute in range(1, 26):
        pass_time(minutes=1)
        library.save(replace(draft, body="x" * minute))
    pass_time(days=1)
    library.save(replace(draft, body="x" * 25, cursor=3))
    assert kept(library, draft) == [("", "x" * 9), ("", "x" * 19)]


@pytest.mark.parametrize(
    ("after", "is_large"),
    [
        ("", True),
        (DRAFT[:200], True),
        ("Pasted over it by mistake. " * 40, True),
        (DRAFT[:-30], False),
        (DRAFT.replace("Marit", "Ines"), False),
    ],
    ids=["all", "most", "pasted over", "a few words", "a name"],
)
def test_the_text_before_a_large_cut_is_kept_at_once(pass_time, library, after, is_large):
    draft = library.create()
    library.save(replace(draft, body=DRAFT))
    library.save(replace(draft, body=after))
    assert kept(library, draft) == [("Before a large cut", DRAFT)] * is_large


def test_old_routine_snapshots_thin_out_and_named_ones_stay(pass_time, library):
    draft = library.create("0")
    library.history.take(draft.id, Styled("0"), "Sent to Ines")
    for hour in range(1, 24 * 60, 6):
        pass_time(hours=6)
        library.save(replace(draft, body=str(hour)))
    names = [name for name, _ in kept(library, draft)]
    assert names[:2] == ["As opened", "Sent to Ines"]
    assert names[2:] == [""] * len(names[2:])
    assert 8 + 28 + 4 <= len(names[2:]) <= 9 + 29 + 5  # all of 2 days, then daily, then weekly


def test_scores_are_kept_with_a_snapshot_and_a_damaged_one_says_so(library, score):
    draft = library.create(DRAFT)
    (snapshot,) = library.history.snapshots(draft.id)
    library.history.record_scores(snapshot.id, score(DRAFT))
    assert library.history.snapshots(draft.id)[0].scores == score(DRAFT)
    library.storage.database.execute(
        "UPDATE snapshots SET body = substr(body, 1, 99), scores = '{'"
    )
    assert library.history.snapshots(draft.id)[0].scores is None
    with pytest.raises(UserError, match="damaged"):
        library.history.text(snapshot.id)


TEXTS = st.text(st.sampled_from([*"ab. ’!\u2029\u2028😀\u0301", "\n"]))


@given(TEXTS, TEXTS)
def test_differences_add_up_to_both_versions(old, new):
    pieces = finish(differences(old, new))
    assert "".join(text for change, text in pieces if change is not Change.ADDED) == old
    assert "".join(text for change, text in pieces if change is not Change.REMOVED) == new


def test_differences_are_whole_words_even_in_a_long_text():
    old = long_text(400).replace("\n\n", "\u2029")
    pieces = finish(differences(old, old.replace("Marit", "Maria")))
    changed = {piece for piece in pieces if piece.change is not Change.KEPT}
    assert changed == {(Change.REMOVED, "Marit"), (Change.ADDED, "Maria")}


def test_one_word_cut_is_the_only_difference():
    old = "She sat on the divan and looked out of the window of the flat."
    pieces = finish(differences(old, old.replace("the divan", "divan")))
    assert [each for each in pieces if each.change is not Change.KEPT] == [(Change.REMOVED, "the ")]
