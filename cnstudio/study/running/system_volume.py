"""The computer's own volume and mute switch, which Qt cannot see."""

import os
import re
import subprocess
import sys
from typing import NamedTuple

_PATIENCE_SECONDS = 2


class Volume(NamedTuple):
    percent: int
    is_muted: bool

    @property
    def is_silent(self) -> bool:
        return self.is_muted or not self.percent


def read_volume() -> Volume | None:
    """Of the default output. None where the system does not say."""
    if sys.platform == "win32":
        return _on_windows()
    if sys.platform == "darwin":
        settings = _output("osascript", "-e", "get volume settings")
        level, is_muted = re.search(r"output volume:(\d+)", settings), "muted:true" in settings
    else:
        level = re.search(r"(\d+)%", _output("pactl", "get-sink-volume", "@DEFAULT_SINK@"))
        is_muted = "yes" in _output("pactl", "get-sink-mute", "@DEFAULT_SINK@")
    return Volume(int(level[1]), is_muted) if level else None


def _on_windows() -> Volume | None:
    import comtypes
    from pycaw.utils import AudioUtilities

    try:
        comtypes.CoInitialize()  # for this thread
        output = AudioUtilities.GetSpeakers().EndpointVolume
        return Volume(round(100 * output.GetMasterVolumeLevelScalar()), bool(output.GetMute()))
    except (OSError, comtypes.COMError):
        return None


def _output(*command: str) -> str:
    try:
        return subprocess.run(
            command,
            capture_output=True,
            text=True,
            errors="replace",
            timeout=_PATIENCE_SECONDS,
            env=os.environ | {"LC_ALL": "C"},
        ).stdout
    except (OSError, subprocess.TimeoutExpired):
        return ""
