"""What scoring remembers between texts. The caller supplies it, and so decides where it lives."""

import hashlib
from collections import OrderedDict
from typing import Protocol

from cnstudio.metrics import Floats


class Cache(Protocol):
    def get(self, key: bytes) -> Floats | None: ...

    def put(self, key: bytes, values: Floats) -> None: ...


def cache_key(*parts: str) -> bytes:
    """Normalised text holds no NUL, so parts cannot run together."""
    return hashlib.blake2b("\0".join(parts).encode(), digest_size=16).digest()


class MemoryCache:
    """Holds all that the latest text needs, however long it is, and a little more for undo."""

    def __init__(self, spare_entries: int = 1000) -> None:
        self._entries: OrderedDict[bytes, Floats] = OrderedDict()
        self._spare_entries = spare_entries
        self._in_use: set[bytes] = set()

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: bytes) -> Floats | None:
        values = self._entries.get(key)
        if values is not None:
            self.put(key, values)
        return values

    def put(self, key: bytes, values: Floats) -> None:
        self._entries[key] = values
        self._entries.move_to_end(key)
        self._in_use.add(key)

    def trim(self) -> None:
        """Call when a text is done: drops the oldest of what was not used since the last call."""
        while len(self._entries) > len(self._in_use) + self._spare_entries:
            self._entries.popitem(last=False)
        self._in_use.clear()
