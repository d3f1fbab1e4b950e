"""The paths that `probo simulate` wrote for the graphene experiment, beside the authors' stored runs."""

import argparse
from pathlib import Path

import pandas as pd
from matplotlib import colormaps
from matplotlib.figure import Figure

CHECKPOINTS = [30, 100]


def plot(published: pd.DataFrame, simulated: pd.DataFrame, file: Path) -> None:
    figure = Figure((10, 4.2), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for axes, paths, title in zip(panels, (published, simulated), ("Published", "probo simulate"), strict=True):
        for rank, method in enumerate(simulated):
            if method in paths:
                dashes = "--" if method.startswith("glcb") else "-"
                style = {"color": "black", "lw": 2.5} if method == "probo" else {"color": colormaps["tab10"](rank)}
                axes.plot(paths[method].loc[10:], dashes, label=method, **style)
        axes.set(title=title, xlabel="Evaluations")
    panels[0].set_ylabel("Mean best G/D ratio")
    figure.legend(handles=panels[1].lines, loc="outside right upper", frameon=False)
    figure.savefig(file, dpi=100)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", type=Path, help="paths.csv")
    parser.add_argument("published", type=Path, help="graphene_published_mop.csv")
    parser.add_argument("plot", type=Path)
    args = parser.parse_args()

    published = pd.read_csv(args.published, index_col="evaluations").rename(columns=str.lower)
    rows = pd.read_csv(args.paths)
    simulated = rows.pivot(index="experiments", columns="method", values="mean")[rows.method.unique()]
    for count in CHECKPOINTS:
        table = rows[rows.experiments == count].set_index("method").assign(published=published.loc[count])
        agreement = table["mean"].corr(table["published"], method="spearman")
        print(f"After {count} evaluations: rank correlation {agreement:.2f}\n{table.round(3).to_string()}\n")
    plot(published, simulated, args.plot)


if __name__ == "__main__":
    main()
