"""What a fit gives. Light to import, as it crosses from the worker to the window."""

from dataclasses import dataclass, field

from cnstudio.analysis.dataset import Dataset
from cnstudio.files.cells import Cell
from cnstudio.reports.document import Report
from cnstudio.scoring.predicted_rating.file import SUFFIX

MODEL_FILE = f"ratings{SUFFIX}"


@dataclass
class FitReport(Report):
    predictions: dict[str, list[Cell]] = field(default_factory=dict)  # columns, if asked for

    @property
    def model(self) -> bytes:
        return self.attachments[MODEL_FILE]

    def with_predictions(self, table: Dataset) -> Dataset:
        return table.adding(self.predictions)
