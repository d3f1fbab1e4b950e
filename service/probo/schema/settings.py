"""Checking one set of settings against a study's definition."""

from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from math import fsum

from probo.schema.base import Setting, Settings
from probo.schema.parameters import Categorical, Discrete, Integer, Parameter
from probo.schema.problem import Fault
from probo.schema.study import StudyDefinition

# A recipe that misses a total by less than this share was rounded when it was written down.
_ROUNDING = 0.02


def _hint(name: str, known: Iterable[str]) -> str:
    names = {candidate.casefold(): candidate for candidate in known}
    if close := get_close_matches(name.casefold(), names, n=1):
        return f"did you mean {names[close[0]]!r}?"
    shown = list(names.values())
    return "use one of " + ", ".join(map(repr, shown[:20])) + (", …" if len(shown) > 20 else "")


def unknown_name(field: str, name: str, known: Iterable[str]) -> Fault:
    """For a key `name` of the mapping `field` that the study does not have."""
    return Fault(field=f"{field}.{name}", value=name, message=f"the study has no {name!r}; {_hint(name, known)}")


def checked_setting(parameter: Parameter, value: Setting) -> Setting:
    """The value in the parameter's own type. Raises ValueError with the cause and the remedy."""
    if isinstance(parameter, Categorical):
        choice = value if isinstance(value, str) else f"{value:.15g}"
        if choice not in parameter.choices:
            raise ValueError(
                f"{choice!r} is not among the choices; add it to the study, or {_hint(choice, parameter.choices)}"
            )
        return choice
    if isinstance(value, str):
        raise ValueError(f"{value!r} is text; give a number")
    if parameter.log and value <= 0:
        raise ValueError(f"{value:g} has no place on a log scale; give a number above 0, or set log to false")
    if isinstance(parameter, Integer):
        if value != int(value):
            raise ValueError(f"{value:g} is not a whole number; give one, or make the parameter continuous")
        return int(value)
    return float(value)


def checked_settings(
    definition: StudyDefinition, settings: Mapping[str, Setting], field: str, partial: bool = False
) -> tuple[Settings, list[Fault]]:
    """The settings in the study's order and types, and all that is wrong with them. Bounds are not checked."""
    names = [parameter.name for parameter in definition.parameters]
    faults = [unknown_name(field, name, names) for name in settings if name not in names]
    checked: Settings = {}
    for parameter in definition.parameters:
        name = parameter.name
        if name in settings:
            try:
                checked[name] = checked_setting(parameter, settings[name])
            except ValueError as error:
                faults.append(Fault(field=f"{field}.{name}", value=settings[name], message=str(error)))
        elif not partial:
            faults.append(Fault(field=f"{field}.{name}", message="is missing; give a value for every parameter"))
    return checked, faults


def outside_bounds(definition: StudyDefinition, settings: Settings) -> dict[str, str]:
    """By parameter, how checked settings miss its range or its list of values."""
    misses = {}
    for parameter in definition.parameters:
        value = settings.get(parameter.name)
        if isinstance(parameter, Categorical) or value is None or isinstance(value, str):
            continue
        if not parameter.low <= value <= parameter.high:
            misses[parameter.name] = f"{value:.15g} is outside {parameter.low:.15g} to {parameter.high:.15g}"
        elif isinstance(parameter, Discrete) and value not in parameter.values:
            misses[parameter.name] = f"{value:.15g} is not among the listed values"
    return misses


def outside_space(definition: StudyDefinition, settings: Settings) -> list[str]:
    """The bounds and constraints that checked, complete settings miss."""
    misses = [f"{name}: {miss}" for name, miss in outside_bounds(definition, settings).items()]
    for constraint in definition.constraints:
        terms = [weight * float(settings[name]) for name, weight in constraint.coefficients.items()]
        total = fsum(terms)
        slack = (_ROUNDING if constraint.min == constraint.max else 1e-9) * fsum(map(abs, terms))
        too_low = constraint.min is not None and total < constraint.min - slack
        if too_low or (constraint.max is not None and total > constraint.max + slack):
            misses.append(f"the total {total:.6g} misses {constraint}")
    return misses
