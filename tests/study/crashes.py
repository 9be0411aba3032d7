"""A run that is killed on every page, for a test and a benchmark."""

import json
import subprocess
import sys
from itertools import pairwise

from tests.study.simulation import enrolled, new_study, quiet_protocol
from tests.support import ROOT


def killed_run(folder):
    """The study, each attempt's report, and for each trial the age of the oldest key it lost."""
    study = new_study(folder / "killed.cnstudy", quiet_protocol())
    who = enrolled(study)
    study.close()
    program = [sys.executable, "-m", "tests.ui.killed_run"]
    output = subprocess.check_output([*program, study.path, study.key.recovery_key, who], cwd=ROOT)
    reports, lost = [*map(json.loads, output.splitlines())], []
    for killed, resumed in pairwise(reports):
        if "text" in killed:
            assert killed["text"].startswith(resumed["found"])
            lost.append(max(killed["ages"][len(resumed["found"]) :], default=0))
    return study, reports, lost
