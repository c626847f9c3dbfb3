"""Solves stated equalities between the positions of named individuals, by substitution."""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

from construal.logic import terms as t
from construal.logic.rewrite import conjuncts

Tie = tuple[t.Degree, t.Degree | t.Constant]
_Equation = tuple[list[tuple[Fraction, t.Degree]], Fraction]
"""Weighted values of `d·x` and a constant, which sum to zero."""


class Solution(NamedTuple):
    """The position `d·x` as `slope` times the position of `root`, plus `offset`."""

    root: t.Degree | None
    slope: Fraction
    offset: Fraction


def solve_equalities(premises: Sequence[t.Formula], ties: Sequence[Tie]) -> dict[t.Degree, Solution]:
    """The solution for each degree that depends on at most one other degree.

    Args:
        premises: Formulas whose top-level equalities are solved.
        ties: Further pairs of equal degrees.
    """
    equations = [*_extract_equations(premises)]
    equations += [
        ([(Fraction(1), left), (Fraction(-1), right)], Fraction(0))
        for left, right in ties
        if isinstance(right, t.Degree)
    ]
    solutions: dict[t.Degree, Solution] = {}
    for addends, constant in equations:
        weights: dict[t.Degree, Fraction] = {}
        for weight, degree in addends:
            root, slope, offset = solutions.get(degree, (degree, Fraction(1), Fraction(0)))
            constant += weight * offset
            if root is not None:
                weights[root] = weights.get(root, 0) + weight * slope
        unknowns = [degree for degree, weight in weights.items() if weight]
        if len(unknowns) not in (1, 2):
            continue
        eliminated, remaining = unknowns[0], unknowns[1] if unknowns[1:] else None
        solution = Solution(
            remaining,
            -weights[remaining] / weights[eliminated] if remaining else Fraction(0),
            -constant / weights[eliminated],
        )
        for degree, (root, slope, offset) in solutions.items():
            if root == eliminated:
                solutions[degree] = Solution(
                    remaining, slope * solution.slope, slope * solution.offset + offset
                )
        solutions[eliminated] = solution
    return solutions


def _extract_equations(premises: Sequence[t.Formula]) -> Iterator[_Equation]:
    for premise in conjuncts(premises):
        if isinstance(premise, t.Equal):
            addends, constant = [], Fraction(0)
            for weight, number in t.addends(premise.left - premise.right):
                if isinstance(number, t.Amount):
                    addends.append((Fraction(weight) * Fraction(number.spread), number.degree))
                    constant += Fraction(weight) * Fraction(number.mean)
                elif isinstance(number, t.Constant):
                    constant += Fraction(weight) * Fraction(number.value)
            yield addends, constant
