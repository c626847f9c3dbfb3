"""The style that all figures share, their layout, and their files."""

import math
import os
import textwrap
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
lazy from matplotlib import pyplot

from construal.errors import InputError

# Okabe and Ito's colours, which stay distinct under each kind of colour blindness.
COLOURS = "#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#000000", "#f0e442"
DASHES = "-", "--", "-.", ":"
GREY = "#8c8c8c"
_PAGE = 11
"""The most inches in a row of panels."""
_STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.titlelocation": "left",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.usetex": False,
    "text.parse_math": True,  # which undoes the escapes of `plain`
    "pdf.fonttype": 42,  # publishers refuse Type 3
    "ps.fonttype": 42,
}


class Panel(NamedTuple):
    draw: Callable[[Axes], None]
    width: float = 4.6
    height: float = 3.0


class _Shown(Figure):
    def _repr_mimebundle_(self, **_: Any) -> dict[str, Any]:
        """A notebook shows a cell's value and then pyplot's figures. This one should not appear twice."""
        if "inline" in mpl.get_backend():
            pyplot.close(self)
        return {}


def plain(text: object, width: int = 60, lines: int = 3) -> str:
    """Users' text, wrapped, and with nothing that Matplotlib would read as mathematics."""
    printable = "".join(character if character.isprintable() else " " for character in str(text))
    return textwrap.fill(printable, width, max_lines=lines, placeholder="…").replace("$", r"\$")


def figure(panels: Sequence[Panel], file: str | os.PathLike[str] | None, ax: Any) -> Figure:
    # pyplot's first figure sets up the backend, with settings that leaving the style would undo.
    blank = _blank(managed=file is None) if ax is None else None
    with mpl.rc_context(_STYLE):
        axes = _laid_out(panels, blank) if blank else list(np.ravel(np.array(ax, object)))
        if len(axes) != len(panels) or not all(isinstance(one, Axes) for one in axes):
            raise InputError(f"ax must be as many Axes as this plot has panels, which is {len(panels)}.")
        for panel, own in zip(panels, axes, strict=True):
            panel.draw(own)
        whole: Figure = axes[0].figure.figure
        if file is not None:
            try:
                whole.savefig(file, dpi=200)
            except OSError as error:
                raise InputError(f"Cannot write {file}: {error.strerror}.") from None
    return whole


def _blank(managed: bool) -> Figure:
    if not managed:
        return Figure(layout="constrained")

    return pyplot.figure(FigureClass=_Shown, layout="constrained")


def _laid_out(panels: Sequence[Panel], whole: Figure) -> list[Any]:
    width = max(panel.width for panel in panels)
    rows = math.ceil(len(panels) / max(1, _PAGE // width))
    columns = math.ceil(len(panels) / rows)
    heights = [max(p.height for p in panels[at : at + columns]) for at in range(0, len(panels), columns)]
    whole.set_size_inches(columns * width, sum(heights))
    grid = whole.add_gridspec(len(heights), columns, height_ratios=heights)
    return [whole.add_subplot(grid[divmod(place, columns)]) for place in range(len(panels))]
