"""Pydantic's findings as faults that name the field, the value and the remedy."""

from collections.abc import Mapping, Sequence
from math import isfinite
from typing import Any

from pydantic import JsonValue

from probo.schema import limits
from probo.schema.problem import Fault

_LONGEST_VALUE = 200
_KINDS = ("continuous", "integer", "discrete", "categorical")
_GIVE_A_TYPE = f"give a type, one of {', '.join(_KINDS)}"
_MESSAGES = {
    "missing": "this field is required; add it",
    "extra_forbidden": "there is no such field; check its spelling or remove it",
    "finite_number": "give a finite number",
    "model_attributes_type": "give a JSON object",
    "model_type": "give a JSON object",
    "dict_type": 'give a JSON object by name, such as {"yield": 3.1}',
    "string_type": "give text, in quotes",
    "union_tag_not_found": _GIVE_A_TYPE,
    "union_tag_invalid": _GIVE_A_TYPE,
    "string_pattern_mismatch": "use only letters, digits, '.', '_' and '-', and start with a letter or a digit",
}


def faults_of(errors: Sequence[Mapping[str, Any]]) -> list[Fault]:
    return [
        Fault(field=_path(error["loc"]), value=_shown(error.get("input")), message=_message(error))
        for error in errors[: limits.MAX_FAULTS]
    ]


def _path(location: Sequence[str | int]) -> str:
    path = ""
    for part in location:
        if isinstance(part, int):
            path += f"[{part}]"
        elif part != "[key]" and not (part in _KINDS and path.endswith("]")):  # pydantic's own markers
            path += f".{part[:_LONGEST_VALUE]}"
    return path.removeprefix(".") or "body"


def _shown(value: object) -> JsonValue:
    """A single value, in a form that JSON can hold. Whole objects and lists are not sent back."""
    if isinstance(value, float) and not isfinite(value):
        return str(value)
    if isinstance(value, str):
        return value[:_LONGEST_VALUE]
    return value if isinstance(value, int | float) else None


def _message(error: Mapping[str, Any]) -> str:
    if error["type"] == "too_short" and not error["ctx"].get("actual_length"):
        return "it is empty; give at least one entry"
    message: str = _MESSAGES.get(error["type"], error["msg"]).removeprefix("Value error, ")
    return message.replace("Input should be", "it must be", 1)
