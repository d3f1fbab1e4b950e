"""The commands that define studies."""

from typing import Annotated, Any

import typer

from probo.cli.arguments import AnyTrial, AsJson, Reason, StudyName, open_study
from probo.cli.definition_file import print_definition, read_definition
from probo.cli.output import print_json, say, table
from probo.cli.views import local_time, print_study, print_trial
from probo.client import Client
from probo.schema.overview import StudySummary
from probo.schema.study import StudyDefinition
from probo.schema.trial import mean_reading
from probo.text import brief, titled

DefinitionFile = Annotated[typer.FileBinaryRead, typer.Argument(metavar="FILE", help="TOML or JSON; - reads stdin.")]


def create(
    file: DefinitionFile,
    name: Annotated[str | None, typer.Option(help="A name other than the one in the file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Create a study from a file."""
    definition = read_definition(file) | ({"name": name} if name else {})
    print_study(Client().create_study(definition).info(), as_json)


def studies(
    archived: Annotated[bool, typer.Option("--archived", help="List the archived studies instead.")] = False,
    as_json: AsJson = False,
) -> None:
    """List the studies."""
    found = Client().studies(archived=archived)
    if as_json:
        print_json(found)
    elif found:
        table(["study", "completed", "pending", "changed", "best reading"], map(_summary, found))
    else:
        say("No archived studies." if archived else "No studies yet. Try `probo demo` or `probo create FILE`.")


def show(
    name: StudyName,
    number: AnyTrial = None,
    toml: Annotated[bool, typer.Option("--toml", help="Print the definition as a file for `edit`.")] = False,
    as_json: AsJson = False,
) -> None:
    """Show a study, or one of its trials."""
    study, definition = open_study(name)
    if number is not None:
        print_trial(study.trial(number), definition, as_json)
    elif toml:
        print_definition(definition)
    else:
        print_study(definition, as_json)


def edit(name: StudyName, file: DefinitionFile, reason: Reason = None, as_json: AsJson = False) -> None:
    """Change a study to the definition in a file, or change only the fields that the file holds."""
    study = Client().study(name)
    changes = read_definition(file)
    if {"name", "parameters", "objectives"} <= changes.keys():
        changes = _optional_fields() | changes
    print_study(study.edit(**changes | ({"reason": reason} if reason else {})), as_json)


def archive(
    name: StudyName,
    undo: Annotated[bool, typer.Option("--undo", help="Bring it back.")] = False,
    reason: Reason = None,
    as_json: AsJson = False,
) -> None:
    """Put a study away. Nothing is deleted."""
    study = Client().study(name).edit(archived=not undo, reason=reason)
    if as_json:
        print_json(study)
    else:
        say(f"{name} is in use again." if undo else f"{name} is archived. Bring it back with `--undo`.")


def _summary(study: StudySummary) -> list[str]:
    values = study.best.values if study.best else {}
    best = ", ".join(f"{titled(o)} {brief(mean_reading(values[o.name]))}" for o in study.objectives if o.name in values)
    return [study.name, str(study.counts.completed), str(study.counts.pending), local_time(study.updated_at), best]


def _optional_fields() -> dict[str, Any]:
    """The defaults, so that a constraint deleted from a whole definition is lifted."""
    return {
        name: field.get_default(call_default_factory=True)
        for name, field in StudyDefinition.model_fields.items()
        if not field.is_required() and name != "seed"
    }
