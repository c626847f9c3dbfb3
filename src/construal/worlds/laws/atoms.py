"""The Boolean variables of a network of laws, and truth tables over them.

A *scale atom* says that an entity's degree exceeds a cut, as `tall(x)` and "x is over 180 cm tall" do. A
*parameter atom*, such as the choice of a reading, depends on no individual. Any other atom is *opaque*.
"""

import operator
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache, reduce

import numpy as np

from construal.arrays import Booleans
from construal.logic import terms as t
from construal.logic.rewrite import map_children

_MAX_DEGREE = 100.0
GENERIC = t.Variable("generic")
"""The individual that a lifted law is about."""
PLACEHOLDER = t.Individual("·")
"""Stands for the subject in the name of a phrase, and is the subject of a proposition."""


@lru_cache(maxsize=1 << 14)
def get_degree(atom: t.Formula) -> t.Degree | None:
    """The degree that a normalized `atom` compares with a cut, or None if it is not a scale atom."""
    match atom:
        case t.Greater(t.Degree(noise=0.0) as degree, cut) | t.Greater(
            t.Amount(t.Degree(noise=0.0) as degree), cut
        ) if is_parameter(cut):
            return degree
    return None


def is_parameter(term: t.Term) -> bool:
    """Whether the value of `term` depends on no individual, named or anonymous."""
    if isinstance(term, t.Entity | t.ExpectedDegree):
        return isinstance(term, t.ExpectedDegree)
    return all(map(is_parameter, term.children))


def normalize_atoms(formula: t.Formula) -> t.Formula:
    """`formula` with each scale atom rewritten as `degree > cut` or its negation."""
    if isinstance(formula, t.And | t.Or):
        join = t.all_of if isinstance(formula, t.And) else t.any_of
        return join(map(normalize_atoms, formula.operands))
    if isinstance(formula, t.Not):
        return ~normalize_atoms(formula.body)
    if not isinstance(formula, t.Greater) or formula.nesting or get_degree(formula):
        return formula
    addends = [*t.addends(formula.left), *((-weight, part) for weight, part in t.addends(formula.right))]
    match [addend for addend in addends if not is_parameter(addend[1])]:
        case [(weight, scale)] if weight:
            cut = t.weighted_sum((-other / weight, part) for other, part in addends if part is not scale)
            if isinstance(cut, t.Sum) and isinstance(constant := cut.numbers[0], t.Constant):
                cut = t.Constant(cut.weights[0] * constant.value) if len(cut.numbers) == 1 else cut
            atom = t.Greater(scale, cut, formula.strict == (weight > 0))
            return formula if get_degree(atom) is None else atom if weight > 0 else ~atom
    return formula


def find_atoms(*formulas: t.Formula) -> list[t.Formula]:
    """The distinct subformulas of `formulas` that have no outer connective, in order of appearance."""
    return list(dict.fromkeys(_walk_atoms(formulas)))


def _walk_atoms(formulas: Iterable[t.Formula]) -> Iterator[t.Formula]:
    for formula in formulas:
        if isinstance(formula, t.And | t.Or):
            yield from _walk_atoms(formula.operands)
        elif isinstance(formula, t.Not):
            yield from _walk_atoms([formula.body])
        else:
            yield formula


def replace_variable[T: t.Term](term: T, variable: t.Entity, entity: t.Entity) -> T:
    """`term` with `entity` for the free occurrences of `variable`."""
    if variable not in term.free:
        return term
    if term == variable:
        return entity  # type: ignore[return-value]
    return map_children(term, lambda child: replace_variable(child, variable, entity))


def get_cut_bounds(number: t.Number) -> tuple[float, float]:
    """The least and the greatest value of a cut."""
    low = high = 0.0
    for weight, part in t.addends(number):
        match part:
            case t.Constant(value):
                bounds = [weight * value] * 2
            case t.Threshold(_, minimum, maximum):
                bounds = sorted([weight * minimum, weight * maximum])
            case _:
                bounds = [-_MAX_DEGREE, _MAX_DEGREE]
        low, high = low + bounds[0], high + bounds[1]
    return low, high


def enumerate_assignments(variables: Sequence[t.Formula]) -> dict[t.Formula, Booleans]:
    """Each variable's column in a truth table. The first variable is the most significant bit."""
    rows = np.arange(1 << len(variables))
    return {variable: (rows >> shift & 1).astype(bool) for shift, variable in enumerate(reversed(variables))}


def evaluate_formula(formula: t.Formula, columns: Mapping[t.Formula, Booleans]) -> Booleans:
    """The truth of `formula`, given that of the subformulas in `columns`. A constant has no axes."""
    if formula in columns:
        return columns[formula]
    if isinstance(formula, t.Not):
        return ~evaluate_formula(formula.body, columns)
    assert isinstance(formula, t.And | t.Or), formula
    is_conjunction = isinstance(formula, t.And)
    operands = (evaluate_formula(operand, columns) for operand in formula.operands)
    return reduce(operator.and_ if is_conjunction else operator.or_, operands, np.array(is_conjunction))
