"""One campaign of noisy experiments."""

import numpy as np

from benchmarks.quality.task import Task

BUDGET = 40


def campaign(optimiser, task: Task, seed: int, batch: int = 1, budget: int = BUDGET) -> dict:
    """The regret after each experiment, and that of the settings recommended at the end."""
    rng, truths = np.random.default_rng([seed, 7]), []
    while len(truths) < budget:
        runs = [task.measure(settings, rng) for settings in optimiser.ask(min(batch, budget - len(truths)))]
        optimiser.tell([[measured] for _, measured in runs])
        truths += [truth for truth, _ in runs]
    return {
        "regret": task.regret(np.maximum.accumulate(truths)).round(4).tolist(),
        "recommended": round(float(task.regret(task.value(optimiser.recommend()))), 4),
    }
