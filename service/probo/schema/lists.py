"""Long lists, in which one mistake repeated in every row would make millions of errors."""

from typing import Any

from pydantic import ValidationError, WrapValidator
from pydantic_core.core_schema import ValidatorFunctionWrapHandler

from probo.schema import limits

_PART = 50


def long_list(limit: int) -> WrapValidator:
    """Checks a list of at most `limit` items in parts, and stops when enough faults have been found."""

    def validate(items: Any, handler: ValidatorFunctionWrapHandler) -> Any:
        if not isinstance(items, list) or len(items) <= _PART:
            return handler(items)
        if len(items) > limit:
            raise ValueError(f"give at most {limit:,} items, not {len(items):,}")
        checked, faults = [], 0
        for end in range(_PART, len(items) + _PART, _PART):
            try:
                checked += handler(items[end - _PART : end])
            except ValidationError as error:
                faults += error.error_count()
            if faults >= limits.MAX_FAULTS:
                break
        # Checking again from the start gives each fault its place in the whole list.
        return handler(items[:end]) if faults else checked

    return WrapValidator(validate)
