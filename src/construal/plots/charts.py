"""Bars, curves and heat maps."""

import math
from collections.abc import Sequence
from itertools import cycle
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes

from construal.plots.canvas import COLOURS, DASHES, GREY, Panel, plain

_MOST_TICKS, _MOST_BARS = 30, 100
_MOST_WRITTEN, _VAST = 150, 10_000
_MOST_PIXELS = 500
_BESIDE: Any = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
_LISTENERS = {"prior": (GREY, ":"), "literal": (COLOURS[1], "--"), "pragmatic": (COLOURS[0], "-")}


class Series(NamedTuple):
    label: str
    x: Any
    """Numbers for a curve, or names for bars."""
    y: Any
    errors: Any = None
    """Standard errors."""


def _styles(series: Sequence[Series]) -> list[tuple[str, str]]:
    """A colour and a dash for each, so that a print in grey loses nothing. A listener keeps her own."""
    if all(one.label in _LISTENERS for one in series):
        return [_LISTENERS[one.label] for one in series]
    return [style for style, _ in zip(zip(cycle(COLOURS), cycle(DASHES)), series, strict=False)]


def legend(ax: Axes, handles: Sequence[Any], labels: Sequence[str], title: str = "", **options: Any) -> None:
    if any(labels):
        names = [plain(label, 30, 2) for label in labels]
        ax.legend(handles, names, title=plain(title, 30) or None, alignment="left", **options)


def _ticks(axis: Any, labels: Sequence[Any], most: int, width: int, lines: int, **options: Any) -> None:
    step = math.ceil(len(labels) / most)
    names = [plain(label, width, lines) for label in labels[::step]]
    axis.set_ticks(range(0, len(labels), step), names, **options)
    axis.set_tick_params(length=0 if step == 1 else 3)


def _longest(labels: Sequence[Any], most: int) -> int:
    return min(max(map(len, map(str, labels))), most)


def bars(
    series: Sequence[Series], title: str, names: str = "", measure: str = "probability", full: bool = False
) -> Panel:
    """Horizontal bars, in a group for each name. A `full` scale runs from 0 to 1."""
    labels = list(dict.fromkeys(name for one in series for name in one.x))
    places, thickness = {name: at for at, name in enumerate(labels)}, 0.76 / len(series)
    few = len(labels) * len(series) <= 2 * _MOST_TICKS

    def draw(ax: Axes) -> None:
        handles = []
        for rank, (one, (colour, _)) in enumerate(zip(series, _styles(series), strict=True)):
            middles = np.array([places[name] for name in one.x]) + thickness * (rank - (len(series) - 1) / 2)
            lengths = np.where(np.isfinite(one.y), one.y, 0)
            errors = None if one.errors is None else 1.96 * np.asarray(one.errors)
            drawn = ax.barh(middles, lengths, thickness, color=colour, xerr=errors, error_kw={"lw": 0.8})
            if few:
                ax.bar_label(drawn, list(map(rounded, one.y)), padding=3, fontsize=8)
            handles.append(drawn)
        _ticks(ax.yaxis, labels, _MOST_BARS, 32, 3)
        ax.set(title=plain(title), ylabel=plain(names), xlabel=plain(measure), ylim=(len(labels) - 0.4, -0.6))
        ax.margins(x=0.12)
        if full:
            ax.set(xlim=(0, 1.12), xticks=np.linspace(0, 1, 6))
            ax.spines["bottom"].set_bounds(0, 1)
        legend(ax, handles, [one.label for one in series], **_BESIDE)

    lines = min(math.ceil(_longest(labels, 96) / 32), 3)
    step = max(0.1 + 0.2 * len(series), 0.16 * lines + 0.1)
    width = 3.5 + 0.07 * _longest(labels, 32) + 1.1 * any(one.label for one in series)
    return Panel(draw, width, 1.0 + step * min(len(labels), _MOST_BARS))


def rounded(value: float) -> str:
    """Two decimals, but only certainty is 0 or 1."""
    if math.isnan(value):
        return "–"
    if 0 < value < 0.005 or 0.995 <= value < 1:
        return "<0.01" if value < 0.5 else ">0.99"
    return f"{value:z.3g}" if value in (0, 1) or abs(value) >= 10 else f"{value:z.2f}"


