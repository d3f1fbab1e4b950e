"""Values as the page and the command line show them."""

from collections.abc import Iterator
from math import floor, log10

from probo.schema.history import Event
from probo.schema.parameters import Parameter
from probo.schema.study import Objective


def exact(value: object) -> str:
    """The text that reads back as this very value."""
    match value:
        case None | False:
            return ""
        case True:
            return "yes"
        case float():
            return repr(value).removesuffix(".0").replace("e-0", "e-")
        case [str(), *_] if isinstance(value, list):
            return "\n".join(value)
        case list():
            return "; ".join(map(exact, value))
        case _:
            return str(value)


def brief(value: float | str) -> str:
    """A setting or a result for a table, without the last digits of a computed number."""
    return exact(float(f"{value:.7g}") if isinstance(value, float) else value)


def about(value: float, interval: tuple[float, float]) -> str:
    """An estimate, to the digits that the width of its interval can bear."""
    width = interval[1] - interval[0]
    return exact(round(value, 1 - floor(log10(width / 2))) + 0.0) if width > 0 else brief(value)


def titled(quantity: Parameter | Objective) -> str:
    return f"{quantity.name} ({quantity.unit})" if quantity.unit else quantity.name


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def aim(objective: Objective) -> str:
    """Such as "Maximise yield (%), at least 20"."""
    verb = {"maximize": "Maximise", "minimize": "Minimise", "match": "Bring", "monitor": "Monitor"}[objective.goal]
    ends = ((" to", objective.target), (", at least", objective.min), (", at most", objective.max))
    return f"{verb} {titled(objective)}" + "".join(f"{words} {exact(end)}" for words, end in ends if end is not None)


def _leaves(value: object, path: tuple[str, ...] = ()) -> Iterator[tuple[str, str]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, (*path, key))
    elif path == ("candidates",) and isinstance(value, list):
        yield "candidates", counted(len(value), "setting")
    elif isinstance(value, list) and all(isinstance(item, dict) for item in value):
        for index, item in enumerate(value, 1):
            yield from _leaves(item, (*path, str(item.get("name", index))))
    else:
        yield " › ".join(path), "no" if value is False else exact(value).replace("\n", ", ")


def differences(event: Event) -> list[tuple[str, str, str]]:
    """What an event changed, each with its text before and after."""
    before, after = dict(_leaves(event.before)), dict(_leaves(event.after))
    changes = [(what, before.get(what, ""), after.get(what, "")) for what in before | after]
    return [change for change in changes if change[1] != change[2]]
