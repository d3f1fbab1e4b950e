"""The commands of the daily loop, and those that mend the record."""

from typing import Annotated

import typer

from probo.cli.arguments import (
    AsJson,
    Reason,
    StudyName,
    TrialNumber,
    open_study,
    read_experiment,
    read_metadata,
    read_settings,
    read_values,
)
from probo.cli.output import print_json, say, warn
from probo.cli.views import print_trial, print_trials
from probo.client.study import Details
from probo.numerals import parse_number, parse_readings
from probo.schema.study import StudyDefinition
from probo.schema.trial import Asked, Status
from probo.text import counted

Sd = Annotated[list[str], typer.Option(metavar="[NAME=]NUMBER", help="A result's standard error, if it is known.")]
Note = Annotated[str | None, typer.Option(metavar="TEXT", help="A free note.")]
Label = Annotated[str | None, typer.Option(metavar="TEXT", help="The sample's label.")]
MeasuredAt = Annotated[str | None, typer.Option(metavar="DATE", help="Such as 2026-03-14 or 2026-03-14T09:30.")]
Meta = Annotated[list[str], typer.Option(metavar="KEY=TEXT", help="Free metadata. Repeat it for each key.")]
Why = Annotated[str, typer.Option(metavar="TEXT", help="Why, for the history.")]


def ask(
    name: StudyName,
    count: Annotated[int, typer.Option(help="How many experiments.")] = 1,
    fixed: Annotated[list[str], typer.Option(metavar="NAME=VALUE", help="A setting that is given this time.")] = [],
    station: Annotated[str | None, typer.Option(help="An instrument's name; it gets its open trials back.")] = None,
    as_json: AsJson = False,
) -> None:
    """Propose the next experiment, or a batch."""
    study, definition = open_study(name)
    trials = study.ask_batch(count, fixed=read_settings(definition, fixed), station=station)
    exhausted = len(trials) < count
    if as_json:
        print_json(Asked(trials=trials, exhausted=exhausted))
        return
    if len(trials) == 1:
        print_trial(trials[0], definition)
        values = "VALUE" if len(definition.objectives) == 1 else "NAME=VALUE ..."
        say("", f"Once it is measured: probo tell {name} {trials[0].number} {values}")
    else:
        print_trials(definition, trials)
    if exhausted:
        left = f"Only {counted(len(trials), 'untried setting')}" if trials else "No untried settings"
        say(f"{left} left. Widen the study, or allow replicates.")


def tell(
    name: StudyName,
    number: TrialNumber,
    values: Annotated[list[str], typer.Argument(metavar="[NAME=]VALUE", help="A result, or readings: '3.1; 3.4'.")],
    used: Annotated[list[str], typer.Option(metavar="NAME=VALUE", help="A setting that differed from the plan.")] = [],
    sd: Sd = [],
    note: Note = None,
    label: Label = None,
    measured_at: MeasuredAt = None,
    meta: Meta = [],
    as_json: AsJson = False,
) -> None:
    """Record a result."""
    study, definition = open_study(name)
    details = _details(definition, sd, note, label, measured_at, meta)
    details["parameters"] = read_settings(definition, used)
    print_trial(study.tell(number, read_values(definition, values, parse_readings), **details), definition, as_json)


def fail(name: StudyName, number: TrialNumber, reason: Reason = None, as_json: AsJson = False) -> None:
    """Record that a trial's settings cannot work, so that proposals stay away."""
    study, definition = open_study(name)
    print_trial(study.fail(number, reason), definition, as_json)


def abandon(name: StudyName, number: TrialNumber, reason: Reason = None, as_json: AsJson = False) -> None:
    """Record that a trial was never run."""
    study, definition = open_study(name)
    print_trial(study.abandon(number, reason), definition, as_json)


def add(
    name: StudyName,
    entries: Annotated[list[str], typer.Argument(metavar="NAME=VALUE", help="Every setting, and any results.")],
    status: Annotated[Status | None, typer.Option(help="Needed only for a failed or abandoned run.")] = None,
    sd: Sd = [],
    note: Note = None,
    label: Label = None,
    measured_at: MeasuredAt = None,
    meta: Meta = [],
    as_json: AsJson = False,
) -> None:
    """Add an experiment of the lab's own."""
    study, definition = open_study(name)
    settings, values = read_experiment(definition, entries)
    details = _details(definition, sd, note, label, measured_at, meta)
    added = study.add([{"parameters": settings, "values": values, "status": status, **details}])
    print_trial(added.trials[0], definition, as_json)
    warn(added.warnings)


def correct(
    name: StudyName,
    number: TrialNumber,
    reason: Why,
    entries: Annotated[list[str], typer.Argument(metavar="NAME=VALUE", help="The right results or settings.")] = [],
    status: Annotated[Status | None, typer.Option(help="The right status.")] = None,
    sd: Sd = [],
    note: Note = None,
    label: Label = None,
    measured_at: MeasuredAt = None,
    meta: Meta = [],
    as_json: AsJson = False,
) -> None:
    """Correct a trial. What it was stays in the history."""
    study, definition = open_study(name)
    details = _details(definition, sd, note, label, measured_at, meta)
    details["parameters"], values = read_experiment(definition, entries)
    print_trial(study.correct(number, reason=reason, values=values, status=status, **details), definition, as_json)


def exclude(
    name: StudyName,
    number: TrialNumber,
    reason: Why,
    undo: Annotated[bool, typer.Option("--undo", help="Let the model see it again.")] = False,
    as_json: AsJson = False,
) -> None:
    """Hide a trial from the model. It stays on record."""
    study, definition = open_study(name)
    print_trial(study.correct(number, reason=reason, excluded=not undo), definition, as_json)


def _details(
    study: StudyDefinition, sd: list[str], note: str | None, label: str | None, measured_at: str | None, meta: list[str]
) -> Details:
    """Only what was given, since a correction reads null as "remove"."""
    details: Details = {"sd": read_values(study, sd, parse_number), "metadata": read_metadata(meta)}
    if note is not None:
        details["note"] = note or None
    if label is not None:
        details["label"] = label or None
    if measured_at is not None:
        details["measured_at"] = measured_at or None
    return details
