import uuid

import pytest

from probo import Client


@pytest.fixture
def client(shared_server):
    with Client(shared_server.url, shared_server.token) as connected:
        yield connected


@pytest.fixture
def definition():
    return {
        "name": f"study-{uuid.uuid4().hex}",
        "parameters": [
            {"name": "power", "type": "integer", "low": 10, "high": 5550, "unit": "mW"},
            {"name": "time", "type": "continuous", "low": 0.5, "high": 20},
            {"name": "gas", "type": "categorical", "choices": ["Air", "Argon", "None"]},
        ],
        "objectives": [{"name": "G/D ratio", "goal": "maximize"}],
    }


@pytest.fixture
def study(client, definition):
    return client.create_study(definition)
