"""The `probo` command."""

import sys


def main() -> None:
    # httpx loads a command line of its own, with click, rich and pygments, unless that module cannot be imported.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    from probo.cli.app import run

    run()
