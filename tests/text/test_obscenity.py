import pytest

from cnstudio.text.obscenity import adds_obscenity


@pytest.mark.parametrize(
    ("suggestion", "draft", "is_added"),
    [
        ("What a fucking day.", "They buried her at noon.", True),
        ("BULLSHIT, he said.", "", True),
        ("What a fucking day.", "Fucking rain.", False),
        ("You dickhead.", "Dick came home.", True),
        ("Fuck.", "She flew to Fukushima.", True),
        ("The class assessed a peacock from Scunthorpe, and cocked an ear.", "", False),
    ],
)
def test_only_an_obscenity_that_the_draft_lacks_counts(suggestion, draft, is_added):
    assert adds_obscenity(suggestion, draft) is is_added
