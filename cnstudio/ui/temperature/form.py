"""A sweep's settings."""

from collections.abc import Callable

from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDoubleSpinBox,
    QFormLayout,
    QLineEdit,
    QPlainTextEdit,
    QSpinBox,
    QWidget,
)

from cnstudio.inference.catalogue import Role, default_model
from cnstudio.inference.installed import generators
from cnstudio.metrics.sampling import Cuts
from cnstudio.reference.file import corpus_files
from cnstudio.temperature.sweep import (
    MOST_SAMPLES,
    MOST_TOKENS,
    Sweep,
    list_temperatures,
    parse_temperatures,
)
from cnstudio.ui.widgets.controls import column, label

_FIRST_PROMPT = "Write a very short story about a lighthouse."
_CUTS_NOTE = "Unlikely words are being cut off. Details has the settings."
_LARGEST_NUMBER = 2**31 - 1


class SweepForm(QWidget):
    def __init__(self, draft: Callable[[], str]) -> None:
        super().__init__()
        self._draft = draft
        self.prompt = QPlainTextEdit(tabChangesFocus=True)
        self.prompt.setAccessibleName("Prompt")
        self.prompt.setFixedHeight(5 * self.fontMetrics().height())
        self.continues = QCheckBox("Continue my draft instead")
        self.continues.toggled.connect(self.prompt.setDisabled)
        self.model, self.temperatures, self.corpus = QComboBox(), QLineEdit(), QComboBox()
        self.samples = QSpinBox(minimum=1, maximum=MOST_SAMPLES)
        self.max_tokens = QSpinBox(minimum=1, maximum=MOST_TOKENS)
        self.seed = QSpinBox(minimum=-_LARGEST_NUMBER, maximum=_LARGEST_NUMBER)
        self.top_k = QSpinBox(maximum=_LARGEST_NUMBER)
        self.top_p = QDoubleSpinBox(minimum=0.01, maximum=1, singleStep=0.05)
        self.min_p = QDoubleSpinBox(maximum=1, singleStep=0.01)
        for cut in (self.top_k, self.min_p):
            cut.setSpecialValueText("off")
        self.cuts_note = label(_CUTS_NOTE, "small", wrap=True)
        self._rows = form = QFormLayout()
        form.setVerticalSpacing(4)
        for title, field in {
            "Model": self.model,
            "Temperatures": self.temperatures,
            "Corpus": self.corpus,
            "Texts at each": self.samples,
            "Length in tokens": self.max_tokens,
            "Seed": self.seed,
            "Top-k": self.top_k,
            "Top-p (1 is off)": self.top_p,
            "Min-p": self.min_p,
        }.items():
            field.setAccessibleName(title)
            field.setMinimumWidth(60)
            if field in (self.model, self.temperatures):  # too long to fit beside a label
                form.addRow(label(title, "muted"))
                form.addRow(field)
            else:
                form.addRow(label(title, "muted"), field)
        layout = column(self, spacing=6)
        layout.add(label("Prompt", "section"), self.prompt, self.continues, form, self.cuts_note)
        self.refresh_choices()
        self.show_sweep(Sweep(_FIRST_PROMPT, default_model(Role.GENERATOR).identity))

    def refresh_choices(self) -> None:
        models = {model.identity: model.title for model in generators()}
        corpora = {path.stem: path.stem for path in corpus_files().values()}
        for box, options in ((self.model, models), (self.corpus, corpora)):
            chosen = box.currentData()
            box.clear()
            for value, title in options.items():
                box.addItem(title, value)
            box.setCurrentIndex(max(box.findData(chosen), 0))

    def show_details(self, is_shown: bool) -> None:
        for field in (self.seed, self.top_k, self.top_p, self.min_p):
            self._rows.setRowVisible(field, is_shown)
        self.cuts_note.setVisible(not is_shown and self._cuts() != Cuts())

    def show_sweep(self, sweep: Sweep) -> None:
        if not sweep.continues:
            self.prompt.setPlainText(sweep.prompt)
        self.continues.setChecked(sweep.continues)
        for box, value in ((self.model, sweep.model), (self.corpus, sweep.corpus)):
            box.setCurrentIndex(max(box.findData(value), 0))
        self.temperatures.setText(list_temperatures(sweep.temperatures))
        self.temperatures.home(False)
        self.samples.setValue(sweep.samples)
        self.max_tokens.setValue(sweep.max_tokens)
        self.seed.setValue(max(min(sweep.seed, _LARGEST_NUMBER), -_LARGEST_NUMBER))
        self.top_k.setValue(min(sweep.cuts.top_k, _LARGEST_NUMBER))
        self.top_p.setValue(sweep.cuts.top_p)
        self.min_p.setValue(sweep.cuts.min_p)

    def sweep(self) -> Sweep:
        continues = self.continues.isChecked()
        return Sweep(
            self._draft() if continues else self.prompt.toPlainText(),
            self.model.currentData(),
            continues,
            self.corpus.currentData(),
            parse_temperatures(self.temperatures.text()),
            self.samples.value(),
            self.max_tokens.value(),
            self.seed.value(),
            self._cuts(),
        )

    def _cuts(self) -> Cuts:
        return Cuts(self.top_k.value(), self.top_p.value(), self.min_p.value())
