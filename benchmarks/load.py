"""64 clients that ask and tell through two replicas, beside Optuna's GPSampler on the same Postgres."""

import argparse
import itertools
import multiprocessing
import tempfile
import time
import uuid
from collections import Counter
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np

from benchmarks.optimisers import definition
from benchmarks.peers import Optuna
from tests.support.postgres import Postgres
from tests.support.server import Server

CLIENTS = 64
RESULTS = 30
PARAMETERS = [{"name": f"x{index}", "type": "continuous", "low": 0, "high": 1} for index in range(6)]


def measure(settings: dict) -> float:
    return float(np.sin(5 * np.array(list(settings.values()))).sum())


def history(seed: int) -> list[dict]:
    rng = np.random.default_rng(seed)
    return [{parameter["name"]: rng.random() for parameter in PARAMETERS} for _ in range(RESULTS)]


def probo(replicas: list[Server], studies: int, cycles: int) -> None:
    paths = []
    for seed in range(studies):
        name = f"{seed}-of-{studies}"
        trials = [{"parameters": point, "values": {"y": measure(point)}} for point in history(seed)]
        replicas[0].http.post("/v1/studies", json=definition(PARAMETERS, seed) | {"name": name}).raise_for_status()
        replicas[0].http.post(f"/v1/studies/{name}/trials", json={"trials": trials}).raise_for_status()
        paths.append(f"/v1/studies/{name}")
    for replica in replicas:
        replica.http.get(f"{paths[0]}/best").raise_for_status()
    statuses, asked, asks, tells = [], [], [], []

    def post(server: Server, path: str, body: dict, seconds: list[float]) -> dict:
        start, key = time.perf_counter(), {"Idempotency-Key": uuid.uuid4().hex}
        for _ in range(100):
            response = server.http.post(path, json=body, headers=key)
            statuses.append(response.status_code)
            if response.status_code != 503:
                break
            time.sleep(int(response.headers["Retry-After"]))
        seconds.append(time.perf_counter() - start)
        return response.raise_for_status().json()

    def client(index: int) -> None:
        path = paths[index % studies]
        for cycle in range(cycles):
            (trial,) = post(replicas[(index + cycle) % 2], f"{path}/ask", {}, asks)["trials"]
            asked.append((path, trial["number"], tuple(trial["parameters"].values())))
            result = {"values": {"y": measure(trial["parameters"])}}
            post(replicas[index % 2], f"{path}/trials/{trial['number']}/tell", result, tells)

    start = time.perf_counter()
    with ThreadPoolExecutor(CLIENTS) as pool:
        list(pool.map(client, range(CLIENTS)))
    seconds = time.perf_counter() - start
    assert len({(path, n) for path, n, _ in asked}) == len({(path, x) for path, _, x in asked}) == CLIENTS * cycles
    report(f"probo, {studies} {'study' if studies == 1 else 'studies'}", seconds, asks, tells, dict(Counter(statuses)))


def optuna_worker(url: str, seeds: range, cycles: int, together) -> tuple[float, list[float], list[float]]:
    """One process for each core, as Optuna does best. It serves its clients in turn, with no waiting counted."""
    from optuna.storages import RDBStorage

    with together.lock:
        storage = RDBStorage(url)
    studies = [Optuna(PARAMETERS, seed, storage=storage) for seed in (seeds[0], *seeds)]
    for seed, study in zip((seeds[0], *seeds), studies, strict=True):
        study.add(history(seed), [[measure(point)] for point in history(seed)])
    studies.pop(0).ask(1)  # loads the libraries
    together.barrier.wait()
    asks, tells, start = [], [], time.perf_counter()
    for _, study in itertools.product(range(cycles), studies):
        began = time.perf_counter()
        (settings,) = study.ask(1)
        asks.append(time.perf_counter() - began)
        study.tell([[measure(settings)]])
        tells.append(time.perf_counter() - began - asks[-1])
    return time.perf_counter() - start, asks, tells


def optuna(url: str, cycles: int) -> None:
    url = url.replace("postgresql:", "postgresql+psycopg:")
    context = multiprocessing.get_context("spawn")
    with context.Manager() as manager, ProcessPoolExecutor(2, context) as pool:
        together = argparse.Namespace(lock=manager.Lock(), barrier=manager.Barrier(2))
        running = [pool.submit(optuna_worker, url, range(half, CLIENTS, 2), cycles, together) for half in (0, 1)]
        seconds, asks, tells = zip(*(future.result() for future in running), strict=True)
    report(f"Optuna, {CLIENTS} studies", max(seconds), np.ravel(asks), np.ravel(tells), "")


def report(label: str, seconds: float, asks: list[float], tells: list[float], statuses: object) -> None:
    cells = ["{:,.0f} / {:,.0f}".format(*1e3 * np.percentile(taken, [50, 99])) for taken in (asks, tells)]
    print(f"| {label} | {len(asks) / seconds:.1f} | {' | '.join(cells)} | {statuses} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cycles", type=int, default=10, help="of each client on its own study; 2 on the shared one")
    cycles = parser.parse_args().cycles
    print("| | Cycles a second | Ask p50 / p99, ms | Tell p50 / p99, ms | Answers |")
    with tempfile.TemporaryDirectory() as folder, Postgres(fsync=True) as postgres:
        url = postgres.new_database()
        with Server(url, folder) as first, Server(url, folder) as second:
            probo([first, second], CLIENTS, cycles)
            probo([first, second], 1, 2)
        optuna(postgres.new_database(), cycles)


if __name__ == "__main__":
    main()
