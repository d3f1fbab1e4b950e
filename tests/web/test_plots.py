import pytest

from probo.schema.advice import Surface
from probo.schema.study import StudyDefinition
from probo.schema.trial import Trial
from probo.web import plots
from probo.web.chart import Scale, shade


def study(*objectives):
    parameters = [{"name": name, "type": "continuous", "low": 0, "high": 10} for name in "xy"]
    return StudyDefinition(name="s", parameters=parameters, objectives=objectives)


def trial(number, values, **fields):
    fields = {"status": "completed", "parameters": {"x": 1, "y": 1}} | fields
    return Trial(number=number, values=values, created_at=0, updated_at=0, **fields)


def steps_of_best(chart):
    """The trials at which the line of the best result passes through a dot."""
    corners = next(path for path in chart.paths if path.style == "best").steps[1:].split()
    points = {tuple(map(float, corner.split(","))) for corner in corners}
    return [dot.hint for dot in chart.dots if (dot.x, dot.y) in points]


@pytest.mark.parametrize(
    ("aim", "steps"),
    [
        ({"goal": "maximize"}, ["Trial 1: 3", "Trial 3: 6", "Trial 4: 9"]),
        ({"goal": "maximize", "max": 8}, ["Trial 1: 3", "Trial 3: 6"]),
        ({"goal": "minimize"}, ["Trial 1: 3", "Trial 2: 1"]),
        ({"goal": "match", "target": 5}, ["Trial 1: 3", "Trial 3: 6"]),
    ],
)
def test_the_best_so_far_follows_the_goal_and_skips_what_does_not_count(aim, steps):
    definition = study({"name": "a", **aim})
    trials = [trial(number, {"a": value}) for number, value in enumerate([3, 1, [5, 7], 9], 1)]
    trials += [trial(5, {"a": 99}, excluded=True), trial(6, {"a": -99}, status="failed")]
    assert steps_of_best(plots.progress(definition, trials, definition.objectives[0])) == steps


def test_the_map_puts_each_prediction_at_its_settings():
    definition = study({"name": "a", "goal": "maximize"})
    surface = Surface(x="x", y="y", x_settings=[0, 10], y_settings=[0, 10], mean={"a": [[0, 4], [1, 2]]}, sd={})
    beyond = trial(1, {"a": 1}, parameters={"x": 11, "y": 1})
    chart = plots.landscape(definition, [beyond], definition.objectives[0], surface, {"x": 10, "y": 0})
    assert next(cell for cell in chart.cells if cell.colour == shade(1))[:4] == (50, 50, 50, 50)
    assert [(dot.hint, dot.x, dot.y) for dot in chart.dots] == [("Recommended", 100, 100)]


@pytest.mark.parametrize(
    ("values", "options", "labels"),
    [
        ([8, 9.8], {}, ["8", "8.5", "9", "9.5"]),
        ([1, 3], {"whole": True}, ["1", "2", "3"]),
        ([1e-5, 0.1], {"log": True}, ["1e-5", "0.0001", "0.001", "0.01", "0.1"]),
        ([1e12, 3e12], {}, ["1e12", "1.5e12", "2e12", "2.5e12", "3e12"]),
    ],
)
def test_ticks_are_round_numbers(values, options, labels):
    assert [label for _, label in Scale("", values, margin=0, **options).ticks] == labels
