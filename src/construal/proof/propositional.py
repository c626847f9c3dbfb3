"""DPLL for ground rules, which unit propagation nearly decides. Hard instances are left to Z3."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import takewhile
from typing import Literal

Clause = tuple[int, ...]
"""A disjunction. Variables are positive integers, and `-v` is the negation of `v`."""

_MAX_CONFLICTS = 100


def solve_clauses(groups: Sequence[Sequence[Clause]]) -> Literal["consistent", "unknown"] | list[int]:
    """Whether all of `groups` can be true together; if not, the indices of some that cannot."""
    search = _Search(groups)
    pending = [index for index, clause in enumerate(search.clauses) if len(clause) < 2]
    for _ in range(_MAX_CONFLICTS):
        while (conflict := search.propagate_units(pending)) is None:
            if (literal := search.choose_literal()) is None:
                return "consistent"
            pending = search.assign_literal(literal, None)
        decisions, sources = search.analyze_conflict(conflict)
        if not decisions:
            return sorted(sources)
        pending = search.learn_clause(tuple(-decision for decision in decisions), sources)
    return "unknown"


class _Search:
    def __init__(self, groups: Sequence[Sequence[Clause]]) -> None:
        self.clauses: list[Clause] = []
        self._sources: list[frozenset[int]] = []
        """For each clause, the indices of the groups that entail it."""
        self._occurrences: dict[int, list[int]] = defaultdict(list)
        self._reasons: dict[int, int | None] = {}
        """The true literals in order of assignment, each with the clause that forced it; None if chosen."""
        self._satisfied_count = 0
        """The clauses before this index are known to be true."""
        for index, group in enumerate(groups):
            sources = frozenset([index])
            for clause in group:
                self._add_clause(clause, sources)

    def _add_clause(self, clause: Clause, sources: frozenset[int]) -> None:
        clause = tuple(dict.fromkeys(clause))
        for literal in clause:
            self._occurrences[literal].append(len(self.clauses))
        self.clauses.append(clause)
        self._sources.append(sources)

    def assign_literal(self, literal: int, reason: int | None) -> list[int]:
        """Make `literal` true, and return the indices of the clauses that may have become unit."""
        self._reasons[literal] = reason
        return list(self._occurrences[-literal])

    def propagate_units(self, pending: list[int]) -> int | None:
        """Unit propagation from the clauses at `pending`. Returns the index of a false clause, if any."""
        true_literals = self._reasons
        for index in pending:  # breadth first, for short proofs
            candidates = [literal for literal in self.clauses[index] if -literal not in true_literals]
            if not candidates:
                return index
            if len(candidates) == 1 and candidates[0] not in true_literals:
                pending += self.assign_literal(candidates[0], index)
        return None

    def choose_literal(self) -> int | None:
        """An unassigned literal of a clause that is not yet true. Negative ones trigger the fewest rules."""
        while self._satisfied_count < len(self.clauses):
            clause = self.clauses[self._satisfied_count]
            if self._reasons.keys().isdisjoint(clause):
                return min(literal for literal in clause if -literal not in self._reasons)
            self._satisfied_count += 1
        return None

    def analyze_conflict(self, conflict: int) -> tuple[list[int], frozenset[int]]:
        """The chosen literals and the groups that make the clause at index `conflict` false."""
        decisions, sources, visited, stack = [], set[int](), set[int](), [conflict]
        while stack:
            index = stack.pop()
            sources |= self._sources[index]
            for literal in self.clauses[index]:
                if -literal in self._reasons and literal not in visited:
                    visited.add(literal)
                    if (reason := self._reasons[-literal]) is None:
                        decisions.append(-literal)
                    else:
                        stack.append(reason)
        return decisions, frozenset(sources)

    def learn_clause(self, clause: Clause, sources: frozenset[int]) -> list[int]:
        """Add `clause` and undo every choice. Returns the indices of the clauses to propagate."""
        self._add_clause(clause, sources)
        self._reasons = dict(takewhile(lambda item: item[1] is not None, self._reasons.items()))
        self._satisfied_count = 0
        return [len(self.clauses) - 1]
