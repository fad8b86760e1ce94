"""A disk cache of model replies, shared by threads and processes."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

_SCHEMA = "CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, value BLOB NOT NULL)"


def digest(*parts: object) -> str:
    """A key that changes whenever any of these JSON values does."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()


class Cache:
    """Bytes by key, in one SQLite file under `RADZOO_CACHE` or the user's cache folder."""

    def __init__(self) -> None:
        folder = os.environ.get("RADZOO_CACHE") or user_cache_path("radzoo")
        self.path = Path(folder).expanduser().absolute() / "replies-v1.sqlite"

    def get(self, keys: Iterable[str]) -> list[bytes | None]:
        """Each key's value, or None where it has none."""
        with self._transaction() as database:
            query = "SELECT value FROM replies WHERE key = ?"
            rows = [database.execute(query, (key,)).fetchone() for key in keys]
        return [row[0] if row else None for row in rows]

    def put(self, values: Mapping[str, bytes]) -> None:
        """Stores all of these values, or none."""
        with self._transaction() as database:
            database.executemany("INSERT OR REPLACE INTO replies VALUES (?, ?)", values.items())

    @contextmanager
    def _transaction(self) -> Iterator[sqlite3.Connection]:
        # A connection may cross neither a thread nor a fork, so each use opens its own.
        self.path.parent.mkdir(parents=True, exist_ok=True)
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as database, database:
                database.execute(_SCHEMA)
                yield database
        except sqlite3.DatabaseError as error:
            raise OSError(
                f"cannot use the cache {self.path}: {error}. "
                "It is safe to delete, and RADZOO_CACHE moves it."
            ) from None
