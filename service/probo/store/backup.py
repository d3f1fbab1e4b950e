"""Copies of a SQLite database that is in use."""

import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from probo.errors import Conflict, InvalidInput, NotFound, ProboError
from probo.store.database import Database


def back_up(database: Database, target: Path) -> None:
    """Write one consistent state to `target`, which appears only once it is whole and checked."""
    if not database.file:
        raise InvalidInput(f"{database} is a Postgres database; back it up with pg_dump, as docs/operations.md shows")
    if not database.file.exists():
        raise NotFound(f"There is no database at {database}; set PROBO_DATABASE_URL as the server has it")
    if target.exists():
        raise Conflict(f"{target} exists, and a backup replaces nothing; give the name of a new file")
    try:
        with tempfile.TemporaryDirectory(dir=target.parent, prefix=".probo-") as folder:
            draft = Path(folder, target.name)
            draft.touch(mode=0o600)
            _copy(database.file, draft)
            draft.rename(target)
    except (OSError, sqlite3.Error) as error:
        raise ProboError(f"Could not copy {database} to {target}: {error}") from error


def _copy(source: Path, target: Path) -> None:
    with closing(sqlite3.connect(source)) as original, closing(sqlite3.connect(target)) as copy:
        original.backup(copy)
        copy.execute("PRAGMA journal_mode = DELETE")  # one file, which opens on any disk
        (verdict,) = copy.execute("PRAGMA integrity_check").fetchone()
    if verdict != "ok":
        raise sqlite3.DatabaseError(f"the database is damaged ({verdict}); keep your earlier backups")
