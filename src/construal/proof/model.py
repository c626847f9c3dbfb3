"""A finite model, and the truth of formulas in it. The evaluator shares no logic with the SMT encodings."""

import operator
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import Any

from construal.logic import terms as t
from construal.logic.rewrite import find
from construal.proof.encoding import Member, Row
from construal.proof.smt import to_fraction

Assignment = Mapping[t.Term, Member]


class Model:
    """A total interpretation: a degree that `values` lacks is 0, and a tuple that it lacks is unrelated."""

    def __init__(self, values: Mapping[Any, Fraction], formulas: Sequence[t.Formula]) -> None:
        """`values` has the keys of an `Encoding` of `formulas`."""
        self._values = values
        self.sizes: dict[Row, int] = {
            individual: 1
            for individual in find(t.Individual, *formulas)
            if not isinstance(individual, t.Referent) or values.get(("present", individual))
        }
        """The domain: each named individual, then each non-empty kind, with its number of members."""
        self.sizes |= {key[1]: int(size) for key, size in values.items() if key[0] == "size" and size}

    def get_degree(self, word: str, row: Row) -> Fraction:
        return self._get_value("degree", word, row)

    def iterate_tuples(self) -> Iterator[tuple[str, tuple[Row, ...]]]:
        """Each relation's word with each tuple of the domain's rows that it holds of."""
        for key, holds in self._values.items():
            if key[0] == "related" and holds and all(row in self.sizes for row in key[3:]):
                yield key[1], key[3:]

    def is_true(self, formula: t.Formula, assignment: Assignment) -> bool:
        match formula:
            case t.Not(body):
                return not self.is_true(body, assignment)
            case t.And(operands):
                return all(self.is_true(operand, assignment) for operand in operands)
            case t.Or(operands):
                return any(self.is_true(operand, assignment) for operand in operands)
            case t.Exists(variable, body):
                return any(self._select_members(variable, body, assignment))
            case t.OneOf(entity, others):
                return _get_member(entity, assignment) in (_get_member(other, assignment) for other in others)
            case t.Related(word, arguments):
                rows = (_get_member(argument, assignment).row for argument in arguments)
                return bool(self._get_value("related", word, len(arguments), *rows))
            case t.Greater(left, right) | t.Equal(left, right):
                compare: Callable[[Fraction, Fraction], bool] = operator.eq
                if isinstance(formula, t.Greater):
                    compare = operator.gt if formula.strict else operator.ge
                try:
                    return bool(compare(self.evaluate(left, assignment), self.evaluate(right, assignment)))
                except ZeroDivisionError:  # a share of an empty restrictor satisfies no comparison
                    return False
        raise TypeError(f"{type(formula).__name__} is not in the core")

    def evaluate(self, number: t.Number, assignment: Assignment) -> Fraction:
        match number:
            case t.Constant(value):
                return to_fraction(value)
            case t.Sum():
                parts = (
                    to_fraction(weight) * self.evaluate(part, assignment)
                    for weight, part in t.addends(number)
                )
                return sum(parts, Fraction())
            case t.Degree(word, entity):
                return self.get_degree(word, _get_member(entity, assignment).row)
            case t.Amount(degree, mean, standard_deviation):
                position = self.evaluate(degree, assignment) - self._get_value("bias", degree.word)
                return to_fraction(mean) + to_fraction(standard_deviation) * position
            case t.Count(variable, body):
                return Fraction(sum(size for _, size in self._select_members(variable, body, assignment)))
            case t.Share(variable, restrictor):
                part = self.evaluate(t.Count(variable, number.overlap), assignment)
                return part / self.evaluate(t.Count(variable, restrictor), assignment)
            case t.Mean(variable, body, degree):
                members = list(self._select_members(variable, body, assignment))
                total = sum(size * self.evaluate(degree, inner) for inner, size in members)
                return Fraction(total, sum(size for _, size in members) or 1)
            case t.Threshold(_, low, high):
                return self._values.get(("threshold", number), (to_fraction(low) + to_fraction(high)) / 2)
            case t.Cosine(first, second):
                return Fraction(1) if first == second else self._get_value("cosine", *sorted([first, second]))
        raise TypeError(f"{type(number).__name__} is not in the core")

    def _get_value(self, *key: Hashable) -> Fraction:
        return self._values.get(key, Fraction())

    def _select_members(
        self, variable: t.Variable, body: t.Formula, assignment: Assignment
    ) -> Iterator[tuple[Assignment, int]]:
        """The extensions of `assignment` that satisfy `body`, each with the number that it represents.

        The members of a row that no outer variable denotes are indiscernible, so one represents them all.
        """
        for row, size in self.sizes.items():
            bound = {member.copy for member in assignment.values() if member.row == row}
            copies = dict.fromkeys(bound, 1)
            if size > len(bound):
                copies[min(set(range(len(bound) + 1)) - bound)] = size - len(bound)
            for copy, weight in copies.items():
                if self.is_true(body, inner := {**assignment, variable: Member(row, copy)}):
                    yield inner, weight


def _get_member(entity: t.Entity, assignment: Assignment) -> Member:
    if entity in assignment or not isinstance(entity, t.Individual):
        return assignment[entity]
    return Member(entity)
