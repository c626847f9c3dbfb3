"""Over many seeds, answers lie within two reported standard errors as often as they should."""

import pytest

import construal
from construal.logic import Individual, every, more, no, predicates, share, thing, vague

tall, farmer, miner, sailor = predicates("tall farmer miner sailor")
people = [Individual(f"P{i}") for i in range(12)]
ann = Individual("Ann")
WITHOUT_LAWS = construal.FINITE.derive(laws=False)


def ranking(word, size):
    return [more(word, people[i], people[i + 1]) for i in range(size - 1)]


# Next to each case, the prior probability of its premises.
CASES = {
    "rank, 1/6": (ranking(tall, 3), tall(people[0]), "bernardy2018", 3 / 4),
    "rank, 2e-9": (ranking(tall, 12), tall(people[2]), "finite", 10 / 13),
    # A trace of noise hides the chain from the proposal that sorts it, so this one is annealed.
    "annealed rank, 2e-5": (ranking(vague(tall, 1e-4), 8), tall(people[1]), "finite", 7 / 9),
    "succession, 2e-4": (
        [tall(p) if i < 8 else ~tall(p) for i, p in enumerate(people)],
        tall(ann),
        "finite",
        9 / 14,
    ),
    # The number of tall individuals is uniform on 0 to 256, and here at least 244.
    "rare outcome, 0.05": ([share(thing, tall) > 0.95], tall(ann), WITHOUT_LAWS, 250 / 256),
    "a law's share": ([share(thing, tall) > 0.6], tall(ann), "finite", 0.8),
    # The shares of two laws are uniform on the triangle where the first is the smaller.
    "shares that must fit": (
        [every(farmer, miner), share(thing, farmer) > 0, share(thing, miner) > 0],
        miner(ann),
        "finite",
        2 / 3,
    ),
    "exclusive groups, 5e-5": (
        [no(farmer, miner), no(miner, sailor), no(farmer, sailor), (farmer | miner | sailor)(ann)],
        miner(ann),
        WITHOUT_LAWS,
        1 / 3,
    ),
}


@pytest.mark.parametrize(("premises", "question", "theory", "exact"), CASES.values(), ids=CASES)
def test_two_standard_errors_cover_the_exact_answer(premises, question, theory, exact):
    answers = [construal.infer(premises, question, theory, tolerance=0.02, seed=seed) for seed in range(200)]
    assert all(answer.standard_error <= 0.02 for answer in answers)
    assert sum(abs(answer.probability - exact) <= 2 * answer.standard_error for answer in answers) >= 180
    # Nor are the bars so wide as to say nothing.
    assert sum(abs(answer.probability - exact) <= answer.standard_error / 2 for answer in answers) <= 140


def get_singer_weight(count):
    """With one name that sings and two that do not, among 259 individuals with a uniform singer count."""
    return count * (259 - count) * (258 - count)


CHAIN = [f"P{i} is taller than P{i + 1} if and only if P{i + 1} is taller than P{i + 2}." for i in range(6)]
TWO_MODES = {
    "far counts": (
        "Exactly 1 thing sings or exactly 120 things sing. Ann sings. Bob does not sing. Cy does not sing.",
        "Exactly 1 thing sings.",
        get_singer_weight(1) / (get_singer_weight(1) + get_singer_weight(120)),
    ),
    "opposite rankings": (CHAIN, "P0 is tall.", 1 / 2),
    # The first ranking is 6 times as likely as the second.
    "unequal rankings": (
        "Al is taller than Bo or Bo is taller than Al. "
        "If Al is taller than Bo, then Bo is taller than Cy and Cy is taller than Di "
        "and Di is taller than Ed. "
        "If Al is not taller than Bo, then Cy is taller than Bo and Di is taller than Cy "
        "and Ed is taller than Di and Flo is taller than Ed.",
        "Al is taller than Bo.",
        6 / 7,
    ),
}


@pytest.mark.parametrize(("premises", "question", "exact"), TWO_MODES.values(), ids=TWO_MODES)
def test_error_bars_cover_with_two_modes(premises, question, exact):
    answers = [construal.infer(premises, question, tolerance=0.02, seed=seed) for seed in range(60)]
    assert all(answer.standard_error <= 0.02 for answer in answers)
    assert sum(abs(answer.probability - exact) <= 2 * answer.standard_error for answer in answers) >= 54
