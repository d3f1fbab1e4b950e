"""The tasks: `tuning` for choosing defaults, and `unseen` for the final check only."""

import zlib
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks.quality.emulators import from_table
from benchmarks.quality.families import bowl, peaks, reaction, tabled, waves
from benchmarks.quality.task import Task

# name: file, input columns, response column, sign, learner, noise share
TUNING_TABLES = {
    "graphene-kernel": ("graphene", [0, 1, 2, 3], 4, 1, "kernel", 0.1),
    "graphene-power-time": ("graphene", [0, 1], 4, 1, "trees", 0.1),
    "barrel-network": ("crossed_barrel", [0, 1, 2, 3], 4, 1, "network", 0.3),
    "agnp-forest": ("agnp", [0, 1, 2, 3, 4], 5, -1, "forest", 0.1),
    "autoam-boosting": ("autoam", [0, 1, 2, 3], 4, 1, "boosting", 0.1),
    "snar-kernel": ("snar", [0, 1, 2, 3], 4, -1, "kernel", 0.0),
    "suzuki-network": ("suzuki_flow", [0, 1, 2, 3], 4, 1, "network", 0.1),
    "buchwald-boosting": ("buchwald", [0, 1, 2, 3], 4, 1, "boosting", 0.3),
}
UNSEEN_TABLES = {
    "p3ht-trees": ("p3ht", [0, 1, 2, 3, 4], 5, 1, "trees", 0.1),
    "p3ht-kernel-noisy": ("p3ht", [1, 2, 3, 4], 5, 1, "kernel", 0.5),
    "perovskite-trees": ("perovskite", [0, 1], 3, -1, "trees", 0.1),
    "turnover-trees": ("suzuki_flow", [0, 1, 2, 3], 5, 1, "trees", 0.1),
    "turnover-forest-noisy": ("suzuki_flow", [0, 1, 2, 3], 5, 1, "forest", 0.5),
    "graphene-forest": ("graphene", [0, 1, 2, 3], 4, 1, "forest", 0.1),
    "barrel-boosting-noisy": ("crossed_barrel", [0, 1, 2, 3], 4, 1, "boosting", 0.5),
    "agnp-network": ("agnp", [0, 1, 2, 3, 4], 5, -1, "network", 0.1),
    "autoam-kernel": ("autoam", [0, 1, 2, 3], 4, 1, "kernel", 0.0),
    "snar-boosting": ("snar", [0, 1, 2, 3], 4, -1, "boosting", 0.1),
}

# name: a draw from a family, noise share
SIMULATED = {
    "rugged-1": (lambda rng: waves(rng, 1, 0.04), 0.0),
    "narrow-peak-2": (lambda rng: peaks(rng, 2, 1, 0.08), 0.1),
    "optima-3": (lambda rng: peaks(rng, 3, 5, 0.17), 0.1),
    "idle-inputs-12": (lambda rng: peaks(rng, 3, 2, 0.25, idle=9), 0.1),
    "skewed-4": (lambda rng: waves(rng, 4, 0.5, skew=1.0), 0.1),
    "bad-tail-4": (lambda rng: waves(rng, 4, 0.5, skew=-1.2), 0.02),
    "mixed-noisy-5": (lambda rng: waves(rng, 3, 0.6, choices=(3, 6)), 0.5),
    "bowl-noisy-6": (lambda rng: bowl(rng, 6, 0.4), 0.5),
    "bounds-20": (lambda rng: bowl(rng, 20, 0.8), 0.05),
    "zero-heavy-4": (lambda rng: reaction(rng, 4, floor=0.7), 0.1),
    "reaction-noisy-4": (lambda rng: reaction(rng, 3, choices=(8,)), 0.7),
    "screen-5": (lambda rng: tabled(rng, reaction(rng, 2, choices=(4, 4, 12)), 1000, levels=3), 0.1),
    "grid-trees-4": (lambda rng: tabled(rng, waves(rng, 4, 0.5, skew=1.5), 200, levels=4), 0.1),
    "zero-heavy-trees-6": (lambda rng: tabled(rng, reaction(rng, 6, floor=0.5), 800), 0.1),
}


def _draw(name: str, family: str) -> Task:
    make, noise = SIMULATED[family]
    return replace(make(np.random.default_rng(zlib.crc32(name.encode()))), noise_share=noise)


def suite(part: str, data: Path) -> dict[str, Callable[[], Task]]:
    tables, draws = {"tuning": (TUNING_TABLES, "abcd"), "unseen": (UNSEEN_TABLES, "z")}[part]
    tasks = {name: partial(from_table, data / f"{file}.csv", *rest) for name, (file, *rest) in tables.items()}
    return tasks | {f"{name}/{draw}": partial(_draw, f"{name}/{draw}", name) for name in SIMULATED for draw in draws}
