from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from cnstudio.write.drafts import clock
from cnstudio.write.drafts.library import Library


@pytest.fixture
def library(tmp_path):
    with closing(Library(tmp_path)) as library:
        yield library


@pytest.fixture
def pass_time(monkeypatch):
    times = [datetime(2030, 1, 7, 12, tzinfo=UTC)]
    monkeypatch.setattr(clock, "now", lambda: times[-1])
    return lambda **length: times.append(times[-1] + timedelta(**length))
