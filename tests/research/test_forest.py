import numpy as np
import pytest
from sklearn.ensemble import RandomForestRegressor

from probo.research.forest import Forest

X, QUERY = np.random.default_rng(0).random((2, 150, 2))
Y = np.sin(6 * X[:, 0]) + X[:, 1]


def test_it_agrees_with_scikit_learn_up_to_the_luck_of_the_bootstrap():
    reference = RandomForestRegressor(100, min_samples_split=4, max_features=1, random_state=0).fit(X, Y)
    difference = Forest.grown(X, Y, np.random.default_rng(0))(QUERY) - reference.predict(QUERY)
    assert np.abs(difference).mean() < 0.04 * Y.std()


def test_tiny_results_are_learned_as_well_as_ordinary_ones():
    ordinary, tiny = (Forest.grown(X, Y * unit, np.random.default_rng(0))(QUERY) / unit for unit in (1, 1e-12))
    assert tiny == pytest.approx(ordinary, abs=0.02)
