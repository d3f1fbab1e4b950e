"""Time import and export over HTTP on SQLite, beside pandas moving the same simulated table with no checks."""

import argparse
import io
import random
import sqlite3
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import pandas as pd

from tests.support.server import Server
from tests.support.sheets import Lab

SIZES = (200, 3_295, 20_000)
READERS = {"csv": pd.read_csv, "xlsx": pd.read_excel}

_OPTUNA_ADDS = """
import json, sys, time, optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution

space = {
    "power": IntDistribution(10, 5550),
    "time": FloatDistribution(0.5, 20000),
    "gas": CategoricalDistribution(["Air", "Argon", "Nitrogen"]),
}
study, rows = optuna.create_study(storage="sqlite:///optuna.db"), json.load(sys.stdin)
started = time.perf_counter()
for row in rows:
    value, details = row.pop("ratio"), {"operator": row.pop("operator")}
    study.add_trial(optuna.create_trial(params=row, value=value, user_attrs=details, distributions=space))
print(1e3 * (time.perf_counter() - started))
"""


def table(size: int) -> pd.DataFrame:
    rng = random.Random(size)
    return pd.DataFrame(
        {
            "power": rng.randint(10, 5550),
            "time": round(rng.uniform(1, 20_000), 1),
            "gas": rng.choice(["Air", "Argon", "Nitrogen"]),
            "ratio": round(rng.gauss(2, 0.5), 6),
            "operator": rng.choice(["A", "B"]),
        }
        for _ in range(size)
    )


def written(frame: pd.DataFrame, format: str) -> bytes:
    out = io.BytesIO()
    (frame.to_csv if format == "csv" else frame.to_excel)(out, index=False)
    return out.getvalue()


def milliseconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return 1e3 * (time.perf_counter() - started)


def sheet_times(lab: Lab, peer: sqlite3.Connection, format: str, content: bytes) -> dict[str, list[float]]:
    """For each step, probo's time and that of pandas where it has such a step."""

    def store() -> None:
        READERS[format](io.BytesIO(content)).to_sql("trials", peer, if_exists="replace", index=False)

    def fetch() -> None:
        written(pd.read_sql("SELECT * FROM trials", peer), format)

    steps = {
        f"import {format}": [lambda: lab.send(content), store],
        f"import {format} again": [lambda: lab.send(content)],
        f"export {format}": [lambda: lab.export(format), fetch],
    }
    return {step: list(map(milliseconds, calls)) for step, calls in steps.items()}


def one_round(server: Server, peer: sqlite3.Connection, files: dict[str, bytes], name: str) -> dict[str, list[float]]:
    times = {}
    for format, content in files.items():
        lab = Lab.create(server.http, name=f"{name}-{format}")
        times |= sheet_times(lab, peer, format, content)
    document, root = lab.export("json"), Lab(server.http, "/v1")
    return times | {
        "export json": [milliseconds(lambda: lab.export("json"))],
        "restore": [milliseconds(lambda: root.call("POST", "/restore", params={"name": name}, content=document))],
        "draft": [milliseconds(lambda: root.call("POST", "/drafts", content=files["csv"]))],
    }


def optuna_milliseconds(python: Path, frame: pd.DataFrame) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command, rows = [python.absolute(), "-c", _OPTUNA_ADDS], frame.to_json(orient="records").encode()
        return float(subprocess.check_output(command, input=rows, cwd=folder, stderr=subprocess.DEVNULL))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3, help="the best of this many is shown")
    parser.add_argument("--python", type=Path, help="one with optuna, to time its adding the smallest table too")
    options = parser.parse_args()
    cells: dict[str, list[str]] = {}
    with (
        tempfile.TemporaryDirectory() as folder,
        Server(f"sqlite:///{folder}/probo.db", folder) as server,
        closing(sqlite3.connect(Path(folder, "pandas.db"))) as peer,
    ):
        for size in SIZES:
            files = {format: written(table(size), format) for format in READERS}
            rounds = [one_round(server, peer, files, f"rows-{size}-{repeat}") for repeat in range(options.repeats)]
            for step in rounds[0]:
                ours, *theirs = map(min, zip(*(times[step] for times in rounds), strict=True))
                ratios = "".join(f" ({ours / other:.1f}×)" for other in theirs)
                cells.setdefault(step, []).append(f"{ours:,.0f}{ratios}")
    print("| ms (× the time of pandas) |", " | ".join(f"{size:,} rows" for size in SIZES), "|")
    print("|---" + "|--:" * len(SIZES) + "|")
    for step, row in cells.items():
        print("|", " | ".join([step, *row]), "|")
    if options.python:
        theirs = optuna_milliseconds(options.python, table(SIZES[0]))
        print(f"\nOptuna takes {theirs:,.0f} ms to add the {SIZES[0]} rows to a study on SQLite.")


if __name__ == "__main__":
    main()
