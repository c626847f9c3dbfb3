"""Formulas as linear inequalities that every finite model satisfies, so that a refutation is a proof.

A closed formula has a 0-1 indicator, and an open one a count of the unnamed individuals that satisfy it. The
connectives bound these by their operands' values. A counting argument such as the pigeonhole principle is
then a sum of inequalities, where case analysis needs exponentially many steps.
"""

from collections.abc import Hashable, Mapping, Sequence

from construal.logic import terms as t
from construal.logic.rewrite import find, subterms
from construal.proof.fragment import CELL_VARIABLE, is_nonlinear, replace_entity
from construal.proof.smt import Translation, format_sum

Assignment = Mapping[t.Term, t.Entity]


def estimate_size(formulas: Sequence[t.Formula]) -> int:
    """An upper bound on the number of nodes after each quantifier is instantiated for each name."""
    name_count = len(find(t.Individual, *formulas))
    return sum(formula.size * (name_count + 1) ** formula.nesting for formula in formulas)


def has_named_counts(formulas: Sequence[t.Formula]) -> bool:
    """Whether a count can include several named individuals, which is where the relaxation helps."""
    return len(find(t.Individual, *formulas)) > 2 and any(
        isinstance(node, t.Count) for node in subterms(*formulas)
    )


class LinearRelaxation(Translation[t.Entity]):
    def __init__(self, formulas: Sequence[t.Formula]) -> None:
        super().__init__()
        # A referent may be absent from the domain, so it is counted among the unnamed individuals.
        self._named = [
            individual
            for individual in find(t.Individual, *formulas)
            if not isinstance(individual, t.Referent)
        ]
        self._unnamed_count = self._declare_symbol("unnamed", "Int")
        self.add_assertion(f"(>= {self._unnamed_count} 0)")
        self.claims = [self._declare_symbol(("claim", index), "Bool") for index in range(len(formulas))]
        for claim, formula in zip(self.claims, formulas, strict=True):
            self.add_assertion(f"(=> {claim} (>= {self._encode_count(formula, '1')} 1))")

    def _encode_count(self, formula: t.Formula, maximum: str) -> str:
        """The indicator of `formula` if `maximum` is "1"; otherwise its count over unnamed individuals."""
        if isinstance(formula, t.Not):
            return f"(- {maximum} {self._encode_count(formula.body, maximum)})"
        key = "count", formula, maximum
        if key in self.symbols:
            return self.symbols[key]
        count = self._declare_symbol(key, "Int")
        self.add_assertion(f"(<= 0 {count} {maximum})")
        match formula:
            case t.And(operands) | t.Or(operands):
                is_union = isinstance(formula, t.Or)  # an intersection is the complement of a union
                union = count if is_union else f"(- {maximum} {count})"
                parts = [
                    self._encode_count(operand if is_union else ~operand, maximum) for operand in operands
                ]
                self.add_assertion(f"(<= {union} {format_sum(parts)})")
                for part in parts:
                    self.add_assertion(f"(<= {part} {union})")
            case t.OneOf(entity, others) if entity == CELL_VARIABLE and set(others) <= set(self._named):
                self.add_assertion(f"(= {count} 0)")
            case _ if not formula.free and not is_nonlinear(formula):
                self.add_assertion(
                    f"(ite {self.encode_formula(formula, {})} (>= {count} {maximum}) (<= {count} 0))"
                )
        return count

    def _declare_unknown(self, key: tuple[Hashable, ...], sort: str, *members: t.Entity) -> str:
        return self._declare_symbol((*key, *members), sort)

    def _resolve_member(self, entity: t.Entity, assignment: Assignment) -> t.Entity:
        return entity

    def _encode_equality(self, first: t.Entity, second: t.Entity) -> str:
        return str(first == second).lower()

    def _encode_quantifier(
        self, variable: t.Variable, body: t.Formula, assignment: Assignment, is_count: bool = True
    ) -> str:
        named = (
            self._encode_count(replace_entity(body, variable, individual), "1") for individual in self._named
        )
        count = format_sum(
            [*named, self._encode_count(replace_entity(body, variable, CELL_VARIABLE), self._unnamed_count)]
        )
        return count if is_count else f"(> {count} 0)"
