"""Observations that put a named individual at one end of a class, as "Ann is the tallest student" does.

Drawing that individual's degree beyond the others' makes the observation true, at the weight of that tail.
"""

from typing import NamedTuple

from construal.logic import terms as t
from construal.logic.rewrite import conjuncts, words


class Superlative(NamedTuple):
    degree: t.Degree
    sign: int
    """1 if the individual is above the class, and -1 if below."""
    variable: t.Variable
    members: t.Formula


def parse_superlative(formula: t.Formula) -> Superlative | None:
    """The expanded `formula` as a superlative, if it is one."""
    if not (isinstance(formula, t.Not) and isinstance(claim := formula.body, t.Exists)):
        return None
    literals = list(conjuncts([claim.body]))
    for literal in literals:
        match literal:
            case t.Not(t.Greater(t.Degree() as higher, t.Degree() as lower)) | t.Greater(
                t.Degree() as lower, t.Degree() as higher
            ) if higher.word == lower.word and bool(higher.free) != bool(lower.free):
                members = t.all_of(other for other in literals if other is not literal)
                if not (higher.noise or lower.noise or members.nesting or higher.word in words(members)):
                    return Superlative(
                        *((lower, -1) if higher.free else (higher, 1)), claim.variable, members
                    )
    return None
