"""The sampler's shortcuts leave the posterior as it is. Each is checked against rejection or enumeration."""

import math
from functools import cache
from itertools import permutations

import numpy as np
import pytest

import construal
from construal import ConflictError, infer
from construal.inference import simulation, task
from construal.logic import Individual, no, predicates, some
from construal.sampling import sampler
from construal.worlds import constraints, evaluator
from construal.worlds.orders import find_partial_orders

# With so few individuals, rejection can meet a universal premise.
SMALL, TOLERANCE = construal.FINITE.derive(population=8), 0.006
WIDE = [
    "Every red apple is sweet. No sweet apple is sour. Al is an apple. ? Al is red. | Al is sour.",
    "Every tall man is a cook. Every cook is rich. Al is a man. Al is rich. ? Al is tall.",
    "Every cook is taller than every poet. Al is a poet. ? Al is tall. | Al is a cook.",
    "Every boy loves exactly one girl. Tom is a boy. ? Tom is a girl.",
    "Every guest sang or danced. No guest sang and danced. Al is a guest. ? Zed is taller than every guest.",
]
CONSTRAINED = [
    "Al likes Bo. Bo likes Cy. Cy does not like Al. Al likes Al. ? Bo likes Al. | Cy does not like Bo.",
    "Al likes Bo. Bo likes Cy. Cy does not like Al. Al likes Al. Whoever likes Bo sings. ? Cy sings.",
    "Al is a cook. Al is a poet. Al is not a nurse. Al is a pilot. Bo is a cook. Bo is a spy. ? Al is a spy.",
    "Al is taller than Bo. Bo is taller than Cy. Al is taller than Di. Di is tall. ? Bo is taller than Di.",
    "Al is the tallest cook. Bo is a cook. Bo is tall. ? Cy is tall. | Most cooks are tall.",
    "There are two cooks. Al is a cook. Every cook sings. ? Bo is a cook. | Most people sing.",
    "No cook is taller than any poet. Some poet is as tall as every spy. ? Most cooks are tall.",
]


def answers(argument, seed):
    premises, questions = argument.split(" ? ")
    return infer(premises, questions.split(" | "), SMALL, TOLERANCE, seed)


@cache
def by_rejection(argument):
    with pytest.MonkeyPatch.context() as plain:
        plain.setattr(
            simulation,
            "plan_constraints",
            lambda *arguments: constraints.build_exact_constraints(*arguments[:-1]),
        )
        plain.setattr(task.Task, "network_posterior", None)
        plain.setattr(simulation, "average_over_individuals", lambda query, *_: query)
        plain.setattr(evaluator, "parse_extremum_comparison", lambda _: None)
        plain.setattr(sampler, "_MIN_PRIOR_EFFICIENCY", 0)
        plain.setattr(sampler, "_MAX_GROUP_COUNT", math.inf)
        return answers(argument, seed=1)


def check(argument, expected):
    for ours, theirs in zip(answers(argument, seed=0), expected, strict=True):
        assert ours.standard_error <= TOLERANCE
        error = math.hypot(ours.standard_error, theirs.standard_error)
        assert ours.probability == pytest.approx(theirs.probability, abs=3.5 * error)


@pytest.mark.filterwarnings("ignore::construal.ConstrualWarning")
@pytest.mark.parametrize("argument", CONSTRAINED + WIDE)
def test_constraints_and_swaps_agree_with_rejection(argument):
    check(argument, by_rejection(argument))


def test_rankings_are_weighted_to_be_equally_likely():
    people = [Individual(name) for name in "ABCDEF"]
    pairs = [(0, 1), (1, 2), (3, 1), (3, 4), (5, 4)]
    below = {high: [people[low] for one, low in pairs if people[one] == high] for high in people}
    (order,) = find_partial_orders(below, excluded=set())
    ranks, log_weights = order.sample_rankings(np.random.default_rng(0).standard_normal((6, 200_000)))
    drawn, which = np.unique(ranks[[order.members.index(who) for who in people]], axis=1, return_inverse=True)
    allowed = [one for one in permutations(range(6)) if all(one[high] > one[low] for high, low in pairs)]
    assert sorted(map(tuple, drawn.T.tolist())) == allowed
    assert np.bincount(which.ravel(), np.exp(log_weights)) / 200_000 == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize("seed", range(3))
def test_a_rare_way_for_two_words_to_coincide_is_not_missed(seed):
    """Negating both words turns their extension into its complement, so Ann is in it half the time."""
    a, b = predicates("a b")
    ann, same = Individual("Ann"), [no(a, ~b), no(b, ~a)]
    occupied = infer(same, some(a, b), tolerance=0.01, seed=seed)
    member = infer([*same, some(a, b)], a(ann), tolerance=0.01, seed=seed)
    error = math.hypot(occupied.standard_error, member.standard_error)
    assert member.probability * occupied.probability == pytest.approx(0.5, abs=3 * error)
    assert member.probability < 0.96


def test_a_premise_is_entailed_though_the_solver_could_not_show_it():
    sentence = "Every cook is as heavy as most poets."
    assert infer(sentence, sentence, "bernardy2018", tolerance=0.1).verdict == "entailed"


def test_logic_still_decides_among_many_shares():
    premises = [f"Most birds are w{i}ks." for i in range(12)]
    assert infer(premises, "Some w0ks are w11ks.").verdict == "entailed"
    with pytest.raises(ConflictError):
        infer([*premises, "No w3k is a w7k."], "Al is a bird.")
