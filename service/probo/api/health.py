"""Routes for whoever runs the server."""

import os
from typing import Literal

from fastapi import APIRouter, Request
from fastapi.responses import PlainTextResponse
from prometheus_client import REGISTRY, CollectorRegistry, generate_latest
from prometheus_client.multiprocess import MultiProcessCollector

from probo.api.guard import Authenticated, guarded_router
from probo.schema.base import Model

probes = APIRouter(tags=["Operations"])
router = guarded_router("Operations", prefix="")


class Health(Model):
    status: Literal["ok"] = "ok"


@probes.get("/healthz")
async def healthz() -> Health:
    """The process is alive. Needs no token."""
    return Health()


@probes.get("/readyz")
def readyz(request: Request) -> Health:
    """The database answers; 503 if it does not. Needs no token."""
    request.app.state.service.database.ping()
    return Health()


@router.get("/metrics", response_class=PlainTextResponse)
def metrics(caller: Authenticated) -> bytes:
    """Prometheus metrics, summed over this server's workers. Needs a token for all studies."""
    caller.require_reach(None)
    if "PROMETHEUS_MULTIPROC_DIR" not in os.environ:
        return generate_latest(REGISTRY)
    workers = CollectorRegistry()
    MultiProcessCollector(workers)  # type: ignore[no-untyped-call]
    return generate_latest(workers)
