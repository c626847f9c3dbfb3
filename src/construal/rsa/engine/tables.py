"""Arrays with named axes."""

from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

import numpy as np

from construal.rsa.engine import logspace
from construal.rsa.engine.axes import Axes, Axis, Selection, afford, cells, shape, union, without
from construal.rsa.engine.logspace import Array, namespace


class Table(NamedTuple):
    """One dimension of `data` to each axis. Along any other axis the table is constant."""

    axes: Axes
    data: Array

    @staticmethod
    def arranged(axes: Axes, data: Array) -> Table:
        """From data whose axes are in any order."""
        ordered = union(axes)
        return Table(ordered, namespace(data).permute_dims(data, [axes.index(axis) for axis in ordered]))

    def on(self, axes: Axes) -> Array:
        """The data, shaped to broadcast against a table over `axes`."""
        if axes == self.axes or not self.axes:
            return self.data
        return self.data.reshape([axis.size if axis in self.axes else 1 for axis in axes])

    def filled(self, axes: Axes) -> Array:
        """The data with a whole dimension for each of `axes`, in that order."""
        xp, ordered = namespace(self.data), afford(union(axes))
        data = self.data if ordered == self.axes else xp.broadcast_to(self.on(ordered), shape(ordered))
        return xp.permute_dims(xp.asarray(data), [ordered.index(axis) for axis in axes])

    def map(self, function: Callable[[Array], Array]) -> Table:
        return Table(self.axes, function(self.data))

    def select(self, selection: Selection) -> Table:
        index = tuple([selection.get(axis, slice(None)) for axis in self.axes])
        return Table(without(self.axes, selection), self.data[index]) if index else self

    def take(self, positions: dict[Axis, Table]) -> Table:
        """Replace some axes by those of tables that say which position to read."""
        if not any(axis in positions for axis in self.axes):
            return self
        index = [positions.get(axis) or Table((axis,), np.arange(axis.size)) for axis in self.axes]
        axes = afford(union(*(table.axes for table in index)))
        return Table(axes, self.data[tuple([table.on(axes) for table in index])])

    def reduce(self, function: Callable[..., Array], over: Collection[Axis]) -> Table:
        dimensions = tuple([at for at, axis in enumerate(self.axes) if axis in over])
        return Table(without(self.axes, over), function(self.data, axis=dimensions)) if dimensions else self

    def max(self, over: Collection[Axis]) -> Table:
        return self.reduce(namespace(self.data).max, over)

    def sum(self, over: Collection[Axis]) -> Table:
        total, repeats = self.reduce(namespace(self.data).sum, over), cells(without(over, self.axes))
        return total if repeats == 1 else total.map(lambda data: data * repeats)

    def logsumexp(self, over: Collection[Axis]) -> Table:
        total, repeats = self.reduce(logspace.logsumexp, over), cells(without(over, self.axes))
        return total if repeats == 1 else total.map(lambda data: data + np.log(repeats))

    def first(self) -> Selection:
        """Where a Boolean table is first true."""
        position = np.unravel_index(np.argmax(self.data), shape(self.axes))
        return dict(zip(self.axes, map(int, position), strict=True))


def scalar(value: float) -> Table:
    return Table((), np.float64(value))


def combine(function: Callable[..., Array], *tables: Table) -> Table:
    axes = afford(union(*(table.axes for table in tables)))
    return Table(axes, function(*(table.on(axes) for table in tables)))


def stack(axis: Axis, rows: Sequence[Table]) -> Table:
    """A table whose entries at each value of `axis` come from that value's row."""
    axes = afford(union([axis], *[row.axes for row in rows]))
    filled = [row.select({axis: at}).filled(without(axes, [axis])) for at, row in enumerate(rows)]
    return Table(axes, namespace(*filled).stack(filled, axis=axes.index(axis)))
