"""The offer to fetch the models, and its progress."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from cnstudio.errors import UserError
from cnstudio.inference import prepared
from cnstudio.inference.catalogue import ModelSpec, catalogue
from cnstudio.ui.models.preparation import Preparation
from cnstudio.ui.widgets.controls import Notice, column, label, primary_button

_BAR_STEPS = 1000
_CHECK = "Check the files"


class Setup(QWidget):
    def __init__(self, preparation: Preparation) -> None:
        super().__init__()
        self._preparation = preparation
        self.heading = label(kind="heading", wrap=True)
        self.explanation = label(wrap=True)
        self.problem = Notice()
        self.bar = QProgressBar(maximum=_BAR_STEPS, textVisible=False)
        self.bar.setAccessibleName("Progress of the model download")
        self.detail = label(kind="muted", wrap=True)
        self.button = primary_button("", self._toggle)

        layout = column(self, spacing=12)
        layout.add(self.heading, self.explanation, self.problem, self.bar, self.detail)
        layout.addWidget(self.button, alignment=Qt.AlignmentFlag.AlignLeft)
        layout.addStretch()
        preparation.changed.connect(self.refresh)

    def refresh(self) -> None:
        preparation = self._preparation
        self.bar.setVisible(preparation.running)
        self.detail.setVisible(preparation.running)
        self.problem.say(preparation.problem)
        if preparation.running:
            self._show_progress()
        else:
            try:
                self._show_offer()
            except UserError as error:
                self._say("The models cannot be used", "", "Try again")
                self.problem.say(error)

    def _say(self, heading: str, explanation: str, action: str) -> None:
        self.heading.setText(heading)
        self.explanation.setText(explanation)
        self.button.setText(action)
        self.button.setObjectName("" if action == _CHECK else "primary")
        self.button.style().polish(self.button)

    def _show_progress(self) -> None:
        self._say(
            "Getting the models ready",
            "You can write in the meantime. If you pause or quit, the download resumes later.",
            "Pause",
        )
        progress = self._preparation.progress
        self.bar.setValue(round(progress.fraction * _BAR_STEPS) if progress else 0)
        if progress is None:
            self.detail.setText("Checking what is here…")
            return
        amount = f"{prepared.megabytes(progress.done)} of {prepared.megabytes(progress.total)} MB"
        pace = ", ".join(filter(None, [amount, self._preparation.time_left]))
        self.detail.setText(f"{progress.activity}\n{pace}")

    def _show_offer(self) -> None:
        states = {spec: prepared.model_state(spec) for spec in self._preparation.specs}
        wanted = [spec for spec, state in states.items() if state is not prepared.State.READY]
        if not wanted:
            self._say(
                "The models are ready",
                "CN Studio now works without a network. Your writing never leaves this computer.",
                _CHECK,
            )
            return
        remaining = sum(map(prepared.remaining_bytes, wanted))
        resuming = remaining < sum(spec.download_bytes for spec in wanted)
        damaged = prepared.State.DAMAGED in states.values()
        self._say(
            "A model is damaged" if damaged else "One download, then it all works offline",
            "Scores come from language models that run on this computer, so your writing never "
            "leaves it. They come from huggingface.co, and take "
            f"{sum(spec.prepared_megabytes for spec in wanted)} MB once installed.\n\n"
            "You can write without them, and your text is saved. With no network, import them "
            "from a USB stick under Models.",
            f"{'Resume' if resuming else 'Download'} ({prepared.megabytes(remaining)} MB)",
        )

    def _toggle(self) -> None:
        if self._preparation.running:
            self._preparation.stop()
        else:
            self._preparation.start()


class GeneratorSetup(Setup):
    """The same for a model that writes. Once that is ready, it is hidden."""

    _spec: ModelSpec | None = None

    def offer(self, identity: str | None) -> None:
        self._spec = next((spec for spec in catalogue() if spec.identity == identity), None)
        self.refresh()

    def _show_offer(self) -> None:
        spec = self._spec
        self.setVisible(bool(spec and prepared.model_state(spec) is not prepared.State.READY))
        if spec:
            self._say(
                "A model to write with",
                f"{spec.title} comes from huggingface.co, and takes "
                f"{spec.prepared_megabytes:,} MB once installed.",
                f"Download ({prepared.megabytes(prepared.remaining_bytes(spec)):,} MB)",
            )

    def _toggle(self) -> None:
        if self._spec and not self._preparation.running:
            self._preparation.specs = (self._spec,)
        super()._toggle()
