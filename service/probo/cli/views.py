"""Studies, trials and predictions as text."""

from collections.abc import Sequence
from datetime import datetime

from probo.cli.output import fields, print_json, say, table
from probo.schema.base import Settings
from probo.schema.parameters import Categorical, Discrete, Parameter
from probo.schema.prediction import Prediction, Predictions
from probo.schema.study import Study, StudyDefinition
from probo.schema.trial import Trial, mean_reading
from probo.text import about, aim, brief, counted, exact, titled


def local_time(moment: datetime) -> str:
    return f"{moment.astimezone():%Y-%m-%d %H:%M}"


def print_study(study: Study, as_json: bool) -> None:
    if as_json:
        print_json(study)
        return
    say(f"Study {study.name}{' (archived)' if study.archived else ''}", bold=True)
    if study.description:
        say(*study.description.splitlines())
    say("", "Parameters")
    fields((titled(parameter), _span(parameter)) for parameter in study.parameters)
    say("", "Objectives", *(f"  {aim(objective)}" for objective in study.objectives))
    if study.constraints:
        say("", "Constraints", *(f"  {constraint}" for constraint in study.constraints))
    say("", "Campaign")
    fields(
        [
            ("trials", ", ".join(f"{count:,} {status}" for status, count in study.counts if count) or "none yet"),
            ("candidates", f"{len(study.candidates):,}" if study.candidates else None),
            ("replicates", "may be proposed" if study.replicates else None),
            ("strategy", ", ".join(f"{name} {exact(value)}" for name, value in study.strategy if value is not None)),
            ("seed", str(study.seed)),
        ]
    )


def print_trial(trial: Trial, study: StudyDefinition, as_json: bool = False) -> None:
    if as_json:
        print_json(trial)
        return
    say(f"Trial {trial.number} of {study.name}: {_status(trial)}", bold=True)
    results = [(titled(objective), _result(trial, objective.name)) for objective in study.objectives]
    details = [(name, getattr(trial, name)) for name in ("label", "measured_at", "station", "note", "reason")]
    metadata = [(key, str(value)) for key, value in trial.metadata.items() if value is not None]
    fields([*_recipe(study, trial.parameters, trial.proposed or {}), *results, *details, *metadata])
    _print_predictions(study, trial.prediction)
    if trial.explanation and trial.status == "pending":
        say(trial.explanation.summary)


def print_settings(study: StudyDefinition, settings: Settings, predictions: Predictions | None) -> None:
    fields(_recipe(study, settings, {}))
    _print_predictions(study, predictions)


def print_trials(study: StudyDefinition, trials: Sequence[Trial]) -> None:
    def row(trial: Trial) -> list[str]:
        cells = [str(trial.number), _status(trial), trial.label or ""]
        cells += [exact(trial.parameters.get(parameter.name)) for parameter in study.parameters]
        for objective in study.objectives:
            value, prediction = trial.values.get(objective.name), (trial.prediction or {}).get(objective.name)
            cells.append("" if value is None else brief(mean_reading(value)))
            cells.append(_estimate(prediction) if prediction and trial.status == "pending" else "")
        return [*cells, "; ".join(filter(None, (trial.reason, trial.note)))]

    outcomes = [title for objective in study.objectives for title in (titled(objective), f"predicted {objective.name}")]
    table(["trial", "status", "label", *map(titled, study.parameters), *outcomes, "note"], map(row, trials))


def _span(parameter: Parameter) -> str:
    if isinstance(parameter, Categorical):
        return " | ".join(parameter.choices)
    if isinstance(parameter, Discrete):
        text = " | ".join(map(exact, parameter.values))
    else:
        text = f"{exact(parameter.low)} to {exact(parameter.high)}"
        text += f" in steps of {exact(parameter.step)}" if parameter.step else ""
    return f"{text}, on a log scale" if parameter.log else text


def _status(trial: Trial) -> str:
    return f"{trial.status}, excluded" if trial.excluded else trial.status


def _recipe(study: StudyDefinition, used: Settings, proposed: Settings) -> list[tuple[str, str]]:
    lines = []
    for parameter in study.parameters:
        value = used.get(parameter.name)
        planned = proposed.get(parameter.name, value)
        lines.append((titled(parameter), exact(value) + (f" (proposed: {exact(planned)})" if planned != value else "")))
    return lines


def _result(trial: Trial, name: str) -> str:
    value = trial.values.get(name)
    text = exact(value)
    if isinstance(value, list):
        text = f"{brief(mean_reading(value))} from {counted(len(value), 'reading')}: {text}"
    return f"{text} (sd {exact(trial.sd[name])})" if name in trial.sd else text


def _estimate(prediction: Prediction) -> str:
    mean, low, high = (about(value, prediction.interval) for value in (prediction.mean, *prediction.interval))
    return f"{mean} ({low} to {high})"


def _print_predictions(study: StudyDefinition, predictions: Predictions | None) -> None:
    for objective in study.objectives:
        if prediction := (predictions or {}).get(objective.name):
            means = prediction.lower_mean, prediction.upper_mean
            say(
                f"Predicted {titled(objective)}, with its 95 % interval: {_estimate(prediction)}",
                f"Lowest and highest mean over the priors: {about(means[0], means)} and {about(means[1], means)}",
            )
