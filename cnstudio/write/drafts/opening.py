"""A mark on disk while a draft is being opened, so that no draft can stop every start."""

from contextlib import suppress

from cnstudio.write.drafts.library import Draft, Library


class OpeningMark:
    def __init__(self, library: Library) -> None:
        self._library = library
        self._file = library.storage.path.with_name("opening.txt")

    def first_draft(self) -> tuple[Draft, Draft | None]:
        """The draft to start with, and the one passed over if the last run ended in opening it."""
        latest = self._library.latest()
        if self._file.exists() and latest.body:
            return self._library.create(), latest
        return latest, None

    def set(self) -> None:
        with suppress(OSError):  # saving will fail too, and say why
            self._file.touch()

    def clear(self) -> None:
        with suppress(OSError):
            self._file.unlink()
