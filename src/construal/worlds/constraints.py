"""Premises about named individuals that can be made true by construction.

A *constraint* fixes an individual's position along one word's direction: at a value, on one side of the
word's boundary, or at a *level* on the scale. Levels are free coordinates. Tied individuals share a level,
and individuals ordered by comparatives take sorted levels, which raises the acceptance rate by up to n!.
`transport.py` applies the constraints and computes the weight that keeps the posterior unchanged.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from construal.errors import InputError
from construal.logic import terms as t
from construal.logic.rewrite import conjuncts, find, is_sign, words
from construal.worlds.equations import Tie, solve_equalities
from construal.worlds.laws.atoms import get_degree
from construal.worlds.orders import PartialOrder, find_partial_orders
from construal.worlds.prior import Prior
from construal.worlds.superlatives import Superlative, parse_superlative
from construal.worlds.theory import Theory

_MIN_SIGN_FACTS = 4
_MIN_PRIVATE_FACTS = 6
_RARE_WORD_COUNT_LIMIT = 40


class Constraint(NamedTuple):
    word: str
    kind: Literal["value", "position", "level", "sign"]
    target: float
    """The degree, the value of `d·x`, the index of the level, or ±1."""
    noise: float = 0.0
    """The standard deviation of the observation's error."""
    slope: float = 1.0
    offset: float = 0.0
    """`d·x` is the level times the slope, plus the offset."""


class Fact(NamedTuple):
    """That a word holds of an individual (sign 1) or does not (-1)."""

    word: str
    individual: t.Individual
    sign: int


class TupleFact(NamedTuple):
    """That a relation holds among some names (sign 1) or does not (-1)."""

    atom: t.Related
    sign: int


@dataclass
class Constraints:
    by_individual: dict[t.Individual, list[Constraint]] = field(default_factory=dict)
    level_words: list[str] = field(default_factory=list)
    orders: list[tuple[int, PartialOrder]] = field(default_factory=list)
    """Each order with its first level index. Unless it is total, as many more levels select a ranking."""
    remaining_observations: list[t.Observation] = field(default_factory=list)
    """The noisy observations that no constraint accounts for."""
    private_facts: dict[t.Formula, Fact] = field(default_factory=dict)
    """Facts enforced on their word's private axis alone, which leaves other words unconstrained."""

    tuple_facts: dict[t.Term, TupleFact] = field(default_factory=dict)
    """Facts about tuples of names, enforced through the tuple's private term."""
    marginalized_queries: dict[t.Term, Fact | TupleFact] = field(default_factory=dict)
    """Queries whose private term no premise depends on, so that a probability replaces their truth."""
    counts: dict[str, int] = field(default_factory=dict)
    """The extension size of each word. The leading anonymous individuals complete the count."""
    superlatives: dict[str, Superlative] = field(default_factory=dict)
    """At most one for each word, which then has no other constraint."""
    generated_atoms: dict[t.Formula, bool] = field(default_factory=dict)
    """The truth values of law-governed atoms, assigned wherever their parents allow."""

    @property
    def words(self) -> list[str]:
        return list(
            dict.fromkeys(
                constraint.word for constraints in self.by_individual.values() for constraint in constraints
            )
        )

    def is_enforced(self, premise: t.Formula) -> bool:
        """Whether a private term makes `premise` true, so that it contributes only a weight."""
        return premise in self.private_facts or premise in self.tuple_facts

    def try_add(self, individual: t.Individual, constraint: Constraint, theory: Theory) -> bool:
        """Add `constraint` if `individual` has a free axis and none on that word; return whether added."""
        existing = self.by_individual.get(individual, [])
        is_allowed = (theory.private_axes or len(existing) < theory.axes) and all(
            other.word != constraint.word for other in existing
        )
        if is_allowed:
            self.by_individual[individual] = [*existing, constraint]
        return is_allowed

    def allocate_level(self, word: str) -> Constraint:
        self.level_words.append(word)
        return Constraint(word, "level", len(self.level_words) - 1)


