"""The command that shows who changed what, when and why."""

from collections.abc import Iterator

from probo import text
from probo.cli.arguments import AnyTrial, AsJson, StudyName
from probo.cli.output import print_json, table
from probo.cli.views import local_time
from probo.client import Client
from probo.schema.history import Event


def history(name: StudyName, number: AnyTrial = None, as_json: AsJson = False) -> None:
    """Show who changed what, when and why."""
    events = Client().study(name).history(number)
    if as_json:
        print_json(events)
    else:
        table(["when", "by", "action", "trial", "change", "reason"], (row for event in events for row in _rows(event)))


def _rows(event: Event) -> Iterator[list[str]]:
    """A row for each thing that the event changed."""
    changes = [
        f"{what}: {old} → {new or 'removed'}" if old else f"{what}: {new}" for what, old, new in text.differences(event)
    ]
    first, *others = changes or [""]
    yield [local_time(event.at), event.by, event.action, text.exact(event.trial), first, event.reason or ""]
    yield from (["", "", "", "", change, ""] for change in others)
