"""The protocols for quantifier domains, and the connectives and comparisons that all domains share."""

import operator
from collections.abc import Callable
from functools import lru_cache, reduce
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from construal.arrays import Booleans, Floats
from construal.logic import terms as t

_ROUNDING_TOLERANCE = 1e-11
_EQUALITY_TOLERANCE = 0.005
"""In standard deviations. Without it, an unconstrained equality (as under "or") has probability 0."""


class Valuation(Protocol):
    """Values of terms with at most one free variable, of shape (worlds or 1, individuals or 1)."""

    def evaluate_formula(self, formula: t.Formula) -> Booleans: ...
    def evaluate_number(self, number: t.Number) -> Floats: ...


class Domain(Protocol):
    def compute_degrees(self, degree: t.Degree) -> Floats:
        """The value of `degree` for every value of its variable."""

    def measure_formulas(
        self, valuation: Valuation, variable: t.Variable, *formulas: t.Formula
    ) -> list[Floats]:
        """The measure of the values of `variable` that satisfy each of `formulas`."""


def evaluate_connectives[A: NDArray[Any]](formula: t.Formula, evaluate_atom: Callable[[t.Formula], A]) -> A:
    """Evaluate the connectives of `formula` over Booleans or bitsets.

    Args:
        formula: Any formula.
        evaluate_atom: Evaluates each subformula that is no connective, including true and false.
    """
    match formula:
        case t.Not(body):
            return ~evaluate_connectives(body, evaluate_atom)
        case t.And(operands) | t.Or(operands) if operands:
            connective = operator.and_ if isinstance(formula, t.And) else operator.or_
            return reduce(connective, (evaluate_connectives(operand, evaluate_atom) for operand in operands))
    return evaluate_atom(formula)


@lru_cache(maxsize=1024)
def get_comparison_scale(comparison: t.Greater | t.Equal) -> float:
    """The largest standard deviation of the amounts in `comparison`, or 0 if it has none."""
    addends = (number for side in (comparison.left, comparison.right) for _, number in t.addends(side))
    return max((float(number.spread) for number in addends if isinstance(number, t.Amount)), default=0.0)


def evaluate_comparison(atom: t.Greater | t.Equal, left: Floats, right: Floats) -> Booleans:
    """The truth of `atom`, given the values `left` and `right` of its two sides."""
    if isinstance(atom, t.Equal):
        return abs(left - right) <= _EQUALITY_TOLERANCE * get_comparison_scale(atom)
    if tolerance := _ROUNDING_TOLERANCE * get_comparison_scale(atom):
        return left > right + tolerance if atom.strict else left >= right - tolerance
    # Compare in single precision, so that a constrained degree equals its constant.
    if np.float32 in (left.dtype, right.dtype):
        left, right = left.astype(np.float32, copy=False), right.astype(np.float32, copy=False)
    return left > right if atom.strict else left >= right
