"""Mean optimisation paths of several methods on one task."""

from collections.abc import Mapping
from typing import NamedTuple, Self

import numpy as np

from probo.core.arrays import Array
from probo.research.methods import Method
from probo.research.runner import Runner
from probo.research.tasks import Task

_RESAMPLES = 2_000


class Band(NamedTuple):
    """After each experiment: a mean over the repeats, and its 95 % bootstrap interval."""

    mean: Array
    low: Array
    high: Array

    @classmethod
    def of(cls, paths: Array, seed: int) -> Self:
        repeats = len(paths)
        counts = np.random.default_rng(seed).multinomial(repeats, np.full(repeats, 1 / repeats), _RESAMPLES)
        return cls(paths.mean(axis=0), *np.quantile(counts @ paths / repeats, [0.025, 0.975], axis=0))


class Comparison(NamedTuple):
    task: Task
    paths: dict[str, Band]
    """By method."""
    leads: dict[str, Band]
    """How much better each method is than the first, repeat by repeat."""


def compare(task: Task, methods: Mapping[str, Method], runner: Runner) -> Comparison:
    paths = runner.paths([(task, method) for method in methods.values()])
    means, leads = (
        {name: Band.of(repeats, runner.seed) for name, repeats in zip(methods, values, strict=True)}
        for values in (paths, task.sign * (paths - paths[0]))
    )
    return Comparison(task, means, leads)
