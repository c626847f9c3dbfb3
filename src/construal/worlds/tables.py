"""Evaluates terms with several variables, as arrays with one axis per variable and the worlds last."""

import operator
from collections.abc import Sequence
from functools import lru_cache, reduce
from typing import Any

import numpy as np
from numpy.typing import NDArray

from construal.arrays import Booleans, Floats
from construal.logic import terms as t
from construal.logic.rewrite import subterms
from construal.worlds.domain import Valuation, evaluate_comparison, evaluate_connectives
from construal.worlds.relations import get_free_arguments
lazy from construal.worlds.population import Population

Axes = Sequence[t.Entity]
"""The variables from the outermost in. Each new one takes a new first axis."""


@lru_cache(maxsize=1024)
def needs_table(formula: t.Formula) -> bool:
    """Whether `formula` combines variables in more than a plain comparison, which bitsets can hold."""
    multivariable_nodes = (node for node in subterms(formula) if len(node.free) > 1)
    return any(
        len(node.free) > 2 or not isinstance(node, t.And | t.Or | t.Not | t.Greater)
        for node in multivariable_nodes
    )


class TableEvaluator:
    def __init__(self, population: Population, valuation: Valuation) -> None:
        self._population, self._valuation, self._worlds = population, valuation, population.worlds

    def count_members(self, variable: t.Variable, formula: t.Formula) -> Floats:
        """Count the values of `variable` that satisfy `formula`: (worlds or 1, outer values or 1)."""
        counts = self._count_members(variable, formula, list(formula.free - {variable}))
        return counts.reshape(-1, counts.shape[-1]).T

    def evaluate_atom(self, atom: t.Related) -> Booleans:
        """The truth of `atom`, which has at most one variable: (worlds, its values or 1)."""
        return self._evaluate_relation(atom, list(atom.free)).reshape(-1, self._worlds.size).T

    def _count_members(self, variable: t.Variable, formula: t.Formula, axes: Axes) -> Floats:
        holds = self._evaluate_formula(formula, [*axes, variable])
        holds = np.broadcast_to(holds, (self._population.size, *holds.shape[1:]))
        return np.asarray(holds.view(np.uint8).sum(axis=0, dtype=np.uint16), np.float64)

    def _evaluate_formula(self, formula: t.Formula, axes: Axes) -> Booleans:
        def evaluate_atom(formula: t.Formula) -> Booleans:
            if len(formula.free) < 2:
                return self._align_axes(self._valuation.evaluate_formula(formula).T, list(formula.free), axes)
            match formula:
                case t.Related():
                    return self._evaluate_relation(formula, axes)
                case t.Greater(left, right) | t.Equal(left, right):
                    return evaluate_comparison(
                        formula, self._evaluate_number(left, axes), self._evaluate_number(right, axes)
                    )
                case t.Exists(variable, body):
                    return np.asarray(self._evaluate_formula(body, [*axes, variable]).any(axis=0))
                case t.OneOf(entity, (other,)):
                    return self._align_axes(
                        np.eye(self._population.size, dtype=bool)[..., None], [entity, other], axes
                    )
            raise TypeError(f"{type(formula).__name__} is not in the core")

        return evaluate_connectives(formula, evaluate_atom)

    def _evaluate_number(self, number: t.Number, axes: Axes) -> Floats:
        if len(number.free) < 2:
            return self._align_axes(self._valuation.evaluate_number(number).T, list(number.free), axes)
        match number:
            case t.Count(variable, body):
                return self._count_members(variable, body, axes)
            case t.Share(variable, restrictor):
                with np.errstate(invalid="ignore"):
                    return self._count_members(variable, number.overlap, axes) / self._count_members(
                        variable, restrictor, axes
                    )
        return reduce(
            operator.add,
            (float(weight) * self._evaluate_number(part, axes) for weight, part in t.addends(number)),
        )

    def _align_axes(self, values: NDArray[Any], variables: Axes, axes: Axes) -> NDArray[Any]:
        """Reshape `values`, which has one axis for each of `variables`, to broadcast along `axes`."""
        # An inner variable can shadow an outer one, so search from the innermost.
        indices = [list(reversed(axes)).index(variable) for variable in variables]
        shape = [1] * len(axes)
        for index, length in zip(indices, values.shape, strict=False):
            shape[index] = length
        if len(indices) > 1:
            values = values.transpose(*np.argsort(indices), len(indices))
        return np.ascontiguousarray(values).reshape(*shape, values.shape[-1])

    def _evaluate_relation(self, atom: t.Related, axes: Axes) -> Booleans:
        worlds, variables = self._worlds, get_free_arguments(atom)
        indices, rows = worlds.layout.cells.indices_by_atom[atom], worlds.rows
        degrees = (
            t.Degree(role, argument) for role, argument in zip(atom.roles, atom.arguments, strict=True)
        )
        total = reduce(operator.add, (self._evaluate_number(degree, axes) for degree in degrees))
        named_slices = tuple(
            slice(self._population.anonymous_count if length > 1 else 0, None) for length in total.shape[:-1]
        )
        holds = np.empty(total.shape, bool)
        if variables and self._population.anonymous_count:
            anonymous_thresholds = self._align_axes(
                -rows.reshape(len(rows), -1).T[indices.row_indices], variables, axes
            )
            grouped_shape = *total.shape[:-1], len(rows), -1
            np.greater(
                total.reshape(grouped_shape),
                anonymous_thresholds[..., None],
                out=holds.reshape(grouped_shape),
            )
        if indices.vector_indices.size:
            private_terms = worlds.named_cells[indices.vector_indices]
            holds[named_slices] = total[named_slices] > self._align_axes(-private_terms, variables, axes)
        return holds
