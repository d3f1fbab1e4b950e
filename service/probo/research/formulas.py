"""Standard test functions. Each takes points as the rows of an (n, d) array and is minimised."""

import numpy as np
from numpy import cos, exp, pi, sin, sqrt

from probo.core.arrays import Array


def _squares(x: Array) -> Array:
    return np.square(x).sum(axis=1)


def _positions(x: Array) -> Array:
    return np.arange(1.0, x.shape[1] + 1)


def ackley(x: Array) -> Array:
    return 20 + np.e - 20 * exp(-0.2 * sqrt(_squares(x) / x.shape[1])) - exp(cos(2 * pi * x).mean(axis=1))


def alpine1(x: Array) -> Array:
    return np.abs(x * sin(x) + 0.1 * x).sum(axis=1)


def alpine2(x: Array) -> Array:
    return -(sqrt(x) * sin(x)).prod(axis=1)


def beale(x: Array) -> Array:
    a, b = x.T
    return (1.5 - a + a * b) ** 2 + (2.25 - a + a * b**2) ** 2 + (2.625 - a + a * b**3) ** 2


def bent_cigar(x: Array) -> Array:
    return x[:, 0] ** 2 + 1e6 * _squares(x[:, 1:])


def booth(x: Array) -> Array:
    a, b = x.T
    return (a + 2 * b - 7) ** 2 + (2 * a + b - 5) ** 2


def branin(x: Array) -> Array:
    a, b = x.T
    return (b - 5.1 * (a / (2 * pi)) ** 2 + 5 * a / pi - 6) ** 2 + (10 - 10 / (8 * pi)) * cos(a) + 10


def colville(x: Array) -> Array:
    a, b, c, d = x.T
    valleys = 100 * (a**2 - b) ** 2 + (a - 1) ** 2 + 90 * (c**2 - d) ** 2 + (c - 1) ** 2
    return valleys + 10.1 * ((b - 1) ** 2 + (d - 1) ** 2) + 19.8 * (b - 1) * (d - 1)


def different_powers(x: Array) -> Array:
    return (np.abs(x) ** (_positions(x) + 1)).sum(axis=1)


def dixon_price(x: Array) -> Array:
    return (x[:, 0] - 1) ** 2 + (2 * x[:, 1:] ** 2 - x[:, :-1]) ** 2 @ _positions(x)[1:]


def drop_wave(x: Array) -> Array:
    return -(1 + cos(12 * sqrt(_squares(x)))) / (_squares(x) / 2 + 2)


def eggholder(x: Array) -> Array:
    a, b = x[:, 0], x[:, 1] + 47
    return -b * sin(sqrt(np.abs(b + a / 2))) - a * sin(sqrt(np.abs(a - b)))


def forrester(x: Array) -> Array:
    return (6 * x[:, 0] - 2) ** 2 * sin(12 * x[:, 0] - 4)


def goldstein_price(x: Array) -> Array:
    a, b = x.T
    first = 1 + (a + b + 1) ** 2 * (19 - 14 * a + 3 * a**2 - 14 * b + 6 * a * b + 3 * b**2)
    return first * (30 + (2 * a - 3 * b) ** 2 * (18 - 32 * a + 12 * a**2 + 48 * b - 36 * a * b + 27 * b**2))


def gramacy_lee(x: Array) -> Array:
    return sin(10 * pi * x[:, 0]) / (2 * x[:, 0]) + (x[:, 0] - 1) ** 4


def griewank(x: Array) -> Array:
    return 1 + _squares(x) / 4000 - cos(x / sqrt(_positions(x))).prod(axis=1)


def hartmann(x: Array) -> Array:
    steepness = np.array([[3, 10, 30], [0.1, 10, 35], [3, 10, 30], [0.1, 10, 35]])
    wells = np.array([[3689, 1170, 2673], [4699, 4387, 7470], [1091, 8732, 5547], [381, 5743, 8828]]) / 1e4
    return -exp(-(steepness * (x[:, None] - wells) ** 2).sum(axis=2)) @ np.array([1, 1.2, 3, 3.2])


def himmelblau(x: Array) -> Array:
    a, b = x.T
    return (a**2 + b - 11) ** 2 + (a + b**2 - 7) ** 2


def holder_table(x: Array) -> Array:
    return -np.abs(sin(x[:, 0]) * cos(x[:, 1]) * exp(np.abs(1 - sqrt(_squares(x)) / pi)))


def levy(x: Array) -> Array:
    w = (x + 3) / 4
    inner, last = w[:, :-1], w[:, -1]
    middle = ((inner - 1) ** 2 * (1 + 10 * sin(pi * inner + 1) ** 2)).sum(axis=1)
    return sin(pi * w[:, 0]) ** 2 + middle + (last - 1) ** 2 * (1 + sin(2 * pi * last) ** 2)


def mccormick(x: Array) -> Array:
    a, b = x.T
    return sin(a + b) + (a - b) ** 2 - 1.5 * a + 2.5 * b + 1


def powell(x: Array) -> Array:
    a, b, c, d = x.T
    return (a + 10 * b) ** 2 + 5 * (c - d) ** 2 + (b - 2 * c) ** 4 + 10 * (a - d) ** 4


def rastrigin(x: Array) -> Array:
    return (x**2 + 10 - 10 * cos(2 * pi * x)).sum(axis=1)


def rosenbrock(x: Array) -> Array:
    return 100 * _squares(x[:, 1:] - x[:, :-1] ** 2) + _squares(x[:, :-1] - 1)


def salomon(x: Array) -> Array:
    radius = sqrt(_squares(x))
    return 1 - cos(2 * pi * radius) + radius / 10


def schwefel(x: Array) -> Array:
    return -(x * sin(sqrt(np.abs(x)))).sum(axis=1)


def shekel(x: Array) -> Array:
    # The third and fourth coordinates of each well repeat its first and second.
    wells = np.tile([[4, 4], [1, 1], [8, 8], [6, 6], [3, 7], [2, 9], [5, 3], [8, 1], [6, 2], [7, 3.6]], 2)
    widths = np.array([1, 2, 2, 4, 4, 6, 3, 7, 5, 5]) / 10
    return -(1 / (((x[:, None] - wells) ** 2).sum(axis=2) + widths)).sum(axis=1)


def six_hump_camel(x: Array) -> Array:
    a, b = x.T
    return (4 - 2.1 * a**2 + a**4 / 3) * a**2 + a * b + 4 * (b**2 - 1) * b**2


def sphere(x: Array) -> Array:
    return _squares(x)


def styblinski_tang(x: Array) -> Array:
    return (x**4 - 16 * x**2 + 5 * x).sum(axis=1) / 2


def trid(x: Array) -> Array:
    return _squares(x - 1) - (x[:, 1:] * x[:, :-1]).sum(axis=1)


def zakharov(x: Array) -> Array:
    weighted = x @ _positions(x) / 2
    return _squares(x) + weighted**2 + weighted**4
