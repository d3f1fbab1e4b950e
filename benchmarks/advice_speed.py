"""The time of the advice as a multiple of an ask's, both without HTTP and the database."""

import time
from functools import partial

import numpy as np
from threadpoolctl import threadpool_limits

from benchmarks.optimisers import Probo
from benchmarks.quality.task import continuous
from probo.advisor import propose
from probo.advisor.advice import advise

SIZES = [(100, 2), (100, 6), (100, 20), (1_000, 6), (5_000, 6)]


def filled(results: int, inputs: int) -> Probo:
    rng = np.random.default_rng(0)
    study, x = Probo([continuous(index) for index in range(inputs)], seed=0), rng.random((results, inputs))
    y = np.sin(3 * x).sum(axis=1) + 0.1 * rng.standard_normal(results)
    study.add([{f"x{index}": value for index, value in enumerate(row)} for row in x.tolist()], y[:, None].tolist())
    return study


def milliseconds(call) -> float:
    start = time.perf_counter()
    call()
    return 1e3 * (time.perf_counter() - start)


def main() -> None:
    print("results  inputs   ask, ms  advice, ms  ratio")
    for results, inputs in SIZES:
        study = filled(results, inputs)
        calls = [partial(call, study.definition, study.experiments) for call in (propose, advise)]
        ask, advice = np.median([list(map(milliseconds, calls)) for _ in range(9 if results < 1_000 else 3)], axis=0)
        print(f"{results:7} {inputs:7} {ask:9.1f} {advice:11.0f} {advice / ask:6.1f}")


if __name__ == "__main__":
    with threadpool_limits(1):
        main()