def build_exact_constraints(
    premises: Sequence[t.Formula], ties: Sequence[Tie], observations: Sequence[t.Observation], theory: Theory
) -> Constraints:
    """Constraints for equalities, which random draws satisfy with probability 0.

    Args:
        premises: The expanded premises.
        ties: Pairs of equal degrees. The right side represents its equivalence class.
        observations: Noisy observations, which are left unconstrained.
        theory: Limits the number of constraints on an individual.
    """
    constraints = Constraints(remaining_observations=list(observations))
    levels: dict[t.Degree, Constraint] = {}
    required: dict[t.Degree, Constraint] = {}
    for degree, (root, slope, offset) in solve_equalities(premises, ties).items():
        if root is None:
            required[degree] = Constraint(degree.word, "position", float(offset))
        else:
            if root not in levels:
                levels[root] = required[root] = constraints.allocate_level(root.word)
            required[degree] = levels[root]._replace(slope=float(slope), offset=float(offset))
    for degree, other in ties:
        if isinstance(other, t.Constant):
            required[degree] = Constraint(degree.word, "value", float(other.value))
    for degree, constraint in required.items():
        assert isinstance(degree.of, t.Individual)
        if not constraints.try_add(degree.of, constraint, theory):
            raise InputError(
                f"{degree.of} has more exact degrees than the theory {theory.name!r} has axes. "
                "Give the observations some noise, or use more axes."
            )
    return constraints


def plan_constraints(
    premises: Sequence[t.Formula],
    ties: Sequence[Tie],
    observations: Sequence[t.Observation],
    theory: Theory,
    prior: Prior,
) -> Constraints:
    """The exact constraints, and those that speed up observations and many facts or comparisons.

    Args:
        premises: The expanded premises.
        ties: Pairs of equal degrees, as for `build_exact_constraints`.
        observations: Noisy observations.
        theory: Limits the number of constraints on an individual.
        prior: Gives the law-governed, sparse and independent words.
    """
    constraints = build_exact_constraints(premises, ties, [], theory)
    for premise in conjuncts(premises):
        atom, truth = (premise.body, False) if isinstance(premise, t.Not) else (premise, True)
        degree = None if atom.free else get_degree(atom)
        if degree and (node := prior.network.ground.get_governing_node(degree)) and atom in node.children:
            constraints.generated_atoms[atom] = truth
    constraints.counts = _find_exact_counts(premises, theory, prior)
    # A word with laws or class norms takes only exact constraints.
    excluded_words = {norm.word for norm in theory.norms} | prior.network.governed_words
    reserved_words = {*excluded_words, *constraints.words, *words(*observations)}
    for superlative in filter(None, map(parse_superlative, premises)):
        word = superlative.degree.word
        class_words = words(
            superlative.members, *prior.network.find_governing_terms(words(superlative.members))
        )
        if (
            word in prior.independent_words
            and word not in {*reserved_words, *class_words}
            and constraints.superlatives.keys().isdisjoint(class_words)
        ):
            constraints.superlatives[word] = superlative
            reserved_words.update([word, *class_words])
    excluded_words |= constraints.superlatives.keys()
    premises = (
        [premise for premise in premises if excluded_words.isdisjoint(words(premise))]
        if excluded_words
        else premises
    )
    facts: dict[t.Formula, Fact] = {}
    relation_literals: dict[t.Related, tuple[t.Formula, int]] = {}
    predecessors_by_word: dict[str, dict[t.Individual, list[t.Individual]]] = defaultdict(dict)
    for premise in conjuncts(premises):
        atom, sign = (premise.body, -1) if isinstance(premise, t.Not) else (premise, 1)
        match atom:
            case t.Related():
                # Of two contradictory facts, one stays an ordinary condition and fails.
                relation_literals[atom] = premise, sign
            case t.Greater(t.Degree(word, t.Individual() as individual, 0.0), t.ZERO, True):
                facts[premise] = Fact(word, individual, sign)
            case t.Greater(
                t.Degree(word, t.Individual() as first, 0.0),
                t.Degree(other_word, t.Individual() as second, 0.0),
            ) if word == other_word:
                higher, lower = (first, second)[::sign]
                predecessors_by_word[word].setdefault(higher, []).append(lower)

    for word, predecessors in sorted(predecessors_by_word.items(), key=lambda item: -len(item[1])):
        for order in find_partial_orders(predecessors, excluded=set(constraints.by_individual)):
            start = len(constraints.level_words)
            constraints.by_individual.update(
                {individual: [constraints.allocate_level(word)] for individual in order.members}
            )
            constraints.orders.append((start, order))
            if not order.is_total:
                constraints.level_words += [word] * len(order.members)

    for observation in observations:
        match observation.number:
            case t.Degree(word, t.Individual() as individual, 0.0) if constraints.try_add(
                individual, Constraint(word, "value", observation.value, observation.noise), theory
            ):
                pass
            case _:
                constraints.remaining_observations.append(observation)

    if len(relation_literals) >= _MIN_SIGN_FACTS or any(
        atom.roles[0] in prior.biases for atom in relation_literals
    ):
        constraints.tuple_facts = {
            premise: TupleFact(atom, sign) for atom, (premise, sign) in relation_literals.items()
        }
    _constrain_facts(constraints, facts, _find_rare_words(premises), theory, prior)
    return constraints


