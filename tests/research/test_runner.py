from dataclasses import replace

import numpy as np
import pytest

from probo.research import runner
from probo.research.campaign import Budget, optimisation_path
from probo.research.functions import FUNCTIONS
from probo.research.methods import methods_named
from probo.research.runner import Runner
from probo.research.tasks import from_function

TASK = from_function(FUNCTIONS["branin-2d"])
PAIRS = [(TASK, method) for method in methods_named(["ei", "random"], "gaussian", raw=False).values()]


@pytest.fixture
def small(tmp_path):
    return Runner(tmp_path / "out", Budget(4, 3), repeats=3, jobs=1)


@pytest.fixture
def campaigns(monkeypatch):
    """The campaigns that were started. The fifth is interrupted."""
    started = []

    def counted(*arguments):
        started.append(arguments)
        if len(started) == 5:
            raise KeyboardInterrupt
        return optimisation_path(*arguments)

    monkeypatch.setattr(runner, "optimisation_path", counted)
    return started


def test_an_interrupted_run_resumes_and_gives_the_paths_of_a_whole_one(small, campaigns, tmp_path):
    with pytest.raises(KeyboardInterrupt):
        small.paths(PAIRS)
    resumed = small.paths(PAIRS)
    assert len(campaigns) == 5 + 2
    assert np.array_equal(resumed, replace(small, folder=tmp_path / "whole").paths(PAIRS))


def test_a_pair_that_stands_twice_is_run_once(small, campaigns):
    first, second = small.paths([PAIRS[0], PAIRS[0]])
    assert len(campaigns) == 3
    assert np.array_equal(first, second)


def test_saved_paths_are_not_taken_for_those_of_another_seed_or_task(small):
    saved = small.paths(PAIRS[:1])
    others = replace(TASK, noise=100.0), replace(TASK, truth=FUNCTIONS["booth-2d"])
    assert not np.array_equal(saved, replace(small, seed=1).paths(PAIRS[:1]))
    assert not any(np.array_equal(saved, small.paths([(task, PAIRS[0][1])])) for task in others)


def test_two_processes_give_the_paths_of_one(small, tmp_path):
    assert np.array_equal(small.paths(PAIRS), replace(small, folder=tmp_path / "two", jobs=2).paths(PAIRS))
