"""The list of studies."""

from datetime import datetime

from probo.schema.base import Model
from probo.schema.study import Objective, TrialCounts
from probo.schema.trial import Trial


class StudySummary(Model):
    name: str
    description: str | None
    objectives: list[Objective]
    archived: bool
    counts: TrialCounts
    best: Trial | None
    """The best reading, as `observed` of the study's `best`."""
    created_at: datetime
    updated_at: datetime


class StudyPage(Model):
    studies: list[StudySummary]
    """In order of name."""
    next: str | None
    """Pass it as `after` to get the next page; null on the last."""