def find_marginalizable_fact(
    query: t.Term, premises: Sequence[t.Term], constraints: Constraints, theory: Theory
) -> Fact | TupleFact | None:
    """`query` as a fact whose private term can be integrated out, or None.

    Applies only to individuals with too many facts for an anonymous individual to match them.

    Args:
        query: The expanded query.
        premises: The terms that must not depend on the private term.
        constraints: The planned constraints.
        theory: Gives the words with norms or learnt meanings, which are excluded.
    """
    atom, sign = (query.body, -1) if isinstance(query, t.Not) else (query, 1)
    match atom:
        case t.Related() if constraints.tuple_facts:
            others = find(t.Related, *premises)
            if not any(other == atom or (other.free and other.roles == atom.roles) for other in others):
                return TupleFact(atom, sign)
        case t.Greater(t.Degree(word, t.Individual() as individual, 0.0), t.ZERO, True) if (
            constraints.private_facts
        ):
            is_observed = any(
                degree.word == word and (degree.free or degree.of == individual)
                for degree in find(t.Degree, *premises)
            )
            is_plain = not theory.find_hidden_thresholds([word]) and all(
                word not in (norm.word, norm.noun) for norm in theory.norms
            )
            if (
                is_plain
                and not is_observed
                and sum(fact.individual == individual for fact in constraints.private_facts.values())
                >= _MIN_SIGN_FACTS
            ):
                return Fact(word, individual, sign)
    return None


def _find_exact_counts(premises: Sequence[t.Formula], theory: Theory, prior: Prior) -> dict[str, int]:
    """The stated extension sizes of independent words, as in "there are ten students"."""
    formulas, counts = set(conjuncts(premises)), {}
    excluded = {*prior.network.governed_words, *(norm.word for norm in theory.norms)}
    for premise in conjuncts(premises):
        match premise:
            case t.Greater(t.Count(_, body) as count, t.Constant(value), False) if (
                is_sign(body) and (count <= value) in formulas
            ):
                counts[words(body)[0]] = int(value)
    return {word: count for word, count in counts.items() if word in prior.independent_words - excluded}


def _find_rare_words(premises: Sequence[t.Formula]) -> set[str]:
    """The words that `premises` limit to so few members that a draw seldom includes a given one."""
    rare_words = set()
    for premise in conjuncts(premises):
        match premise:
            case t.Greater(t.Constant(max_count), t.Count(_, body)) if (
                max_count < _RARE_WORD_COUNT_LIMIT and is_sign(body)
            ):
                rare_words.update(words(body))
            case t.Not(t.Exists(_, body)):  # as in "only Ann sings"
                others = [part for part in conjuncts([body]) if not find(t.OneOf, part)]
                rare_words.update(words(*others) if len(others) == 1 and is_sign(others[0]) else ())
    return rare_words


def _constrain_facts(
    constraints: Constraints, facts: dict[t.Formula, Fact], rare_words: set[str], theory: Theory, prior: Prior
) -> None:
    fact_counts = Counter(fact.word for fact in facts.values()).most_common()
    unlikely_words = rare_words.intersection(fact.word for fact in facts.values() if fact.sign > 0)
    frequent_words = [
        word for word, count in fact_counts if count >= _MIN_SIGN_FACTS or word in unlikely_words
    ]
    # A constraint along the full direction is exact for one word, but couples several words.
    for word in [] if theory.private_axes and len(frequent_words) > 1 else frequent_words[: theory.axes]:
        for other_word, individual, sign in facts.values():
            if other_word == word:
                constraints.try_add(individual, Constraint(word, "sign", sign), theory)
    # Of two contradictory facts, one stays an ordinary condition and fails.
    remaining_facts = {fact[:2]: (premise, fact) for premise, fact in facts.items()}
    for individual, existing in constraints.by_individual.items():
        for constraint in existing:
            remaining_facts.pop((constraint.word, individual), None)
    has_sparse_fact = any(fact.sign > 0 and fact.word in prior.biases for _, fact in remaining_facts.values())
    if theory.private_axes and (len(remaining_facts) >= _MIN_PRIVATE_FACTS or has_sparse_fact):
        constraints.private_facts = dict(remaining_facts.values())
