"""The full screen that a participant sees."""

from PySide6.QtCore import QLoggingCategory

# Importing QtMultimedia would warn of PipeWire's absence, though PulseAudio serves as well.
QLoggingCategory.setFilterRules("qt.multimedia.symbolsresolver=false")
