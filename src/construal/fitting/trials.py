"""Trials, reduced to what a likelihood needs: a count for each cell, or its ratings' mean and spread.

A *situation* is all that an agent is given on a trial, and a *cell* is one of its options in a situation. A
*unit* is a combination of the labels, such as a participant's, by which parameters vary.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from construal.arrays import Booleans, Floats, Indices
from construal.fitting.family import Condition
from construal.records import Records, folded


@dataclass(frozen=True)
class Block:
    """The situations that one agent of one model faces. Its cells are a row of options for each."""

    role: str
    condition: Condition
    agent: str
    given: dict[str, tuple[Any, ...]]
    response: dict[str, tuple[Any, ...]]
    situations: Indices
    """Each one's place among all combinations of the given variables' values."""
    units: Indices
    offered: Booleans
    """(situations, options)."""
    rated: bool


class Rows(NamedTuple):
    """The rows that were used, from all the tables in turn."""

    cells: Indices
    counts: Floats
    ratings: Floats
    """From 0 to 1, or 0 for a choice."""
    places: Indices
    """Each one's place among all the tables' rows."""


class Trials:
    def __init__(
        self,
        blocks: Sequence[Block],
        rows: Rows,
        tables: Sequence[Records],
        levels: dict[str, list[Any]],
        level_of_unit: dict[str, Indices],
        notes: list[str],
    ) -> None:
        self.blocks, self.rows, self.notes, self._tables = blocks, rows, notes, tables
        self.levels, self.level_of_unit = levels, level_of_unit
        self.offered: Booleans = np.concatenate([block.offered.ravel() for block in blocks])
        widths = np.concatenate([np.full(len(block.units), block.offered.shape[1]) for block in blocks])
        situation_of = np.repeat(np.arange(len(widths)), widths)
        self.unit_of: Indices = np.concatenate([block.units for block in blocks])[situation_of]
        self.units = int(self.unit_of.max()) + 1
        self.rated: Booleans = np.concatenate([np.full(block.offered.size, block.rated) for block in blocks])
        self.counts = self._by_cell(rows.counts)
        self.totals: Floats = np.bincount(situation_of, self.counts).astype(float)[situation_of]
        self.means: Floats = np.zeros(len(self.counts))
        self.squares: Floats = np.zeros(len(self.counts))
        if self.rated.any():
            self.means = self._by_cell(rows.counts * rows.ratings) / np.where(self.counts > 0, self.counts, 1)
            self.squares = self._by_cell(rows.counts * (rows.ratings - self.means[rows.cells]) ** 2)
        self.size = float(self.counts.sum())

    def _by_cell(self, weights: Floats) -> Floats:
        return np.bincount(self.rows.cells, weights, len(self.offered)).astype(float)

    @cached_property
    def distinct(self) -> tuple[Indices, Indices]:
        """Which of the distinct trials each row is, and a row for each of them."""
        return combinations([self.rows.cells, pd.factorize(self.rows.ratings)[0]], len(self.rows.cells))

    def same_as(self, other: Trials) -> bool:
        """Whether the rows record the same responses, whatever else the two models tell apart."""
        ours, theirs = ([*trials.rows[1:], trials._responses()] for trials in (self, other))
        return all(np.array_equal(one, two) for one, two in zip(ours, theirs, strict=True))

    def _responses(self) -> Any:
        hashes = [
            np.tile(
                [hash(tuple(map(folded, own))) for own in product(*block.response.values())], len(block.units)
            )
            for block in self.blocks
        ]
        return np.concatenate(hashes)[self.rows.cells]

    def place(self, cells: Booleans) -> tuple[str, int]:
        """The first row that is in one of these cells, in words, and its cell."""
        row = int(np.argmax(cells[self.rows.cells]))
        place = self.rows.places[row]
        for table in self._tables:
            if place < len(table):
                break
            place -= len(table)
        return table.place(place), int(self.rows.cells[row])

    def cell(self, cell: int) -> tuple[Block, dict[str, Any], dict[str, Any]]:
        """Its block, and the values of the given variables and of the response."""
        for block in self.blocks:
            if cell < block.offered.size:
                break
            cell -= block.offered.size
        situation, option = divmod(cell, block.offered.shape[1])
        given, response = (
            {name: labels[0] for name, labels in labels_at(variables, np.array([place])).items()}
            for variables, place in ((block.given, block.situations[situation]), (block.response, option))
        )
        return block, given, response


def labels_at(variables: dict[str, tuple[Any, ...]], places: Indices) -> dict[str, list[Any]]:
    """Each variable's values at some places among all their combinations."""
    if not variables:
        return {}
    positions = np.unravel_index(places, [len(labels) for labels in variables.values()])
    return {
        name: [labels[at] for at in own.tolist()]
        for (name, labels), own in zip(variables.items(), positions, strict=True)
    }


def combinations(columns: Sequence[Indices], size: int) -> tuple[Indices, Indices]:
    """Each row's combination of codes, numbered in order of appearance, and the first row of each."""
    codes = np.zeros(size, np.intp)
    for column in columns:
        codes = pd.factorize(codes * (column.max() + 1) + column)[0]
    return codes, np.flatnonzero(np.diff(np.maximum.accumulate(codes), prepend=-1))
