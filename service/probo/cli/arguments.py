"""The arguments that commands share, and how a typed NAME=VALUE is read."""

from collections.abc import Callable, Collection, Sequence
from typing import Annotated, TypeVar

import typer

from probo.client import Client, StudyClient
from probo.errors import InvalidInput
from probo.numerals import parse_number, parse_readings
from probo.schema.base import Settings
from probo.schema.parameters import Categorical
from probo.schema.settings import unknown_name
from probo.schema.study import Study, StudyDefinition
from probo.schema.trial import Status, Value

T = TypeVar("T")

StudyName = Annotated[str, typer.Argument(metavar="STUDY", help="The study's name.")]
TrialNumber = Annotated[int, typer.Argument(metavar="TRIAL", help="The trial's number.")]
AnyTrial = Annotated[int | None, typer.Argument(metavar="TRIAL", help="A trial's number, to see only that trial.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print JSON, for scripts.")]
Reason = Annotated[str | None, typer.Option(metavar="TEXT", help="Why, for the history.")]
OnlyStatus = Annotated[Status | None, typer.Option(help="Only trials with this status.")]


def open_study(name: str) -> tuple[StudyClient, Study]:
    """The study's calls, and the definition by which arguments are read and answers are shown."""
    study = Client().study(name)
    return study, study.info()


def typed(parse: Callable[[str], T], field: str, text: str) -> T:
    try:
        return parse(text)
    except ValueError as error:
        raise InvalidInput.at(field, text, str(error)) from None


def assignments(arguments: Sequence[str], names: Collection[str]) -> dict[str, str]:
    """The text given for each name. A name may hold `=` itself, and may be left out if there is only one."""
    texts: dict[str, str] = {}
    for argument in arguments:
        if argument.startswith("--"):
            raise InvalidInput(f"There is no option {argument}. See --help.")
        if matches := [name for name in names if argument.startswith(f"{name}=")]:
            name = max(matches, key=len)
        elif "=" in argument:
            fault = unknown_name("", argument.rpartition("=")[0], names)
            raise InvalidInput.at(argument, fault.value, fault.message)
        elif len(names) == 1:
            (name,) = names
        else:
            raise InvalidInput.at(argument, argument, f"write NAME=VALUE, with one of {', '.join(map(repr, names))}")
        if name in texts:
            # "3, 1" or "1 234" without quotes arrives as two arguments, and must not pass for two readings.
            raise InvalidInput.at(name, argument, "it is given twice; readings of one sample go in quotes: '3.1; 3.4'")
        texts[name] = argument.removeprefix(f"{name}=")
    return texts


def read_settings(study: StudyDefinition, arguments: Sequence[str]) -> Settings:
    return _settings(study, assignments(arguments, [parameter.name for parameter in study.parameters]))


def read_values(study: StudyDefinition, arguments: Sequence[str], parse: Callable[[str], T]) -> dict[str, T]:
    texts = assignments(arguments, [objective.name for objective in study.objectives])
    return {name: typed(parse, name, text) for name, text in texts.items()}


def read_experiment(study: StudyDefinition, arguments: Sequence[str]) -> tuple[Settings, dict[str, Value | None]]:
    """The settings and the results among the arguments. One bare value is a result, and `NAME=` is none."""
    objectives = [objective.name for objective in study.objectives]
    if len(arguments) == 1 and "=" not in arguments[0]:
        return {}, dict(read_values(study, arguments, parse_readings))
    texts = assignments(arguments, [parameter.name for parameter in study.parameters] + objectives)
    results = {name: texts.pop(name) for name in objectives if name in texts}
    values = {name: typed(parse_readings, name, text) if text else None for name, text in results.items()}
    return _settings(study, texts), values


def read_metadata(arguments: Sequence[str]) -> dict[str, str]:
    for argument in arguments:
        if "=" not in argument:
            raise InvalidInput.at("--meta", argument, f"write KEY=TEXT, not {argument!r}")
    return dict(argument.split("=", 1) for argument in arguments)


def _settings(study: StudyDefinition, texts: dict[str, str]) -> Settings:
    """A choice stays text even if it looks like a number, such as the batch 007."""
    choices = {parameter.name for parameter in study.parameters if isinstance(parameter, Categorical)}
    return {name: text if name in choices else typed(parse_number, name, text) for name, text in texts.items()}
