"""Evaluates "someone is taller than x" by comparing x with the maximum, without a table of pairs."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from construal.arrays import Booleans
from construal.logic import terms as t
from construal.logic.rewrite import conjuncts
from construal.worlds.domain import Valuation, evaluate_comparison
from construal.worlds.population import Population
from construal.worlds.tables import needs_table

_MASK_OFFSET = np.float32(1e38)
"""Added to exclude non-members from an extremum, which is several times faster than `np.where`."""


class ExtremumComparison(NamedTuple):
    """The claim that `comparison` with an outer individual is `expected` for one of `members`."""

    variable: t.Variable
    members: t.Formula
    comparison: t.Greater
    expected: bool
    """The truth value that `comparison` must have for that member."""
    outer_condition: t.Formula
    """The conjuncts that do not mention `variable`."""

    def evaluate(self, population: Population, valuation: Valuation) -> Booleans:
        """The truth of the claim: (worlds, values of the outer variable)."""
        members = population.compute_membership(valuation, self.variable, self.members)
        sides = [valuation.evaluate_number(side) for side in (self.comparison.left, self.comparison.right)]
        inner_side = int(self.variable in self.comparison.right.free)
        reduce_extremum, mask_offset = (
            (np.min, _MASK_OFFSET) if self.expected == bool(inner_side) else (np.max, -_MASK_OFFSET)
        )
        sides[inner_side] = reduce_extremum(sides[inner_side] + mask_offset * ~members, axis=1, keepdims=True)
        matches = evaluate_comparison(self.comparison, *sides) == self.expected
        return np.asarray(
            matches & members.any(axis=1, keepdims=True) & valuation.evaluate_formula(self.outer_condition)
        )


@lru_cache(maxsize=1024)
def parse_extremum_comparison(claim: t.Term) -> ExtremumComparison | None:
    """`claim` as a comparison with an extremum, or None if it has another form."""
    if not isinstance(claim, t.Exists) or len(claim.free) != 1:
        return None
    variable, literals = claim.variable, list(conjuncts(claim.bodies))
    match [conjunct for conjunct in literals if len(conjunct.free) > 1]:
        case [(t.Greater() as atom) | t.Not(t.Greater() as atom) as literal] if not needs_table(atom):
            members = t.all_of(conjunct for conjunct in literals if conjunct.free == {variable})
            outer_condition = t.all_of(conjunct for conjunct in literals if variable not in conjunct.free)
            return ExtremumComparison(variable, members, atom, atom is literal, outer_condition)
    return None
