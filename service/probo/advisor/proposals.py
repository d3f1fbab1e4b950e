"""What to try next."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from probo.advisor.experiment import Experiment
from probo.advisor.explanation import START_DESIGN, explain
from probo.advisor.models import Models
from probo.core.acquisition import Acquisition, Weights, default_weights
from probo.core.arrays import Array
from probo.core.design import next_covering_point
from probo.core.region import Region
from probo.core.search import maximise
from probo.schema.base import Settings
from probo.schema.prediction import Explanation, Predictions
from probo.schema.study import StudyDefinition

START_POINTS = 3
# The searches of one batch share the effort of this many single asks, down to a floor.
_FULL_SEARCHES = 16


class Proposal(NamedTuple):
    parameters: Settings
    prediction: Predictions | None
    explanation: Explanation


def propose(
    definition: StudyDefinition, experiments: Sequence[Experiment], count: int = 1, fixed: Settings | None = None
) -> list[Proposal]:
    """Fewer than `count` proposals mean that the space is used up."""
    models = Models(definition, experiments)
    fixed = models.space.checked_fixed(fixed or {})
    region = models.space.region(fixed)
    region.take(models.points[models.failed] if definition.replicates else models.points)
    rng = models.rng(2, len(experiments))
    if _model_can_lead(models):
        steps = _by_glcb(models, region, rng, effort=np.clip(_FULL_SEARCHES / count, 0.2, 1))
    else:
        steps = _by_covering(models, region, rng)
    chosen = list(islice(steps, count))
    settings = [models.space.settings(point) | fixed for point, _ in chosen]
    predictions = models.predictions(models.space.unit(settings)) if chosen else []
    return [Proposal(*parts, why) for *parts, (_, why) in zip(settings, predictions, chosen, strict=True)]


def _model_can_lead(models: Models) -> bool:
    """Not before a few different settings have given different results."""
    return any(
        model.objective.goal != "monitor"
        and len(model.surrogate.posterior.data.y) >= START_POINTS
        and model.surrogate.posterior.data.y.any()
        for model in models.objectives.values()
    )


def _mark(models: Models, region: Region, point: Array) -> Array:
    if not models.definition.replicates:
        region.take(point[None])
    return region.scale.to_unit(point[None])


def _by_covering(models: Models, region: Region, rng: np.random.Generator) -> Iterator[tuple[Array, Explanation]]:
    existing = models.x
    while (point := next_covering_point(region, existing, rng)) is not None:
        yield point, START_DESIGN
        existing = np.vstack([existing, _mark(models, region, point)])


def _weights(models: Models) -> Weights:
    strategy = models.definition.strategy
    default = default_weights(int((~models.pending).sum()), len(models.space.axes))
    rho = 0 if strategy.acquisition == "lcb" else strategy.rho
    return Weights(default.tau if strategy.tau is None else strategy.tau, default.rho if rho is None else rho)


def _by_glcb(
    models: Models, region: Region, rng: np.random.Generator, effort: float
) -> Iterator[tuple[Array, Explanation]]:
    # Failed settings will never yield a result, so the doubt about them must not attract.
    outcomes = [
        outcome
        if outcome is models.success
        else replace(outcome, model=outcome.model.expecting(models.x[models.failed][-300:]))
        for outcome in models.outcomes
    ]
    data = next(outcome for outcome in outcomes if outcome.optimised).model.posterior.data
    tried = data.x[: len(data.y)]
    acquisition = Acquisition.of(outcomes, _weights(models), tried, rng).expecting(models.x[models.pending][-1000:])
    promising = tried[np.argsort(-data.y, kind="stable")[:5]]
    while (point := maximise(acquisition, region, promising, rng, effort)) is not None:
        yield point, explain(models, acquisition, region.scale.to_unit(point[None]))
        acquisition = acquisition.expecting(_mark(models, region, point))
