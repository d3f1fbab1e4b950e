import numpy as np
import pytest

from probo.research import criteria
from probo.research.classical import Assumptions, ClassicalGP

X = np.linspace(0, 0.7, 15)[:, None]
QUERY = np.array([[0.27], [0.8], [1.0]])
NORMAL = np.random.default_rng(1).standard_normal((400_000, 1))


@pytest.fixture(scope="module")
def model():
    model = ClassicalGP(Assumptions(kernel="matern52"), np.zeros(1, bool), 1, noisy=True)
    model.fit(X, np.sin(6 * X[:, 0]) + 0.3 * np.random.default_rng(0).standard_normal(len(X)))
    return model


def test_expected_improvement_is_the_mean_gain_over_the_best_result(model):
    mean, sd = model.predict(QUERY)
    gains = np.maximum(mean + sd * NORMAL - model.posterior.data.y.max(), 0)
    assert criteria.expected_improvement(model, 0)(QUERY) == pytest.approx(gains.mean(axis=0), abs=1e-3)


def test_quantile_improvement_is_the_mean_gain_of_the_quantile_after_one_more_measurement(model):
    (mean, sd), (means, sds) = model.predict(QUERY), model.predict(X)
    measured = mean + np.sqrt(sd**2 + model.noise) * NORMAL
    variance = 1 / (1 / sd**2 + 1 / model.noise)
    quantile = variance * (mean / sd**2 + measured / model.noise) - 0.6745 * np.sqrt(variance)
    gains = np.maximum(quantile - (means - 0.6745 * sds).max(), 0)
    assert criteria.quantile_improvement(model, 0)(QUERY) == pytest.approx(gains.mean(axis=0), abs=1e-3)


def test_augmented_improvement_is_discounted_by_the_share_of_noise(model):
    (mean, sd), (means, sds) = model.predict(QUERY), model.predict(X)
    gains = np.maximum(mean + sd * NORMAL - means[np.argmax(means - sds)], 0).mean(axis=0)
    discount = 1 - np.sqrt(model.noise) / np.hypot(sd, np.sqrt(model.noise))
    assert criteria.augmented_improvement(model, 0)(QUERY) == pytest.approx(gains * discount, abs=1e-3)


def test_adaptive_lcb_passes_through_lcb_and_ends_on_the_mean(model):
    assert criteria.adaptive_lcb(model, 0.5)(QUERY) == pytest.approx(criteria.lcb(model, 0)(QUERY))
    assert criteria.adaptive_lcb(model, 1)(QUERY) == pytest.approx(model.predict(QUERY)[0])


def test_glcb_is_lcb_plus_a_term_that_grows_with_rho(model):
    lcb = criteria.lcb(model, 0)(QUERY)
    none, once, twice = (criteria.Glcb(rho, 50, raw=False)(model, 0)(QUERY) - lcb for rho in (0, 1, 2))
    assert none == pytest.approx(0, abs=1e-9)
    assert once.min() > 0
    assert twice == pytest.approx(2 * once)
