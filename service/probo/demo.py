"""A simulated laser process for graphene, so that a newcomer can see the whole loop. It is no model of real data."""

from math import exp, log
from random import Random

from probo.schema.base import Settings
from probo.schema.parameters import Categorical, Continuous, Discrete, Integer
from probo.schema.study import Objective, StudyDefinition

OBJECTIVE = "G/D ratio"
EXPERIMENTS = 20

_GAS_QUALITY = {"Air": 0.45, "Argon": 1.0, "Nitrogen": 0.75}
_NOISE = 0.12


def definition(name: str = "demo") -> StudyDefinition:
    return StudyDefinition(
        name=name,
        description="Laser-induced graphene. The results are simulated.",
        parameters=[
            Integer(name="power", low=100, high=5500, step=10, unit="mW"),
            Continuous(name="time", low=0.5, high=20, step=0.1, unit="s"),
            Discrete(name="pressure", values=[0, 250, 500, 750, 1000], unit="psi"),
            Categorical(name="gas", choices=list(_GAS_QUALITY)),
        ],
        objectives=[Objective(name=OBJECTIVE, goal="maximize")],
    )


def measure(settings: Settings, rng: Random) -> dict[str, float]:
    """The values of one simulated experiment. The response peaks at 5, near 2,200 mW, 8 s and 750 psi of argon."""
    power, time, pressure = (float(settings[name]) for name in ("power", "time", "pressure"))
    # Too small a dose leaves the film unchanged, and too large a one burns it.
    dose = _bell(log(power / 2200 * (time / 8) ** 0.35), width=0.55)
    annealing = 0.55 + 0.45 * _bell(time - 8, width=5)
    shielding = _GAS_QUALITY[str(settings["gas"])] * (0.6 + 0.4 * _bell(pressure - 750, width=400))
    return {OBJECTIVE: round(rng.gauss(0.6 + 4.4 * dose * annealing * shielding, _NOISE), 2)}


def _bell(distance: float, width: float) -> float:
    return exp(-0.5 * (distance / width) ** 2)
