"""Summarise the lines that `run` wrote. Each task weighs the same; ± is the standard error over seeds."""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd


def _with_error(runs: pd.DataFrame, column: str) -> pd.Series:
    cells = runs.groupby(["optimiser", "task"])[column]
    means, errors = cells.mean().groupby("optimiser"), cells.sem().pow(2).groupby("optimiser")
    return means.mean().map("{:.3f}".format) + (errors.mean() / errors.size()).pow(0.5).map(" ± {:.3f}".format)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path)
    runs = pd.concat([pd.read_json(file, lines=True) for file in parser.parse_args().files], ignore_index=True)
    curves = np.array(runs["regret"].tolist())
    runs = runs.assign(score=curves[:, 10:40].mean(1), at_20=curves[:, 19], at_end=curves[:, -1])
    for batch, part in runs.groupby("batch"):
        summary = pd.DataFrame({column: _with_error(part, column) for column in ("score", "at_20", "at_end")})
        summary["recommended, noisy tasks"] = _with_error(part[part["task"].str.contains("noisy")], "recommended")
        summary["campaigns"] = part.groupby("optimiser").size()
        by_task = part.pivot_table("score", "task", "optimiser").round(3)
        print(f"Batches of {batch}", by_task.to_string(), summary.to_string(), sep="\n\n", end="\n\n")


if __name__ == "__main__":
    main()
