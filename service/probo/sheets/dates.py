"""Reading a column of dates, in whatever order of day and month the column itself proves."""

import re
from contextlib import suppress
from datetime import date, datetime, time, timedelta

from probo.sheets.cells import Cell, text_of

_MONTHS = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"]
_MOMENT = re.compile(
    r"(\w{1,9})([-/. ]) ?(\w{1,9})[-/., ]{1,2}(\d{1,4})(?:,? (\d\d?):(\d\d)(?::(\d\d))? ?([ap]m)?)?", re.IGNORECASE
)
# Spreadsheets count days from here. Counts from 1982 to 2064 are taken for dates.
_EPOCH = datetime(1899, 12, 30)
_SERIAL = re.compile(r"[345]\d{4}(\.\d+)?")


def read_dates(cells: list[Cell], order: str | None) -> list[str | None]:
    """Each cell in ISO form, or None where it is no date or could be two."""
    found = {text: _meanings(text) for text in map(text_of, set(cells))}
    proven = {next(iter(meanings)) for meanings in found.values() if len(meanings) == 1}
    if order is None and len(proven) == 1:
        order = proven.pop()
    chosen = {
        text: next(iter(meanings.values())) if len(set(meanings.values())) == 1 else meanings.get(order or "")
        for text, meanings in found.items()
    }
    return [chosen.get(text_of(cell)) for cell in cells]


def _meanings(text: str) -> dict[str, str]:
    """The moment that a text stands for under each order that can read it."""
    if _SERIAL.fullmatch(text):
        text = text_of(_EPOCH + timedelta(seconds=round(float(text) * 86400)))
    with suppress(ValueError):
        return dict.fromkeys(("dmy", "mdy"), (date if len(text) <= 10 else datetime).fromisoformat(text).isoformat())
    match = _MOMENT.fullmatch(text)
    if not match:
        return {}
    first, gap, second, third, hour, minute, seconds, half = match.groups()
    orders = {"dmy": (third, second, first), "mdy": (third, first, second)}
    if first.isdigit() and len(first) == 4:
        orders = dict.fromkeys(orders, (first, second, third))
    elif first.isalpha():
        orders["dmy"] = orders["mdy"]
    elif gap == "." or second.isalpha():
        orders["mdy"] = orders["dmy"]
    found = {}
    for order, (year, month, day) in orders.items():
        with suppress(ValueError):
            number = _MONTHS.index(month[:3].lower()) + 1 if month.isalpha() else int(month)
            moment = date(int(year) + 2000 * (len(year) == 2), number, int(day))
            if hour:
                hours = int(hour) % 12 + 12 * (half.lower() == "pm") if half else int(hour)
                moment = datetime.combine(moment, time(hours, int(minute), int(seconds or 0)))
            if len(year) in (2, 4):
                found[order] = moment.isoformat()
    return found
