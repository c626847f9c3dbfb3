"""Factors that list only the cells whose weight is not zero."""

import operator
from collections.abc import Collection
from functools import cached_property

import numpy as np

from construal.rsa.engine import logspace
from construal.rsa.engine.axes import Axes, Axis, Selection, afford, cells, shape, union, without
from construal.rsa.engine.factors import Factor, Logs, Product
from construal.rsa.engine.logspace import INFINITY, Array
from construal.rsa.engine.tables import Table, combine


class Pattern:
    """Distinct cells, as each one's position on some axes. They are themselves the values of `listing`."""

    def __init__(self, positions: dict[Axis, Array]) -> None:
        self.axes = union(positions)
        self.listing = Axis("true entries", range(len(positions[self.axes[0]])), -INFINITY)
        self.positions = {axis: Table((self.listing,), at) for axis, at in positions.items()}

    def scatter(self, ufunc: np.ufunc, start: float, entries: Table, kept: Axes) -> Table:
        """Reduce the entries that share their positions on `kept`, to a table with every cell."""
        others = without(entries.axes, [self.listing])
        axes, width = afford(kept + others), cells(others)
        row = np.zeros(self.listing.size, np.intp)
        for axis in kept:
            row = row * axis.size + self.positions[axis].data
        result = np.full(cells(axes), start)
        index = row if width == 1 else (width * row[:, None] + np.arange(width)).ravel()
        ufunc.at(result, index, entries.filled((self.listing, *others)).ravel())
        return Table.arranged(axes, result.reshape(shape(axes)))


class Sparse(Factor):
    """`entries` holds a logarithm for each cell of the pattern, and may vary along other axes too."""

    def __init__(self, pattern: Pattern, entries: Table) -> None:
        self.pattern, self.entries = pattern, entries
        self.axes = union(pattern.axes, without(entries.axes, [pattern.listing]))

    @property
    def logs(self) -> Table:
        return self.pattern.scatter(np.maximum, -INFINITY, self.entries, self.pattern.axes)

    @cached_property
    def top(self) -> float:
        return float(logspace.finite(np.max(self.entries.data, initial=-INFINITY)))

    def with_entries(self, logs: Table) -> Sparse:
        return Sparse(self.pattern, logs)

    def times(self, logs: Table) -> Sparse:
        return self.with_entries(combine(operator.add, self.entries, logs.take(self.pattern.positions)))

    def select(self, selection: Selection) -> Product:
        pattern, entries = self.pattern, self.entries.select(selection)
        matches = [
            pattern.positions[axis].data == selection[axis] for axis in pattern.axes if axis in selection
        ]
        if not matches:
            return (self.with_entries(entries),)
        kept, rows = without(pattern.axes, selection), np.flatnonzero(np.logical_and.reduce(matches))
        smaller = Pattern({axis: pattern.positions[axis].data[rows] for axis in pattern.axes})
        entries = entries.take({pattern.listing: Table((smaller.listing,), rows)})
        return (Logs(smaller.scatter(np.maximum, -INFINITY, entries, kept)),)

    def power(self, exponent: Table) -> Product:
        if not self.entries.data.any():
            return (self,)
        return (
            self.with_entries(combine(logspace.power, self.entries, exponent.take(self.pattern.positions))),
        )

    def reciprocal(self) -> Product:
        return (self.with_entries(self.entries.map(lambda logs: logspace.power(logs, -1.0))),)

    def support(self) -> Product:
        return (self.with_entries(self.entries.map(lambda logs: logspace.power(logs, 0.0))),)

    def merged(self, other: Factor) -> Factor | None:
        if isinstance(other, Sparse) and other.pattern is self.pattern:
            return self.with_entries(combine(operator.add, self.entries, other.entries))
        return None

    def peak(self, over: Collection[Axis]) -> Table:
        """Beside each entry, the greatest of those that differ from it only in `over`."""
        kept, entries = without(self.pattern.axes, over), self.entries.max(over)
        if kept == self.pattern.axes:
            return entries
        return self.pattern.scatter(np.maximum, -INFINITY, entries, kept).take(self.pattern.positions)

    def total(self, over: Collection[Axis]) -> Logs | Sparse:
        kept = without(self.pattern.axes, over)
        entries = self.entries.logsumexp(without(over, self.pattern.axes))
        if kept == self.pattern.axes:
            return self.with_entries(entries)
        peak = self.pattern.scatter(np.maximum, -INFINITY, entries, kept).map(logspace.finite)
        shares = combine(operator.sub, entries, peak.take(self.pattern.positions)).map(np.exp)
        return Logs(combine(operator.add, self.pattern.scatter(np.add, 0.0, shares, kept).map(np.log), peak))


def from_cells(positions: dict[Axis, Array], weights: Array) -> Sparse:
    pattern = Pattern(positions)
    return Sparse(pattern, Table((pattern.listing,), np.log(weights, dtype=float)))
