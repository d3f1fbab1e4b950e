"""Many campaigns: on all cores, with progress, and each saved as it ends so that an interrupted run resumes."""

import sqlite3
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

import joblib
import numpy as np
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from threadpoolctl import threadpool_limits

from probo.core.arrays import Array
from probo.research.campaign import Budget, optimisation_path
from probo.research.methods import Method
from probo.research.tasks import Task


def _name(task: Task, method: Method) -> str:
    """Changes with all that bears on a pair's campaigns, and with nothing else."""
    return str(joblib.hash((task.definition.model_dump_json(), task.truth, float(task.noise), method)))


@dataclass(frozen=True)
class Runner:
    folder: Path
    budget: Budget
    repeats: int
    seed: int = 0
    jobs: int | None = None
    """By default, one for each core."""

    def paths(self, pairs: Sequence[tuple[Task, Method]]) -> Array:
        """The optimisation paths: (pairs, repeats, experiments). A pair that stands twice is run once."""
        setup = f"{self.budget} seed {self.seed} probo {version('probo')}"
        names = [f"{_name(task, method)} {setup}" for task, method in pairs]
        distinct = dict(zip(names, pairs, strict=True))
        self.folder.mkdir(parents=True, exist_ok=True)
        with closing(sqlite3.connect(self.folder / "campaigns.db", isolation_level=None)) as saved:
            saved.execute("CREATE TABLE IF NOT EXISTS paths (name, repeat, path, PRIMARY KEY (name, repeat))")
            done = {(name, repeat): np.frombuffer(path) for name, repeat, path in saved.execute("SELECT * FROM paths")}
            missing = [(n, repeat) for repeat in range(self.repeats) for n in distinct if (n, repeat) not in done]
            total = len(distinct) * self.repeats
            progress = Progress(*Progress.get_default_columns(), MofNCompleteColumn(), console=Console(stderr=True))
            with progress, threadpool_limits(1), joblib.parallel_config("loky", inner_max_num_threads=1):
                bar = progress.add_task("Campaigns", total=total, completed=total - len(missing))
                run = joblib.delayed(optimisation_path)
                calls = (run(*distinct[name], self.budget, self.seed, repeat) for name, repeat in missing)
                paths = joblib.Parallel(self.jobs or -1, return_as="generator")(calls)
                for key, path in zip(missing, paths, strict=True):
                    saved.execute("INSERT OR REPLACE INTO paths VALUES (?, ?, ?)", (*key, path.tobytes()))
                    done[key] = path
                    progress.advance(bar)
        return np.array([[done[name, repeat] for repeat in range(self.repeats)] for name in names])
