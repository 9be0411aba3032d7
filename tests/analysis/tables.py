"""Simulated tables, and ways to look into a report."""

import csv
from pathlib import Path

import numpy as np

from cnstudio.analysis.dataset import Dataset
from cnstudio.reports import apa
from cnstudio.reports.document import ReportTable

EXPECTED = Path(__file__).parent / "expected"
COLUMNS = ["participant", "group", "condition", "cn", "surprise", "coherence"]
NO_EFFECT = (0, 0, 0, 0)


def expected_rows(name):
    with (EXPECTED / f"{name}.csv").open(newline="") as file:
        return list(csv.DictReader(file))


def simulated_rows(cn=NO_EFFECT, surprise=NO_EFFECT, coherence=NO_EFFECT, size=12):
    """Means are for ADHD supported and unsupported, and then the controls.

    Both groups get the same noise, so that a difference which is not asked for is exactly 0.
    """
    noise = np.random.default_rng(0).normal(size=(size, 2, 3))
    return [
        [
            f"{group[0]}{number}",
            group,
            condition,
            *(
                round(float(10 + means[2 * g + c] + noise[number, c, m]), 4)
                for m, means in enumerate((cn, surprise, coherence))
            ),
        ]
        for g, group in enumerate(("ADHD", "control"))
        for number in range(size)
        for c, condition in enumerate(("supported", "unsupported"))
    ]


def dataset(rows, columns=COLUMNS, text=""):
    return Dataset.of("simulated.csv", columns, rows, text)


def table(report, title):
    """The rows of the table whose title starts so, each by its plain headings."""
    (found,) = [
        b for b in report.blocks if isinstance(b, ReportTable) and b.title.startswith(title)
    ]
    return [dict(zip(map(plain, found.header), map(plain, row), strict=True)) for row in found.rows]


def plain(text):
    return apa.plain(text).replace("\u00a0", " ")


def said(report):
    return plain(" ".join(report.messages))
