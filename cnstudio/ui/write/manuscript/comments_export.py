"""Writing the draft's notes as comments, in a copy of the writer's own Word file if it has one."""

from contextlib import suppress
from pathlib import Path
from typing import Any

from cnstudio.errors import UserError
from cnstudio.files.documents import read_document
from cnstudio.reports.wording import counted
from cnstudio.ui.write.manuscript.gathered_export import GatheredExport
from cnstudio.write.jobs import NoteWholeDraft

_WORD = ".docx"


class CommentsExport(GatheredExport):
    FAILURE = "No comments were written."

    def start(self) -> None:
        kinds = {_WORD: "Word"}
        if path := self._open_draft.destination("Export notes as comments", "with notes", kinds):
            # As they are now: a linked file may be saved again while the notes are gathered.
            self._text = self._open_draft.editor.styled()
            self._gather(path, NoteWholeDraft(self._live.request()), "Gathering the notes…")

    def _write(self, path: Path, result: Any) -> str:
        from cnstudio.write.note_comments import write_comments  # its parser is slow to import

        notes = self._notes.wanted(result)
        source = self._open_draft.library.sources.of(self._open_draft.draft.id)
        original = source.path if source and source.path.suffix.lower() == _WORD else None
        is_copy = bool(original) and self._is_text_of(original)
        write_comments(path, self._text, notes, original if is_copy else None)
        comments = f"with {counted(len(notes), 'comment')}"
        if original and is_copy:
            return f"{path} is a copy of {original.name}, {comments}."
        return f"The draft is in {path}, {comments}." + (
            f" It is not a copy of {original.name}, which has other words now or cannot be read."
            if original
            else ""
        )

    def _is_text_of(self, file: Path | None) -> bool:
        with suppress(UserError):
            return file is not None and read_document(file) == self._text.text
        return False
