"""Units in headers and cells. They are compared, never converted."""

import re
import unicodedata

_BRACKETED = re.compile(r"(.*\S)\s*(?:\(((?:[^()]|\([^()]*\))+)\)|\[([^\[\]]+)\])", re.DOTALL)
_WIDE_BRACKETS = str.maketrans("（）［］", "()[]")
_AFTER_WORD = re.compile(r"(.*\S)(?: / |, | in (?=\S{1,3}$|\S+/)| (?=%$))(\S+)", re.DOTALL)
_ORNAMENT = re.compile(r"deg(?:rees?)?|[°˚^·*_\s]", re.IGNORECASE)
_SYNONYMS = {
    "sec": "s", "secs": "s", "seconds": "s", "mins": "min", "minutes": "min", "hr": "h", "hrs": "h", "hours": "h",
    "percent": "%", "pct": "%", "celsius": "C", "oc": "C",
}  # fmt: skip


def split_unit(header: str) -> tuple[str, str | None]:
    """`power (mW)`, `power [mW]`, `power / mW`, `power, mW` and `power in mW` give `power` and `mW`."""
    match = _BRACKETED.fullmatch(header.translate(_WIDE_BRACKETS)) or _AFTER_WORD.fullmatch(header)
    return (match[1], match[match.lastindex or 0].strip() or None) if match else (header, None)


def _plain(unit: str) -> str:
    unit = _ORNAMENT.sub("", unicodedata.normalize("NFKC", unit)).replace("μ", "u").replace("Μ", "u").replace("−", "-")
    return _SYNONYMS.get(unit.lower(), unit)


def same_unit(given: str, unit: str, header: str = "") -> bool:
    """Letter case matters only where it tells milli from mega, and not in a `header` that is all in one case."""
    given, unit = _plain(given), _plain(unit)
    one_case = header.isupper() or header.islower() or header.istitle()
    return given.casefold() == unit.casefold() and (given[:1] == unit[:1] or unit[:1] not in "mM" or one_case)
