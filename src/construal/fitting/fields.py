"""Finding the column that holds each fact about a trial, and reading its cells."""

import re
from collections.abc import Collection, Sequence
from numbers import Real
from typing import Any

import numpy as np

from construal.arrays import Booleans, Floats, Indices
from construal.errors import InputError
from construal.fitting.options import Options
from construal.records import Records, folded, folded_name, is_missing
from construal.spelling import listed, nearest

_LIKE_A_COUNT = re.compile(r"(.* )?counts?|cnt|n|freq(uency)?|(n|num|number)( of)? ?(trials|responses)")
_MOST_TRIALS = 1e15


class Fields:
    """Some of a table's rows, which all have one role."""

    def __init__(self, table: Records, options: Options, role: str, rows: Indices, dropped: Booleans) -> None:
        """`rows` are their places in the whole table, and `dropped` marks its rows that lack a cell."""
        self.table, self.role, self.rows, self.dropped = table, role, rows, dropped
        self._options = options

    def only(self, kept: Indices, role: str) -> Fields:
        table = self.table if len(kept) == len(self.table) else self.table.only(kept)
        return Fields(table, self._options, role, self.rows[kept], self.dropped)

    def column(self, name: str) -> str | None:
        """The column that the user gave for a name, or else one that has the name."""
        if name not in (given := self._options.columns(self.role)):
            return self.table.find(name)
        return None if given[name] is None else self.table.require(given[name])

    def needed(self, name: str, why: str, otherwise: str = "") -> str:
        if (column := self.column(name)) is None:
            raise self.no_column(name, why, otherwise)
        return column

    def no_column(self, name: str, why: str, otherwise: str = "") -> InputError:
        names = self.table.names
        close = nearest(name, names)
        return InputError(
            f"{self.table.source} has no column {name!r}, which {why}. "
            + (f"Did you mean {close[0]!r}? " if close else f"It has {listed(list(map(repr, names)))}. ")
            + f"Say which column that is, with columns={{{name!r}: COLUMN}} or --column {name}=COLUMN."
            + otherwise
        )

    def drop(self, missing: Booleans, column: str) -> None:
        """Leave out these rows, if the user allows it."""
        if missing.any() and not self._options.drop_missing:
            raise InputError(
                f"{self.table.place(int(np.argmax(missing)), column)}: this cell is missing. To leave out "
                "such rows, use drop_missing=True, or --drop-missing."
            )
        self.dropped[self.rows[missing]] = True

    def positions(self, column: str, labels: Sequence[Any], name: str) -> Indices:
        """Each cell's place among the labels of the variable `name`, or -1 where it is missing."""
        return self.table.positions(column, labels, name, self._options.labels.get(name))

    def as_numbers(self, column: str, labels: list[Any]) -> list[Any]:
        """A file's numbers reach a model's function as numbers, as a DataFrame's do."""
        try:
            numbers = list(map(self.table.number_reader(column), labels))
        except ValueError:
            return labels
        return [
            label if isinstance(label, Real) else int(number) if number.is_integer() else number
            for label, number in zip(labels, numbers, strict=True)
        ]

    def counts(self, taken: Collection[str]) -> Floats:
        """`taken` are names of columns that have another use."""
        if (column := self.column("count")) is None:
            self._doubt_counts(taken)
            return np.ones(len(self.rows))
        counts = self.table.numbers(column)
        for row in np.flatnonzero((counts < 0) | (counts > _MOST_TRIALS))[:1].tolist():
            place = self.table.place(row, column)
            raise InputError(f"{place}: {counts[row]:g} cannot be a number of trials.")
        self.drop(np.isnan(counts), column)
        return counts

    def _doubt_counts(self, taken: Collection[str]) -> None:
        """Counts under another name, read as one trial a row, would give a wrong fit in silence."""
        if "count" in dict(self._options.mapped):
            return
        for name in self.table.names:
            alike = _LIKE_A_COUNT.fullmatch(folded_name(name)) or sorted(folded(name)) == sorted("count")
            if alike and folded(name) not in map(folded, [*taken, *(own for _, own in self._options.mapped)]):
                raise InputError(
                    f"{self.table.source} has a column {name!r}, but none named 'count'. If it holds counts, "
                    f"use columns={{'count': {name!r}}}, or --column count={name}. If not, map 'count' to "
                    "None, or use --column count=."
                )

    def ratings(self) -> Floats | None:
        """From 0 to 1, or None if the trials are choices."""
        table, column = self.table, self.column("rating")
        if column is None or all(map(is_missing, table.column(column).values)):
            return None
        ratings, (low, high) = table.numbers(column), self._options.scale
        for row in np.flatnonzero((ratings < low) | (ratings > high))[:1].tolist():
            raise InputError(
                f"{table.place(row, column)}: {ratings[row]:g} is not on a scale from {low:g} to {high:g}. "
                "Give the slider's ends, as in scale=(0, 100), or --scale 0 100. "
                "If the trials are choices, map 'rating' to None, or use --column rating=."
            )
        self.drop(np.isnan(ratings), column)
        return (ratings - low) / (high - low)
