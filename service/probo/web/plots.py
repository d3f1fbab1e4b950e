"""The plots of a study, from its trials and its advice."""

from collections.abc import Collection, Sequence
from itertools import combinations, islice, pairwise
from math import inf

from probo.schema.advice import Effects, Slice, Surface, Trust
from probo.schema.base import Setting, Settings
from probo.schema.parameters import Categorical, Parameter
from probo.schema.prediction import Prediction
from probo.schema.study import Objective, StudyDefinition
from probo.schema.trial import Trial, mean_reading
from probo.text import about, brief, titled
from probo.web.chart import Cell, Chart, Point, Scale, Slots, shade

_MOST_ROWS = 15
_MOST_FRONTS = 6


def _results(trials: Sequence[Trial], objective: Objective) -> dict[int, float]:
    return {
        trial.number: mean_reading(trial.values[objective.name])
        for trial in trials
        if objective.name in trial.values and trial.status in ("completed", "pending") and not trial.excluded
    }


def _loss(objective: Objective, value: float) -> float:
    if objective.target is not None:
        return abs(value - objective.target)
    return -value if objective.goal == "maximize" else value


def _outside_limits(study: StudyDefinition, trials: Sequence[Trial]) -> set[int]:
    return {
        number
        for objective in study.objectives
        for number, value in _results(trials, objective).items()
        if (objective.min is not None and value < objective.min)
        or (objective.max is not None and value > objective.max)
    }


def progress(study: StudyDefinition, trials: Sequence[Trial], objective: Objective) -> Chart:
    results, outside = _results(trials, objective), _outside_limits(study, trials)
    aims = [value for value in (objective.target, objective.min, objective.max) if value is not None]
    last = max(results, default=1)
    order = Scale("Trial", [1, last], whole=True, margin=0.02)
    chart = Chart(f"{objective.name} by trial", order, Scale(titled(objective), [*results.values(), *aims]))
    for value in aims:
        chart.line("guide", "Target or limit", [(order.low, value), (order.high, value)])
    steps: list[Point] = []
    least = inf
    for number, value in results.items():
        style, label = ("aside", "Outside a limit") if number in outside else ("result", "Result")
        chart.dot(style, label, (number, value), f"Trial {number}: {brief(value)}")
        if objective.optimised and number not in outside and _loss(objective, value) < least:
            least = _loss(objective, value)
            steps[-1:] = [*((number, best) for _, best in steps[-1:]), (number, value), (last, value)]
    chart.line("best", "Best so far", steps)
    return chart


def fronts(study: StudyDefinition, trials: Sequence[Trial], pareto: Collection[int]) -> list[Chart]:
    """The Pareto set, as each pair of optimised objectives sees it."""
    charts, outside = [], _outside_limits(study, trials)
    for across, up in islice(combinations((o for o in study.objectives if o.optimised), 2), _MOST_FRONTS):
        xs, ys = _results(trials, across), _results(trials, up)
        chart = Chart("Pareto front", Scale(titled(across), xs.values()), Scale(titled(up), ys.values()))
        for number in sorted(xs.keys() & ys.keys(), key=lambda number: number in pareto):
            if number in pareto:
                style, label = "marked", "No other trial is better in every objective"
            else:
                style, label = ("aside", "Outside a limit") if number in outside else ("result", "Other results")
            x, y = xs[number], ys[number]
            chart.dot(style, label, (x, y), f"Trial {number}: {brief(x)}, {brief(y)}")
        charts.append(chart)
    return charts


def accuracy(objective: Objective, trust: Trust) -> Chart:
    values = [value for point in trust.points for value in (point.measured, point.predicted)]
    title = titled(objective)
    chart = Chart("Predicted against measured", Scale(f"Measured {title}", values), Scale(f"Predicted {title}", values))
    chart.line("guide", "Perfect prediction", [(end, end) for end in (min(values), max(values))])
    suspects = {suspect.trial for suspect in trust.suspects}
    for point in trust.points:
        style, label = (
            ("marked", "Possible typo") if point.trial in suspects else ("result", "Predicted from the others")
        )
        chart.dot(style, label, (point.measured, point.predicted), f"Trial {point.trial}: {brief(point.measured)}")
    return chart


def importance(objective: Objective, effects: Effects) -> Chart:
    shares = dict(islice(effects.importance.items(), _MOST_ROWS))
    chart = Chart(
        "Importance",
        Scale(f"Share of the variation in {objective.name} (%)", [0, 100], margin=0),
        Slots("Parameter", list(reversed(shares))),
    )
    for name, share in shares.items():
        chart.bar("bar", "", name, (0, 100 * share), thickness=0.55)
    return chart


