"""Giving each column of a table its role."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from openpyxl.utils import get_column_letter

from probo.errors import InvalidInput
from probo.schema.problem import Fault
from probo.sheets.cells import text_of
from probo.sheets.headers import METADATA_PREFIX, Claim, Fit, Role, Vocabulary
from probo.sheets.table import Table
from probo.sheets.units import same_unit


@dataclass
class Column:
    index: int
    kind: str
    name: str
    """Of the parameter or objective; for any other kind, its key among the metadata."""
    unit: str | None = None

    def __str__(self) -> str:
        return f"{self.kind} {self.name}" if self.kind in ("parameter", "objective", "sd") else self.kind


def name_columns(table: Table) -> None:
    """Give a header to each column that lacks one, and tell equal headers apart."""
    seen: set[str] = set()
    for index, header in enumerate(table.headers):
        letter = f"column {get_column_letter(index + 1)}"
        table.headers[index] = f"{header} ({letter})" if header in seen else header or letter
        seen.add(table.headers[index])


def assign_columns(table: Table, vocabulary: Vocabulary) -> list[Column]:
    """One for each column of the table. Raises InvalidInput if the header leaves a doubt."""
    claims = [vocabulary.claims(header) for header in table.headers]
    name_columns(table)
    won = _winners(claims)
    columns, faults = [], []
    for index, header in enumerate(table.headers):
        key = header.removeprefix(METADATA_PREFIX).strip() or header
        if claim := won.get(index):
            unit = vocabulary.units.get(claim.role.name)
            columns.append(Column(index, claim.role.kind, claim.role.name or key, unit))
            fault = claim.unit and state_unit(table, columns[-1], claim.unit)
        else:
            columns.append(Column(index, "metadata", key))
            fault = _lost_claim(table, index, min(claims[index], default=None), won)
        if fault:
            faults.append(Fault(field=f'column "{header}"', value=header, message=fault))
    results = {column.name: column.unit for column in columns if column.kind == "objective"}
    for column in columns:
        if (
            column.kind == "sd"
            and column.unit
            and not same_unit(column.unit, results.get(column.name, column.unit) or "")
        ):
            message = f"is in {column.unit}, and {column.name!r} is not; give it in the unit of the result"
            faults.append(Fault(field=f'column "{table.headers[column.index]}"', message=message))
    if faults:
        raise InvalidInput.of(faults)
    for name, count in Counter(column.name for column in columns if column.kind == "objective").items():
        if count > 1:
            table.warnings.append(f"{count} columns were read as readings of {name!r} on one sample")
    return columns


def state_unit(table: Table, column: Column, given: str) -> str | None:
    """Take note that the table gives a column this unit. Returns what is wrong with that."""
    if column.unit is None:
        column.unit = given
        header = table.headers[column.index]
        table.warnings.append(f"column {header!r} gives {column.name!r} in {given!r}, and the study states no unit")
    elif not same_unit(given, column.unit):
        return f"is in {given}, but the study has {column.name!r} in {column.unit}; convert the column"
    return None


def _winners(claims: list[list[Claim]]) -> dict[int, Claim]:
    """By column. The best claims go first, and a column that fits two roles equally well gets neither."""
    rounds: dict[tuple[Fit, int], list[tuple[int, Claim]]] = defaultdict(list)
    for index, own in enumerate(claims):
        for claim in own:
            rounds[claim.fit, 0 if claim.fit == Fit.READING else claim.order].append((index, claim))
    won: dict[int, Claim] = {}
    taken: set[Role] = set()
    for (fit, _), entries in sorted(rounds.items()):
        open_ = {(index, claim.role): claim for index, claim in entries if index not in won and claim.role not in taken}
        by_column = Counter(index for index, _ in open_)
        by_role = Counter(role for _, role in open_)
        for (index, role), claim in open_.items():
            if by_column[index] == 1 and (by_role[role] > 1 if fit == Fit.READING else role not in taken):
                won[index] = claim
                taken.add(role)
    return won


def _lost_claim(table: Table, index: int, claim: Claim | None, won: dict[int, Claim]) -> str | None:
    """What is wrong with a column that looks like one whose role another has."""
    if claim is None or claim.fit == Fit.DETAIL or not any(map(text_of, table.column(index))):
        return None
    for other, winner in won.items():
        if winner.role == claim.role and table.column(other) != table.column(index):
            if claim.fit <= max(winner.fit, Fit.SAME):
                return f"could be {claim.role.name!r}, and so could {table.headers[other]!r}; rename or remove one"
            kept, read = table.headers[index], table.headers[other]
            table.warnings.append(f"column {kept!r} is kept as metadata, and {read!r} was read as {claim.role.name!r}")
    return None
