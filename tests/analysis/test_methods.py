from types import SimpleNamespace

import pytest

from cnstudio.analysis.methods import scoring_methods
from cnstudio.scoring.scores import Provenance


@pytest.mark.parametrize(
    ("guard", "said"),
    [(2, "replaces S with the rank"), (3, "times the share"), (4, "times the share")],
)
def test_guarded_cn_is_described_as_it_was_made(guard, said):
    made_with = Provenance("language encoder bert", "stories@0", f"text 1, guard {guard}")
    assert said in scoring_methods(SimpleNamespace(provenance=lambda: made_with), ["guarded_cn"])
