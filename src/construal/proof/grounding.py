"""Deciding rules over names without Z3, by grounding them to propositional clauses.

The fragment is Bernays–Schönfinkel without equality: atoms are plain predicates and relations, and no
existential quantifier depends on a universal one. By Herbrand's theorem, such formulas have a model if and
only if they have one whose domain is the names and one witness for each existential quantifier.
"""

from collections.abc import Hashable, Mapping, Sequence
from itertools import product

from construal.logic import terms as t
from construal.logic.rewrite import is_sign, subterms
from construal.proof.propositional import Clause

_MAX_INSTANCES = 200_000
"""Atom occurrences in the ground formulas. Z3 takes over beyond this."""
_MAX_DISTRIBUTED_CLAUSES = 16
"""A disjunction that would distribute into more clauses gets auxiliary variables instead."""

_Assignment = Mapping[t.Term, t.Term]


class _UnsupportedFormulaError(Exception):
    pass


def ground_formulas(formulas: Sequence[t.Formula]) -> list[list[Clause]] | None:
    """The clauses of each of `formulas`, or None if one is outside the fragment or they are too many."""
    witnesses: dict[t.Term, t.Term] = {}
    try:
        for formula in formulas:
            _collect_witnesses(formula, True, witnesses)
    except _UnsupportedFormulaError:
        return None
    names = dict.fromkeys(node for node in subterms(*formulas) if isinstance(node, t.Individual))
    if any(isinstance(name, t.Referent) for name in names):  # it may be absent from the domain
        return None
    domain = [*names, *witnesses.values()] or [t.Variable("member")]
    if sum(formula.size * len(domain) ** formula.nesting for formula in formulas) > _MAX_INSTANCES:
        return None
    grounder = _Grounder(domain, witnesses)
    return [grounder.build_clauses(formula, True, {}) for formula in formulas]


def _collect_witnesses(formula: t.Formula, is_positive: bool, witnesses: dict[t.Term, t.Term]) -> None:
    """Add a Skolem constant to `witnesses` for each existential quantifier that `formula` asserts."""
    match formula:
        case t.Not(body):
            _collect_witnesses(body, not is_positive, witnesses)
        case t.And(operands) | t.Or(operands):
            for operand in operands:
                _collect_witnesses(operand, is_positive, witnesses)
        case t.Exists(_, body):
            if is_positive:
                if formula.free:
                    raise _UnsupportedFormulaError
                witnesses.setdefault(formula, t.Variable(("witness", len(witnesses))))
            _collect_witnesses(body, is_positive, witnesses)
        case t.Related():
            pass
        case t.Greater(t.Degree(noise=0)) if is_sign(formula):
            pass
        case _:
            raise _UnsupportedFormulaError


class _Grounder:
    def __init__(self, domain: Sequence[t.Term], witnesses: _Assignment) -> None:
        self._domain, self._witnesses = domain, witnesses
        self._variables: dict[Hashable, int] = {}

    def build_clauses(self, formula: t.Formula, is_positive: bool, assignment: _Assignment) -> list[Clause]:
        """Clauses that are equisatisfiable with `formula`, or with its negation unless `is_positive`."""
        match formula:
            case t.Not(body):
                return self.build_clauses(body, not is_positive, assignment)
            case t.And(operands) | t.Or(operands):
                parts = [self.build_clauses(operand, is_positive, assignment) for operand in operands]
                if isinstance(formula, t.And) == is_positive:
                    return [clause for part in parts for clause in part]
                return self._build_disjunction(parts)
            case t.Exists(variable, body):
                return [
                    clause
                    for member in ([self._witnesses[formula]] if is_positive else self._domain)
                    for clause in self.build_clauses(body, is_positive, {**assignment, variable: member})
                ]
            case t.Related(word, arguments):
                key: Hashable = word, tuple(assignment.get(entity, entity) for entity in arguments)
            case t.Greater(t.Degree(word, entity)):
                key = word, assignment.get(entity, entity)
        index = self._get_variable(key)
        return [(index if is_positive else -index,)]

    def _get_variable(self, key: Hashable) -> int:
        return self._variables.setdefault(key, len(self._variables) + 1)

    def _build_disjunction(self, parts: Sequence[list[Clause]]) -> list[Clause]:
        clauses: list[Clause] = [()]
        definitions: list[Clause] = []
        for part in parts:
            if len(part) > 1 and len(clauses) * len(part) > _MAX_DISTRIBUTED_CLAUSES:
                selector = self._get_variable(object())
                definitions += [(-selector, *clause) for clause in part]
                part = [(selector,)]
            clauses = [first + second for first, second in product(clauses, part)]
        return clauses + definitions
