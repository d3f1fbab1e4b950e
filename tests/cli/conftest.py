import json
import uuid
from types import SimpleNamespace

import pytest

from probo.cli.app import run

DEFINITION = """
name = "film"
parameters = [
    { name = "bath temperature", type = "continuous", low = -20, high = 80, step = 0.5, unit = "°C" },
    { name = "batch", type = "categorical", choices = ["007", "1,5", "a=b"] },
]
objectives = [{ name = "yield", goal = "maximize" }]
"""


@pytest.fixture
def probo(shared_server, monkeypatch, tmp_path, capsys):
    """Runs the command in this process, in an empty folder, and checks its exit code."""
    monkeypatch.setenv("PROBO_URL", shared_server.url)
    monkeypatch.setenv("PROBO_TOKEN", shared_server.token)
    monkeypatch.chdir(tmp_path)

    def command(*arguments, code=0):
        with pytest.raises(SystemExit) as caught:
            run([str(argument) for argument in arguments])
        out, err = capsys.readouterr()
        assert caught.value.code == code, err
        return json.loads(out) if "--json" in arguments and not code else SimpleNamespace(out=out, err=err)

    return command


@pytest.fixture
def create(probo, tmp_path):
    """Creates a study under a new name, with parts of the definition replaced."""

    def created(old="", new=""):
        name = f"film-{uuid.uuid4().hex}"
        (tmp_path / "film.toml").write_text(DEFINITION.replace(old, new), encoding="utf-8")
        probo("create", "film.toml", "--name", name)
        return name

    return created


@pytest.fixture
def study(create):
    return create()


@pytest.fixture
def filled(probo, study):
    for temperature in range(-20, 81, 10):
        probo(
            "add", study, f"bath temperature={temperature}", "batch=007", f"yield={90 - (temperature - 30) ** 2 / 50}"
        )
    return study
