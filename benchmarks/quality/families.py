"""Families of simulated responses. Each draw has its own optimum, so no setting can be tuned to its place."""

import numpy as np

from benchmarks.quality.emulators import emulator
from benchmarks.quality.task import Task, categorical, continuous, random_points


def _cube(inputs: int) -> list[dict]:
    return [continuous(index) for index in range(inputs)]


def peaks(rng: np.random.Generator, inputs: int, count: int, width: float, idle: int = 0) -> Task:
    """Bells of unequal heights on flat ground, with `idle` further inputs that do nothing."""
    centres = rng.uniform(0.05, 0.95, (count, inputs + idle))
    widths = width * rng.lognormal(0, 0.35, (count, inputs))
    heights = np.linspace(1, 0.5, count)

    def response(x: np.ndarray) -> np.ndarray:
        offsets = (x[:, None, :inputs] - centres[:, :inputs]) / widths
        return (heights * np.exp(-0.5 * (offsets**2).sum(-1))).max(1)

    return Task(_cube(inputs + idle), response, hints=centres)


def waves(rng: np.random.Generator, inputs: int, length: float, skew: float = 0.0, choices: tuple = ()) -> Task:
    """A random smooth surface whose inputs matter unequally; `skew` stretches its good (+) or bad (−) tail."""
    frequencies = rng.standard_t(5, (inputs, 64)) / (length * rng.lognormal(0, 0.6, (inputs, 1)))
    shifts = [rng.normal(0, 0.6, (count, 64)) for count in choices]
    phases = rng.uniform(0, 2 * np.pi, 64)

    def response(x: np.ndarray) -> np.ndarray:
        angles = x[:, :inputs] @ frequencies + phases
        angles += sum(shift[x[:, inputs + i].astype(int)] for i, shift in enumerate(shifts))
        surface = np.cos(angles).sum(1) / np.sqrt(32)
        return np.expm1(skew * surface) / skew if skew else surface

    return Task(_cube(inputs) + [categorical(inputs + i, count) for i, count in enumerate(choices)], response)


def bowl(rng: np.random.Generator, inputs: int, reach: float) -> Task:
    """One tilted quadratic, whose top lies beyond some bounds when `reach` is above 0.5."""
    top = 0.5 + rng.uniform(-reach, reach, inputs)
    axes = (np.eye(inputs) + rng.normal(0, 0.5 / np.sqrt(inputs), (inputs, inputs))) * rng.lognormal(
        0, 0.7, (inputs, 1)
    )
    return Task(_cube(inputs), lambda x: -(((x - top) @ axes) ** 2).sum(1), hints=top.clip(0, 1))


def reaction(rng: np.random.Generator, inputs: int, choices: tuple = (), floor: float = 0.0) -> Task:
    """A yield as a product of one factor per input: rising, falling or peaked. Below `floor` it reads zero."""
    middles, widths = rng.uniform(0.1, 0.9, inputs), rng.uniform(0.12, 0.4, inputs)
    shapes, strengths = rng.choice([-1, 0, 1], inputs), rng.uniform(0.4, 1.15, inputs).clip(max=1)
    coupling = np.eye(inputs) + rng.normal(0, 0.15, (inputs, inputs))
    activities = [rng.beta(0.9, 1.1, count) for count in choices]

    def raw(x: np.ndarray) -> np.ndarray:
        z = ((x[:, :inputs] - middles) @ coupling) / widths
        factors = np.where(shapes == 0, np.exp(-0.5 * z**2), 0.5 + 0.5 * np.tanh(shapes * z))
        product = (1 - strengths + strengths * factors).prod(1)
        for i, activity in enumerate(activities):
            product = product * activity[x[:, inputs + i].astype(int)]
        return product

    parameters = _cube(inputs) + [categorical(inputs + i, count) for i, count in enumerate(choices)]
    threshold = np.quantile(raw(random_points(parameters, 2000, rng)), floor)
    return Task(parameters, lambda x: np.maximum(raw(x) - threshold, 0))


def tabled(rng: np.random.Generator, task: Task, rows: int, levels: int = 0) -> Task:
    """Trees fitted to noisy runs of `task`, as rugged as emulated lab data; `levels` makes the runs a grid."""
    points = random_points(task.parameters, rows, rng)
    if levels:
        smooth = [p["type"] == "continuous" for p in task.parameters]
        points[:, smooth] = np.floor(points[:, smooth] * levels) / (levels - 1)
    results = task.response(points)
    results = results * rng.lognormal(0, 0.15, rows) + 0.1 * results.std() * rng.standard_normal(rows)
    return Task(task.parameters, emulator(task.parameters, points, results, "trees"), hints=points)
