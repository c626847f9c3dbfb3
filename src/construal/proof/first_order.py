"""Formulas as a first-order theory that every finite model satisfies, so that a refutation is a proof.

The size of a set is an unknown function of whatever the set depends on. Axioms say that sizes add up over
the cells of a Venn diagram, and that a subset is no larger.
"""

from collections.abc import Hashable, Mapping, Sequence
from itertools import count, permutations, product
from typing import NamedTuple

from construal.logic import terms as t
from construal.logic.rewrite import find, is_sign, open_atoms, substitute, subterms
from construal.proof.fragment import CELL_VARIABLE
from construal.proof.smt import Cell, Translation, format_real, format_sum

_MAX_VENN_ATOMS = 7
_MAX_COMPARED_SETS = 12
Assignment = Mapping[t.Term, str]


class _Set(NamedTuple):
    """The values of `CELL_VARIABLE` that satisfy `body`, as a function of `parameters`."""

    body: t.Formula
    parameters: tuple[t.Variable, ...]


class FirstOrderTranslation(Translation[str]):
    def __init__(self, formulas: Sequence[t.Formula]) -> None:
        super().__init__()
        self._lines.append("(declare-sort U 0)")
        self._fresh_names = (f"x{index}" for index in count())
        comparisons = (atom for atom in subterms(*formulas) if not is_sign(atom))
        self._graded_words = {
            side.word for atom in comparisons for side in atom.children if isinstance(side, t.Degree)
        }
        self._graded_words |= {degree.word for degree in find(t.Degree, *formulas) if degree.noise}
        self._named = {
            individual: self._declare_symbol(individual, "U") for individual in find(t.Individual, *formulas)
        }
        self._present = {
            name: self._declare_symbol(("present", individual), "Bool")
            if isinstance(individual, t.Referent)
            else "true"
            for individual, name in self._named.items()
        }
        if len(self._named) > 1:
            self.add_assertion(f"(distinct {' '.join(self._named.values())})")
        self._sets: dict[_Set, None] = {}
        self._closed_set_sizes: dict[t.Formula, str] = {}
        self._add_claims(formulas)
        self._add_partition_axioms()
        self._add_subset_axioms()

    def encode_formula(self, formula: t.Formula, assignment: Assignment, cell: Cell | None = None) -> str:
        match formula:  # Booleans are much easier for the solver than the signs of real functions
            case t.Greater(t.Degree(word, entity)) if word not in self._graded_words and not cell:
                return self._declare_unknown(
                    ("holds", word), "Bool", self._resolve_member(entity, assignment)
                )
        return super().encode_formula(formula, assignment, cell)

    def _declare_unknown(self, key: tuple[Hashable, ...], sort: str, *members: str) -> str:
        function = self._declare_symbol(key, sort, " ".join("U" * len(members)))
        return f"({function} {' '.join(members)})" if members else function

    def _resolve_member(self, entity: t.Entity, assignment: Assignment) -> str:
        return self._named[entity] if isinstance(entity, t.Individual) else assignment[entity]

    def _encode_equality(self, first: str, second: str) -> str:
        return f"(= {first} {second})"

    def _encode_product(self, number: t.Number, numerator: str, factor: str) -> str:
        if not isinstance(number, t.Threshold) or factor.isdecimal():
            return super()._encode_product(number, numerator, factor)
        # Approximate the nonlinear product by a bounded, increasing uninterpreted function.
        is_declared = ("times", number) in self.symbols
        times = self._declare_symbol(("times", number), "Real", "Int")
        if not is_declared:
            bounds = f"(< (* {format_real(number.low)} n) ({times} n) (* {format_real(number.high)} n))"
            self.add_assertion(f"(forall ((n Int)) (! (=> (> n 0) {bounds}) :pattern (({times} n))))")
            monotonicity = (
                f"(=> (< 0 n m) (< 0 (- ({times} m) ({times} n)) (* {format_real(number.high)} (- m n))))"
            )
            self.add_assertion(
                f"(forall ((n Int) (m Int)) (! {monotonicity} :pattern (({times} n) ({times} m))))"
            )
        return f"({times} {factor})"

    def _encode_exists(self, variable: t.Variable, body: t.Formula, assignment: Assignment) -> str:
        x = next(self._fresh_names)
        present = (f"(=> (= {x} {name}) {flag})" for name, flag in self._present.items() if flag != "true")
        encoded_body = self.encode_formula(body, {**assignment, variable: x})
        return f"(exists (({x} U)) (and {' '.join(present)} {encoded_body}))"

    def _encode_quantifier(
        self, variable: t.Variable, body: t.Formula, assignment: Assignment, is_count: bool = True
    ) -> str:
        if not is_count:
            return self._encode_exists(variable, body, assignment)
        if variable != CELL_VARIABLE and CELL_VARIABLE in body.free:  # a set nested in another set
            outer = t.Variable(next(self._fresh_names))
            body = substitute(body, {CELL_VARIABLE: outer})
            assignment = {**assignment, outer: assignment[CELL_VARIABLE]}
        # Abstract names as parameters too, so that a quantified set and its instances share one function.
        free = body.free - {variable}
        arguments = [
            entity for entity in find(t.Entity, body) if entity in free or isinstance(entity, t.Individual)
        ]
        parameters = tuple(t.Variable(("parameter", index)) for index in range(len(arguments)))
        renaming: dict[t.Term, t.Term] = {
            variable: CELL_VARIABLE,
            **dict(zip(arguments, parameters, strict=True)),
        }
        counted_set = _Set(substitute(body, renaming), parameters)
        size = self._encode_set_size(
            counted_set, [self._resolve_member(entity, assignment) for entity in arguments]
        )
        if not free:
            self._closed_set_sizes[substitute(body, {variable: CELL_VARIABLE})] = size
        if counted_set not in self._sets:
            self._sets[counted_set] = None
            values = [next(self._fresh_names) for _ in parameters]
            has_member = self._encode_exists(
                CELL_VARIABLE, counted_set.body, dict(zip(parameters, values, strict=True))
            )
            general_size = self._encode_set_size(counted_set, values)
            self.add_assertion(
                _format_forall(values, f"(and (>= {general_size} 0) (= (> {general_size} 0) {has_member}))")
            )
            other = t.Variable("other")
            second = t.Exists(
                other,
                substitute(counted_set.body, {CELL_VARIABLE: other}) & ~t.OneOf(CELL_VARIABLE, (other,)),
            )
            has_two_members = self._encode_exists(
                CELL_VARIABLE, counted_set.body & second, dict(zip(parameters, values, strict=True))
            )
            self.add_assertion(_format_forall(values, f"(= (> {general_size} 1) {has_two_members})"))
        return size

    def _encode_set_size(self, counted_set: _Set, values: Sequence[str]) -> str:
        return self._declare_unknown(("size", counted_set), "Int", *values)

    def _add_partition_axioms(self) -> None:
        """Assert that each closed set's size is the sum of its Venn cells' named and anonymous members."""
        closed, atoms = dict(self._closed_set_sizes), open_atoms(CELL_VARIABLE, *self._closed_set_sizes)
        if not closed or len(atoms) > _MAX_VENN_ATOMS:
            return
        anonymous = ~t.OneOf(CELL_VARIABLE, tuple(self._named))
        sizes = []
        for truth_values in product([True, False], repeat=len(atoms)):
            cell = dict(zip(atoms, truth_values, strict=True))
            pattern = t.all_of(atom if holds else ~atom for atom, holds in cell.items())
            size = self._declare_symbol(("cell", truth_values), "Int")
            is_nonempty = self._encode_exists(CELL_VARIABLE, pattern & anonymous, {})
            self.add_assertion(f"(and (>= {size} 0) (= (> {size} 0) {is_nonempty}))")
            named = (
                f"(ite (and {present} {self.encode_formula(pattern, {CELL_VARIABLE: name})}) 1 0)"
                for name, present in self._present.items()
            )
            sizes.append((cell, format_sum([size, *named])))
        for body, size in closed.items():
            parts = (f"(ite {self.encode_formula(body, {}, cell)} {count} 0)" for cell, count in sizes)
            self.add_assertion(f"(= {size} {format_sum(parts)})")

    def _add_subset_axioms(self) -> None:
        for subset, superset in permutations(list(self._sets)[:_MAX_COMPARED_SETS], 2):
            values = [
                next(self._fresh_names) for _ in range(len(subset.parameters) + len(superset.parameters))
            ]
            first, second = values[: len(subset.parameters)], values[len(subset.parameters) :]
            others = tuple(t.Variable(("other", index)) for index in range(len(second)))
            difference = subset.body & ~substitute(
                superset.body, dict(zip(superset.parameters, others, strict=True))
            )
            assignment: Assignment = dict(zip([*subset.parameters, *others], values, strict=True))
            size_bound = (
                f"(<= {self._encode_set_size(subset, first)} {self._encode_set_size(superset, second)})"
            )
            self.add_assertion(
                _format_forall(
                    values, f"(or {self._encode_exists(CELL_VARIABLE, difference, assignment)} {size_bound})"
                )
            )


def _format_forall(variables: Sequence[str], body: str) -> str:
    return f"(forall ({' '.join(f'({x} U)' for x in variables)}) {body})" if variables else body
