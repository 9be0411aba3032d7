"""A condition's sound: none, one that we synthesise, or a file that the study keeps."""

import hashlib
import io
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_file
from cnstudio.study.protocol.definition import Protocol
from cnstudio.study.storage.records import Records

BUILT_IN = {"chatter": "Chatter and clatter", "white": "White noise", "pink": "Pink noise"}
FILE_SUFFIXES = (".wav", ".mp3", ".flac", ".ogg")
_LIMIT_MEGABYTES = 30
_LIMIT_MINUTES = 10


@dataclass
class Track:
    samples: NDArray[np.float32]  # a column for each channel
    rate: int
    _converted: dict[tuple[int, int], memoryview] = field(default_factory=dict)

    def as_pcm(self, rate: int, channels: int) -> memoryview:
        """In 16 bits, as a device wants it."""
        from scipy.signal import resample_poly  # slow to import

        if (rate, channels) not in self._converted:
            mixed = self.samples if channels > 1 else self.samples.mean(axis=1, keepdims=True)
            whole = (resample_poly(mixed, rate, self.rate).clip(-1, 1) * 32_767).astype(np.int16)
            data = np.broadcast_to(whole, (len(whole), channels)).tobytes()
            self._converted[rate, channels] = memoryview(data)
        return self._converted[rate, channels]


def sound_title(sound: str) -> str:
    return BUILT_IN.get(sound) or sound.rpartition("@")[0] or "Quiet"


def read_sound_file(path: Path) -> tuple[str, bytes]:
    """Its name in a protocol, and its content."""
    data = read_file(path, _LIMIT_MEGABYTES)
    sound = f"{path.name}@{hashlib.sha256(data).hexdigest()[:12]}"
    if not _decoded(sound, data).samples.any():
        raise UserError(f"{path.name} holds only silence.")
    return sound, data


def check_levels(protocol: Protocol) -> None:
    """A run has one volume, at which a sound, and any of the built-in ones, has one level."""
    aimed = [each for each in protocol.conditions if each.sound and each.decibels]
    for one, other in combinations([] if protocol.conditions_between else aimed, 2):
        is_as_strong = one.sound == other.sound or {one.sound, other.sound} <= BUILT_IN.keys()
        if is_as_strong and one.decibels != other.decibels:
            raise UserError(
                f"'{one.name}' aims for {one.decibels} dB and '{other.name}' for {other.decibels} "
                "dB, but they would be equally loud, because the volume is set once for a whole "
                "run. Give them the same level, use a quieter sound file for one, or have each "
                "participant do only one condition."
            )


def keep_sounds(study: Records, protocol: Protocol, files: Mapping[str, bytes]) -> None:
    kept = {"", *BUILT_IN, *study.column("SELECT id FROM sounds")}
    for sound in {condition.sound for condition in protocol.conditions} - kept:
        if sound not in files:
            raise UserError(
                f"The study has no sound '{sound}'. Name one of {', '.join(BUILT_IN)}, or choose "
                "the file in the app's protocol editor."
            )
        study.insert("sounds", id=sound, data=files[sound])


def kept_sounds(study: Records) -> dict[str, bytes]:
    return {row["id"]: row["data"] for row in study.rows("SELECT * FROM sounds")}


def track_of(study: Records, sound: str) -> Track:
    if sound in BUILT_IN:
        from cnstudio.study.protocol.synthesis import RATE, synthesise  # scipy is slow to import

        return Track(synthesise(sound)[:, None], RATE)
    return _decoded(sound, study.column("SELECT data FROM sounds WHERE id = ?", sound)[0])


def _decoded(sound: str, data: bytes) -> Track:
    import soundfile

    try:
        with soundfile.SoundFile(io.BytesIO(data)) as file:
            if file.channels > 2 or not 0 < file.frames <= 60 * _LIMIT_MINUTES * file.samplerate:
                raise UserError(
                    f"{sound_title(sound)} must be mono or stereo, and up to {_LIMIT_MINUTES} "
                    "minutes long. It is repeated for as long as a trial lasts."
                )
            return Track(file.read(dtype="float32", always_2d=True), file.samplerate)
    except soundfile.SoundFileError:
        raise UserError(
            f"{sound_title(sound)} cannot be played. Save it as one of {', '.join(FILE_SUFFIXES)}."
        ) from None
