from random import Random
from statistics import mean

import pytest

from probo import demo

PEAK = {"power": 2200, "time": 8, "pressure": 750, "gas": "Argon"}


def response(settings):
    rng = Random(0)
    return mean(demo.measure(settings, rng)[demo.OBJECTIVE] for _ in range(200))


@pytest.mark.parametrize("change", [{"power": 1500}, {"power": 3000}, {"time": 12}, {"pressure": 250}, {"gas": "Air"}])
def test_every_parameter_matters_and_the_peak_is_where_it_is_said_to_be(change):
    assert response(PEAK | change) < 4.7
    assert response(PEAK) == pytest.approx(5, abs=0.05)
