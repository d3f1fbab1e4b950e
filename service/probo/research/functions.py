"""The 50 built-in functions: ten each in 1, 2, 3, 4 and 7 dimensions, with their usual domains and known minima."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from probo.core.arrays import Array
from probo.research import formulas

Coordinates = float | Sequence[float]
"""One number stands for the same in each dimension."""


@dataclass(frozen=True)
class Function:
    formula: Callable[[Array], Array]
    dimension: int
    low: Coordinates
    high: Coordinates
    minimiser: Coordinates = 0
    minimum: float = 0

    @property
    def name(self) -> str:
        return f"{self.formula.__name__}-{self.dimension}d"

    def __call__(self, unit: Array) -> Array:
        """The values at points of the unit cube, which is stretched over the domain."""
        return self.formula(np.add(self.low, unit * np.subtract(self.high, self.low)))


def _catalogue() -> Iterator[Function]:
    yield Function(formulas.forrester, 1, 0, 1, 0.757249, -6.02074)
    yield Function(formulas.gramacy_lee, 1, 0.5, 2.5, 0.548563, -0.869011)
    yield Function(formulas.beale, 2, -4.5, 4.5, (3, 0.5))
    yield Function(formulas.booth, 2, -10, 10, (1, 3))
    yield Function(formulas.branin, 2, (-5, 0), (10, 15), (np.pi, 2.275), 0.397887)
    yield Function(formulas.drop_wave, 2, -5.12, 5.12, 0, -1)
    yield Function(formulas.eggholder, 2, -512, 512, (512, 404.2319), -959.6407)
    yield Function(formulas.goldstein_price, 2, -2, 2, (0, -1), 3)
    yield Function(formulas.himmelblau, 2, -5, 5, (3, 2))
    yield Function(formulas.holder_table, 2, -10, 10, (8.05502, 9.66459), -19.2085)
    yield Function(formulas.mccormick, 2, (-1.5, -3), 4, (-0.54719, -1.54719), -1.91322)
    yield Function(formulas.six_hump_camel, 2, (-3, -2), (3, 2), (0.0898, -0.7126), -1.03163)
    yield Function(formulas.different_powers, 3, -1, 1)
    yield Function(formulas.hartmann, 3, 0, 1, (0.114614, 0.555649, 0.852547), -3.86278)
    yield Function(formulas.salomon, 3, -100, 100)
    yield Function(formulas.colville, 4, -10, 10, 1)
    yield Function(formulas.powell, 4, -4, 5)
    yield Function(formulas.shekel, 4, 0, 10, (4.00075, 3.99951, 4.00075, 3.99951), -10.5364)
    for d in (1, 3, 7):
        yield Function(formulas.ackley, d, -32.768, 32.768)
        yield Function(formulas.alpine1, d, -10, 10)
        yield Function(formulas.griewank, d, -600, 600)
    for d in (1, 4):
        yield Function(formulas.alpine2, d, 0, 10, 7.917053, -(2.808131**d))
        yield Function(formulas.rastrigin, d, -5.12, 5.12)
        yield Function(formulas.schwefel, d, -500, 500, 420.9687, -418.9829 * d)
        yield Function(formulas.styblinski_tang, d, -5, 5, -2.903534, -39.16617 * d)
    for d in (1, 4, 7):
        yield Function(formulas.levy, d, -10, 10, 1)
    for d in (3, 7):
        yield Function(formulas.bent_cigar, d, -100, 100)
        yield Function(formulas.dixon_price, d, -10, 10, [2 ** (2 ** (1 - i) - 1) for i in range(1, d + 1)])
        yield Function(formulas.rosenbrock, d, -5, 10, 1)
        yield Function(formulas.zakharov, d, -5, 10)
    for d in (4, 7):
        yield Function(formulas.sphere, d, -5.12, 5.12)
        minimiser = [i * (d + 1 - i) for i in range(1, d + 1)]
        yield Function(formulas.trid, d, -(d**2), d**2, minimiser, -d * (d + 4) * (d - 1) / 6)


FUNCTIONS = {f.name: f for f in sorted(_catalogue(), key=lambda f: (f.dimension, f.name))}
