"""Axes and marks, placed in percent of the plot area, so that a plot fits any screen and its text keeps its size."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, log10
from typing import NamedTuple

from probo.schema.base import Setting
from probo.text import exact

Point = tuple[Setting, Setting]

_MOST_TICKS = 6
# Light to dark, after ColorBrewer's YlGnBu, which is ordered by lightness and so needs no colour vision.
_RAMP = ((255, 255, 217), (199, 233, 180), (65, 182, 196), (34, 94, 168), (8, 29, 88))


def round_ticks(low: float, high: float) -> list[float]:
    """A few multiples of 1, 2 or 5 times a power of ten, from low to high."""
    power = floor(log10((high - low) / _MOST_TICKS))
    step = next(s for s in (m * 10.0**power for m in (1, 2, 5, 10)) if (high - low) / s <= _MOST_TICKS)
    return [round(n * step, -power) for n in range(ceil(low / step), floor(high / step) + 1)]


def tick_label(value: float) -> str:
    plain = exact(float(value))
    mantissa, exponent = f"{value:.12e}".split("e")
    return min(plain, f"{exact(float(mantissa))}e{int(exponent)}", key=lambda text: max(len(text), 6))


class Scale:
    """A numeric axis that holds the given values, with a margin as a share of their span."""

    named = False

    def __init__(
        self, title: str, values: Iterable[float], *, log: bool = False, whole: bool = False, margin: float = 0.05
    ) -> None:
        self.title = f"{title}, log scale" if log else title
        self.log = log
        ends = [log10(value) if log else value for value in values] or [0.0, 1.0]
        low, high = min(ends), max(ends)
        size = max(abs(low), abs(high))
        pad = (high - low) * margin if high - low > max(size * 1e-12, 1e-200) else (size if size > 1e-200 else 1) / 2
        self.low, self.high = low - pad, high + pad
        if log and self.high - self.low >= 2:
            marks = [10.0**power for power in round_ticks(self.low, self.high) if power.is_integer()]
        else:
            marks = round_ticks(*(10**end if log else end for end in (self.low, self.high)))
        self.ticks = [(self.place(mark), tick_label(mark)) for mark in marks if mark.is_integer() or not whole]

    def place(self, value: Setting) -> float:
        return 100 * ((log10(float(value)) if self.log else float(value)) - self.low) / (self.high - self.low)

    def holds(self, value: Setting) -> bool:
        return -0.01 < self.place(value) < 100.01


class Slots:
    """An axis with an equal slot for each of the given settings."""

    named = True

    def __init__(self, title: str, settings: Sequence[Setting]) -> None:
        self.title = title
        self._places = {setting: 100 * (index + 0.5) / len(settings) for index, setting in enumerate(settings)}
        self.ticks = [(place, exact(setting)) for setting, place in self._places.items()]

    def place(self, value: Setting) -> float:
        return self._places[value]

    def holds(self, value: Setting) -> bool:
        return value in self._places


def shade(share: float) -> str:
    """The colour of a value at this share of the way from the lowest to the highest."""
    index = min(int(share * (len(_RAMP) - 1)), len(_RAMP) - 2)
    weight = share * (len(_RAMP) - 1) - index
    return "#" + "".join(f"{round(a + weight * (b - a)):02x}" for a, b in zip(*_RAMP[index : index + 2], strict=True))


class Path(NamedTuple):
    style: str
    steps: str


class Dot(NamedTuple):
    style: str
    x: float
    y: float
    hint: str


class Cell(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    colour: str


@dataclass
class Chart:
    """Styles are classes of the stylesheet. The legend names each style that was drawn with a label."""

    title: str
    x: Scale | Slots
    y: Scale | Slots
    cells: list[Cell] = field(default_factory=list)
    paths: list[Path] = field(default_factory=list)
    dots: list[Dot] = field(default_factory=list)
    legend: dict[str, str] = field(default_factory=dict)
    shades: list[tuple[str, str]] = field(default_factory=list)

    def line(self, style: str, label: str, points: Iterable[Point]) -> None:
        self._path(style, label, [self._place(point) for point in points])

    def band(self, style: str, label: str, settings: Sequence[Setting], ranges: Sequence[tuple[float, float]]) -> None:
        lower, upper = ([self._place((x, r[end])) for x, r in zip(settings, ranges, strict=True)] for end in (0, 1))
        self._path(style, label, lower + upper[::-1], close=True)

    def bar(self, style: str, label: str, row: Setting, ends: tuple[float, float], thickness: float) -> None:
        """A bar along one of the rows, whose height has the thickness 1."""
        (left, y), (right, _) = (self._place((end, row)) for end in ends)
        half = 50 * thickness / len(self.y.ticks)
        self._path(style, label, [(left, y - half), (right, y - half), (right, y + half), (left, y + half)], close=True)

    def dot(self, style: str, label: str, point: Point, hint: str) -> None:
        self.dots.append(Dot(style, *self._place(point), hint))
        self.legend[style] = label

    def _place(self, point: Point) -> tuple[float, float]:
        return round(self.x.place(point[0]), 2), round(100 - self.y.place(point[1]), 2)

    def _path(self, style: str, label: str, corners: list[tuple[float, float]], close: bool = False) -> None:
        if corners:
            self.paths.append(Path(style, "M" + " ".join(f"{x:g},{y:.2f}" for x, y in corners) + "Z" * close))
            self.legend[style] = label
