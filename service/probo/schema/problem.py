"""Errors as they travel: RFC 9457 problem documents."""

from pydantic import JsonValue

from probo.schema.base import Model


class Fault(Model):
    """One thing that is wrong with a request."""

    field: str
    """Where it is, such as `parameters[0].low`, `values.yield` or `row 17, column "power"`."""
    value: JsonValue = None
    message: str
    """The cause and the remedy."""


class Problem(Model):
    type: str = "about:blank"
    title: str
    status: int
    detail: str
    errors: list[Fault] = []
