"""The ways in which every result can be shown."""

import os
from typing import Any

lazy from matplotlib.figure import Figure

from construal.display import html, latex, terminal
from construal.display.tables import Table, stacked
from construal.errors import InputError
lazy import construal


class Plotted:
    def plot(self, file: str | os.PathLike[str] | None = None, **options: Any) -> Figure:
        """A Matplotlib figure, which is saved if a file is named. See `construal.plot` for the options."""
        return construal.plot(self, file, **options)


class Shown(Plotted):
    def _tables(self, whole: bool) -> list[Table]:
        """Unless they are wanted whole, large tables lose their middles."""
        raise NotImplementedError

    def _repr_html_(self) -> str:
        return "\n".join(map(html.render, self._tables(whole=False)))

    def to_html(self) -> str:
        """The table that a notebook shows, with no rows or columns left out."""
        return "\n".join(map(html.render, self._tables(whole=True)))

    def to_latex(self) -> str:
        """A `tabular` for each table."""
        return "\n\n".join(map(latex.render, self._tables(whole=True)))

    def to_bars(self, width: int | None = None) -> str:
        """Text with a bar for each probability, to fit so many columns or else the terminal."""
        return "\n\n".join(terminal.render(table, width) for table in self._tables(whole=False))


def tables_of(result: Shown) -> list[Table]:
    """For an interface that lays them out in its own way."""
    return result._tables(whole=True)


class Results[S: Shown](list[S], Shown):
    """A list of results, which show as one table and one plot."""

    def _tables(self, whole: bool) -> list[Table]:
        for result in (result for result in self if not isinstance(result, Shown)):
            raise InputError(f"Only construal's results can be shown as a table, not {result!r:.60}.")
        return stacked(table for result in self for table in result._tables(whole))
