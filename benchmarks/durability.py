"""Break the server, its database or its disk under load, then compare what is stored with what was acknowledged."""

import argparse
import random
import shutil
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import UTC, datetime
from pathlib import Path

from probo import Client
from probo.errors import StorageFull, Unavailable
from probo.schema.trial import Trial
from tests.support.http import definition
from tests.support.postgres import Postgres
from tests.support.server import Server

WRITERS = 6
LARGEST_SCRATCH = 256 * 2**20


class Writer:
    """A client that runs campaigns through the SDK, and remembers every answer."""

    def __init__(self, server: Server, name: str, retry_for: float = 300):
        self.client = Client(server.url, server.token, retry_for=retry_for, wait_for_server=retry_for)
        self.name = name
        self.acknowledged: dict[str, list[tuple[str, Trial | None, datetime]]] = {}
        self.count = 0

    def campaign(self, go_on: Callable[[], bool], note: str = "") -> None:
        name = f"{self.name}-{len(self.acknowledged)}"
        study = self.client.create_study(definition(name))
        answers = self.acknowledged[name] = []

        def remember(action: str, trial: Trial | None) -> Trial | None:
            answers.append((action, trial, datetime.now(UTC)))
            self.count += 1
            return trial

        remember("create", None)
        while len(answers) < 60 and go_on():
            trial = remember("ask", study.ask())
            remember("tell", study.tell(trial, {"y": random.random()}, note=note))
            remember("correct", study.correct(trial, values={"y": random.random()}, reason="measured again"))
            own = {"parameters": trial.parameters, "values": {"y": random.random()}, "note": note}
            remember("add", study.add([own]).trials[0])

    def run(self, stop: threading.Event) -> None:
        while not stop.is_set():
            self.campaign(lambda: not stop.is_set())

    def verify(self) -> list[tuple[datetime, datetime]]:
        """Fails on a lost or a doubled write. Gives when each write was stored and when it was acknowledged."""
        times = []
        for name, answers in self.acknowledged.items():
            study = self.client.study(name)
            history = study.history()
            expected = [(action, trial and trial.number) for action, trial, _ in answers]
            assert [(event.action, event.trial) for event in history] == expected, name
            assert study.trials() == list({trial.number: trial for _, trial, _ in answers if trial}.values()), name
            times += [(event.at, answered) for event, (*_, answered) in zip(history, answers, strict=True)]
        return times


def interrupt(server: Server, stop: Callable[[], object], start: Callable[[], object], times: int) -> tuple[int, int]:
    """How many writes were acknowledged, and how many of them were stored before a stop but answered after it."""
    writers = [Writer(server, f"{stop.__name__}-{index}") for index in range(WRITERS)]
    done, outages = threading.Event(), []
    with ThreadPoolExecutor(WRITERS) as pool:
        running = [pool.submit(writer.run, done) for writer in writers]
        try:
            for _ in range(times):
                # Every client is at work again before the next blow.
                for writer, future, count in [(w, f, w.count) for w, f in zip(writers, running, strict=True)]:
                    while writer.count < count + 2 and not future.done():
                        time.sleep(0.005)
                time.sleep(random.uniform(0, 0.1))
                stop()
                down = datetime.now(UTC)
                start()
                outages.append((down, down + (datetime.now(UTC) - down) / 2))
        finally:
            done.set()
    for future in running:
        future.result()
    writes = [moments for writer in writers for moments in writer.verify()]
    return len(writes), sum(
        stored < down < midway < answered for stored, answered in writes for down, midway in outages
    )


def exhaust(server: Server, fill: Callable[[], object], free: Callable[[], object]) -> tuple[int, str]:
    """Write until the disk refuses, make room, and go on. Gives the acknowledged writes and the refusal."""
    writer = Writer(server, "disk", retry_for=0)
    writer.campaign(lambda: writer.count < 5)
    fill()
    try:
        for _ in range(500):
            writer.campaign(lambda: True, note=random.randbytes(2_000).hex())
    except (StorageFull, Unavailable) as error:
        refusal = f"{error.status} {error.detail}"
    else:
        raise AssertionError("the disk never filled")
    finally:
        free()
    writer.verify()
    writer.campaign(lambda: True)
    server.kill()
    server.start()
    return len(writer.verify()), refusal


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("database", choices=["sqlite", "postgres"])
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--restarts", type=int, default=20, help="crashes of Postgres")
    parser.add_argument("--scratch", type=Path, help="instead, fill this small file system under the database")
    options = parser.parse_args()
    if options.scratch and shutil.disk_usage(options.scratch).total > LARGEST_SCRATCH:
        parser.error(f"--scratch must be a file system of its own, of at most {LARGEST_SCRATCH >> 20} MiB")
    with ExitStack() as stack:
        if options.database == "postgres":
            postgres = stack.enter_context(Postgres(options.scratch, fsync=True))
            url = postgres.new_database()
        else:
            url = f"sqlite:///{stack.enter_context(tempfile.TemporaryDirectory(dir=options.scratch))}/probo.db"
        server = stack.enter_context(Server(url, stack.enter_context(tempfile.TemporaryDirectory())))
        if options.scratch:
            ballast = options.scratch / "ballast"

            def fill() -> None:
                ballast.write_bytes(bytes(shutil.disk_usage(options.scratch).free - 500_000))

            print("full disk: {} writes, all whole; the refusal: {}".format(*exhaust(server, fill, ballast.unlink)))
            return
        report = "{} {}: {:,} writes, none lost or doubled; {} were stored but answered only on a retry".format
        print(report(options.kills, "kills", *interrupt(server, server.kill, server.start, options.kills)), flush=True)
        if options.database == "postgres":
            outcome = interrupt(server, postgres.crash, postgres.start, options.restarts)
            print(report(options.restarts, "crashes of Postgres", *outcome))


if __name__ == "__main__":
    main()
