"""A study's definition as a TOML or JSON file."""

import json
import tomllib
from typing import Any, BinaryIO

import tomli_w
import typer

from probo.cli.output import harmless
from probo.errors import InvalidInput
from probo.schema.study import StudyDefinition


def read_definition(file: BinaryIO) -> dict[str, Any]:
    try:
        text = file.read().decode("utf-8-sig")
        definition = dict(json.loads(text)) if text.lstrip().startswith("{") else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        message = f"{file.name} is neither TOML nor JSON in UTF-8: {error}. For a table, use `probo draft`."
        raise InvalidInput(message) from None
    if "history" in definition:
        raise InvalidInput(f"{file.name} is the export of a whole study. Use `probo restore`.")
    return definition


def print_definition(study: StudyDefinition) -> None:
    """As TOML that `create` and `edit` read, in UTF-8 whatever the terminal's encoding."""
    definition = study.model_dump(include=set(StudyDefinition.model_fields), exclude_defaults=True)
    definition["parameters"] = [
        {"name": parameter.name, "type": parameter.type, **rest}
        for parameter, rest in zip(study.parameters, definition["parameters"], strict=True)
    ]
    typer.echo("\n".join(map(harmless, tomli_w.dumps(definition).split("\n"))).encode(), nl=False)
