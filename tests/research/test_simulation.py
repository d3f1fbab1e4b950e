import numpy as np
import pytest

from probo.research.campaign import Budget
from probo.research.functions import FUNCTIONS
from probo.research.methods import methods_named
from probo.research.runner import Runner
from probo.research.simulation import Band, compare
from probo.research.tasks import from_function


def test_the_bootstrap_interval_of_normal_paths_is_the_textbook_one():
    paths = np.random.default_rng(0).normal(3, 2, (400, 2))
    band = Band.of(paths, seed=0)
    reach = 1.96 * paths.std(axis=0) / 20
    assert band.low == pytest.approx(paths.mean(axis=0) - reach, abs=0.02)
    assert band.high == pytest.approx(paths.mean(axis=0) + reach, abs=0.02)


def test_a_lower_value_is_a_lead_when_minimising(tmp_path):
    methods = methods_named(["random", "ei"], "gaussian", raw=False)
    result = compare(from_function(FUNCTIONS["booth-2d"]), methods, Runner(tmp_path, Budget(6, 10), 4, jobs=1))
    assert result.leads["ei"].mean == pytest.approx(result.paths["random"].mean - result.paths["ei"].mean)
    assert result.leads["ei"].low[-1] > 0
