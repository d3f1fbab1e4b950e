"""A trial as a form, and what was changed on it. Telling, adding and correcting share these fields."""

from collections.abc import Callable
from typing import Any

from probo.numerals import parse_readings
from probo.schema.parameters import Categorical
from probo.schema.study import StudyDefinition
from probo.schema.trial import Trial, Value, mean_reading
from probo.web.form import Form, Values, number

_DETAILS = ("label", "measured_at", "note")
_ENOUGH_RESULTS = 5

Interval = tuple[float, float]


def trial_form(trial: Trial) -> Form:
    values: Values = trial.model_dump(include={*_DETAILS, "status", "excluded"})
    for group in ("parameters", "values", "sd"):
        values |= {f"{group}.{name}": value for name, value in getattr(trial, group).items()}
    return Form(values)


def _changes(form: Form, group: str, parsers: dict[str, Callable[[str], Any]], required: bool) -> dict[str, Any]:
    fields = {name: f"{group}.{name}" for name in parsers}
    return {
        name: (form.require if required else form.read)(field, parsers[name])
        for name, field in fields.items()
        if field in form.typed and form.touched(field)
    }


def changed_settings(form: Form, study: StudyDefinition, group: str = "parameters") -> dict[str, Any]:
    return _changes(
        form, group, {p.name: str if isinstance(p, Categorical) else number for p in study.parameters}, True
    )


def changed_fields(form: Form, study: StudyDefinition) -> dict[str, Any]:
    """Only what was touched, so that the rest stays as it is stored, also if a colleague changed it meanwhile."""
    objectives = [objective.name for objective in study.objectives]
    return {
        "parameters": changed_settings(form, study),
        "values": _changes(form, "values", dict.fromkeys(objectives, parse_readings), False),
        "sd": _changes(form, "sd", dict.fromkeys(objectives, number), False),
        **{name: form.read(name) for name in _DETAILS if name in form.typed and form.touched(name)},
    }


def surprises(trial: Trial, values: dict[str, Value], record: Callable[[], list[Trial]]) -> dict[str, Interval]:
    """For each value that may be a typo, the range that it is far from. No model is fitted, so a tell never waits."""
    found = {}
    for name, value in values.items():
        if predicted := (trial.prediction or {}).get(name):
            (low, high), widths = predicted.interval, 0.5
        else:
            seen = {mean_reading(t.values[name]) for t in record() if name in t.values and not t.excluded}
            if len(seen) < _ENOUGH_RESULTS:
                continue
            low, high, widths = min(seen), max(seen), 2
        if not low - widths * (high - low) <= mean_reading(value) <= high + widths * (high - low):
            found[name] = low, high
    return found
