"""The commands that read a study's results."""

import shutil
import textwrap
from typing import Annotated

import typer

from probo.cli.arguments import AsJson, OnlyStatus, StudyName, open_study, read_settings, typed
from probo.cli.output import harmless, print_json, say
from probo.cli.views import print_settings, print_trials
from probo.client import Client
from probo.numerals import parse_number
from probo.text import counted


def trials(name: StudyName, status: OnlyStatus = None, as_json: AsJson = False) -> None:
    """List a study's trials."""
    study, definition = open_study(name)
    found = study.trials(status)
    if as_json:
        print_json(found)
    elif found:
        print_trials(definition, found)
    else:
        say(f"No {status} trials." if status else f"No trials yet. Get one with `probo ask {name}`.")


def best(name: StudyName, as_json: AsJson = False) -> None:
    """Show the best reading and the settings that the model recommends."""
    study, definition = open_study(name)
    answer = study.best()
    if as_json:
        print_json(answer)
        return
    if len(answer.pareto) > 1 and len(definition.objectives) > 1:
        say(f"The {counted(len(answer.pareto), 'trial')} that no other beats on every objective", bold=True)
        print_trials(definition, answer.pareto)
    elif answer.observed:
        say("Best reading", bold=True)
        print_trials(definition, [answer.observed])
    else:
        say("No result is within the limits yet." if definition.counts.completed else "No results yet.")
    if recommended := answer.recommended:
        tried = f"those of trial {recommended.trial}" if recommended.trial else "not tried yet"
        say("", f"Recommended settings ({tried})", bold=True)
        print_settings(definition, recommended.parameters, recommended.prediction)
    else:
        say("", "The model needs more results before it can recommend settings.")


def predict(
    name: StudyName,
    settings: Annotated[list[str], typer.Argument(metavar="NAME=VALUE", help="A value for every parameter.")],
    as_json: AsJson = False,
) -> None:
    """Predict the result at some settings."""
    study, definition = open_study(name)
    point = read_settings(definition, settings)
    (predictions,) = study.predict([point])
    if as_json:
        print_json(predictions)
    elif predictions:
        print_settings(definition, point, predictions)
    else:
        say("The model needs more results before it can predict.")


def advice(
    name: StudyName,
    margin: Annotated[str | None, typer.Option(metavar="NUMBER", help="The smallest gain worth going on for.")] = None,
    objective: Annotated[str | None, typer.Option(help="The objective that the margin is for.")] = None,
    as_json: AsJson = False,
) -> None:
    """Say how robust the recommendation is, whether to go on, and what matters."""
    answer = Client().study(name).advice(typed(parse_number, "--margin", margin) if margin else None, objective)
    if as_json:
        print_json(answer)
        return
    width = min(shutil.get_terminal_size().columns, 100)
    lines = [line for paragraph in answer.summary for line in ("", *textwrap.wrap(harmless(paragraph), width))]
    say(*lines[1:])
