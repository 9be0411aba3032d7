"""The Balance tab: the groups side by side, as recruiting goes on."""

import math

from PySide6.QtWidgets import QCheckBox, QFrame

from cnstudio.study.running.balance import NOTABLE_DIFFERENCE, balance
from cnstudio.study.running.flow import flow_of
from cnstudio.study.running.roster import roster
from cnstudio.study.storage.study import Study
from cnstudio.study.storage.versions import current_protocol
from cnstudio.ui.study.private_rows import PrivateRows
from cnstudio.ui.widgets.controls import column, label
from cnstudio.ui.widgets.rows_view import RowsModel

_ABOUT = (
    "This table leaves out pilots, dropouts and anyone who is excluded. Numbers are shown as "
    "mean ± SD. The last column is the largest difference between two groups, in standard "
    f"deviations, and is marked if it is over {NOTABLE_DIFFERENCE}. Some details, such as "
    "medication, are meant to differ."
)


class BalanceTab(QFrame):
    def __init__(self, study: Study, reveal: QCheckBox) -> None:
        super().__init__()
        self._study = study
        self.table = PrivateRows("Balance between the groups", reveal)
        self.table.horizontalHeader().setMinimumSectionSize(8 * self.fontMetrics().height())
        layout = column(self, (0, 12, 0, 0), spacing=8)
        self.flow = label(wrap=True)
        layout.add(self.flow, label(_ABOUT, "muted", wrap=True), (self.table, 1))

    def refresh(self) -> None:
        flow = flow_of(self._study)
        counts = {
            "Enrolled": flow.enrolled,
            **flow.before_consent,
            "Consented": len(flow.consented),
        }
        self.flow.setText(" · ".join(f"{title}: {count}" for title, count in counts.items()))
        groups, lines = balance(current_protocol(self._study), roster(self._study))
        rows = [[line.title, *line.cells, _difference(line.difference)] for line in lines]
        self.table.show_rows(RowsModel(["", *groups, "Difference"], len(rows), rows.__getitem__))


def _difference(value: float | None) -> str:
    if value is None:
        return ""
    shown = f"{value:.2f}".replace(str(math.inf), "total")
    return f"{shown} ▲ apart" if value > NOTABLE_DIFFERENCE else shown
