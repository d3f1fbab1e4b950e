"""The whole loop in seconds."""

from random import Random
from typing import Annotated

import typer

from probo import demo as simulated
from probo.cli.output import say
from probo.cli.results import best
from probo.client import Client, StudyClient
from probo.errors import Conflict
from probo.text import exact


def demo(
    experiments: Annotated[int, typer.Option(min=1, help="How many to simulate.")] = simulated.EXPERIMENTS,
) -> None:
    """Fill a new study from a simulated graphene process."""
    study = _new_study(Client())
    say(f"Study {study.name}: raising the {simulated.OBJECTIVE} of laser-induced graphene, with simulated results.", "")
    rng = Random(0)
    for _ in range(experiments):
        trial = study.ask()
        values = simulated.measure(trial.parameters, rng)
        study.tell(trial.number, values, note="simulated")
        settings = "".join(f"{name} {exact(value):10}" for name, value in trial.parameters.items())
        say(f"{trial.number:3}  ask: {settings}tell: {values[simulated.OBJECTIVE]:.2f}")
    say("")
    best(study.name)
    say("", f"Go on with `probo ask {study.name}`, `probo trials {study.name}` or `probo advice {study.name}`.")


def _new_study(client: Client) -> StudyClient:
    """Simulated results never go into a study that exists."""
    number = 1
    while True:
        try:
            return client.create_study(simulated.definition("demo" if number == 1 else f"demo-{number}"))
        except Conflict:
            number += 1
