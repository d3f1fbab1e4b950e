"""The `probo` command."""

import gc
import sys


def main() -> None:
    """Imports are most of a command's time, and the two measures here save a third of it."""
    # httpx loads a command line of its own, with click, rich and pygments, unless that module cannot be imported.
    sys.modules["httpx._main"] = None  # type: ignore[assignment]
    # Imports make many objects and no garbage.
    gc.disable()
    from probo.cli.app import run

    gc.freeze()
    gc.enable()
    run(sys.argv[1:])
