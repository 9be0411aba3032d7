"""A condition's sound: none, one that we synthesise, or a file that the study keeps."""

import hashlib
from collections.abc import Mapping
from pathlib import Path

from cnstudio.errors import UserError
from cnstudio.files.decoding import read_file
from cnstudio.study.protocol import Protocol
from cnstudio.study.records import Records

BUILT_IN = {"chatter": "Chatter and clatter", "white": "White noise", "pink": "Pink noise"}
FILE_SUFFIXES = (".wav", ".mp3", ".flac", ".ogg", ".m4a")
_LIMIT_MEGABYTES = 30


def sound_title(sound: str) -> str:
    return BUILT_IN.get(sound) or sound.rpartition("@")[0] or "Quiet"


def read_sound_file(path: Path) -> tuple[str, bytes]:
    """Its name in a protocol, and its content."""
    data = read_file(path, _LIMIT_MEGABYTES)
    return f"{path.name}@{hashlib.sha256(data).hexdigest()[:12]}", data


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


def sound_data(study: Records, sound: str) -> bytes:
    if sound in BUILT_IN:
        from cnstudio.study.synthesis import synthesise  # scipy is slow to import

        return synthesise(sound)
    data: bytes = study.column("SELECT data FROM sounds WHERE id = ?", sound)[0]
    return data
