from collections import Counter

import numpy as np
import pytest
from scipy.optimize import minimize

from probo.research.functions import FUNCTIONS

each_function = pytest.mark.parametrize("function", FUNCTIONS.values(), ids=FUNCTIONS)


def unit_minimiser(function):
    position = np.subtract(function.minimiser, function.low) / np.subtract(function.high, function.low)
    return np.broadcast_to(position, (1, function.dimension))


def test_there_are_ten_functions_in_each_dimension():
    assert Counter(f.dimension for f in FUNCTIONS.values()) == {1: 10, 2: 10, 3: 10, 4: 10, 7: 10}


@each_function
def test_the_known_minimum_is_reached_inside_the_domain(function):
    point = unit_minimiser(function)
    assert np.all((point >= 0) & (point <= 1))
    assert function(point)[0] == pytest.approx(function.minimum, rel=1e-5, abs=1e-9)


@each_function
def test_a_search_finds_nothing_below_the_known_minimum(function):
    sample = np.random.default_rng(0).random((20_000, function.dimension))
    starts = [*sample[np.argsort(function(sample))[:2]], *unit_minimiser(function)]
    bounds = [(0, 1)] * function.dimension
    lowest = min(minimize(lambda u: function(u[None])[0], start, bounds=bounds).fun for start in starts)
    assert lowest >= function.minimum - 1e-5 * abs(function.minimum) - 1e-9
