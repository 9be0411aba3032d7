"""A real PulseAudio server of our own, whose only output is a null sink that can be recorded."""

import os
import shutil
import subprocess
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from scipy.signal import correlate, resample_poly

RATE = 22_050


class SoundServer:
    def __init__(self):
        self._sink = None

    def plug_in(self, name="speakers"):
        self.unplug()
        self._sink = _pactl("load-module", "module-null-sink", f"sink_name={name}", "norewinds=1")

    def unplug(self):
        if self._sink:
            _pactl("unload-module", self._sink)
            self._sink = None

    def set(self, change):
        """Such as "mute 1" or "volume 40%"."""
        name, value = change.split()
        _pactl(f"set-sink-{name}", "@DEFAULT_SINK@", value)

    def record(self, seconds, wait):
        """What comes out, as floats. `wait` keeps the app running meanwhile."""
        options = [f"--rate={RATE}", "--channels=1", "--format=s16le", "--latency-msec=20"]
        with tempfile.TemporaryFile() as file:
            command = ["parec", "--device=@DEFAULT_MONITOR@", *options]
            with subprocess.Popen(command, stdout=file) as recorder:
                try:
                    wait(lambda: os.fstat(file.fileno()).st_size >= 2 * RATE * seconds)
                finally:
                    recorder.kill()
            file.seek(0)
            return np.frombuffer(file.read(2 * int(RATE * seconds)), "<i2") / 32_767


def likeness(recorded, track):
    """The correlation with the stretch of the track that fits best, to a quarter of a sample."""
    recorded, track = (resample_poly(each.astype(float), 4, 1) for each in (recorded, track))
    energies = correlate(track**2, np.ones(len(recorded)), "valid") * np.sum(recorded**2)
    return np.max(correlate(track, recorded, "valid") / np.sqrt(energies))


def _pactl(*arguments):
    return subprocess.check_output(["pactl", *arguments], text=True).strip()


@contextmanager
def sound_server():
    """Qt connects once in a process, so this must come before its first sound."""
    if not shutil.which("pulseaudio"):
        pytest.skip("recording what is played needs PulseAudio")
    with tempfile.TemporaryDirectory() as folder, pytest.MonkeyPatch.context() as patch:
        socket = Path(folder, "socket")
        patch.setenv("PULSE_SERVER", f"unix:{socket}")
        patch.setenv("QT_AUDIO_BACKEND", "pulseaudio")
        listen = f"module-native-protocol-unix socket={socket} auth-anonymous=1"
        command = ["pulseaudio", "-n", "--exit-idle-time=-1", "--disable-shm", "-L", listen]
        private = {"PATH": os.environ["PATH"], "HOME": folder, "XDG_RUNTIME_DIR": folder}
        with subprocess.Popen(command, env=private, stderr=subprocess.DEVNULL) as server:
            try:
                while not socket.exists():
                    assert server.poll() is None, "PulseAudio did not start"
                    time.sleep(0.05)
                yield SoundServer()
            finally:
                server.kill()
