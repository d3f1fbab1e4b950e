"""The part of a trial that advice may depend on."""

from collections.abc import Mapping
from typing import NamedTuple

from probo.schema.base import Settings
from probo.schema.trial import Status, Value


class Experiment(NamedTuple):
    number: int
    status: Status
    parameters: Settings
    values: Mapping[str, Value]
    sd: Mapping[str, float]
    excluded: bool = False
