"""RSA tables and games."""

import itertools
import math
from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np

from construal import InputError
from construal.plots.canvas import COLOURS, Panel
from construal.plots.charts import Series, bars, curves, heat_map
from construal.rsa import Game, Labelled, Probabilities
from construal.rsa.export import label_text

_KINDS = "bars", "curves", "heat map"
_LONG = 12
"""A variable with more numbers than this for its values is drawn as an axis."""
_MOST_BARS = 500


def tables(results: Sequence[tuple[str, Labelled]], kind: str | None = None) -> list[Panel]:
    """Distributions over the same variables share a panel. Any other table has its own."""
    if not isinstance(kind, str | None) or kind not in (None, *_KINDS):
        raise InputError(f"kind must be 'bars', 'curves' or 'heat map', not {kind!r}.")
    first = results[0][1]
    if results[1:] and all(not _rows(one) and one.dims == first.dims for _, one in results):
        return _side_by_side([(label or one.title, one) for label, one in results], "", kind)
    return [panel for label, one in results for panel in _table(one, label, kind)]


def _rows(table: Labelled) -> tuple[str, ...]:
    return table.dims[: -len(table.over) if isinstance(table, Probabilities) else -1]


def _cells(table: Labelled, names: Sequence[str]) -> list[str]:
    labels = [list(map(label_text, table.labels[name])) for name in names]
    return list(map(", ".join, itertools.product(*labels)))


def _is_axis(table: Labelled, name: str, least: int = _LONG) -> bool:
    labels = table.labels[name]
    return len(labels) > least and all(isinstance(x, Real) and not isinstance(x, bool) for x in labels)


def _is_large_joint(table: Labelled) -> bool:
    sizes = table.array.shape[len(_rows(table)) :]
    return len(sizes) > 1 and math.prod(sizes) > _LONG


def _measure(table: Labelled) -> str:
    return "probability" if isinstance(table, Probabilities) else table.name


def _side_by_side(named: Sequence[tuple[str, Any]], title: str, kind: str | None) -> list[Panel]:
    """Single distributions. A large joint one is shown by its marginals."""
    first = named[0][1]
    if _is_large_joint(first):
        marginals = ([(label, one.marginal(name)) for label, one in named] for name in first.dims)
        return [panel for some in marginals for panel in _side_by_side(some, title, kind)]
    name, least = ", ".join(first.dims), 0 if kind == "curves" else _LONG
    if kind != "bars" and not first.dims[1:] and all(_is_axis(one, name, least) for _, one in named):
        series = [Series(label, one.labels[name], np.asarray(one)) for label, one in named]
        return [curves(series, title, name, _measure(first))]
    if kind == "curves":
        raise _no_axis(first)
    series = [Series(label, _cells(one, one.dims), np.ravel(one)) for label, one in named]
    if kind == "heat map" or first.array.size > _MOST_BARS:
        return [heat_map(s.y[None], [s.label], s.x, title, "", name, _measure(first)) for s in series]
    return [bars(series, title, name, _measure(first))]


def _no_axis(table: Labelled) -> InputError:
    return InputError(f"Curves need a variable whose values are numbers, which {table.title} lacks.")


def _table(table: Labelled, label: str, kind: str | None) -> list[Panel]:
    rows, values = _rows(table), np.asarray(table, float)
    title = table.title if table.title.startswith(label) else f"{label}: {table.title}"
    if not rows and kind != "heat map":
        return _side_by_side([("", table)], title, kind)
    if isinstance(table, Probabilities) and not kind and _is_large_joint(table):
        return [panel for name in table.over for panel in _table(table.marginal(name), label, kind)]
    axes = [name for name in table.dims if _is_axis(table, name, 0 if kind == "curves" else _LONG)]
    if axes and kind in (None, "curves"):
        axis = max(axes, key=lambda name: len(table.labels[name]))
        if kind or values.size <= len(COLOURS) * len(table.labels[axis]):
            return [_curves(table, axis, title)]
    if kind == "curves":
        raise _no_axis(table)
    rows = rows or table.dims[:-1]
    columns = table.dims[len(rows) :]
    down, across = _cells(table, rows), _cells(table, columns)
    values, x = values.reshape(len(down), -1), ", ".join(columns)
    if kind == "bars":
        return [bars([*map(Series, down, itertools.repeat(across), values)], title, x, _measure(table))]
    return [heat_map(values, down, across, title, ", ".join(rows), x, _measure(table))]


def _curves(table: Labelled, axis: str, title: str) -> Panel:
    others, points = [name for name in table.dims if name != axis], table.labels[axis]
    lines = np.moveaxis(np.asarray(table, float), table.dims.index(axis), -1).reshape(-1, len(points))
    series = list(map(Series, _cells(table, others), itertools.repeat(points), lines))
    if others == list(table.dims[len(_rows(table)) :]) and {one.label for one in series} == {"True", "False"}:
        true = next(one for one in series if one.label == "True")  # the other is its mirror image
        return curves([true._replace(label="")], title, axis, f"{_measure(table)} of {others[0]}")
    return curves(series, title, axis, _measure(table), ", ".join(others))


def games(
    results: Sequence[tuple[str, Game]], utterance: Any = None, depth: int = 1, **values: Any
) -> list[Panel]:
    """The listeners' beliefs on one utterance, or else the tables of both listeners and the speaker."""
    panels = []
    for label, game in results:
        literal = game.replace(resolved_at_l0=game.latents)
        if utterance is not None:
            panels += _hearing(game, literal, utterance, depth, values, label)
            continue
        pragmatic = game.listener(depth=depth, **values)
        agents = [("literal", literal.listener(depth=0, **values))]
        if depth:
            agents += [("pragmatic", pragmatic), ("speaker", game.speaker(depth=depth, **values))]
        panels += [panel for name, one in agents for panel in _table(one, f"{label} {name}".strip(), None)]
    return panels


def _hearing(game: Game, literal: Game, utterance: Any, depth: int, values: Any, label: str) -> list[Panel]:
    silent = literal.replace(utterances=dict.fromkeys(game.variables["utterance"], True), literal_prior=None)
    inferred = {axis.name for axis in game.agents[game.listener(utterance, depth=depth, **values).name].over}
    panels: list[Panel] = []
    title = label or f"On hearing “{label_text(utterance)}”"
    for name in (name for name in [*game.worlds, *game.latents] if name in inferred and name not in values):
        beliefs = {
            "prior": silent.listener(utterance, depth=0, over=name, **values),
            "literal": literal.listener(utterance, depth=0, over=name, **values),
            "pragmatic": game.listener(utterance, depth=depth, over=name, **values),
        }
        if rows := _rows(beliefs["pragmatic"]):
            raise InputError(f"To compare the listeners, give {rows[0]} one value.")
        panels += _side_by_side(list(beliefs.items())[: 3 if depth else 2], title * (not panels), None)
    return panels
