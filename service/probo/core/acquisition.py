"""GLCB, and how it extends to targets, several objectives and limits on outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np
from scipy.special import log_ndtr

from probo.core.arrays import Array
from probo.core.kernels import squared_distances
from probo.core.pareto import HypervolumeGain
from probo.core.surrogate import Belief, Surrogate

# Gains below this many standard deviations fade out smoothly, so that the search still has a slope to climb.
_SOFTNESS = 0.05
# Points of a batch keep this share of the range apart wherever the region has room.
_SPACING = 0.03


class Weights(NamedTuple):
    tau: float
    rho: float

    def bonuses(self, belief: Belief) -> tuple[Array, Array]:
        """What GLCB adds to the mean for uncertainty, and for prior imprecision."""
        return self.tau * belief.sd, self.rho * (belief.upper - belief.lower)


NO_BONUS = Weights(0, 0)


def default_weights(results: int, inputs: int) -> Weights:
    return Weights(1.7, 0.15)


@dataclass(frozen=True)
class Outcome:
    """A modelled response and what is wanted of it, in its standardised unit."""

    model: Surrogate
    optimised: bool = True
    target: float | None = None
    low: float = -np.inf
    high: float = np.inf

    @property
    def limited(self) -> bool:
        return self.low > -np.inf or self.high < np.inf

    def glcb(self, belief: Belief, weights: Weights) -> Array:
        uncertainty, imprecision = weights.bonuses(belief)
        bonus = uncertainty + imprecision
        if self.target is None:
            return belief.mean + bonus
        # An optimistic miss of the target. It stays above 0 in proportion to the doubt, so sure hits come first.
        softness = belief.sd / 1.5 + 1e-12
        return -softness * np.logaddexp(0, (np.abs(belief.mean - self.target) - bonus) / softness)

    def log_chance(self, belief: Belief) -> Array:
        """Of the true response being within the limits."""
        sd = belief.sd + 1e-6
        chance: Array = log_ndtr((belief.mean - self.low) / sd) + log_ndtr((self.high - belief.mean) / sd)
        return chance


@dataclass(frozen=True)
class Acquisition:
    """The logarithm of GLCB's gain over the trials so far, times the chance of keeping all limits.

    With one objective and no limits this rises and falls with GLCB itself.
    """

    outcomes: Sequence[Outcome]
    weights: Weights
    reached: Array
    """The expected objectives of those trials, done or pending, that are likely within the limits."""
    pending: Array
    gain: HypervolumeGain

    @classmethod
    def of(cls, outcomes: Sequence[Outcome], weights: Weights, tried: Array, rng: np.random.Generator) -> Self:
        values, chance = expected(outcomes, tried)
        reached = values[chance > np.log(0.5)]
        return cls(
            outcomes, weights, reached, tried[:0], HypervolumeGain.around(reached if len(reached) else values, rng)
        )

    def __call__(self, x: Array) -> Array:
        values, chance = expected(self.outcomes, x, self.weights)
        score = chance + (_log_softplus(self.gain(values, self.reached) / _SOFTNESS) if len(self.reached) else 0)
        if len(self.pending):
            categorical = self.outcomes[0].model.posterior.data.categorical
            r2 = squared_distances(self.pending, x, categorical, np.full((1, x.shape[1]), _SPACING))[0]
            score -= 1e4 * np.maximum(1 - r2.min(0), 0)
        return score

    def expecting(self, x: Array) -> Self:
        """Once `x` is under way."""
        if not len(x):
            return self
        values, chance = expected(self.outcomes, x)
        return replace(
            self,
            outcomes=[replace(outcome, model=outcome.model.expecting(x)) for outcome in self.outcomes],
            reached=np.vstack([self.reached, values[chance > np.log(0.5)]]),
            pending=np.vstack([self.pending, x]),
        )


def expected(outcomes: Sequence[Outcome], x: Array, weights: Weights = NO_BONUS) -> tuple[Array, Array]:
    """GLCB of each optimised outcome, (m, objectives), and the log chance of keeping all limits, (m,)."""
    values, chance = [], np.zeros(len(x))
    for outcome in outcomes:
        belief = outcome.model.belief(x)
        if outcome.optimised:
            values.append(outcome.glcb(belief, weights))
        if outcome.limited:
            chance += outcome.log_chance(belief)
    return np.column_stack(values), chance


def _log_softplus(z: Array) -> Array:
    return np.where(z > -30, np.log(np.logaddexp(0, np.maximum(z, -30))), z)
