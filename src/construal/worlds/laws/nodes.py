"""The nodes of a network of laws. Each is a table of its children's distribution, given its parents."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from construal.arrays import Booleans, Indices
from construal.logic import terms as t
from construal.worlds.laws.atoms import enumerate_assignments, evaluate_formula
from construal.worlds.laws.law import Law


@dataclass(frozen=True, eq=False)
class Node:
    """A table has a row for each assignment to `parents`, and a column for each to `children`."""

    children: tuple[t.Formula, ...]
    parents: tuple[t.Formula, ...] = ()

    @cached_property
    def _columns(self) -> dict[t.Formula, Booleans]:
        return enumerate_assignments([*self.parents, *self.children])

    @property
    def shape(self) -> tuple[int, int]:
        return 1 << len(self.parents), 1 << len(self.children)

    def tabulate_formula(self, formula: t.Formula) -> Booleans:
        """The truth of `formula` in each cell of the table."""
        size = self.shape[0] * self.shape[1]
        return np.broadcast_to(evaluate_formula(formula, self._columns), size).reshape(self.shape)

    def index_cells(self, other: Node) -> Indices:
        """For each cell of this table, the flat index of the cell of `other` that agrees with it."""
        indices = np.zeros(self.shape, np.intp)
        for variable in (*other.parents, *other.children):
            indices = 2 * indices + self.tabulate_formula(variable)
        return indices


class Cut(Node):
    """A scale atom under its word's prior, given the earlier atoms about the same degree."""


class Given(Node):
    """An atom that the network does not generate."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Gate(Node):
    """A compound formula, which is true where `definition` is true of its parents."""

    definition: t.Formula

    @cached_property
    def table(self) -> Booleans:
        truth = evaluate_formula(self.definition, enumerate_assignments(self.parents))
        return np.broadcast_to(truth, self.shape[0])[:, None] == np.array([False, True])


@dataclass(frozen=True, eq=False)
class Family(Node):
    """Atoms that laws govern jointly.

    The table is the product of the `defaults`, restricted to `constraint`, tilted so that `laws` have their
    shares, and normalized in each row. So laws never change the distribution of the parents.
    """

    defaults: tuple[Node, ...] = ()
    constraint: t.Formula = t.TRUE
    laws: tuple[Law, ...] = ()
    """Those with a share, the most precise first."""

    @cached_property
    def allowed(self) -> Booleans:
        return self.tabulate_formula(self.constraint)

    @cached_property
    def conditions(self) -> Booleans:
        """(laws, rows, columns)."""
        return np.array([self.tabulate_formula(law.condition) for law in self.laws], bool).reshape(
            -1, *self.shape
        )

    @cached_property
    def consequences(self) -> Booleans:
        return np.array([self.tabulate_formula(law.consequence) for law in self.laws], bool).reshape(
            -1, *self.shape
        )

    @cached_property
    def default_indices(self) -> list[Indices]:
        return [self.index_cells(default) for default in self.defaults]

    @cached_property
    def has_plain_default(self) -> bool:
        """Whether the only child is a word whose prior depends on nothing."""
        return len(self.children) == 1 and isinstance(self.defaults[0], Cut) and not self.defaults[0].parents

    @cached_property
    def has_closed_form(self) -> bool:
        """Whether each share can be met row by row, whatever the distribution of the parents."""
        if not self.laws:
            return True
        rows = self.conditions.any(axis=2)
        is_disjoint = rows.sum(axis=0).max() <= 1 and (rows == self.conditions.all(axis=2)).all()
        is_contingent = (self.consequences.any(axis=2) & ~self.consequences.all(axis=2))[rows].all()
        is_unconstrained = self.allowed[rows.any(axis=0)].all()
        is_plain = all(isinstance(default, Cut) and not default.parents for default in self.defaults)
        return bool(is_disjoint and is_contingent and is_unconstrained and is_plain)


@dataclass(frozen=True, eq=False, kw_only=True)
class Instance(Node):
    """A lifted family, applied to a named individual."""

    family: Family
