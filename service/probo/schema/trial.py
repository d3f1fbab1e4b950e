"""Trials, and the requests that make and change them."""

from datetime import datetime
from math import fsum
from typing import Annotated, Literal

from pydantic import Field

from probo.schema import limits
from probo.schema.base import (
    Extra,
    Flag,
    Model,
    Moment,
    Name,
    Number,
    OptionalSettings,
    Settings,
    Text,
    one_error,
    or_null,
)
from probo.schema.lists import long_list
from probo.schema.prediction import Explanation, Predictions, Recommendation

Status = Literal["pending", "completed", "failed", "abandoned"]
Value = Annotated[
    Number | Annotated[list[Number], Field(min_length=1, max_length=limits.MAX_READINGS)],
    one_error(f"give a finite number within ±1e100, or a list of 1 to {limits.MAX_READINGS} such readings"),
]
StandardError = Annotated[Number, Field(ge=0)]
_Metadata = Annotated[dict[Name, Extra], Field(max_length=limits.MAX_METADATA_KEYS)]
Metadata = Annotated[_Metadata, or_null(_Metadata, dict)]
_Count = Annotated[int, Field(strict=True, ge=1, le=limits.MAX_BATCH)]


def mean_reading(value: Value) -> float:
    return fsum(value) / len(value) if isinstance(value, list) else value


class TrialDetails(Model):
    """What a lab may record beside a result."""

    sd: Annotated[dict[Name, StandardError], or_null(dict[Name, StandardError], dict)] = {}
    """The standard error of each value, where it is known."""
    note: Text | None = None
    label: Name | None = None
    """The sample's label."""
    measured_at: Moment | None = None
    metadata: Metadata = {}


class Ask(Model):
    count: Annotated[_Count, or_null(_Count, lambda: 1)] = 1
    fixed: OptionalSettings = {}
    """Parameters that are given this time, such as today's gas."""
    station: Name | None = None
    """An instrument's name. If it asks again, it gets its own open trials back."""


class Tell(TrialDetails):
    values: dict[Name, Value] = Field(min_length=1)
    """By objective: a number, or the readings of one sample."""
    parameters: OptionalSettings = {}
    """The settings really used, where they differ from those proposed."""


class Closure(Model):
    """Why a trial failed or was abandoned."""

    reason: Text | None = None


class NewTrial(TrialDetails):
    """An experiment of the lab's own. It is pending until every objective has a value."""

    parameters: Settings
    values: Annotated[dict[Name, Value], or_null(dict[Name, Value], dict)] = {}
    status: Status | None = None
    """Needed only to record a run as failed or abandoned."""


class NewTrials(Model):
    trials: Annotated[list[NewTrial], Field(min_length=1, max_length=limits.MAX_TRIALS), long_list(limits.MAX_TRIALS)]


class Correction(Model):
    """A change to a trial. Mappings merge by key, and `null` removes a key or a detail."""

    reason: Annotated[Text, Field(min_length=1)]
    values: dict[Name, Value | None] = {}
    sd: dict[Name, StandardError | None] = {}
    parameters: OptionalSettings = {}
    status: Status | None = None
    excluded: Flag | None = None
    """An excluded trial stays on record, but the model does not see it."""
    note: Text | None = None
    label: Name | None = None
    measured_at: Moment | None = None
    metadata: Metadata = {}


class Trial(TrialDetails):
    number: int
    status: Status
    parameters: Settings
    """The settings used."""
    values: dict[Name, Value] = {}
    proposed: Settings | None = None
    """The settings as proposed; null for the lab's own trials."""
    prediction: Predictions | None = None
    """As made when the trial was proposed; null before there is a model."""
    explanation: Explanation | None = None
    station: Name | None = None
    excluded: bool = False
    reason: Text | None = None
    """Why it failed, was abandoned or is excluded."""
    created_at: datetime
    updated_at: datetime


class Asked(Model):
    trials: list[Trial]
    exhausted: bool
    """Whether the space held fewer untried settings than were asked for."""


class Added(Model):
    trials: list[Trial]
    warnings: list[str] = []
    """Trials outside the study's space, which are kept as history."""


class TrialPage(Model):
    trials: list[Trial]
    next: int | None
    """Pass it as `after` to get the next page; null on the last."""


class Best(Model):
    observed: Trial | None
    """The best reading within the outcome limits; with several objectives, the most balanced one of `pareto`."""
    recommended: Recommendation | None
    """The model's choice, which one lucky reading does not sway; null before there is a model."""
    pareto: list[Trial]
    """The trials within the outcome limits that no other one beats on every objective."""
