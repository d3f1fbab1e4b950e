"""Tasks whose truth is a regression model of a table of measurements."""

from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.ensemble import ExtraTreesRegressor, GradientBoostingRegressor, RandomForestRegressor
from sklearn.kernel_ridge import KernelRidge
from sklearn.neural_network import MLPRegressor

from benchmarks.quality.task import Response, Task, categorical, continuous

LEARNERS = {
    "trees": lambda: ExtraTreesRegressor(48, min_samples_leaf=2, random_state=1),
    "forest": lambda: RandomForestRegressor(48, min_samples_leaf=2, max_features=0.7, random_state=1),
    "boosting": lambda: GradientBoostingRegressor(n_estimators=80, max_depth=4, subsample=0.7, random_state=1),
    "kernel": lambda: KernelRidge(alpha=0.1, kernel="rbf", gamma=3.0),
    "network": lambda: MLPRegressor(
        hidden_layer_sizes=(24, 24), activation="tanh", solver="lbfgs", alpha=0.5, max_iter=300, random_state=1
    ),
}


def emulator(parameters: list[dict], points: np.ndarray, results: np.ndarray, learner: str) -> Response:
    def features(rows: np.ndarray) -> np.ndarray:
        blocks = [
            np.eye(len(p["choices"]))[column.astype(int)] / 2
            if "choices" in p
            else (column - p["low"]) / (p["high"] - p["low"])
            for p, column in zip(parameters, rows.T, strict=True)
        ]
        return np.column_stack(blocks)

    model = LEARNERS[learner]().fit(features(points), (results - results.mean()) / results.std())
    if learner in ("trees", "forest"):
        # A forest's own predict spends milliseconds on checks, which would dwarf an ask.
        def average(rows: np.ndarray) -> np.ndarray:
            inputs = features(rows).astype(np.float32)
            return np.mean([tree.tree_.predict(inputs)[:, 0] for tree in model.estimators_], axis=0)

        return average
    return lambda rows: model.predict(features(rows))


def read_points(table: pd.DataFrame) -> tuple[list[dict], np.ndarray]:
    parameters, columns = [], []
    for index, (_, column) in enumerate(table.items()):
        if pd.api.types.is_numeric_dtype(column):
            parameters.append(continuous(index, column.min(), column.max()))
            columns.append(column.to_numpy(float))
        else:
            codes, choices = pd.factorize(column)
            parameters.append(categorical(index, len(choices)))
            columns.append(codes)
    return parameters, np.column_stack(columns).astype(float)


def from_table(file: Path, inputs: list[int], response: int, sign: int, learner: str, noise: float) -> Task:
    table = pd.read_csv(file)
    parameters, points = read_points(table.iloc[:, inputs])
    results = sign * table.iloc[:, response].to_numpy(float)
    return Task(parameters, emulator(parameters, points, results, learner), noise, points)
