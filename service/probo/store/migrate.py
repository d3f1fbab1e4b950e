"""Bringing a database up to this program's schema, at start."""

import logging
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import psutil
import sqlalchemy as sa
from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory

from probo.errors import Conflict, ProboError
from probo.store.backup import back_up
from probo.store.database import Database
from probo.store.tables import now

log = logging.getLogger(__name__)

_IN_WHEEL = Path(__file__).parent / "migrations"
SCRIPTS = _IN_WHEEL if _IN_WHEEL.exists() else Path(__file__).parents[3] / "alembic"

_POSTGRES_LOCK = int.from_bytes(b"probo")
_NETWORK_FILE_SYSTEMS = ("nfs", "cifs", "smb", "afp", "afs", "9p", "fuse", "virtiofs", "lustre", "gpfs", "ceph")


def migrate(database: Database, scripts: Path = SCRIPTS) -> None:
    """Apply all missing revisions, or none. Servers that start together take turns."""
    try:
        if database.file and not database.file.exists():
            database.file.parent.mkdir(parents=True, exist_ok=True)
            database.file.touch(mode=0o600)
        with database.engine.connect() as connection:
            _lock(database, connection)
            _upgrade(database, connection, scripts)
            connection.commit()
    except (OSError, sa.exc.DBAPIError) as error:
        raise ProboError(f"Cannot use the database at {database}: {getattr(error, 'orig', error)}") from error
    finally:
        database.close()  # no later work gets the connection that has its foreign keys off
    if database.file:
        _set_journal(database.file)


def _lock(database: Database, connection: sa.Connection) -> None:
    if database.file:
        # Altering a table on SQLite drops and rebuilds it, which must not touch the rows that refer to it.
        connection.exec_driver_sql("PRAGMA foreign_keys = OFF")
        connection.exec_driver_sql("BEGIN IMMEDIATE")
    else:
        connection.exec_driver_sql("BEGIN ISOLATION LEVEL READ COMMITTED")
        connection.execute(sa.select(sa.func.pg_advisory_xact_lock(_POSTGRES_LOCK)))


def _upgrade(database: Database, connection: sa.Connection, scripts: Path) -> None:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(scripts).replace("%", "%%"))
    newest_first = [script.revision for script in ScriptDirectory.from_config(config).walk_revisions()]
    current = MigrationContext.configure(connection).get_current_revision()
    if current == newest_first[0]:
        return
    if current and current not in newest_first:
        raise Conflict(
            f"The database at {database} has schema {current}, newer than this program's {newest_first[0]}. "
            "It was left untouched. Upgrade probo, or set PROBO_DATABASE_URL to another database."
        )
    if current and database.file:
        copy = database.file.with_name(f"{database.file.name}.schema-{current}.{now():%Y%m%dT%H%M%S}.bak")
        back_up(database, copy)
        log.info("copied the database to %s before migrating it", copy)
    command.upgrade(config, "head")


def _set_journal(file: Path) -> None:
    """A write-ahead log commits faster and lets reads go on beside a write, but is unsafe on a network share."""
    mode = "DELETE" if _on_network_share(file.resolve()) else "WAL"
    # It is locked only while another server is starting or running, and that one sets the same mode.
    with closing(sqlite3.connect(file)) as connection, suppress(sqlite3.OperationalError):
        connection.execute(f"PRAGMA journal_mode = {mode}")


def _on_network_share(file: Path) -> bool:
    mounts = [mount for mount in psutil.disk_partitions(all=True) if file.is_relative_to(mount.mountpoint)]
    if not mounts:
        return file.drive.startswith("\\\\")  # Windows resolves a share to \\server\folder, which no drive holds
    return max(reversed(mounts), key=lambda mount: len(mount.mountpoint)).fstype.startswith(_NETWORK_FILE_SYSTEMS)
