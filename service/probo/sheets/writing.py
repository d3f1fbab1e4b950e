"""Trials as a CSV file or a workbook, in which text stays text."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from typing import Any

from xlsxwriter import Workbook

from probo.errors import TooLarge
from probo.schema.parameters import Categorical
from probo.schema.study import StudyDefinition
from probo.schema.trial import Trial
from probo.sheets.cells import guarded
from probo.sheets.records import Layout, flat_row, layout

_SAFE_UNIT = re.compile(r'[^";\\\x00-\x1f]{1,30}')
_MAX_CELL_LENGTH = 32_767


def _lines(study: str, columns: Layout, trials: Sequence[Trial]) -> Iterator[list[Any]]:
    for trial in trials:
        yield [_joined(cell) if isinstance(cell, list) else cell for cell in flat_row(study, columns, trial)]


def _joined(readings: list[float]) -> str | float:
    # In a workbook this is text, and no delimiter tells its reader that 1.234 has no thousands separator.
    return "; ".join(re.sub(r"\.\d{3}$", r"\g<0>0", repr(r)) for r in readings) if len(readings) > 1 else readings[0]


def write_csv(definition: StudyDefinition, trials: Sequence[Trial]) -> bytes:
    columns = layout(definition, trials)
    out = io.StringIO()
    writer = csv.writer(out)
    writer.writerow(map(guarded, columns))
    for line in _lines(definition.name, columns, trials):
        writer.writerow([guarded(cell) if isinstance(cell, str) else cell for cell in line])
    # Without the byte-order mark, Excel does not read UTF-8.
    return out.getvalue().encode("utf-8-sig")


class _Exact(float):
    """XlsxWriter formats a number with 16 digits, one too few to get every float back."""

    def __format__(self, specification: str) -> str:
        return repr(float(self)).removesuffix(".0")


def write_xlsx(definition: StudyDefinition, trials: Sequence[Trial]) -> bytes:
    columns = layout(definition, trials)
    out = io.BytesIO()
    with Workbook(out, {"in_memory": True}) as workbook:
        sheet = workbook.add_worksheet("trials")
        sheet.freeze_panes(1, 0)
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        formats = _number_formats(definition)
        for index, (header, source) in enumerate(columns.items()):
            style = workbook.add_format({"num_format": formats.get(source, "General")})
            sheet.set_column(index, index, min(max(len(header) + 2, 14), 40), style)
            _write_text(sheet, 0, index, header)
        for number, line in enumerate(_lines(definition.name, columns, trials), 1):
            for index, cell in enumerate(line):
                if isinstance(cell, str):
                    _write_text(sheet, number, index, cell)
                elif isinstance(cell, bool):
                    sheet.write_boolean(number, index, cell)
                elif cell is not None:
                    sheet.write_number(number, index, _Exact(cell))
    return out.getvalue()


def _number_formats(definition: StudyDefinition) -> dict[tuple[str, str | None], str]:
    """Numbers show their units, and a label or choice typed at the bench is not turned into a date."""
    formats: dict[tuple[str, str | None], str] = {("label", None): "@"}
    for field, items in ("parameters", definition.parameters), ("values", definition.objectives):
        for item in items:
            if isinstance(item, Categorical):
                formats[field, item.name] = "@"
            elif item.unit and _SAFE_UNIT.fullmatch(item.unit):
                formats[field, item.name] = f'General" {item.unit}"'
    return formats


def _write_text(sheet: Any, row: int, column: int, text: str) -> None:
    if len(text) > _MAX_CELL_LENGTH:
        raise TooLarge.at("format", "xlsx", f"row {row + 1} has more readings than a cell holds; export csv or json")
    if text.startswith("<r>") and text.endswith("</r>"):
        # XlsxWriter would copy such text into the file as markup.
        sheet.write_rich_string(row, column, text[0], text[1], text[2:])
    else:
        sheet.write_string(row, column, text)
