"""A task: a space, a true response that is maximised, and a noise level."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

# Points are rows of numbers; a categorical parameter holds the index of its choice.
Response = Callable[[np.ndarray], np.ndarray]


def continuous(index: int, low: float = 0.0, high: float = 1.0) -> dict:
    return {"name": f"x{index}", "type": "continuous", "low": float(low), "high": float(high)}


def categorical(index: int, count: int) -> dict:
    return {"name": f"x{index}", "type": "categorical", "choices": [f"c{code}" for code in range(count)]}


def random_points(parameters: list[dict], count: int, rng: np.random.Generator) -> np.ndarray:
    def column(p: dict) -> np.ndarray:
        if "choices" in p:
            return rng.integers(len(p["choices"]), size=count)
        if p["type"] == "integer":
            return rng.integers(p["low"], p["high"], count, endpoint=True)
        return rng.uniform(p["low"], p["high"], count)

    return np.column_stack([column(p) for p in parameters]).astype(float)


def as_row(parameters: list[dict], settings: dict) -> list[float]:
    return [p["choices"].index(settings[p["name"]]) if "choices" in p else settings[p["name"]] for p in parameters]


@dataclass
class Task:
    parameters: list[dict]
    response: Response
    noise_share: float = 0.1
    """The measurement noise, as a share of the response's standard deviation over the space."""
    hints: np.ndarray = field(default_factory=lambda: np.empty(0))
    """Points from which the search for the true optimum also starts."""

    def value(self, settings: dict) -> float:
        return float(self.response(np.array([as_row(self.parameters, settings)], float))[0])

    @cached_property
    def landscape(self) -> tuple[float, float, float]:
        """The response's optimum, median and standard deviation."""
        rng = np.random.default_rng(0)
        points = random_points(self.parameters, 20_000, rng)
        values = self.response(points)
        points = np.vstack([points, self.hints.reshape(-1, points.shape[1])])
        smooth = np.array([p["type"] == "continuous" for p in self.parameters])
        low = np.array([p.get("low", 0) for p in self.parameters])
        high = np.array([p.get("high", len(p.get("choices", ()))) for p in self.parameters])
        for radius in np.geomspace(0.2, 0.002, 25):
            leaders = points[np.argsort(self.response(points))[-20:]]
            steps = radius * (high - low) * smooth * rng.standard_normal((50, *leaders.shape))
            points = np.vstack([leaders, *np.clip(leaders + steps, low, high)])
        return float(self.response(points).max()), float(np.median(values)), float(values.std())

    def measure(self, settings: dict, rng: np.random.Generator) -> tuple[float, float]:
        """The true value, and one noisy measurement of it."""
        value = self.value(settings)
        return value, value + self.noise_share * self.landscape[2] * float(rng.standard_normal())

    def regret(self, values: np.ndarray) -> np.ndarray:
        """0 at the optimum and 1 at the median of the space, as on the yardstick."""
        optimum, median, _ = self.landscape
        return np.clip((optimum - values) / (optimum - median), 0, None)
