"""How one text was written: its process graph, its pauses by location, and its bursts."""

from PySide6.QtWidgets import QSpinBox, QWidget

from cnstudio.files.atomic import write_for_user
from cnstudio.reports.document import Palette
from cnstudio.study.process_graph import process_graph
from cnstudio.study.protocol.checks import PAUSE_THRESHOLDS
from cnstudio.study.running.responses import Response
from cnstudio.study.storage.export_log import exporting
from cnstudio.study.storage.study import Study
from cnstudio.study.writing_process import Location, process_measures
from cnstudio.ui.study.destinations import choose_private_destination
from cnstudio.ui.study.passphrases import ProvenDialog
from cnstudio.ui.widgets.chart_view import ChartView
from cnstudio.ui.widgets.controls import SummaryTable, button, column, label, primary_button, row
from cnstudio.ui.widgets.dialogs import Dialog

_SIZE_IN_LINES = 60, 38
_PRINT_DPI = 300
_PICTURES = {".png": "PNG", ".svg": "SVG"}


class ProcessDialog(Dialog):
    def __init__(
        self, parent: QWidget, study: Study, who: str, title: str, response: Response, pause: int
    ) -> None:
        super().__init__(parent, "Writing process")
        self._study, self._who, self._response = study, who, response
        self.resize(*(lines * self.fontMetrics().height() for lines in _SIZE_IN_LINES))
        self.threshold = QSpinBox(minimum=PAUSE_THRESHOLDS[0], maximum=PAUSE_THRESHOLDS[-1])
        self.threshold.setSuffix(" ms")
        self.threshold.setSingleStep(100)
        self.threshold.setValue(pause)
        self.threshold.setAccessibleName("Pause threshold")
        self.graph = ChartView("Process graph: characters typed and kept, and pauses, over time")
        self.graph.unsetCursor()
        self.pauses = SummaryTable("Pauses by location", ["Pauses", "Number", "Seconds"])
        self.bursts = SummaryTable(
            "Bursts", ["Bursts of typing", "Number", "Mean characters", "Mean seconds"]
        )
        heading = label(f"{who}, {title}", "heading", wrap=True)
        layout = column(self, (20, 18, 20, 16), spacing=12)
        layout.add(heading, row(label("A pause is at least", "muted"), self.threshold, None))
        layout.add((self.graph, 5), (row((self.pauses, 2), (self.bursts, 3), spacing=24), 3))
        saving = button("Save the graph…", self._ask_to_save)
        layout.add(row(saving, None, primary_button("Close", self.accept)))
        self.threshold.valueChanged.connect(self._show)
        self._show()

    def _show(self) -> None:
        response, threshold = self._response, self.threshold.value()
        self.graph.show_chart(process_graph(response.events, response.seconds, threshold), ())
        found = process_measures(response.events, threshold)

        def cells(title: str, count: str, *others: str) -> list[str]:
            figures = ("–" if found[name] is None else f"{found[name]:.1f}" for name in others)
            return [title, str(found[count]), *figures]

        self.pauses.show_rows(
            [
                cells(at.replace("_", " ").capitalize(), f"pauses_{at}", f"pause_seconds_{at}")
                for at in Location
            ]
        )
        kinds = {"p": "P: ended by a pause", "r": "R: ended by a revision"}
        self.bursts.show_rows(
            [
                cells(title, f"{x}_bursts", f"{x}_burst_characters", f"{x}_burst_seconds")
                for x, title in kinds.items()
            ]
        )

    def _ask_to_save(self) -> None:
        def save(_: object) -> None:
            from cnstudio.reports.figures import draw  # slow to import

            path = choose_private_destination(self, "Save the graph", self._who, _PICTURES)
            if path and self.graph.chart:
                dpi = _PRINT_DPI if path.suffix.lower() == ".png" else None
                with exporting(self._study, path, "process graph", [self._who]):
                    write_for_user(path, draw(self.graph.chart, Palette(), dpi))

        about = "The file is not encrypted. It shows when they typed, but not what they wrote."
        ProvenDialog(self, self._study, "Save the graph", about, "Choose where…", save).open()
