"""A page of tabs or of a stack that costs nothing until it is wanted."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from cnstudio.ui.widgets.controls import column

Content = TypeVar("Content", bound=QWidget)


class LazyPage(QWidget, Generic[Content]):
    def __init__(
        self, build: Callable[[], Content], set_up: Callable[[Content], object] = lambda _: None
    ) -> None:
        """`set_up` is given the content once that is in its place."""
        super().__init__()
        self.built: Content | None = None
        self._build, self._set_up = build, set_up
        self._column = column(self)

    @property
    def content(self) -> Content:
        if self.built is None:
            self.built = self._build()
            self._column.addWidget(self.built)
            self.setFocusProxy(self.built)
            self._set_up(self.built)
        return self.built

    def showEvent(self, event: QShowEvent) -> None:
        self.content.show()
