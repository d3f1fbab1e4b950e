"""The service around the model: its own time for each call, tells under overload, and requests past its limits."""

import itertools
import json
import statistics
import tempfile
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import httpx
import numpy as np
import psutil

from benchmarks.ask_speed import megabytes
from benchmarks.load import PARAMETERS, measure
from benchmarks.optimisers import definition
from tests.support.http import HttpStudy, ok
from tests.support.server import Server

ASKERS = 90


def filled(server: Server, name: str, results: int, pending: int = 0) -> HttpStudy:
    rng = np.random.default_rng(0)
    points = [{parameter["name"]: rng.random() for parameter in PARAMETERS} for _ in range(results + pending)]
    trials = [{"parameters": point, "values": {"y": measure(point)}} for point in points[pending:]]
    study = HttpStudy.create(server.http, name, parameters=PARAMETERS)
    ok(study.post("/trials", trials=[{"parameters": point} for point in points[:pending]] + trials))
    return study


def timed(call) -> tuple[httpx.Response, float]:
    start = time.perf_counter()
    return call(), 1e3 * (time.perf_counter() - start)


def without_a_fit(server: Server) -> None:
    """A station that asks again takes the whole path of an ask but for the fit and the new row."""
    print("| Results | Tell, ms | Ask without a fit, ms |")
    for results in 30, 1_000, 5_000:
        study = filled(server, f"size-{results}", results, pending=30)
        tells = [timed(partial(study.tell, number, 0))[1] for number in range(1, 31)]
        study.ask(station="bench")
        asks = [timed(partial(study.post, "/ask", station="bench"))[1] for _ in range(30)]
        print(f"| {results:,} | {statistics.median(tells):.1f} | {statistics.median(asks):.1f} |")


def overload(server: Server) -> None:
    busy = [filled(server, f"busy-{index}", 300) for index in range(10)]
    told, done, statuses = filled(server, "told", 0, pending=200), threading.Event(), []

    def ask(study: HttpStudy) -> None:
        while not done.is_set():
            statuses.append((response := study.post("/ask")).status_code)
            done.wait(int(response.headers.get("Retry-After", 0)))

    with ThreadPoolExecutor(ASKERS) as pool:
        askers = pool.map(ask, itertools.islice(itertools.cycle(busy), ASKERS))
        time.sleep(1)
        tells = [timed(partial(told.tell, number, 0)) for number in range(1, 201)]
        probes = [timed(partial(server.http.get, "/readyz")) for _ in range(200)]
        done.set()
        list(askers)
    print(f"{ASKERS} clients ask without pause: {dict(Counter(statuses))}")
    for label, calls in ("tell", tells), ("readyz", probes):
        assert all(response.is_success for response, _ in calls)
        print("  {}: p50 {:.0f} ms, p99 {:.0f} ms".format(label, *np.percentile([ms for _, ms in calls], [50, 99])))


def past_the_limits(server: Server) -> None:
    # Growing by more than 1 GB would now end in an error, not in a refusal.
    process = psutil.Process(server.process.pid)
    study = filled(server, "limits", 1).path
    process.rlimit(psutil.RLIMIT_DATA, (process.memory_info().data + 10**9, psutil.RLIM_INFINITY))
    wide = definition([{"name": f"x{index}", "type": "integer", "low": 0, "high": 1} for index in range(100_000)], 0)
    choices = definition([{"name": "x", "type": "categorical", "choices": list(map(str, range(10**6)))}], 0)
    unknown = dict.fromkeys(map(str, range(10**6)), 1)
    misnamed = {"parameters": dict.fromkeys(map(str, range(100)), 1)}
    empty = {"parameters": dict.fromkeys(map(str, range(100)))}
    cases = [
        ("A body of 100 MB", "/v1/studies", b" " * 10**8),
        ("Nested a million deep", "/v1/studies", b"[" * 10**6),
        ("20 million empty lists", "/v1/studies", b"[" + b"[]," * 20_000_000),
        ("100,000 parameters", "/v1/studies", wide),
        ("A million choices", "/v1/studies", choices),
        ("A batch of a million", f"{study}/ask", {"count": 10**6}),
        ("A million trials", f"{study}/trials", {"trials": [{"parameters": {}}] * 10**6}),
        ("A million unknown fields", f"{study}/ask", unknown),
        ("19,000 trials of 100 wrong names", f"{study}/trials", {"trials": [misnamed] * 19_000}),
        ("19,000 trials of 100 nulls", f"{study}/trials", {"trials": [empty] * 19_000}),
    ]
    print("| Request | Status | ms |")
    for label, path, body in cases:
        content = body if isinstance(body, bytes) else json.dumps(body).encode()
        response, ms = timed(partial(server.http.post, path, content=content))
        print(f"| {label} | {response.status_code} | {ms:,.0f} |", flush=True)
    print(f"Peak memory: {megabytes(server)[1]} MB")


def main() -> None:
    for part in without_a_fit, overload, past_the_limits:
        with tempfile.TemporaryDirectory() as folder, Server(f"sqlite:///{folder}/probo.db", folder) as server:
            part(server)


if __name__ == "__main__":
    main()
