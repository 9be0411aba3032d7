"""What scoring remembers between texts."""

import hashlib
from collections import OrderedDict

from cnstudio.metrics import Floats


def cache_key(*parts: str) -> bytes:
    """Normalised text holds no NUL, so parts cannot run together."""
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).digest()


class Cache:
    """Holds what the longest text needed and a little more. The least recently used goes first."""

    def __init__(self, spare_entries: int = 1000) -> None:
        self._entries: OrderedDict[bytes, Floats] = OrderedDict()
        self._spare_entries = self._room = spare_entries

    def __len__(self) -> int:
        return len(self._entries)

    def make_room(self, entries: int) -> None:
        """For a text that needs so many at once."""
        self._room = max(self._room, entries + self._spare_entries)

    def get(self, key: bytes) -> Floats | None:
        if key in self._entries:
            self._entries.move_to_end(key)
        return self._entries.get(key)

    def put(self, key: bytes, values: Floats) -> None:
        self._entries[key] = values
        self._entries.move_to_end(key)
        if len(self._entries) > self._room:
            self._entries.popitem(last=False)