def curves(
    series: Sequence[Series],
    title: str,
    x: str,
    y: str,
    key: str = "",
    span: tuple[float, float] | None = None,
) -> Panel:
    def draw(ax: Axes) -> None:
        handles = []
        for one, (colour, dash) in zip(series, _styles(series), strict=True):
            order = np.argsort(one.x)
            across, up = np.asarray(one.x)[order], np.asarray(one.y)[order]
            in_view = np.count_nonzero(np.clip(across, *span) == across) if span else len(across)
            marker = "o" if in_view <= _MOST_TICKS else ""
            handles += ax.plot(across, up, color=colour, linestyle=dash, marker=marker, markersize=3.5)
            if one.errors is not None:
                ax.errorbar(
                    across, up, 1.96 * np.asarray(one.errors)[order], fmt="none", color=colour, lw=0.8
                )
        if all(np.nanmin(one.y) >= 0 for one in series):
            ax.set_ylim(bottom=0)
        if all((np.mod(one.x, 1) == 0).all() for one in series):
            ax.xaxis.get_major_locator().set_params(integer=True, min_n_ticks=1)  # type: ignore[call-arg]
        if span and (margin := (span[1] - span[0]) / 50):
            ax.set_xlim(span[0] - margin, span[1] + margin)
        ax.set(title=plain(title, 50), xlabel=plain(x, 50), ylabel=plain(y, 36))
        legend(ax, handles, labels, key, **_BESIDE if crowded else {})

    labels = [one.label for one in series]
    crowded = len(series) > 3
    return Panel(draw, 4.6 + crowded * (0.5 + 0.07 * _longest([*labels, key], 30)))


def _pixels(values: Any) -> Any:
    """The finite cells, averaged in blocks where there are more than a figure can show."""
    counts = np.isfinite(values)
    totals = np.where(counts, values, 0.0)
    for axis, size in enumerate(totals.shape):
        starts = np.arange(0, size, math.ceil(size / _MOST_PIXELS))
        totals, counts = (np.add.reduceat(one, starts, axis, float) for one in (totals, counts))
    return np.ma.masked_array(totals / np.maximum(counts, 1), counts == 0)


def heat_map(
    values: Any, rows: Sequence[Any], columns: Sequence[Any], title: str, y: str, x: str, measure: str
) -> Panel:
    """Probabilities run from 0 and cosines from -1. A cell that is undefined or infinite is grey."""
    finite, written = _pixels(values), np.size(values) <= _MOST_WRITTEN and len(columns) <= 14
    scales = {"probability": ("Blues", 0, 1 if written else None), "cosine": ("PuOr", -1, 1)}
    name, low, high = scales.get(measure, ("Greens", None, None))
    if measure == "probability" and np.size(values) > _VAST:  # a few large cells would wash out the rest
        high = np.quantile(values[values > 0], 0.99)
    longest_word = max(len(word) for label in columns for word in [*str(label).split(), ""])
    slanted = longest_word > 7 or len(columns) > 14 or _longest(columns, 99) > 21

    def draw(ax: Axes) -> None:
        colours = mpl.colormaps[name].with_extremes(bad="#d0d0d0")
        edges = -0.5, len(columns) - 0.5, len(rows) - 0.5, -0.5
        # Any smoothing would blend a few columns into each other.
        image = ax.imshow(
            finite, colours, vmin=low, vmax=high, aspect="auto", extent=edges, interpolation="nearest"
        )
        for (row, column), value in np.ndenumerate(values) if written else ():
            dark = math.isfinite(value) and np.dot(colours(image.norm(value))[:3], (0.3, 0.59, 0.11)) < 0.5
            ink = "white" if dark else "black"
            ax.text(column, row, rounded(value), ha="center", va="center", fontsize=8, color=ink)
        slant = {"rotation": 45, "ha": "right", "rotation_mode": "anchor"} if slanted else {}
        _ticks(ax.xaxis, columns, _MOST_TICKS, 24 if slanted else 7, 1 if slanted else 3, **slant)
        _ticks(ax.yaxis, rows, _MOST_TICKS, 28, 2 if written else 1)
        ax.set(title=plain(title, letters), xlabel=plain(x, letters), ylabel=plain(y, 36))
        ax.spines[:].set_visible(False)
        if not written:  # otherwise the numbers are their own key
            beyond = "max" if high is not None and finite.max() > high else "neither"
            ax.figure.colorbar(image, ax=ax, label=plain(measure, 36), extend=beyond)

    across = max(0.52 * len(columns) if written else 0.9 + 0.16 * min(len(columns), _MOST_TICKS), 2.4)
    letters = int(14 * across)
    down = (0.34 if written else 0.16) * min(len(rows), _MOST_TICKS)
    below = 0.05 * _longest(columns, 24) if slanted else 0.15
    return Panel(
        draw,
        0.6 + 0.07 * _longest(rows, 28) + across,
        0.95 + 0.16 * (len(title) // letters) + below + max(down, 0.6),
    )
