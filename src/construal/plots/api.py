"""`plot`."""

import inspect
import os
from collections.abc import Callable, Mapping
from importlib import import_module
from pathlib import Path
from typing import Any

lazy from matplotlib.figure import Figure

from construal.errors import InputError
from construal.extras import require
from construal.spelling import listed
lazy from construal.plots import canvas
lazy from construal.plots.canvas import Panel

_FORMATS = ".png", ".pdf", ".svg", ".eps", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"
_DRAWERS = {
    "Answer": "answers.chances",
    "Interpretation": "answers.chances",
    "Distribution": "answers.distributions",
    "DegreeInterpretation": "answers.degrees",
    "World": "worlds.worlds",
    "Labelled": "agents.tables",
    "Game": "agents.games",
    "Score": "data.scores",
    "Meanings": "data.meanings",
    "DataFrame": "data.predictions",
}
"""By the names of classes, since to import those would load every package for any plot."""


def plot(
    result: Any, file: str | os.PathLike[str] | None = None, *, ax: Any = None, **options: Any
) -> Figure:
    """A figure of a result, a list of results, or a dictionary of results by their labels.

    Args:
        file: Where to save it. The ending gives the format. Without a file, the figure is pyplot's.
        ax: Axes to draw on, one for each panel.
        options: `against` for a list of answers, `kind` for an RSA table, `words` for a world, and for a
            game `utterance`, `depth` and its parameters.
    """
    check_file(file)

    groups: dict[str, list[tuple[str, Any]]] = {}
    for label, one in _members(result):
        groups.setdefault(_drawer(one), []).append((label, one))
    if not groups:
        raise InputError("There is nothing to plot.")
    panels = [panel for name, group in groups.items() for panel in _panels(name, group, options)]
    return canvas.figure(panels, file, ax)


def check_file(file: str | os.PathLike[str] | None) -> None:
    """Raises now what would stop a plot from being saved there."""
    require("plot", "Plotting")
    if file is None:
        return
    if not isinstance(file, str | os.PathLike):
        raise InputError(f"A plot's file must be a path, not {file!r:.60}.")
    if Path(file).suffix.lower() not in _FORMATS:
        raise InputError(f"A plot's file must end in one of {', '.join(_FORMATS)}, unlike {file}.")
    if not os.path.isdir(Path(file).parent):  # Path.is_dir raises an error if the name is too long
        raise InputError(f"Cannot write {file}: there is no folder {Path(file).parent}.")
    if os.path.isdir(file):
        raise InputError(f"Cannot write {file}: it is a folder.")


def _members(result: Any) -> list[tuple[str, Any]]:
    if isinstance(result, list | tuple):
        return [("", one) for one in result]
    if isinstance(result, Mapping) and not hasattr(result, "dims"):
        return [(str(label), one) for label, one in result.items()]
    return [("", result)]


def _drawer(result: Any) -> str:
    for kind in type(result).__mro__:
        if kind.__name__ in _DRAWERS:
            return _DRAWERS[kind.__name__]
    raise InputError(f"plot takes construal's results, not {result!r:.60}.")


def _panels(name: str, group: list[tuple[str, Any]], options: Mapping[str, Any]) -> list[Panel]:
    module, function = name.split(".")
    draw: Callable[..., list[Panel]] = getattr(import_module(f"construal.plots.{module}"), function)
    try:
        inspect.signature(draw).bind(group, **options)
    except TypeError:
        known = list(inspect.signature(draw).parameters)[1:]
        unknown = listed([option for option in options if option not in known])
        raise InputError(f"This plot takes {listed([*known, 'file', 'ax'])}, not {unknown}.") from None
    return draw(group, **options)
