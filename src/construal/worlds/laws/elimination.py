"""Variable elimination (Zhang and Poole 1994), for a batch of parameter draws at once."""

import heapq
import math
import operator
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from construal.arrays import Floats

_RESCALING_INTERVAL = 8
"""The number of steps between rescalings, which keep a long product from underflowing."""


class _Step(NamedTuple):
    inputs: list[int]
    shapes: list[tuple[int, ...]]
    """The shape in which each input broadcasts against the others."""
    axis: int | None


class Elimination:
    """A plan for summing a product of tables over every variable but the `kept` ones.

    Args:
        scopes: Each table's variables. A table has an axis for each, and a last one for the draws.
        kept: The variables of the result, in the order of its axes.
        sizes: The number of values of each variable that does not have two.
    """

    def __init__(
        self, scopes: Sequence[Sequence[Hashable]], kept: Sequence[Hashable], sizes: Mapping[Hashable, int]
    ) -> None:
        variables = dict.fromkeys([*kept, *(variable for scope in scopes for variable in scope)])
        indices = {variable: index for index, variable in enumerate(variables)}
        self._sizes = [sizes.get(variable, 2) for variable in variables]
        self._scopes: list[list[int]] = []
        self._axes: list[tuple[list[int], list[int]]] = []
        for scope in scopes:
            self._scopes.append(ordered := sorted({indices[variable] for variable in scope}))
            labels = [ordered.index(indices[variable]) for variable in scope]
            self._axes.append(([*labels, len(ordered)], list(range(len(ordered) + 1))))
        self._steps: list[_Step] = []
        self.max_cells = self.total_cells = 1
        self._plan_steps(len(kept))

    def _plan_steps(self, kept_count: int) -> None:
        """Eliminate first the variable whose product table is smallest."""
        tables_of = defaultdict(set)
        for table, scope in enumerate(self._scopes):
            for variable in scope:
                tables_of[variable].add(table)

        def count_cells(variable: int) -> int:
            scope = set().union(*(self._scopes[table] for table in tables_of[variable]))
            return math.prod(self._sizes[other] for other in scope)

        unused = set(range(len(self._scopes)))
        heap = [(count_cells(variable), variable) for variable in tables_of if variable >= kept_count]
        heapq.heapify(heap)
        while heap:
            cell_count, variable = heapq.heappop(heap)
            if variable not in tables_of:
                continue
            if (current := count_cells(variable)) > cell_count:
                heapq.heappush(heap, (current, variable))
                continue
            inputs = sorted(tables_of.pop(variable))
            self._add_step(inputs, variable)
            unused = unused.difference(inputs) | {len(self._scopes) - 1}
            for other in self._scopes[-1]:
                tables_of[other] = tables_of[other].difference(inputs) | {len(self._scopes) - 1}
                if other >= kept_count and len(tables_of[other]) < 8:
                    heapq.heappush(heap, (count_cells(other), other))
        self._add_step(sorted(unused), None)

    def _add_step(self, inputs: list[int], variable: int | None) -> None:
        scope = sorted({other for table in inputs for other in self._scopes[table]})
        shapes = [
            tuple(self._sizes[other] if other in self._scopes[table] else 1 for other in scope)
            for table in inputs
        ]
        self._steps.append(_Step(inputs, shapes, None if variable is None else scope.index(variable)))
        self._scopes.append([other for other in scope if other != variable])
        cell_count = math.prod(self._sizes[other] for other in scope)
        self.max_cells = max(self.max_cells, cell_count)
        self.total_cells += cell_count * len(inputs)

    @property
    def step_count(self) -> int:
        return len(self._steps)

    def sum_product(self, tables: Sequence[Floats]) -> tuple[Floats, Floats]:
        """The result, and for each draw the logarithm of the factor that it has been divided by."""
        values = dict(
            enumerate(np.einsum(table, *axes) for table, axes in zip(tables, self._axes, strict=True))
        )
        log_scale = np.zeros(1)
        for index, (inputs, shapes, axis) in enumerate(self._steps, len(tables)):
            factors = (
                values.pop(table).reshape(*shape, -1) for table, shape in zip(inputs, shapes, strict=True)
            )
            product = reduce(operator.mul, factors) if inputs else np.ones(1)
            values[index] = product if axis is None else product.sum(axis=axis)
            if (index - len(tables) + 1) % _RESCALING_INTERVAL == 0:
                scale = np.maximum(values[index].reshape(-1, product.shape[-1]).max(axis=0), 1e-300)
                values[index], log_scale = values[index] / scale, log_scale + np.log(scale)
        return values[index], log_scale
