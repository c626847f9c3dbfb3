"""The propositional fast path, against Z3 and against enumeration."""

import random
from itertools import combinations, product

import pytest

from construal.logic import Individual, Predicate, Relation, count, every, some, thing
from construal.logic import terms as t
from construal.proof.grounding import ground_formulas
from construal.proof.propositional import solve_clauses
from construal.proof.search import Prover
from construal.worlds.quantifiers import expand
from construal.worlds.theory import CLASSICAL

NAMES = [Individual("Ann"), Individual("Bob")]
red, big, sees = Predicate("red"), Predicate("big"), Relation("sees")


def is_satisfiable(clauses, variable_count):
    assignments = product(*((index, -index) for index in range(1, variable_count + 1)))
    return any(all(not set(values).isdisjoint(clause) for clause in clauses) for values in assignments)


def generate_formula(rng, entities, depth):
    kind = rng.choice(["not", "and", "or", "some", "every", "atom"]) if depth else "atom"
    if kind == "atom":
        first, second = rng.choices(entities[-3:], k=2)
        atom = rng.choice([red(first), big(first), sees(first, second)])
        return rng.choice([atom, ~atom])
    if kind == "not":
        return ~generate_formula(rng, entities, depth - 1)
    if kind in ("and", "or"):
        parts = [generate_formula(rng, entities, depth - 1) for _ in range(rng.randint(2, 3))]
        return t.all_of(parts) if kind == "and" else t.any_of(parts)
    quantifier = some if kind == "some" else every
    return quantifier(thing, lambda x: generate_formula(rng, [*entities, x], depth - 1))


def test_search_agrees_with_enumeration():
    rng, conflict_count = random.Random(0), 0
    for _ in range(300):
        clauses = [
            tuple(rng.choice([-1, 1]) * rng.randint(1, 6) for _ in range(rng.choice([1, 2, 3, 3, 3, 3, 3])))
            for _ in range(rng.randint(5, 24))
        ]
        result = solve_clauses([[clause] for clause in clauses])
        if is_satisfiable(clauses, 6):
            assert result == "consistent"
        else:
            conflict_count += 1
            assert not is_satisfiable([clauses[index] for index in result], 6)
    assert 50 < conflict_count < 250


def test_grounding_agrees_with_z3():
    rng, statuses = random.Random(1), []
    z3_prover = Prover(finite=True, read_models=True)  # only Z3 returns models
    while len(statuses) < 100:
        formulas = [expand(generate_formula(rng, NAMES, 3), CLASSICAL) for _ in range(4)]
        if ground_formulas(formulas) is not None:
            outcome = Prover(finite=True).check(formulas)
            checked = [formulas[index] for index in outcome.core] or formulas
            assert z3_prover.check(checked).status == outcome.status
            statuses.append(outcome.status)
    assert set(statuses) == {"consistent", "inconsistent"}


def test_large_disjunction_is_not_distributed():
    pairs = [(Predicate(f"p{index}")(NAMES[0]), Predicate(f"q{index}")(NAMES[0])) for index in range(30)]
    formulas = [t.any_of(first & second for first, second in pairs), *(~second for _, second in pairs)]
    groups = ground_formulas(formulas)
    assert len(groups[0]) < 100
    assert solve_clauses(groups) == list(range(31))
    assert solve_clauses(groups[:-1]) == "consistent"


def test_domain_is_never_empty():
    formulas = [expand(formula, CLASSICAL) for formula in (every(thing, red), every(thing, ~red))]
    assert solve_clauses(ground_formulas(formulas)) == [0, 1]


@pytest.mark.parametrize(
    "formula",
    [
        every(red, lambda x: some(big, lambda y: sees(x, y))),
        every(red, lambda x: x.same_as(NAMES[0])),
        count(red) > 2,
        red.degree(NAMES[0]) > red.degree(NAMES[1]),
    ],
    ids=str,
)
def test_other_formulas_are_left_to_z3(formula):
    assert ground_formulas([expand(formula, CLASSICAL)]) is None


def test_hard_instance_is_left_to_z3():
    rows = [tuple(range(8 * pigeon + 1, 8 * pigeon + 9)) for pigeon in range(9)]
    exclusions = [
        (-a, -b) for first, second in combinations(rows, 2) for a, b in zip(first, second, strict=True)
    ]
    assert solve_clauses([rows, exclusions]) == "unknown"
