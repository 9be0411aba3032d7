"""The list of IDs, to be printed and filled in by hand. It has no group and no details."""

from html import escape

from PySide6.QtGui import QTextDocument
from PySide6.QtWidgets import QWidget

from cnstudio.study.running.roster import State, roster
from cnstudio.study.storage.audit import Action, audit
from cnstudio.study.storage.laptops import laptop_name
from cnstudio.study.storage.study import Study
from cnstudio.ui.study.printing import printing_buttons
from cnstudio.ui.widgets.controls import SummaryTable, column, label, primary_button, row
from cnstudio.ui.widgets.dialogs import Dialog

_ABOUT = (
    "The printed page has room to write each person's name. It will then link people to their "
    "data, so lock it away, apart from the laptops."
)
_SIZE_IN_LINES = 28, 24


class IdListDialog(Dialog):
    def __init__(self, parent: QWidget, study: Study) -> None:
        super().__init__(parent)
        self.resize(*(lines * self.fontMetrics().height() for lines in _SIZE_IN_LINES))
        heading = f"IDs of {study.name}"
        real = [w for w in roster(study) if not (w.is_pilot or w.state is State.DECLINED)]
        rows = [[who.id, laptop_name(study, who.laptop)] for who in real]
        table = SummaryTable("IDs", ["ID", "Laptop"])
        table.show_rows(rows)
        page = QTextDocument(self)
        page.setHtml(_page(heading, rows))
        printing = printing_buttons(
            self, heading, page, lambda to: audit(study, Action.EXPORTED, f"{to} (list of IDs)")
        )
        layout = column(self, (20, 18, 20, 16), spacing=12)
        layout.add(label(heading, "heading", wrap=True), label(_ABOUT, "muted", wrap=True))
        layout.add((table, 1), row(*printing, None, primary_button("Close", self.accept)))


def _page(heading: str, rows: list[list[str]]) -> str:
    widths = {"ID": 17, "Laptop": 15, "Name": 38, "Contact, and dates": 30}
    header = "".join(f'<th align="left" width="{w}%">{name}</th>' for name, w in widths.items())
    body = "".join(
        f"<tr>{''.join(f'<td>{escape(cell)}</td>' for cell in (*cells, '', ''))}</tr>"
        for cells in rows
    )
    return (
        f'<h2>{escape(heading)}</h2><table width="100%" border="1" cellspacing="0" '
        f'cellpadding="7"><thead><tr>{header}</tr></thead>{body}</table>'
    )
