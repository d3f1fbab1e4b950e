"""The values that each input can take. Points are rows in the lab's units; a category is its index."""

from dataclasses import dataclass, field
from decimal import Decimal
from functools import cached_property
from math import floor, inf, log10

import numpy as np

from probo.core.arrays import Array


def _decimals(number: float) -> int:
    return -int(Decimal(repr(number)).normalize().as_tuple().exponent)


@dataclass(frozen=True)
class Axis:
    """Any number from `low` to `high`."""

    low: float
    high: float
    log: bool = False

    @property
    def size(self) -> float:
        """How many values there are."""
        return inf if self.low < self.high else 1

    def at(self, index: Array) -> Array:
        """The values with these ranks, on an axis that has finitely many."""
        return np.full_like(index, self.low)

    def snap(self, values: Array) -> Array:
        """The nearest allowed values, without digits that no lab could set."""
        if self.size == 1:
            return self.at(values)
        width = np.clip(values, self.low, self.high) * min(1, log10(self.high / self.low)) if self.log else None
        digits = 5 - (floor(log10(self.high - self.low)) if width is None else np.floor(np.log10(width)))
        return np.clip(np.round(values * 10.0**digits) / 10.0**digits, self.low, self.high)


@dataclass(frozen=True)
class Stepped(Axis):
    """`low` plus a multiple of `step`."""

    step: float = 1

    @cached_property
    def size(self) -> float:
        return floor((self.high - self.low) / self.step + 1e-9) + 1

    @cached_property
    def _digits(self) -> int:
        return max(0, _decimals(self.low), _decimals(self.step))

    def at(self, index: Array) -> Array:
        return np.minimum(np.round(self.low + index * self.step, self._digits), self.high)

    def snap(self, values: Array) -> Array:
        return self.at(np.clip(np.round((values - self.low) / self.step), 0, float(self.size - 1)))


@dataclass(frozen=True)
class Categories(Stepped):
    """The indices of choices that have no order."""


@dataclass(frozen=True)
class Levels(Axis):
    """One of a sorted list of numbers."""

    values: Array = field(kw_only=True)

    @property
    def size(self) -> float:
        return len(self.values)

    def at(self, index: Array) -> Array:
        return self.values[index.astype(int)]

    def snap(self, values: Array) -> Array:
        lower, upper = self.values[:-1], self.values[1:]
        return self.values[np.searchsorted(np.sqrt(lower * upper) if self.log else (lower + upper) / 2, values)]
