"""The default model: imprecise GPs on standardised results, averaged over plausible hyperparameters."""

from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from probo.core.arrays import Array, Mask
from probo.core.data import Data
from probo.core.fit import Prior, draws, fit
from probo.core.gp import Hyperparameters, Posterior
from probo.core.imprecision import mean_bounds
from probo.core.kernels import KERNELS

FIT_ROWS = 200
MODEL_ROWS = 1_200
# Kernel entries held at once while predicting.
_CHUNK = 2**19


class Belief(NamedTuple):
    """Of the true response at m points, in standard deviations of the results."""

    mean: Array
    sd: Array
    lower: Array
    upper: Array


def default_prior(categorical: Mask) -> Prior:
    d = len(categorical)
    lengthscales = np.where(categorical, 1.5, 0.3 * np.sqrt(d))
    return Prior(np.log([*lengthscales, 1.0, 0.02]), np.array([*np.full(d, 0.9), 1.0, 1.8]))


@dataclass(frozen=True)
class Surrogate:
    posterior: Posterior
    """On standardised results, with replicates merged."""
    c: Array
    """The degree of imprecision: (h,)"""
    centre: float
    spread: float
    """A result is `centre + spread ·` its standardised value."""
    noise: float
    """The variance of one more measurement around the true response, standardised."""

    @classmethod
    def fitted(cls, data: Data, rng: np.random.Generator, kernel: str | None = None, c: float | None = None) -> Self:
        centre = float(data.y.mean())
        spread = float(data.y.std()) if np.ptp(data.y) > 1e-14 * abs(centre) else 0.0
        spread = spread or abs(centre) or 1.0
        # Rounding makes results that differ only in their unit identical, and so their proposals.
        y = np.round((data.y - centre) / spread * 2**24) / 2**24
        standard = replace(data, y=y, known_noise=data.known_noise / spread**2)
        merged, form = standard.merged(), KERNELS[kernel or "matern52"]
        mode = fit(form, merged.thinned(FIT_ROWS), default_prior(data.categorical))
        logs = draws(mode, 3, rng) if len(merged.y) <= 150 else mode.logs
        posterior = Posterior.of(form, merged.thinned(MODEL_ROWS), Hyperparameters.from_logs(logs))
        noise = standard.known_noise.mean() + standard.noise_share.mean() * posterior.hyper.noise.mean()
        return cls(posterior, np.full(len(posterior.precision), 1.0 if c is None else c), centre, spread, float(noise))

    def belief(self, x: Array) -> Belief:
        rows = max(64, _CHUNK // self.posterior.ones.size)
        if len(x) > rows:
            return Belief(*np.hstack([self.belief(x[start : start + rows]) for start in range(0, len(x), rows)]))
        moments = self.posterior.moments(x)
        lower, upper = mean_bounds(moments, np.zeros_like(self.c), self.posterior.precision, self.c)
        sd = np.sqrt(moments.variance.mean(0) + moments.mean.var(0))
        return Belief(moments.mean.mean(0), sd, lower.mean(0), upper.mean(0))

    def half_interval(self, belief: Belief) -> Array:
        """One new measurement falls this close to the mean with 95 % probability."""
        return 1.96 * np.sqrt(belief.sd**2 + self.noise)

    def expecting(self, x: Array) -> Self:
        return replace(self, posterior=self.posterior.expecting(x)) if len(x) else self
