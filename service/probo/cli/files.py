"""The commands that move spreadsheets and whole studies in and out."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from probo.cli.arguments import AsJson, OnlyStatus, StudyName
from probo.cli.definition_file import print_definition
from probo.cli.output import fields, print_json, say, warn
from probo.cli.views import print_study, print_trials
from probo.client import Client
from probo.numerals import DecimalMark
from probo.text import counted

Table = Annotated[typer.FileBinaryRead, typer.Argument(metavar="FILE", help="A CSV or xlsx file; - reads stdin.")]
Decimal = Annotated[DecimalMark | None, typer.Option(help="The decimal mark, if the file leaves it open.")]
Dates = Annotated[Literal["dmy", "mdy"] | None, typer.Option(help="The order in dates, if the file leaves it open.")]
Sheet = Annotated[str | None, typer.Option(help="The workbook's sheet to read.")]
Encoding = Annotated[str | None, typer.Option(help="A CSV file's encoding, such as cp1251, if it is misread.")]


def import_(
    name: StudyName,
    file: Table,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show what would happen, and store nothing.")] = False,
    decimal: Decimal = None,
    dates: Dates = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Import a spreadsheet, whole or not at all. Rows imported before are skipped."""
    study = Client().study(name)
    report = study.import_file(
        file.read(), dry_run=dry_run, decimal=decimal, dates=dates, sheet=sheet, encoding=encoding
    )
    if as_json:
        print_json(report)
        return
    say("Columns", bold=True)
    fields(report.columns.items())
    if dry_run and report.preview:
        say("", f"The first {counted(len(report.preview), 'trial')}", bold=True)
        print_trials(study.info(), report.preview)
    counts = f"{counted(report.added, 'trial')} added, {report.updated:,} updated, {report.skipped:,} skipped."
    say("", f"Dry run, nothing is stored: {counts}" if dry_run else counts)
    warn(report.warnings)


def export(
    name: StudyName,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="Its ending is the format: .csv, .xlsx or .json.")],
    status: OnlyStatus = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace the file if it exists.")] = False,
) -> None:
    """Write the trials as a spreadsheet, or the whole study as JSON."""
    Client().study(name).export(file, status=status, overwrite=overwrite)
    say(f"Wrote {file}.")


def restore(
    file: Annotated[typer.FileBinaryRead, typer.Argument(metavar="FILE", help="A JSON export; - reads stdin.")],
    name: Annotated[str | None, typer.Option(help="A name other than the one in the file.")] = None,
    as_json: AsJson = False,
) -> None:
    """Make a study, with its trials and history, from a JSON export."""
    print_study(Client().restore(file.read(), name=name).info(), as_json)


def draft(
    file: Table,
    name: Annotated[str | None, typer.Option(help="The study's name.")] = None,
    objective: Annotated[
        list[str], typer.Option(metavar="COLUMN", help="A column of results. Repeat it for each.")
    ] = [],
    decimal: Decimal = None,
    dates: Dates = None,
    sheet: Sheet = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Draft a definition from a spreadsheet, as TOML to check and then `create`."""
    drafted = Client().draft(
        file.read(), name=name, objectives=objective, decimal=decimal, dates=dates, sheet=sheet, encoding=encoding
    )
    if as_json:
        print_json(drafted.definition)
    else:
        print_definition(drafted.definition)
    warn(drafted.notes)
