"""The `probo` command."""

import typer

app = typer.Typer(no_args_is_help=True, help="Ask/tell optimisation of lab experiments.")


@app.callback()
def _options() -> None:
    pass


def main() -> None:
    app()
