"""Time every feature through HTTP, the SDK and the command, against a real server on SQLite."""

import argparse
import json
import shlex
import subprocess
import sysconfig
import tempfile
import time
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

from benchmarks.interfaces.features import RATIO, Feature, experiments, features, fill, write_files
from probo import Client
from tests.support.server import Server

PROBO = Path(sysconfig.get_path("scripts"), "probo")
INTERFACES = ("HTTP", "SDK", "CLI")
SIZES = (100, 1_000)
STUDIES = (100, 1_000, 10_000)

FILL_OPTUNA = """
import json, sys, optuna
from optuna.distributions import CategoricalDistribution, FloatDistribution, IntDistribution, distribution_to_json

space = {
    "power": IntDistribution(100, 5500, step=10),
    "time": FloatDistribution(0.5, 20, step=0.1),
    "pressure": IntDistribution(0, 1000, step=250),
    "gas": CategoricalDistribution(["Air", "Argon", "Nitrogen"]),
}
study = optuna.create_study(storage="sqlite:///optuna.db", study_name="demo", direction="maximize")
study.add_trials(optuna.create_trial(params=p, value=v, distributions=space) for p, v in json.load(sys.stdin))
print(json.dumps({name: json.loads(distribution_to_json(each)) for name, each in space.items()}))
"""


def milliseconds(call: Callable[[], object]) -> float:
    started = time.perf_counter()
    call()
    return 1e3 * (time.perf_counter() - started)


def row(*cells: str | float) -> None:
    print("|", " | ".join(cell if isinstance(cell, str) else f"{cell:,.0f}" for cell in cells), "|", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    print("|---" + "|--:" * (len(titles) - 1) + "|")


def execute(server: Server, *command: str | Path) -> None:
    subprocess.run(command, env=server.env, check=True, capture_output=True)


def timed(server: Server, client: Client, interface: str, feature: Feature, name: str) -> float:
    if interface == "SDK":
        return milliseconds(partial(feature.sdk, client, client.study(name)))
    if interface == "CLI":
        return milliseconds(partial(execute, server, PROBO, *shlex.split(feature.command)))
    body = {"content": feature.body.read_bytes()} if isinstance(feature.body, Path) else {"json": feature.body}
    return milliseconds(lambda: server.http.request(*feature.request.split(), **body).raise_for_status())


def every_feature(server: Server, client: Client, repeats: int) -> None:
    """Each call meets a new study, so that it finds nothing cached. A repeat has the same results everywhere."""
    names, rows = (f"study-{number}" for number in count()), {}
    for size in SIZES:
        write_files(client, size)
        for title in features(size, ""):
            for interface in INTERFACES:
                times = []
                for repeat, name in zip(range(repeats), names, strict=False):
                    fill(client, name, size, seed=repeat)
                    times.append(timed(server, client, interface, features(size, name)[title], name))
                rows.setdefault(title, []).append(median(times))
    header("ms", *(f"{interface}, {size:,}" for size in SIZES for interface in INTERFACES))
    for title, times in rows.items():
        row(title, *times)


def many_studies(server: Server, client: Client, repeats: int) -> None:
    header("ms", "HTTP, first 100", "SDK, all", "CLI, all", "SDK, ask", "SDK, tell")
    listing = Feature("GET /v1/studies", None, lambda client, _: client.studies(), "studies")
    made = 0
    for total in STUDIES:
        for number in range(made, total):
            fill(client, f"study-{number}", 10)
        made = total
        names = [f"study-{number}" for number in range(total - repeats, total)]
        times = [[timed(server, client, interface, listing, name) for name in names] for interface in INTERFACES]
        times += [[timed(server, client, "SDK", features(10, n)[title], n) for n in names] for title in ("ask", "tell")]
        row(f"{total:,} studies", *map(median, times))


def beside_optuna(server: Server, client: Client, repeats: int, python: Path) -> None:
    """The two commands in turn, on the same results."""
    size = SIZES[0]
    results = json.dumps([(trial["parameters"], trial["values"][RATIO]) for trial in experiments(size)])
    space = subprocess.check_output([python, "-c", FILL_OPTUNA], input=results, text=True, stderr=subprocess.DEVNULL)
    optuna = [python.with_name("optuna"), "--storage", "sqlite:///optuna.db"]
    times: dict[str, list[tuple[float, float]]] = {}
    for repeat in range(repeats):
        name = f"study-{repeat}"
        fill(client, name, size)
        peers = {
            "ask": ["ask", "--sampler", "GPSampler", "--search-space", space],
            "tell": ["tell", "--trial-number", str(size + repeat), "--values", "3.1"],
            "trials": ["trials"],
        }
        for title, arguments in peers.items():
            ours = timed(server, client, "CLI", features(size, name)[title], name)
            theirs = milliseconds(partial(execute, server, *optuna, *arguments, "--study-name", "demo"))
            times.setdefault(title, []).append((ours, theirs))
    header("ms", "probo", "optuna", "ratio")
    for title, pairs in times.items():
        ours, theirs = map(median, zip(*pairs, strict=True))
        row(title, ours, theirs, f"{theirs / ours:.1f}×")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=["features", "studies", "optuna"])
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--python", type=Path, default=PROBO.with_name("python"), help="one with optuna and torch")
    options = parser.parse_args()
    optuna = partial(beside_optuna, python=options.python.absolute())
    table = {"features": every_feature, "studies": many_studies, "optuna": optuna}[options.table]
    with (
        tempfile.TemporaryDirectory() as folder,
        chdir(folder),
        # An installed probo has its bytecode cached.
        Server(f"sqlite:///{folder}/probo.db", folder, PYTHONDONTWRITEBYTECODE="") as server,
        Client(server.url, server.token) as client,
    ):
        table(server, client, options.repeats)


if __name__ == "__main__":
    main()
