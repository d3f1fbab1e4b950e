import shutil
import sqlite3
from contextlib import closing
from types import SimpleNamespace

import psutil
import pytest
import sqlalchemy as sa
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from probo.errors import Conflict, ProboError
from probo.store import tables
from probo.store.database import Database
from probo.store.migrate import SCRIPTS, migrate
from tests.support.http import HttpStudy, at_once

NEXT_REVISION = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "next", "0001"


def upgrade():
    recreate = "always" if op.get_bind().dialect.name == "sqlite" else "auto"
    with op.batch_alter_table("studies", recreate=recreate) as studies:
        studies.add_column(sa.Column("owner", sa.Text))
"""


@pytest.fixture
def next_release(tmp_path):
    scripts = shutil.copytree(SCRIPTS, tmp_path / "100% next")
    (scripts / "versions" / "next.py").write_text(NEXT_REVISION)
    return scripts


def scalar(database, query):
    with database.connect() as connection:
        return connection.exec_driver_sql(query).scalar()


def test_the_migrations_make_the_tables_that_the_queries_expect(any_api):
    with any_api.app.state.service.database.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_servers_that_start_together_migrate_once_and_keep_the_data(any_study, database_url, next_release):
    any_study.add((1, 2))
    with any_study.unchanged():
        at_once(4, lambda _: migrate(Database(database_url), next_release))
    assert scalar(any_study.api.app.state.service.database, "SELECT version_num FROM alembic_version") == "next"


def test_a_sqlite_database_is_copied_before_a_migration_and_only_then(api, sqlite_url, next_release, open_api):
    added, database = HttpStudy.create(api).add((1, 2)), Database(sqlite_url)
    for scripts in SCRIPTS, next_release, next_release:
        migrate(database, scripts)
    (copy,) = database.file.parent.glob("probo.db.schema-0001.*.bak")
    assert HttpStudy(open_api(f"sqlite:///{copy}")).trials() == added["trials"]


def test_a_migration_that_fails_leaves_the_old_schema(any_api, database_url, next_release):
    (next_release / "versions" / "next.py").write_text(NEXT_REVISION + "    op.execute('no such statement')\n")
    with pytest.raises(ProboError, match="syntax"):
        migrate(Database(database_url), next_release)
    database = any_api.app.state.service.database
    assert scalar(database, "SELECT version_num FROM alembic_version") == "0001"
    assert "owner" not in {column["name"] for column in sa.inspect(database.engine).get_columns("studies")}


def test_a_newer_database_is_refused_untouched(database_url, next_release):
    database = Database(database_url)
    migrate(database, next_release)
    before = database.file and database.file.read_bytes()
    with pytest.raises(Conflict, match=r"newer .* Upgrade probo"):
        migrate(database)
    assert before == (database.file and database.file.read_bytes())


def test_a_file_that_is_no_database_is_named_and_left_alone(tmp_path):
    file = tmp_path / "results.csv"
    file.write_text(100 * "power,ratio\n")
    with pytest.raises(ProboError, match=r"results\.csv: file is not a database"):
        migrate(Database(f"sqlite:///{file}"))
    assert file.read_text() == 100 * "power,ratio\n"


@pytest.mark.parametrize(("file_system", "mode"), [("ext4", "wal"), ("nfs4", "delete"), ("cifs", "delete")])
def test_a_network_share_gets_no_write_ahead_log(sqlite_url, tmp_path, monkeypatch, file_system, mode):
    mounts = [SimpleNamespace(mountpoint=str(tmp_path), fstype=file_system), SimpleNamespace(mountpoint="/", fstype="")]
    monkeypatch.setattr(psutil, "disk_partitions", lambda all: mounts)
    migrate(Database(sqlite_url))
    with closing(sqlite3.connect(tmp_path / "probo.db")) as connection:
        assert connection.execute("PRAGMA journal_mode").fetchone() == (mode,)
