"""Query transformations that use the exchangeability of individuals under the prior."""

from collections.abc import Callable, Iterable, Sequence

from construal.logic import terms as t
from construal.logic.rewrite import find, open_atoms, substitute
from construal.logic.vocabulary import share
from construal.worlds.theory import Theory

_MAX_NODE_COUNT = 200
"""An individual whose query and facts have more nodes than this is not averaged over."""


def _create_query_individual(index: int) -> t.Individual:
    return t.Individual(f"\0{index}")


def rename_query_individuals[T: t.Term](query: T, premise_individuals: Sequence[t.Individual]) -> T:
    """Give canonical names to the individuals of `query` that are not in `premise_individuals`.

    These *query individuals* replace anonymous individuals, so no query changes the size of the domain.
    """
    query_individuals = [
        individual for individual in find(t.Individual, query) if individual not in set(premise_individuals)
    ]
    return substitute(
        query,
        {individual: _create_query_individual(index) for index, individual in enumerate(query_individuals)},
    )


def average_over_individuals(
    query: t.Formula, premises: Sequence[t.Formula], fixed_individuals: Sequence[t.Individual], theory: Theory
) -> t.Formula | t.Number:
    """A quantity with the same posterior mean as the truth of `query`, and less variance (Rao-Blackwell).

    Swapping Tweety with an anonymous individual who satisfies the premises about Tweety gives an equally
    probable world. So the probability that Tweety flies is the expected share of such individuals that fly.

    Args:
        query: Returned unchanged if none of its individuals can be swapped.
        premises: The expanded premises.
        fixed_individuals: The individuals that must not be swapped.
        theory: Determines whether the domain is finite.
    """
    names = find(t.Individual, query)
    if not names or query.nesting:
        return query
    facts_by_individual: dict[t.Individual, list[t.Formula]] = {
        individual: [] for individual in names if individual not in fixed_individuals
    }
    named_individuals = dict.fromkeys([*names, *fixed_individuals])
    for premise in premises:
        for individual in find(t.Individual, premise):
            named_individuals[individual] = None
            facts_by_individual.get(individual, []).append(premise)
    unquantified = (
        individual
        for individual, facts in facts_by_individual.items()
        if not any(fact.nesting for fact in facts)
    )
    sizes = {
        individual: query.size + sum(fact.size for fact in facts_by_individual[individual])
        for individual in unquantified
    }
    subject = min(sizes, key=sizes.__getitem__, default=None)
    if subject is None or sizes[subject] > _MAX_NODE_COUNT:
        return query
    mean = share(
        _build_exchangeable_property(
            subject, facts_by_individual[subject], named_individuals if theory.first_order else ()
        ),
        _abstract_individual(query, subject),
    )
    assert isinstance(mean, t.Share)
    # Over the Gaussian measure, only two half-spaces are sure to be both exact and cheap.
    return mean if theory.first_order or len(open_atoms(mean.variable, *mean.bodies)) <= 2 else query


def _abstract_individual(formula: t.Formula, subject: t.Individual) -> Callable[[t.Entity], t.Formula]:
    return lambda x: substitute(formula, {subject: x})


def _build_exchangeable_property(
    subject: t.Individual, facts: Sequence[t.Formula], named_individuals: Iterable[t.Individual]
) -> Callable[[t.Entity], t.Formula]:
    """The property of satisfying the `facts` about `subject` and being no other named individual."""
    others = tuple(individual for individual in named_individuals if individual != subject)
    return lambda x: t.all_of(
        [
            *(_abstract_individual(fact, subject)(x) for fact in facts),
            *([~t.OneOf(x, others)] if others else []),
        ]
    )
