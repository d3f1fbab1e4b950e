"""The short form of benchmarks/durability.py, which fails on a lost or a doubled write."""

import psutil
import pytest

from benchmarks.durability import exhaust, interrupt
from tests.support.postgres import Postgres


def test_kills_under_load_lose_and_double_nothing(server):
    writes, _ = interrupt(server, server.kill, server.start, times=2)
    assert writes > 20


@pytest.mark.usefixtures("postgres")
def test_neither_do_kills_and_crashes_on_postgres(start_server):
    with Postgres() as own:
        server = start_server(own.new_database())
        for stop, start in (server.kill, server.start), (own.crash, own.start):
            writes, _ = interrupt(server, stop, start, times=1)
            assert writes > 10


@pytest.mark.skipif(not hasattr(psutil, "RLIMIT_FSIZE"), reason="the size of another process's files cannot be limited")
def test_a_full_disk_gives_a_clear_error_and_whole_data(server):
    def limit_files(size):
        psutil.Process(server.process.pid).rlimit(psutil.RLIMIT_FSIZE, (size, psutil.RLIM_INFINITY))

    _, refusal = exhaust(server, lambda: limit_files(2**20), lambda: limit_files(psutil.RLIM_INFINITY))
    assert refusal.startswith("507 The database's disk is full")
