"""Every error as an RFC 9457 problem document."""

from collections.abc import Mapping, Sequence
from http import HTTPMethod, HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.routing import Match

from probo.errors import InvalidInput, ProboError
from probo.schema.faults import faults_of
from probo.schema.problem import Fault, Problem

MEDIA_TYPE = "application/problem+json"

_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 503: {"Retry-After": "1"}}


def problem(
    status: int, detail: str, faults: Sequence[Fault] = (), headers: Mapping[str, str] | None = None
) -> Response:
    document = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail, errors=list(faults))
    return Response(document.model_dump_json(), status, headers or _HEADERS.get(status), MEDIA_TYPE)


def answer_errors_with_problems(app: FastAPI) -> None:
    @app.exception_handler(ProboError)
    async def refused(request: Request, error: ProboError) -> Response:
        return problem(error.status, error.detail, error.faults)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        # FastAPI starts each location with "body", "query" or "path".
        findings = [finding | {"loc": finding["loc"][1:]} for finding in error.errors()]
        return await refused(request, InvalidInput.of(faults_of(findings)))

    @app.exception_handler(HTTPException)
    async def unrouted(request: Request, error: HTTPException) -> Response:
        detail = f"{request.method} {request.url.path}: {error.detail}. /docs lists the calls."
        # Starlette's Allow names the methods of the first route with this path only.
        allowed = ", ".join(method for method in HTTPMethod if _is_routed(request, method))
        return problem(error.status_code, detail, headers={"Allow": allowed} if error.status_code == 405 else None)


def _is_routed(request: Request, method: str) -> bool:
    scope = {**request.scope, "method": method}
    return any(route.matches(scope)[0] == Match.FULL for route in request.app.routes)
