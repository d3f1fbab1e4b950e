import pytest

from probo.errors import InvalidInput
from probo.store.database import Database
from probo.store.record import Record
from tests.support.http import HttpStudy, ok, refused
from tests.support.postgres import Postgres


@pytest.mark.parametrize("scheme", ["postgres", "postgresql", "postgresql+psycopg2"])
def test_a_postgres_url_has_several_spellings_and_shows_no_password(scheme):
    database = Database(f"{scheme}://lab:se%25cret@127.0.0.1/probo?password=secret")
    assert (database.engine.driver, str(database)) == ("psycopg", "postgresql://lab:***@127.0.0.1/probo")


@pytest.mark.parametrize("url", ["probo.db", "sqlite://", "sqlite:///:memory:", "mysql://lab:secret@127.0.0.1/probo"])
def test_a_url_that_would_not_keep_results_is_refused(url):
    with pytest.raises(InvalidInput, match="write sqlite:///"):
        Database(url)


def test_sqlite_syncs_every_commit_and_checks_references(service):
    with service.database.connect() as connection:
        settings = [connection.exec_driver_sql(f"PRAGMA {name}").scalar() for name in ("synchronous", "foreign_keys")]
    assert settings == [2, 1]


def test_a_read_sees_one_state_and_holds_no_write_up(any_study):
    with any_study.api.app.state.service.database.read() as connection:
        record = Record.find(connection, "lab", "reader")
        any_study.add((1, 2))
        assert record.trials() == []


@pytest.mark.usefixtures("postgres")
def test_the_server_outlives_its_postgres(open_api):
    with Postgres() as own:
        api = open_api(own.new_database())
        study = HttpStudy.create(api)
        added = study.add((1, 2))
        own.crash()
        refused(study.post("/ask"), 503)
        refused(api.get("/readyz"), 503)
        ok(api.get("/healthz"))
        own.start()
        assert study.trials() == added["trials"]
        own.crash()
        own.start()
        ok(api.get("/readyz"))
