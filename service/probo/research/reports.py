"""The CSV files and plots that the two commands write."""

import csv
from collections.abc import Iterable, Sequence
from itertools import cycle, product
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from probo.research.sensitivity import COMPONENTS, Sensitivity
from probo.research.simulation import Comparison
from probo.text import titled

# Okabe and Ito's colours, which colour-blind readers can tell apart.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")


def _write_csv(file: Path, header: Sequence[str], rows: Iterable[Sequence[object]]) -> Path:
    with file.open("w", newline="", encoding="utf-8") as stream:
        csv.writer(stream).writerows([header, *rows])
    return file


def _save(figure: Figure, file: Path) -> Path:
    figure.savefig(file, dpi=130)
    return file


def _plot_paths(comparison: Comparison, initial: int) -> Figure:
    figure = Figure((8, 4.5), layout="constrained")
    axes = figure.subplots()
    styles = cycle(product(("-", "--", ":"), _COLOURS))
    for (name, band), (dashes, colour) in zip(comparison.paths.items(), styles, strict=False):
        # Up to the end of the initial design, all methods are the same.
        experiments, (mean, low, high) = np.arange(initial, len(band.mean) + 1), np.array(band)[:, initial - 1 :]
        axes.plot(experiments, mean, dashes, color=colour, label=name)
        axes.fill_between(experiments, low, high, color=colour, alpha=0.12, linewidth=0)
    axes.set(title=f"{comparison.task.name}, simulated: means with 95 % intervals", xlabel="Experiments")
    axes.set_ylabel(f"Best {titled(comparison.task.objective)} so far", parse_math=False)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True))
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def write_comparison(comparison: Comparison, initial: int, folder: Path) -> list[Path]:
    rows = (
        (name, index + 1, *figures)
        for name, band in comparison.paths.items()
        for index, figures in enumerate(np.column_stack([*band, *comparison.leads[name]]).tolist())
    )
    header = "method", "experiments", "mean", "low", "high", "lead", "lead_low", "lead_high"
    return [
        _write_csv(folder / "paths.csv", header, rows),
        _save(_plot_paths(comparison, initial), folder / "paths.png"),
    ]


def _plot_sensitivity(result: Sensitivity) -> Figure:
    figure = Figure((8, 1.4 + 0.2 * len(result.tasks)), layout="constrained")
    axes, shares = figure.subplots(), result.relative_ad
    for component, colour, widths, ends in zip(COMPONENTS, _COLOURS, shares.T, shares.cumsum(axis=1).T, strict=False):
        axes.barh(result.tasks, widths, left=ends - widths, color=colour, label=component)
    axes.set(xlabel="Relative accumulated difference", ylim=(len(result.tasks) - 0.5, -0.5))
    figure.legend(loc="outside upper center", ncols=len(COMPONENTS), frameon=False)
    return figure


def write_sensitivity(result: Sensitivity, folder: Path) -> list[Path]:
    ad, relative = result.ad, result.relative_ad
    differences = ((result.tasks[t], COMPONENTS[c], value, relative[t, c]) for (t, c), value in np.ndenumerate(ad))
    paths = (
        (result.tasks[t], COMPONENTS[c], result.labels[c][variant], step + 1, value)
        for (t, c, variant, step), value in np.ndenumerate(result.mop)
    )
    return [
        _write_csv(folder / "ad.csv", ("task", "component", "ad", "relative_ad"), differences),
        _write_csv(folder / "mop.csv", ("task", "component", "variant", "iteration", "mop"), paths),
        _save(_plot_sensitivity(result), folder / "relative_ad.png"),
    ]