def _uncertainty(prediction: Prediction) -> tuple[float, float]:
    return prediction.mean - 1.96 * prediction.sd, prediction.mean + 1.96 * prediction.sd


def _imprecision(prediction: Prediction) -> tuple[float, float]:
    return prediction.lower_mean, prediction.upper_mean


_BANDS = (("uncertainty", "Uncertainty (95 %)", _uncertainty), ("imprecision", "Prior imprecision", _imprecision))


def slices(study: StudyDefinition, objective: Objective, effects: Effects, recommended: Settings) -> list[Chart]:
    """One for each parameter, all on the same scale, so that a flat one is seen to be flat."""
    predictions = [prediction for cut in effects.slices.values() for prediction in cut.predictions]
    response = Scale(titled(objective), [end for p in predictions for end in (*_uncertainty(p), *_imprecision(p))])
    return [
        _choice_slice(p, objective, effects.slices[p.name], response)
        if isinstance(p, Categorical)
        else _number_slice(p, effects.slices[p.name], response, recommended[p.name])
        for p in study.parameters
        if effects.slices[p.name].settings
    ]


def _number_slice(parameter: Parameter, cut: Slice, response: Scale, recommended: Setting) -> Chart:
    chart = Chart(parameter.name, _axis(parameter, cut.settings), response)
    for style, label, ends in _BANDS:
        chart.band(style, label, cut.settings, [ends(p) for p in cut.predictions])
    chart.line("mean", "Mean", [(x, p.mean) for x, p in zip(cut.settings, cut.predictions, strict=True)])
    chart.line("guide", "Recommended", [(recommended, response.low), (recommended, response.high)])
    return chart


def _choice_slice(parameter: Categorical, objective: Objective, cut: Slice, response: Scale) -> Chart:
    ranked = sorted(zip(cut.settings, cut.predictions, strict=True), key=lambda row: _loss(objective, row[1].mean))
    rows = dict(ranked[:_MOST_ROWS])
    title = titled(parameter) + (f", best {len(rows)} of {len(ranked)}" if len(rows) < len(ranked) else "")
    chart = Chart(parameter.name, response, Slots(title, list(reversed(rows))))
    for choice, prediction in rows.items():
        for (style, label, ends), thickness in zip(_BANDS, (0.6, 0.3), strict=True):
            chart.bar(style, label, choice, ends(prediction), thickness)
        chart.dot("result", "Mean", (prediction.mean, choice), f"{choice}: {prediction.mean:.4g}")
    return chart


def _axis(parameter: Parameter, settings: Sequence[Setting]) -> Scale | Slots:
    if isinstance(parameter, Categorical):
        return Slots(titled(parameter), settings)
    values = [float(setting) for setting in settings]
    return Scale(titled(parameter), values, log=parameter.log, whole=parameter.type == "integer", margin=0)


def _edges(axis: Scale | Slots, settings: Sequence[Setting]) -> list[tuple[float, float]]:
    """Each setting owns the stretch of the axis that is nearest to it."""
    middles = [round((a + b) / 2, 2) for a, b in pairwise(map(axis.place, settings))]
    return list(pairwise([0, *middles, 100]))


def landscape(
    study: StudyDefinition, trials: Sequence[Trial], objective: Objective, surface: Surface, recommended: Settings
) -> Chart:
    parameters = {parameter.name: parameter for parameter in study.parameters}
    x, y = _axis(parameters[surface.x], surface.x_settings), _axis(parameters[surface.y], surface.y_settings)
    chart = Chart(f"Predicted {titled(objective)}", x, y)
    means = surface.mean[objective.name]
    low, high = min(map(min, means)), max(map(max, means))
    columns = _edges(x, surface.x_settings)
    for row, (bottom, top) in zip(means, _edges(y, surface.y_settings), strict=True):
        for mean, (left, right) in zip(row, columns, strict=True):
            chart.cells.append(
                Cell(left, 100 - top, right - left, top - bottom, shade((mean - low) / (high - low or 1)))
            )
    chart.shades = [(shade(n / 4), about(low + (high - low) * n / 4, (low, high))) for n in range(5)]
    measured = _results(trials, objective)
    for trial in trials:
        point = (trial.parameters[surface.x], trial.parameters[surface.y])
        if trial.number in measured and x.holds(point[0]) and y.holds(point[1]):
            chart.dot("tried", "Tried", point, f"Trial {trial.number}: {brief(measured[trial.number])}")
    point = (recommended[surface.x], recommended[surface.y])
    if x.holds(point[0]) and y.holds(point[1]):
        chart.dot("marked", "Recommended", point, "Recommended")
    return chart
