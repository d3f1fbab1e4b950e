from dataclasses import replace

import numpy as np
import pytest

from probo.advisor.space import Space
from probo.research.campaign import Budget, latin_hypercube, optimisation_path
from probo.research.functions import FUNCTIONS
from probo.research.methods import methods_named
from probo.research.tasks import Task, from_function
from probo.schema.study import StudyDefinition

METHODS = methods_named(["authors", "probo", "probo:tau=1:kernel=gaussian", "random"], "power_exponential", raw=False)
FORRESTER = from_function(FUNCTIONS["forrester-1d"])


def definition(*parameters, **more):
    objectives = [{"name": "y", "goal": "maximize"}]
    return StudyDefinition.model_validate({"name": "s", "parameters": parameters, "objectives": objectives, **more})


def number(name, kind="continuous", high=1):
    return {"name": name, "type": kind, "low": 0, "high": high}


@pytest.mark.parametrize("name", ["lcb", "alcb", "ei", "aei", "eqi", "glcb-1-50", "probo"])
def test_a_method_finds_the_minimum_of_a_smooth_function(name):
    path = optimisation_path(FORRESTER, METHODS[name], Budget(6, 14), seed=0, repeat=0)
    assert np.all(np.diff(path) <= 0)
    assert path[5] > -5.9
    assert path[-1] == pytest.approx(-6.0207, abs=0.05)


def test_methods_share_the_initial_points_of_a_repeat_and_repeats_do_not():
    def starts(repeat):
        return {tuple(optimisation_path(FORRESTER, m, Budget(5, 1), 0, repeat)[:5]) for m in METHODS.values()}

    assert len(starts(0)) == 1
    assert starts(0) != starts(1)


def test_noise_misleads_the_method_but_the_path_holds_true_values():
    clean, noisy = (
        optimisation_path(replace(FORRESTER, noise=noise), METHODS["ei"], Budget(6, 10), 0, 0) for noise in (0, 50)
    )
    assert noisy[:6] == pytest.approx(clean[:6])
    assert noisy.tolist() != clean.tolist()
    assert noisy.min() >= -6.0208


@pytest.mark.parametrize("name", ["ei", "probo", "random"])
def test_a_small_space_is_used_up_and_the_path_stays_at_its_maximum(name):
    task = Task("s", definition(number("x", "integer", 7)), lambda x: 3 * x[:, 0])
    path = optimisation_path(task, METHODS[name], Budget(3, 9), 0, 0)
    assert path[7:].tolist() == [3] * 5


def test_a_latin_hypercube_has_one_point_in_each_stratum_and_as_many_of_each_choice():
    space = Space(definition(number("x"), {"name": "gas", "type": "categorical", "choices": ["a", "b", "c"]}))
    points = latin_hypercube(space.region(), 12, np.random.default_rng(0))
    assert sorted((12 * points[:, 0]).astype(int)) == list(range(12))
    assert np.bincount(points[:, 1].astype(int)).tolist() == [4, 4, 4]


def test_initial_points_keep_to_a_mixture():
    total = {"coefficients": {"a": 1, "b": 1, "c": 1}, "min": 1, "max": 1}
    region = Space(definition(*map(number, "abc"), constraints=[total])).region()
    assert latin_hypercube(region, 10, np.random.default_rng(0)).sum(axis=1) == pytest.approx(np.ones(10))
