"""What a header may stand for in a study."""

import re
from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from typing import NamedTuple

from probo.schema.study import StudyDefinition
from probo.sheets.cells import Cell, fold
from probo.sheets.units import same_unit, split_unit

# An export puts these before a header that would otherwise be taken for something else.
DETAIL_PREFIX = "probo:"
METADATA_PREFIX = "metadata:"

DETAILS = {
    "study": ["study"],
    "trial": ["trial", "trial number", "trial no", "number", "no.", "nr", "#", "run", "experiment", "id"],
    "status": ["status"],
    "excluded": ["excluded", "exclude"],
    "reason": ["reason"],
    "label": ["label", "sample label", "sample id", "sample name", "sample"],
    "measured_at": ["measured at", "measured on", "date measured", "measurement date", "date", "timestamp", "datum"],
    "note": ["note", "notes", "comment", "comments", "remark", "remarks"],
}
_DETAIL_NAMES = {fold(name): (kind, order) for kind, names in DETAILS.items() for order, name in enumerate(names)}

_SD_ALONE = r"sd|std|st(?:d|andard)?[ _.]*(?:dev(?:iation)?|err(?:or)?)\.?"
_SD = rf"(?:{_SD_ALONE}|sem?|±)"
_SD_OF = re.compile(
    rf"{_SD}[ _.]+(?:of )?(.+)|(.+?)[ _.]+{_SD}|{_SD} ?\((.+)\)|(.+?) ?\({_SD}\)|(?:{_SD_ALONE})()", re.IGNORECASE
)
_MEAN = "(?:mean|average|avg)"
_MEAN_OF = re.compile(rf"{_MEAN}[ _.]+(?:of )?(.+)|(.+?)[ _.]+{_MEAN}", re.IGNORECASE)
_READING_OF = re.compile(r"(.+?)[ _.(]*(?:rep|replicate|reading|spot|measurement)?[ _#]*\d{1,3}\)?", re.IGNORECASE)


class Role(NamedTuple):
    kind: str
    """`parameter`, `objective`, `sd`, `metadata`, or a key of DETAILS."""
    name: str = ""


class Fit(IntEnum):
    """How well a header fits a role, best first."""

    EXACT = 0
    SAME = 1
    READING = 2
    UNCHECKED_UNIT = 3
    OTHER_UNIT = 4
    MEAN = 5
    DETAIL = 6


class Claim(NamedTuple):
    fit: Fit
    order: int
    """Among claims that fit alike, the lowest wins."""
    role: Role
    unit: str | None = None
    """The unit that the header states, if it is not the study's."""


def sd_subject(header: str) -> str | None:
    """`yield` for `yield sd` or `SD (yield)`, an empty text for a bare `sd`, and None for any other header."""
    match = _SD_OF.fullmatch(header)
    return match[match.lastindex or 0] if match else None


def reading_subject(header: str) -> str | None:
    """`yield` for `yield 2` or `yield_rep2`."""
    match = _READING_OF.fullmatch(header)
    return match[1] if match else None


def detail_of(header: str) -> Claim | None:
    found = _DETAIL_NAMES.get(fold(header.removeprefix(DETAIL_PREFIX)))
    return Claim(Fit.DETAIL, -1 if header.startswith(DETAIL_PREFIX) else found[1], Role(found[0])) if found else None


class Vocabulary:
    """The ways in which a header can spell a study's parameters and objectives."""

    def __init__(self, definition: StudyDefinition) -> None:
        self.units: dict[str, str | None] = {}
        self._longest = 100 + max(len(item.name) for item in [*definition.parameters, *definition.objectives])
        self._roles: dict[str, Role] = {}
        self._objectives = [objective.name for objective in definition.objectives]
        self._spellings: dict[str, list[tuple[Role, str, str | None]]] = defaultdict(list)
        for kind, items in (("parameter", definition.parameters), ("objective", definition.objectives)):
            for item in items:
                role = self._roles[item.name] = Role(kind, item.name)
                stem, inner = split_unit(item.name)
                unit = self.units[item.name] = item.unit or inner
                self._spellings[fold(stem)].append((role, stem, inner or unit))
                if unit:
                    self._spellings[fold(stem + unit)].append((role, stem + unit, unit))
                if inner:  # The brackets may be part of the name, with a unit still to follow.
                    self._spellings[fold(item.name)].append((role, item.name, item.unit))

    def score(self, cells: list[Cell]) -> int:
        """How many parameters and objectives a line names."""
        claims = (claim for cell in cells if isinstance(cell, str) for claim in self.claims(cell))
        return len({claim.role for claim in claims if claim.role.kind in ("parameter", "objective")})

    def claims(self, header: str) -> list[Claim]:
        if header in self._roles:
            return [Claim(Fit.EXACT, 0, self._roles[header])]
        if header.startswith(METADATA_PREFIX) or len(header) > self._longest:
            return []
        claims = [detail] if (detail := detail_of(header)) else []
        claims += self._named(header.removeprefix("# "), header)  # numpy writes its header as a comment.
        bare = header.removeprefix(DETAIL_PREFIX)
        stem, unit = split_unit(bare)
        for text, suffix in [(bare, ""), (stem, f" [{unit}]")] if unit else [(bare, "")]:
            subject = sd_subject(text)
            if subject == "" and len(self._objectives) == 1:
                subject = self._objectives[0]
            for claim in self._objective(subject, suffix, header):
                claims.append(claim._replace(role=Role("sd", claim.role.name)))
            for claim in self._objective(reading_subject(text), suffix, header):
                claims.append(claim._replace(fit=Fit.READING))
            mean = _MEAN_OF.fullmatch(text)
            for claim in self._objective(mean[1] or mean[2] if mean else None, suffix, header):
                claims.append(claim._replace(fit=Fit.MEAN))
        return claims

    def _objective(self, subject: str | None, suffix: str, header: str) -> list[Claim]:
        claims = self._named(subject + suffix, header) if subject else ()
        return [claim for claim in claims if claim.role.kind == "objective"]

    def _named(self, text: str, header: str) -> Iterator[Claim]:
        if text in self._roles:
            yield Claim(Fit.SAME, 0, self._roles[text])
        stem, given = split_unit(text)
        for role, spelling, unit in self._spellings.get(fold(stem), ()):
            if given is None or (unit and same_unit(given, unit, header)):
                yield Claim(Fit.SAME, stem != spelling, role)
            else:
                yield Claim(Fit.OTHER_UNIT if unit else Fit.UNCHECKED_UNIT, stem != spelling, role, given)
