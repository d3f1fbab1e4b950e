"""The four kinds of parameter."""

from collections import Counter
from collections.abc import Hashable, Iterable
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from probo.schema import limits
from probo.schema.base import Flag, Model, Name, Number, Whole


def require_distinct(items: Iterable[Hashable], what: str) -> None:
    repeated = [item for item, count in Counter(items).items() if count > 1]
    if repeated:
        raise ValueError(f"{repeated[0]!r} stands twice among the {what}; keep one")


def _check_range(low: float, high: float, step: float | None, log: bool) -> None:
    if low == high:
        raise ValueError(f"low and high are both {low:g}; to hold it there, make it discrete with that one value")
    if low > high:
        raise ValueError(f"low ({low:g}) must be below high ({high:g}); swap them or widen the range")
    if log and low <= 0:
        raise ValueError(f"a log scale needs low above 0, not {low:g}; raise low or set log to false")
    if step is not None and step > (high - low) * (1 + 1e-9):
        raise ValueError(f"step ({step:g}) is larger than the range from low to high; make it smaller")


class Continuous(Model):
    """A real number from `low` to `high`."""

    name: Name
    type: Literal["continuous"] = "continuous"
    low: Number
    high: Number
    step: Annotated[Number, Field(gt=0)] | None = None
    """Proposals are `low` plus a multiple of this."""
    log: Flag = False
    """Model and search on a logarithmic scale."""
    unit: Name | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_range(self.low, self.high, self.step, self.log)
        return self


class Integer(Model):
    """A whole number from `low` to `high`."""

    name: Name
    type: Literal["integer"] = "integer"
    low: Whole
    high: Whole
    step: Annotated[int, Field(strict=True, gt=0, le=limits.MAX_INTEGER)] = 1
    log: Flag = False
    unit: Name | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        _check_range(self.low, self.high, self.step, self.log)
        return self


class Discrete(Model):
    """One of a list of numbers."""

    name: Name
    type: Literal["discrete"] = "discrete"
    values: list[Number] = Field(min_length=1, max_length=limits.MAX_CHOICES)
    log: Flag = False
    unit: Name | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_distinct(self.values, "values")
        if self.log and self.low <= 0:
            raise ValueError(f"a log scale needs values above 0, not {self.low:g}; remove it or set log to false")
        return self

    @property
    def low(self) -> float:
        return min(self.values)

    @property
    def high(self) -> float:
        return max(self.values)


class Categorical(Model):
    """One of a list of names that have no order."""

    name: Name
    type: Literal["categorical"] = "categorical"
    choices: list[Name] = Field(min_length=1, max_length=limits.MAX_CHOICES)
    unit: Name | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        require_distinct(self.choices, "choices")
        return self


Parameter = Annotated[Continuous | Integer | Discrete | Categorical, Field(discriminator="type")]
