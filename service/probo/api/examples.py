"""Request bodies that /docs shows. Sent in this order, they make one working session."""

from typing import Any

from fastapi import Body

_SETTINGS = {"power": 1810, "time": 9320, "pressure": 1000, "gas": "Argon"}


def _body(**example: Any) -> Any:
    return Body(openapi_examples={"graphene": {"value": example}})


STUDY = _body(
    name="graphene",
    parameters=[
        {"name": "power", "type": "integer", "low": 10, "high": 5550, "unit": "mW"},
        {"name": "time", "type": "continuous", "low": 500, "high": 20000, "step": 10, "unit": "ms"},
        {"name": "pressure", "type": "discrete", "values": [0, 250, 500, 1000], "unit": "psi"},
        {"name": "gas", "type": "categorical", "choices": ["Air", "Argon", "Nitrogen"]},
    ],
    objectives=[{"name": "G/D ratio", "goal": "maximize"}],
    constraints=[{"coefficients": {"power": 1, "pressure": 2}, "max": 6000}],
    seed=7,
)
CHANGE = _body(constraints=[{"coefficients": {"power": 1}, "max": 4000}], reason="The film burns above 4 W")
ASK = _body(count=3, fixed={"gas": "Argon"})
TELL = _body(values={"G/D ratio": [3.0, 3.1, 3.3]}, parameters={"power": 1800}, note="Three Raman spots")
CLOSURE = _body(reason="The film burnt through")
CORRECTION = _body(values={"G/D ratio": 1.3}, reason="The digits were swapped")
NEW_TRIALS = _body(trials=[{"parameters": _SETTINGS, "values": {"G/D ratio": 2.4}, "label": "LIG-017"}])
POINTS = _body(points=[_SETTINGS])
TOKEN = _body(name="raman-1", role="write", studies=["graphene"])
