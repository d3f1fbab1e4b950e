from concurrent.futures import ThreadPoolExecutor

import pytest
from typer.testing import CliRunner

from probo.cli.app import app
from probo.errors import Conflict, InvalidInput, NotFound, ProboError
from probo.store.backup import back_up
from probo.store.database import Database
from tests.support.http import HttpStudy


def test_a_backup_taken_during_writes_restores_whole_requests(api, sqlite_url, open_api, tmp_path):
    study, copy = HttpStudy.create(api), tmp_path / "copy.db"
    study.add((0, 0), (0, 1))
    with ThreadPoolExecutor(1) as writer:
        writes = [writer.submit(study.add, (x, 0), (x, 1)) for x in range(1, 30)]
        writes[4].result()
        result = CliRunner().invoke(app, ["backup", str(copy)], env={"PROBO_DATABASE_URL": sqlite_url})
    assert str(copy) in result.output
    assert copy.stat().st_mode & 0o077 == 0
    restored = HttpStudy(open_api(f"sqlite:///{copy}"))
    trials = restored.trials()
    assert len(trials) in range(12, 61, 2)
    assert trials == study.trials()[: len(trials)]
    assert restored.ask()[0]["number"] == len(trials) + 1


def test_a_backup_that_cannot_be_made_says_why_and_leaves_nothing(service, tmp_path):
    (tmp_path / "damaged.db").write_bytes(4096 * b"x")
    files, new = set(tmp_path.iterdir()), tmp_path / "new.db"
    for database, target, error, cause in [
        (service.database, service.database.file, Conflict, "replaces nothing"),
        (service.database, tmp_path / "absent" / "new.db", ProboError, "No such file"),
        (Database(f"sqlite:///{tmp_path}/absent.db"), new, NotFound, "no database"),
        (Database(f"sqlite:///{tmp_path}/damaged.db"), new, ProboError, "not a database"),
        (Database("postgresql://127.0.0.1/probo"), new, InvalidInput, "pg_dump"),
    ]:
        with pytest.raises(error, match=cause):
            back_up(database, target)
    assert set(tmp_path.iterdir()) == files
