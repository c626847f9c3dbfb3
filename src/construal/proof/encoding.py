"""Formulas as constraints on a finite model.

A model has a row for each named individual and for each *kind* of anonymous one. A row has a real degree for
each word, a tuple of rows is in a relation or not, and a kind has a size. In a Venn encoding the kinds are
the cells of the Venn diagram, which is complete and makes counting a matter of linear arithmetic. Otherwise
the solver also chooses what each kind is like, which suits any number of words.
"""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from itertools import product
from typing import Literal, NamedTuple

from construal.logic import terms as t
from construal.logic.rewrite import find, substitute
from construal.proof.fragment import CELL_VARIABLE, has_variable_equality
from construal.proof.smt import Cell, Translation, format_sum

Row = t.Individual | int
"""A named individual, or the index of a kind."""


class Member(NamedTuple):
    row: Row
    copy: int = 0
    """The index of this member among those of its kind that variables are bound to."""


Assignment = Mapping[t.Term, Member]


class Encoding(Translation[Member]):
    def __init__(
        self,
        formulas: Sequence[t.Formula],
        kinds: int | Sequence[t.Formula],
        size_sort: Literal["Int", "Real"],
        finite: bool,
    ) -> None:
        """Encode `formulas`, each behind one of `claims`.

        Args:
            formulas: The formulas to encode.
            kinds: The number of kinds, or the atoms of a Venn diagram.
            size_sort: The SMT sort of a kind's size.
            finite: Whether the domain includes the named individuals.
        """
        super().__init__()
        self._definitions: dict[Hashable, str] = {}
        self.size_sort: str = size_sort
        self._named = find(t.Individual, *formulas) if finite else []
        self._distinguishes_copies = has_variable_equality(formulas)
        self._cells: list[Cell] = []
        if not isinstance(kinds, int):
            self._cells = [
                dict(zip(kinds, truth_values, strict=True))
                for truth_values in product([True, False], repeat=len(kinds))
            ]
        self.kinds = range(kinds if isinstance(kinds, int) else len(self._cells))
        for kind in self.kinds:
            self.add_assertion(f"(>= {self.encode_size(kind)} 0)")
        self.anonymous_size = format_sum(map(self.encode_size, self.kinds))
        if all(isinstance(individual, t.Referent) for individual in self._named):
            domain_size = format_sum([self.anonymous_size, *map(self.encode_size, self._named)])
            self.add_assertion(f"(> {domain_size} 0)")
        for kind, cell in enumerate(self._cells):
            self._constrain_cell(kind, cell)
        self._add_claims(formulas)

    def encode_size(self, row: Row) -> str:
        if isinstance(row, t.Referent):  # absent if it denotes another individual
            return f"(ite {self._declare_symbol(('present', row), 'Bool')} 1 0)"
        return self._declare_symbol(("size", row), self.size_sort) if isinstance(row, int) else "1"

    def _constrain_cell(self, kind: int, cell: Cell) -> None:
        """Constrain the degrees of `kind` to match `cell`, and define the cell's size, including names."""
        pattern = t.all_of(atom if holds else ~atom for atom, holds in cell.items())

        def encode_membership(row: Row) -> str:
            return self.encode_formula(pattern, {CELL_VARIABLE: Member(row)})

        self.add_assertion(f"(=> (> {self.encode_size(kind)} 0) {encode_membership(kind)})")
        named_sizes = (
            f"(ite {encode_membership(individual)} {self.encode_size(individual)} 0)"
            for individual in self._named
        )
        count = self._declare_symbol(("total", kind), self.size_sort)
        self.add_assertion(
            f"(and (>= {count} 0) (= {count} {format_sum([self.encode_size(kind), *named_sizes])}))"
        )

    def _declare_unknown(self, key: tuple[Hashable, ...], sort: str, *members: Member) -> str:
        return self._declare_symbol((*key, *(member.row for member in members)), sort)

    def _resolve_member(self, entity: t.Entity, assignment: Assignment) -> Member:
        return Member(entity) if isinstance(entity, t.Individual) else assignment[entity]

    def _encode_equality(self, first: Member, second: Member) -> str:
        return str(first == second).lower()

    def _iterate_members(self, outer: Assignment) -> Iterator[tuple[Member, str]]:
        """Each distinct member with its multiplicity. A member bound in `outer` is listed separately."""
        for kind in self.kinds:
            bound_members = sorted(
                {member for member in outer.values() if member.row == kind and self._distinguishes_copies}
            )
            yield from ((member, "1") for member in bound_members)
            remaining_size = (
                f"(- {self.encode_size(kind)} {len(bound_members)})"
                if bound_members
                else self.encode_size(kind)
            )
            yield Member(kind, bound_members[-1].copy + 1 if bound_members else 0), remaining_size
        yield from ((Member(individual), self.encode_size(individual)) for individual in self._named)

    def _encode_quantifier(
        self, variable: t.Variable, body: t.Formula, assignment: Assignment, is_count: bool = True
    ) -> str:
        outer: dict[t.Term, Member] = {free: assignment[free] for free in body.free - {variable}}
        key = variable, body, is_count, frozenset(outer.items())
        if key not in self._definitions:
            if self._cells:
                body = substitute(body, {variable: CELL_VARIABLE})
                parts = [
                    (self.encode_formula(body, {}, cell), self.symbols["total", kind])
                    for kind, cell in enumerate(self._cells)
                ]
            else:
                parts = [
                    (self.encode_formula(body, {**outer, variable: member}), size)
                    for member, size in self._iterate_members(outer)
                ]
            if is_count:
                sort, value = self.size_sort, format_sum(f"(ite {holds} {size} 0)" for holds, size in parts)
                value = f"(+ 0.0 {value})" if sort == "Real" else value
            else:
                witnesses = (f"(and (> {size} 0) {holds})" for holds, size in parts)
                sort, value = "Bool", f"(or false {' '.join(witnesses)})"
            self._definitions[key] = f"d{len(self._definitions)}"
            self._lines.append(f"(define-fun {self._definitions[key]} () {sort} {value})")
        return self._definitions[key]
