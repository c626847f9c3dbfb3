"""Exceptionless laws as clauses, and directional resolution (Dechter and Rish 1994).

After resolution, variables can be drawn in order and never reach a dead end: "every A is a C" and "no B is a
C" leave no value for C where A and B hold, so they give the later of A and B the clause "not both".
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import product
from typing import NamedTuple

from construal.logic import terms as t

type Clause = frozenset[t.Formula]
"""A disjunction of literals."""

_MAX_CLAUSES_PER_FORMULA = 256
_MAX_RESOLVENTS = 5_000


class ClauseLimitError(Exception):
    """A formula's conjunctive normal form has too many clauses."""


class Resolution(NamedTuple):
    buckets: dict[t.Formula, list[Clause]]
    """For each atom, the clauses in which it is the last."""
    is_complete: bool
    """Whether no resolvent was dropped, so that there is no dead end."""


def get_atom(literal: t.Formula) -> t.Formula:
    return literal.body if isinstance(literal, t.Not) else literal


def convert_to_clauses(formula: t.Formula) -> list[Clause]:
    """The conjunctive normal form of `formula`, without tautologies."""
    match formula:
        case t.And(operands):
            return [clause for operand in operands for clause in convert_to_clauses(operand)]
        case t.Or(operands):
            clauses: list[Clause] = [frozenset()]
            for operand in operands:
                unions = (first | second for first, second in product(clauses, convert_to_clauses(operand)))
                clauses = [clause for clause in dict.fromkeys(unions) if not _is_tautology(clause)]
                if len(clauses) > _MAX_CLAUSES_PER_FORMULA:
                    raise ClauseLimitError
            return clauses
        case t.Not(t.And(operands)):
            return convert_to_clauses(t.Or(tuple(~operand for operand in operands)))
        case t.Not(t.Or(operands)):
            return convert_to_clauses(t.And(tuple(~operand for operand in operands)))
        case t.Not(t.Not(body)):
            return convert_to_clauses(body)
    return [frozenset([formula])]


def _is_tautology(clause: Clause) -> bool:
    return any(literal.body in clause for literal in clause if isinstance(literal, t.Not))


def resolve_clauses(clauses: Iterable[Clause], ranks: Mapping[t.Formula, int]) -> Resolution:
    """Sort `clauses` by their last atom under `ranks`, and add the resolvents on it to earlier buckets."""
    buckets: dict[t.Formula, dict[Clause, None]] = defaultdict(dict)

    def add_clause(clause: Clause) -> None:
        buckets[max(map(get_atom, clause), key=ranks.__getitem__, default=t.FALSE)][clause] = None

    for clause in clauses:
        add_clause(clause)
    remaining, resolved = _MAX_RESOLVENTS, {}
    for atom in sorted(ranks, key=ranks.__getitem__, reverse=True):
        if atom in buckets:
            resolved[atom] = bucket = _remove_subsumed(buckets[atom])
            for resolvent in _generate_resolvents(atom, bucket):
                if (remaining := remaining - 1) < 0:
                    break
                add_clause(resolvent)
    return Resolution(resolved, remaining >= 0 and t.FALSE not in buckets)


def _remove_subsumed(clauses: Iterable[Clause]) -> list[Clause]:
    minimal: list[Clause] = []
    for clause in sorted(clauses, key=len):
        if not any(shorter <= clause for shorter in minimal):
            minimal.append(clause)
    return minimal


def _generate_resolvents(atom: t.Formula, bucket: list[Clause]) -> Iterator[Clause]:
    negation = ~atom
    positive = [clause - {atom} for clause in bucket if atom in clause]
    negative = [clause - {negation} for clause in bucket if negation in clause]
    unions = (first | second for first, second in product(positive, negative))
    return (clause for clause in unions if not _is_tautology(clause))
