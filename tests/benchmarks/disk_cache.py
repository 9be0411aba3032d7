"""Keeps a benchmark's measurements, so that a change to the guard needs no new model run."""

import io
import sqlite3

import numpy as np


class DiskCache:
    def __init__(self, path):
        self._database = sqlite3.connect(path, isolation_level=None, timeout=60)
        self._database.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF;"
            "CREATE TABLE IF NOT EXISTS cache (key BLOB PRIMARY KEY, array BLOB)"
        )

    def make_room(self, entries):
        """It has no limit."""

    def get(self, key):
        row = self._database.execute("SELECT array FROM cache WHERE key = ?", [key]).fetchone()
        return row and np.load(io.BytesIO(row[0]))

    def put(self, key, values):
        np.save(array := io.BytesIO(), values)
        self._database.execute("REPLACE INTO cache VALUES (?, ?)", [key, array.getvalue()])
