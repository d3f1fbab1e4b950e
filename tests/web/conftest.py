from random import Random

import pytest

from probo import demo
from tests.support.server import TOKEN
from tests.web.visitor import Visitor


@pytest.fixture
def visitor(api):
    return Visitor(api.app).sign_in(TOKEN)


@pytest.fixture
def create(api):
    """Creates the study `s`: the demo with some changes, some results and one trial that waits."""

    def create(results=0, **changes):
        definition = demo.definition("s").model_dump() | changes
        api.post("/v1/studies", json=definition).raise_for_status()
        if results:
            rng = Random(0)
            for trial in api.post("/v1/studies/s/ask", json={"count": results}).json()["trials"]:
                values = demo.measure(trial["parameters"], rng)
                api.post(f"/v1/studies/s/trials/{trial['number']}/tell", json={"values": values}).raise_for_status()
        return api.post("/v1/studies/s/ask").json()["trials"][0]

    return create


@pytest.fixture
def stored(api):
    return lambda: api.get("/v1/studies/s/trials").json()["trials"]
