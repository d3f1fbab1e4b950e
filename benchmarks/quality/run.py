"""Run an optimiser on a part of the suite, appending a line for each campaign that the file lacks."""

import argparse
import json
import warnings
from functools import cache
from pathlib import Path

from benchmarks.optimisers import OPTIMISERS
from benchmarks.quality.campaign import BUDGET, campaign
from benchmarks.quality.suite import suite


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("optimiser", choices=OPTIMISERS)
    parser.add_argument("out", type=Path)
    parser.add_argument("--data", type=Path, required=True, help="the folder of lab tables")
    parser.add_argument("--part", choices=["tuning", "unseen"], default="tuning")
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--batch", type=int, default=1)
    parser.add_argument("--budget", type=int, default=BUDGET, help="keep each budget in a file of its own")
    args = parser.parse_args()

    warnings.simplefilter("ignore")
    args.out.touch()
    keys = ("optimiser", "task", "seed", "batch")
    done = {tuple(json.loads(line)[key] for key in keys) for line in args.out.read_text().splitlines()}
    tasks = {name: cache(make) for name, make in suite(args.part, args.data).items()}
    for seed in range(args.seeds):
        for name, task in tasks.items():
            if (key := (args.optimiser, name, seed, args.batch)) not in done:
                result = campaign(
                    OPTIMISERS[args.optimiser](task().parameters, seed), task(), seed, args.batch, args.budget
                )
                with args.out.open("a") as file:
                    print(json.dumps(dict(zip(keys, key, strict=True)) | result), file=file)


if __name__ == "__main__":
    main()
