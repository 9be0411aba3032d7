"""Gathering a report, and writing it as HTML or PDF."""

from pathlib import Path
from typing import Any

from cnstudio.files.atomic import write_for_user
from cnstudio.ui.widgets.pdf_file import pdf_file
from cnstudio.ui.write.manuscript.gathered_export import GatheredExport
from cnstudio.write.jobs import MakeReportPage

_KINDS = {".html": "Web page", ".pdf": "PDF"}


class ReportExport(GatheredExport):
    FAILURE = "No report was written."

    def start(self) -> None:
        if path := self._open_draft.destination("Export a report", "report", _KINDS):
            title, dismissed = self._open_draft.title(), frozenset(self._notes.dismissed)
            switches = self._notes.switches
            kinds = frozenset(kind for kind in switches if switches[kind].isChecked())
            job = MakeReportPage(self._live.request(), title, not _is_pdf(path), dismissed, kinds)
            self._gather(path, job, "Gathering the scores…")

    def _write(self, path: Path, result: Any) -> str:
        write_for_user(path, pdf_file(result) if _is_pdf(path) else result.encode())
        return f"The report is in {path}."


def _is_pdf(path: Path) -> bool:
    return path.suffix.lower() == ".pdf"
