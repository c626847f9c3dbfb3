"""Models beside the data that they were fitted to or learnt from."""

from collections.abc import Sequence
from functools import partial
from itertools import cycle

import numpy as np
from matplotlib.axes import Axes
lazy import pandas

from construal import InputError
from construal.plots.canvas import COLOURS, GREY, Panel, plain
from construal.plots.charts import heat_map, legend
lazy from construal.fitting.results import Score
lazy from construal.learning import Meanings

_CROWDED = 400


def scores(results: Sequence[tuple[str, Score]]) -> list[Panel]:
    return [Panel(partial(_scatter, score, label), 3.5, 3.5) for label, score in results]


def _scatter(score: Score, label: str, ax: Axes) -> None:
    table = score.correlation_table
    top = max(table["observed"].max(), table["predicted"].max())
    ax.axline((0, 0), slope=1, color=GREY, linewidth=0.8, linestyle=":", zorder=0)
    roles, crowded = dict(list(table.groupby("role", sort=False))), len(table) > _CROWDED
    style = {"s": 8 if crowded else 26, "alpha": 0.4 if crowded else 0.8, "rasterized": len(table) > 5000}
    handles = [
        ax.scatter(own["predicted"], own["observed"], color=colour, marker=marker, linewidths=0, **style)  # type: ignore[arg-type]
        for own, colour, marker in zip(roles.values(), cycle(COLOURS), cycle("o^sDv"))
    ]
    r = "" if np.isnan(score.correlation) else f"r = {score.correlation:.3f}"
    ends = np.array([-0.04, 1.04]) * (1 if top > 0.5 else top)
    ax.set(xlim=ends, ylim=ends, aspect="equal", xlabel="model's prediction", ylabel="human data")
    ax.set_title(plain(", ".join(filter(None, [label, r, f"{score.trials:,.10g} trials"])), 40))
    if len(roles) > 1:  # without a frame, a key's marker passes for a point
        legend(ax, handles, list(map(str, roles)), loc="best", handletextpad=0.1, frameon=True)


def meanings(results: Sequence[tuple[str, Meanings]]) -> list[Panel]:
    return [
        heat_map(one.cosines().to_numpy(), words, words, label or "Mean cosines", "word", "word", "cosine")
        for label, one in results
        for words in [list(one.words)]
    ]


def predictions(results: Sequence[tuple[str, pandas.DataFrame]]) -> list[Panel]:
    panels = []
    for label, frame in results:
        if "notes" not in frame.attrs or frame.empty:
            raise InputError("The only DataFrame that plot takes is one from Meanings.predict.")
        target, rows, classes = str(frame.columns.name), list(frame.index), list(frame.columns)
        title = label or f"P({target})"
        panels.append(heat_map(frame.to_numpy(), rows, classes, title, "row", target, "probability"))
    return panels
