"""How often the 95 % interval holds a row of a real table, after training on 25 of its other rows."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd

from benchmarks.optimisers import Probo
from benchmarks.quality.emulators import read_points
from probo.advisor import predict

TRAINING_ROWS = 25
# Each table's number of input columns; the columns after them are results.
INPUTS = {
    "agnp": 5,
    "autoam": 4,
    "buchwald": 4,
    "crossed_barrel": 4,
    "graphene": 4,
    "p3ht": 5,
    "perovskite": 3,
    "snar": 4,
    "suzuki_flow": 4,
}


def covered(inputs: pd.DataFrame, results: np.ndarray, splits: int) -> float:
    parameters, points = read_points(inputs)
    settings = [
        {p["name"]: p["choices"][int(v)] if "choices" in p else v for p, v in zip(parameters, row, strict=True)}
        for row in points.tolist()
    ]
    shares = []
    for split in range(splits):
        known, others = np.split(np.random.default_rng(split).permutation(len(results)), [TRAINING_ROWS])
        study = Probo(parameters, split)
        study.add([settings[row] for row in known], results[known, None].tolist())
        predictions = predict(study.definition, study.experiments, [settings[row] for row in others])
        low, high = np.array([prediction["y"].interval for prediction in predictions]).T
        shares.append(np.mean((low <= results[others]) & (results[others] <= high)))
    return float(np.mean(shares))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of lab tables")
    parser.add_argument("--splits", type=int, default=50)
    args = parser.parse_args()

    shares, rows = [], []
    for name, inputs in INPUTS.items():
        table = pd.read_csv(args.data / f"{name}.csv")
        for column in table.columns[inputs:]:
            shares.append(covered(table.iloc[:, :inputs], table[column].to_numpy(float), args.splits))
            rows.append(len(table) - TRAINING_ROWS)
            print(f"{name:15} {column:32} {rows[-1]:5} rows  {shares[-1]:.1%}")
    print(f"pooled: {np.mean(shares):.1%} by response, {np.average(shares, weights=rows):.1%} by row")


if __name__ == "__main__":
    main()
