"""Light and dark. Blue and amber stay apart for colour-blind readers."""

import time
from dataclasses import dataclass, replace

from PySide6.QtCore import QEvent, Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QPalette, QPixmap
from PySide6.QtWidgets import QApplication, QWidget
from shiboken6 import isValid

from cnstudio.locations import RESOURCES

_ICONS = RESOURCES / "icons"
_SCHEMES = {"light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}
_CHOSEN_SCHEME = "chosen_scheme"
_SLICE_SECONDS = 0.005
SERIFS = ["Charter", "Charis SIL", "Iowan Old Style", "Georgia", "Noto Serif", "DejaVu Serif"]


@dataclass(frozen=True)
class Theme:
    page: str
    panel: str
    line: str
    text: str
    muted: str
    faded: str
    accent: str
    on_accent: str
    tint: str
    warm: str
    marker: str


LIGHT = Theme(
    page="#fdfcf9",
    panel="#f4f2ec",
    line="#dcd8ce",
    text="#24221f",
    muted="#67635b",
    faded="#aaa59a",
    accent="#1f6397",
    on_accent="#ffffff",
    tint="#dde7ee",
    warm="#a85400",
    marker="#f5a81c",
)
DARK = Theme(
    page="#1b1c1f",
    panel="#242629",
    line="#3b3e44",
    text="#e6e3dc",
    muted="#a3a29d",
    faded="#65676b",
    accent="#79b8e8",
    on_accent="#10202c",
    tint="#2a3a48",
    warm="#f2b04e",
    marker="#c77d0a",
)
# The app keeps one style sheet, as a new one makes Qt lay out every widget again in one step.
_FROM_THE_PALETTE = replace(
    LIGHT,
    page="palette(base)",
    panel="palette(button)",
    line="palette(mid)",
    text="palette(text)",
    muted="palette(placeholder-text)",
    faded="palette(dark)",
    accent="palette(highlight)",
    on_accent="palette(highlighted-text)",
    tint="palette(alternate-base)",
    warm="palette(bright-text)",
)

_STYLE = """
QMainWindow, QDialog, QTextEdit, #page, #participant {{ background: {page}; }}
#rail, QMenuBar {{ background: {panel}; }}
QMenuBar {{ border-bottom: 1px solid {line}; }}
QMenuBar::item {{ padding: 4px 10px; background: transparent; }}
QMenuBar::item:selected {{ background: {tint}; }}
QMenu {{ background: {panel}; border: 1px solid {faded}; }}
QMenu::item:selected {{ background: {tint}; color: {text}; }}
QMenu::item:disabled {{ color: {faded}; }}
QMenu::separator {{ height: 1px; margin: 3px 0; background: {line}; }}
#rail {{ border-right: 1px solid {line}; }}
#right_panel {{ border-left: 1px solid {line}; background: {panel}; }}
#left_panel {{ border-right: 1px solid {line}; background: {panel}; }}
#lower_panel {{ border-top: 1px solid {line}; background: {panel}; }}
#link {{ background: {tint}; }}
#link QToolButton {{ padding: 2px 6px; color: {accent}; }}
#strip {{ border-top: 1px solid {line}; }}
#popup {{ background: {panel}; border: 1px solid {faded}; }}
#card {{ background: {panel}; border: 1px solid {line}; border-radius: 8px; }}
#tour {{ background: {tint}; border-top: 2px solid {accent}; }}
#ring {{ border: 2px solid {accent}; border-radius: 6px; }}
#alert {{ background: {panel}; border-bottom: 2px solid {warm}; }}
QLabel[kind="muted"] {{ color: {muted}; }}
QLabel[kind="small"], QCheckBox {{ color: {muted}; font-size: {small}pt; }}
QCheckBox::indicator, QListWidget::indicator {{
    width: 12px; height: 12px; border: 1px solid {faded}; border-radius: 3px;
}}
QCheckBox::indicator:checked, QListWidget::indicator:checked {{
    image: url("{icons}/tick.svg"); background: {ticked}; border-color: {accent};
}}
QCheckBox::indicator:checked:disabled {{ background: {faded}; border-color: {faded}; }}
QCheckBox::indicator:focus {{ border-color: {text}; }}
QLabel[kind="heading"] {{ font-size: {heading}pt; font-weight: 600; }}
QLabel[kind="figure"] {{ font-size: {figure}pt; }}
QLabel[kind="quote"] {{ padding-left: 8px; font-style: italic; }}
QLabel[kind="problem"] {{ color: {warm}; }}
QLabel[kind="section"] {{ color: {muted}; font-size: {small}pt; font-weight: 600; }}
QLabel[marked="true"] {{ color: {accent}; font-weight: 600; }}
QLabel[alarming="true"] {{ color: {warm}; }}
QLabel[stale="true"] {{ color: {faded}; }}
QToolButton {{ border: 1px solid transparent; border-radius: 7px; padding: 6px; color: {muted}; }}
#strip QToolButton {{ padding: 2px 6px; }}
#scores QToolButton {{ padding: 2px 6px; }}
QToolButton::menu-indicator {{ image: none; }}
QToolButton:hover {{ background: {tint}; }}
QToolButton:checked {{ background: {tint}; color: {accent}; }}
QToolButton:disabled {{ color: {faded}; }}
QPushButton {{
    border: 1px solid {line}; border-radius: 7px; padding: 5px 10px; background: {page};
}}
QPushButton:hover {{ background: {tint}; }}
QLineEdit {{ border: 1px solid {line}; border-radius: 7px; padding: 5px; background: {page}; }}
QComboBox, QAbstractSpinBox {{
    border: 1px solid {line}; border-radius: 7px; padding: 3px 2px 3px 7px; background: {page};
}}
QComboBox {{ selection-background-color: {tint}; selection-color: {text}; }}
QAbstractSpinBox {{ padding-left: 5px; }}
QLineEdit:focus, QComboBox:focus, QAbstractSpinBox:focus {{ border-color: {accent}; }}
QComboBox::drop-down, QAbstractSpinBox::up-button, QAbstractSpinBox::down-button {{
    border: none; width: 20px;
}}
QAbstractSpinBox::up-arrow, QHeaderView::up-arrow {{
    image: url("{icons}/up.svg"); width: 10px; height: 10px;
}}
QComboBox::down-arrow, QAbstractSpinBox::down-arrow, QHeaderView::down-arrow {{
    image: url("{icons}/down.svg"); width: 10px; height: 10px;
}}
QFileDialog #backButton {{ qproperty-icon: url("{icons}/left.svg"); }}
QFileDialog #forwardButton {{ qproperty-icon: url("{icons}/right.svg"); }}
QFileDialog #toParentButton {{ qproperty-icon: url("{icons}/up.svg"); }}
QHeaderView::up-arrow, QHeaderView::down-arrow {{ subcontrol-position: top center; }}
QTableView QHeaderView::section {{ padding-top: 7px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QDialogButtonBox QPushButton {{ min-width: 3em; }}
QInputDialog QLineEdit {{ min-width: 18em; }}
QSlider::groove:horizontal {{ height: 4px; border-radius: 2px; background: {line}; }}
QSlider::handle:horizontal {{
    width: 10px; margin: -5px 0; border: 2px solid {accent}; border-radius: 7px;
    background: {accent};
}}
QSlider::handle:horizontal:focus {{ border-color: {text}; }}
QTabWidget::pane {{ border: none; border-top: 1px solid {line}; top: -1px; }}
QTabBar::tab {{ padding: 5px 10px; color: {muted}; border-bottom: 2px solid transparent; }}
#scores QTabBar::tab {{ padding: 5px 6px; }}
QTabBar::tab:selected {{ color: {accent}; border-color: {accent}; }}
QTabBar::tab:selected:focus {{ background: {tint}; }}
QTreeView, QListWidget, #notes, QHeaderView {{ background: transparent; border: none; }}
QTableView {{
    background: {page}; border: 1px solid {line}; border-radius: 8px;
    selection-background-color: {tint}; selection-color: {text};
}}
QTableView::corner {{ background: {page}; border: none; }}
QTableView::item {{ padding: 0 6px; }}
QPlainTextEdit {{ border: 1px solid {line}; border-radius: 7px; background: {page}; }}
#card QPlainTextEdit {{ border: none; background: transparent; }}
QTreeView::item {{ padding: 3px 4px; }}
QListWidget::item:selected {{ background: {tint}; color: {text}; }}
QTreeView::item:hover, QTreeView::item:selected {{ background: {tint}; color: {text}; }}
QHeaderView::section {{
    background: transparent; border: none; padding: 4px 6px; color: {muted}; font-size: {small}pt;
}}
QPushButton#primary {{
    background: {accent}; border: 2px solid {accent}; color: {on_accent}; font-weight: 600;
}}
QPushButton#primary:disabled {{ background: {faded}; border-color: {faded}; }}
QToolButton:focus, QPushButton:focus, QPushButton#primary:focus {{ border-color: {text}; }}
#participant QLabel, #participant QPushButton, #participant QLineEdit {{ font-size: {large}pt; }}
#participant QLabel[kind="heading"] {{ font-size: {headline}pt; }}
#participant QLabel[kind="muted"], #participant QToolButton {{ font-size: {heading}pt; }}
#participant QPushButton {{ padding: 9px 24px; }}
#participant QPushButton:checked {{
    background: {accent}; color: {on_accent}; font-weight: 600;
}}
#participant QTextEdit {{ border: 1px solid {faded}; border-radius: 8px; }}
#participant QTextEdit:focus {{ border-color: {accent}; }}
QProgressBar {{ border: none; border-radius: 3px; background: {line}; max-height: 6px; }}
QProgressBar::chunk {{ border-radius: 3px; background: {accent}; }}
QScrollBar:vertical {{ width: 10px; background: transparent; }}
QScrollBar:horizontal {{ height: 10px; background: transparent; }}
QScrollBar::handle {{ background: {faded}; border-radius: 3px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 32px; }}
QScrollBar::handle:horizontal {{ min-width: 32px; }}
QScrollBar::add-line, QScrollBar::sub-line {{ height: 0; width: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: none; }}
#participant QScrollBar:vertical {{ width: 20px; border-radius: 10px; background: {line}; }}
#participant QScrollBar::handle {{ border-radius: 8px; background: {accent}; }}
"""


def translucent(colour: str, opacity: float) -> QColor:
    result = QColor(colour)
    result.setAlphaF(opacity)
    return result


def current_theme() -> Theme:
    return DARK if QApplication.palette().base().color() == QColor(DARK.page) else LIGHT


def follow_system_theme(app: QApplication) -> None:
    """Until the user chooses one."""
    app.setStyle("Fusion")
    app.styleHints().colorSchemeChanged.connect(lambda: apply_theme(app, _wanted_theme(app)))
    app.setPalette(_palette(_wanted_theme(app)))
    app.setStyleSheet(style_sheet(_FROM_THE_PALETTE))


def choose_theme(name: str) -> None:
    """Any name but "light" or "dark" leaves it to the system."""
    app = QApplication.instance()
    assert isinstance(app, QApplication)
    if (scheme := _SCHEMES.get(name)) != app.property(_CHOSEN_SCHEME):
        app.setProperty(_CHOSEN_SCHEME, scheme)
        app.styleHints().setColorScheme(scheme or Qt.ColorScheme.Unknown)  # for the title bar
        apply_theme(app, _wanted_theme(app))


def _wanted_theme(app: QApplication) -> Theme:
    scheme = app.property(_CHOSEN_SCHEME) or app.styleHints().colorScheme()
    return DARK if scheme is Qt.ColorScheme.Dark else LIGHT


def apply_theme(app: QApplication, theme: Theme) -> None:
    """What is in view changes at once, and the rest between events."""
    if theme == current_theme():
        return
    app.setPalette(_palette(theme))
    hidden = []
    for widget in app.allWidgets():
        if isValid(widget) and widget.isVisible():
            _restyle(widget)
        else:
            hidden.append(widget)
    QTimer.singleShot(0, lambda: _restyle_in_slices(hidden))


def _restyle_in_slices(widgets: list[QWidget]) -> None:
    end = time.monotonic() + _SLICE_SECONDS
    while widgets and time.monotonic() < end:
        if isValid(widget := widgets.pop()):
            _restyle(widget)
    if widgets:
        QTimer.singleShot(0, lambda: _restyle_in_slices(widgets))


def _restyle(widget: QWidget) -> None:
    widget.style().unpolish(widget)
    widget.style().polish(widget)
    QApplication.sendEvent(widget, QEvent(QEvent.Type.StyleChange))


def _palette(theme: Theme) -> QPalette:
    role = QPalette.ColorRole
    palette = QPalette(QColor(theme.panel))
    for colour, roles in [
        (theme.page, [role.Base, role.ToolTipBase]),
        (theme.text, [role.Text, role.WindowText, role.ButtonText, role.ToolTipText]),
        (theme.muted, [role.PlaceholderText]),
        (theme.accent, [role.Highlight, role.Link, role.Accent]),
        (theme.on_accent, [role.HighlightedText]),
        (theme.line, [role.Mid]),
        (theme.faded, [role.Dark]),
        (theme.tint, [role.AlternateBase]),
        (theme.warm, [role.BrightText]),
    ]:
        for each in roles:
            palette.setColor(each, QColor(colour))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, QColor(theme.faded))
    return palette


def style_sheet(theme: Theme) -> str:
    # Sizes follow the system's font, so that a larger one enlarges everything.
    size = QApplication.font().pointSizeF()
    sizes = {"small": size * 0.92, "heading": size * 1.25, "figure": size * 2.5}
    sizes |= {"large": size * 1.6, "headline": size * 2.1}  # for a study's participants
    shared = {"icons": _ICONS.as_posix(), "ticked": LIGHT.accent}  # the tick is always white
    return _STYLE.format(**vars(theme), **sizes, **shared)


def icon(name: str, colour: str = "currentColor") -> QIcon:
    drawing = (_ICONS / f"{name}.svg").read_text(encoding="utf-8")
    drawing = drawing.replace("currentColor", colour).replace("<svg", '<svg width="96" height="96"')
    pixmap = QPixmap()
    pixmap.loadFromData(drawing.encode())
    return QIcon(pixmap)
