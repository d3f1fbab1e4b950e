"""Whether the results can bear a verdict. Each function gives the reason why not, or None."""

from collections.abc import Mapping

import numpy as np

from probo.advisor.models import Models
from probo.schema.advice import Trust
from probo.text import counted


def _varied(models: Models) -> int:
    return sum(axis.size > 1 for axis in models.space.axes)


def _all_tried(models: Models) -> bool:
    region = models.space.region()
    region.take(models.points[~models.pending])
    return region.listing is not None and not len(region.untaken(region.listing))


def _too_few(models: Models, needed: int) -> str | None:
    for objective in (o for o in models.definition.objectives if o.judged):
        if objective.name not in models.objectives:
            return f"{objective.name} has too few results"
        tried = len(np.unique(models.objectives[objective.name].data.x, axis=0))
        if tried < needed and not _all_tried(models):
            return f"{objective.name} has been measured at {counted(tried, 'setting')}, and it takes {needed}"
    return None


def against_any_verdict(models: Models, trusts: Mapping[str, Trust]) -> str | None:
    if reason := _too_few(models, max(10, 3 * _varied(models))):
        return reason
    for name, model in models.objectives.items():
        if model.objective.optimised and trusts[name].verdict in ("poor", "too_early") and not _all_tried(models):
            return f"the model cannot yet predict {name}"
    return None


def against_stopping(models: Models) -> str | None:
    """A model that has seen only one hill is sure that there is no other. The count comes from simulated campaigns."""
    return _too_few(models, 10 + 10 * min(_varied(models), 4))
