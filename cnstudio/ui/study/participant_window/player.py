"""Playing a condition's sound, and noticing when it does not come out."""

import time
from concurrent.futures import Future, ThreadPoolExecutor
from functools import cache, partial

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtMultimedia import QAudioDevice, QAudioFormat, QAudioSink, QMediaDevices

from cnstudio.study.running.system_volume import Volume, read_volume
from cnstudio.study.storage.records import Records
from cnstudio.study.storage.sounds import Track, track_of

_SECONDS_TO_START = 4
_SECONDS_STALLED = 1.5
_BUFFERED_MICROSECONDS = 1_000_000
_WATCH_MILLISECONDS = 40
_SECONDS_BETWEEN_VOLUMES = 0.5
_NO_HARDWARE = b"auto_null"  # PulseAudio's and PipeWire's stand-in


class _Stream:
    """Not a QMediaPlayer, which plays on without an error when its device has gone."""

    def __init__(self, device: QAudioDevice, track: Track) -> None:
        form = device.preferredFormat()
        form.setSampleFormat(QAudioFormat.SampleFormat.Int16)
        form.setChannelCount(min(form.channelCount(), 2))
        self._data = track.as_pcm(form.sampleRate(), form.channelCount())
        self._place = self._played = 0
        self._sink = QAudioSink(device, form)
        self._sink.setBufferSize(form.bytesForDuration(_BUFFERED_MICROSECONDS))
        self._out = self._sink.start()
        self.feed()

    def feed(self) -> bool:
        """Whether the device has taken anything since the last time."""
        if self._sink.state().name == "StoppedState":
            return False
        while (
            taken := self._out.write(self._data[self._place :][: self._sink.bytesFree()].tobytes())
        ) > 0:
            self._place = (self._place + taken) % len(self._data)
        before, self._played = self._played, self._sink.processedUSecs()
        return self._played > before

    def end(self) -> None:
        self._sink.reset()


class Player(QObject):
    started = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject, study: Records) -> None:
        super().__init__(parent)
        self._track = cache(partial(track_of, study))  # so that a trial starts without a wait
        self.checked_device: QAudioDevice | None = None
        self.checked_volume: Volume | None = None
        self.is_sounding = False
        self._volume: Volume | None = None
        self._reading: Future[Volume | None] | None = None
        self._read_at = 0.0
        self._reader = ThreadPoolExecutor(1, "volume")  # asking the system would delay keys
        self._devices = QMediaDevices(self)
        self._stream: _Stream | None = None
        self._moved_at = 0.0
        self._watch = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._watch.timeout.connect(self._look)

    @property
    def device(self) -> QAudioDevice:
        return self._devices.defaultAudioOutput()

    def play(self, sound: str) -> None:
        self.stop()
        self._volume, self._reading = read_volume(), None
        if not self._device_problem():
            self._stream = _Stream(self.device, self._track(sound))
        self._moved_at = time.monotonic()
        self._watch.start()

    def stop(self) -> None:
        self._watch.stop()
        self.is_sounding = False
        if self._stream:
            self._stream.end()
            self._stream = None

    def _device_problem(self) -> str:
        if self.device.isNull() or self.device.id().data() == _NO_HARDWARE:
            return "This computer has no sound output. Connect speakers or headphones."
        if self.checked_device and self.device.id() != self.checked_device.id():
            return f"The sound would now go to {self.device.description()}, which was not checked."
        if self._volume and self._volume.is_silent:
            return "The computer's sound is muted, or turned right down."
        if self._volume and self.checked_volume and self._volume != self.checked_volume:
            return (
                f"The volume is {self._volume.percent}%, and was checked at "
                f"{self.checked_volume.percent}%. Set it back."
            )
        return ""

    def _follow_volume(self) -> None:
        if self._reading and self._reading.done():
            self._volume, self._reading = self._reading.result(), None
        if not self._reading and time.monotonic() - self._read_at > _SECONDS_BETWEEN_VOLUMES:
            self._reading, self._read_at = self._reader.submit(read_volume), time.monotonic()

    def _look(self) -> None:
        self._follow_volume()
        problem, stream = self._device_problem(), self._stream
        patience = _SECONDS_STALLED if self.is_sounding else _SECONDS_TO_START
        if problem or not stream:
            problem = problem or "The sound output has just changed."
        elif stream.feed():
            self._moved_at = time.monotonic()
            if not self.is_sounding:
                self.is_sounding = True
                self.started.emit()
        elif time.monotonic() - self._moved_at > patience:
            problem = "The sound output does not respond. Connect speakers or headphones."
        if problem:
            self.stop()
            self.failed.emit(problem)
