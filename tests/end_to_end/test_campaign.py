"""The main job: a real table, a real server that is killed, and a result told from another process."""

import csv
import subprocess
import sys

from probo import Client
from tests.support.data import shared_file

GRAPHENE = {
    "name": "graphene",
    "parameters": [
        {"name": "power", "type": "integer", "low": 10, "high": 5550, "unit": "mW"},
        {"name": "time", "type": "integer", "low": 500, "high": 20000, "unit": "ms"},
        {"name": "gas", "type": "categorical", "choices": ["Air", "Argon", "Nitrogen"]},
        {"name": "pressure", "type": "integer", "low": 0, "high": 1000, "unit": "psi"},
    ],
    "objectives": [{"name": "ratio", "goal": "maximize"}],
}
A_WEEK_LATER = """
from probo import Client

study = Client().study("graphene")
(trial,) = study.trials("pending")
study.tell(trial.number, {"ratio": 6.25})
"""


def test_a_campaign_outlives_its_server(start_server, database_url):
    table = shared_file("graphene.csv")
    server = start_server(database_url)
    with Client(server.url, server.token) as client:
        study = client.create_study(GRAPHENE)
        study.import_file(table)
        asked = study.ask()

        server.kill()
        server.start()
        subprocess.run([sys.executable, "-c", A_WEEK_LATER], env=server.env, check=True)

        *imported, told = study.trials()
        rows = list(csv.DictReader(table.read_text().splitlines()))
        assert [trial.parameters | trial.values for trial in imported] == [
            {column: cell if column == "gas" else float(cell) for column, cell in row.items()} for row in rows
        ]
        assert (told.number, told.status, told.values) == (211, "completed", {"ratio": 6.25})
        assert (told.parameters, told.prediction["ratio"]) == (asked.parameters, asked.prediction["ratio"])
        assert [event.action for event in study.history(211)] == ["ask", "tell"]
        assert study.best().observed == told
