"""How far a wrong prior mean moves the path of a classical GP with EI, and how far that of probo's default."""

import argparse
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from probo.research.campaign import Budget
from probo.research.classical import Assumptions
from probo.research.criteria import expected_improvement
from probo.research.functions import FUNCTIONS
from probo.research.methods import Classical, Service
from probo.research.runner import Runner
from probo.research.sensitivity import accumulated_difference, prior_means
from probo.research.tasks import from_function

BUDGET = Budget(initial=10, iterations=20)


@dataclass(frozen=True)
class Misled:
    """probo has no prior mean to set. So it is told the results less `mean`, as a GP with that prior mean sees them."""

    mean: float

    def start(self, task, region, rng):
        choose = Service().start(task, region, rng)
        return lambda history: choose(history._replace(results=history.results - self.mean))


METHODS = {"classical": lambda mean: Classical(expected_improvement, Assumptions(mean=mean)), "probo": Misled}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="a folder; that of `probo sensitivity` has the classical runs already")
    parser.add_argument("--repeats", type=int, default=10)
    parser.add_argument("--jobs", type=int)
    args = parser.parse_args()

    runner = Runner(args.out, BUDGET, args.repeats, jobs=args.jobs)
    tasks = [from_function(function) for function in FUNCTIONS.values()]
    means = [prior_means(task, runner.seed) for task in tasks]
    minima = np.array([function.minimum for function in FUNCTIONS.values()])[:, None, None]
    print("Regret is the mean path's distance from the minimum, as a share of that after the initial points.")
    for name, method in METHODS.items():
        pairs = [(task, method(mean)) for task, each in zip(tasks, means, strict=True) for mean in each.values()]
        gaps = runner.paths(pairs).mean(axis=1).reshape(len(tasks), -1, sum(BUDGET)) - minima
        regret = gaps[..., BUDGET.initial :] / gaps[..., BUDGET.initial - 1, None]
        spread = accumulated_difference(regret) / BUDGET.iterations
        print(f"{name}: the five paths are {spread.mean():.4f} apart on average, and at most {spread.max():.4f}")
        for label, final in zip(means[0], regret[..., -1].mean(axis=0), strict=True):
            print(f"  final regret with {label:10} {final:.3f}")


if __name__ == "__main__":
    main()
