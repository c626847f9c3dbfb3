"""Laws generate and observations condition: closed forms, plain enumeration, and properties."""

import json
import math
import random
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from scipy.special import ndtr

import construal
from construal import infer
from construal.inference import task
from construal.logic import (
    Individual,
    Predicate,
    all_of,
    chance,
    every,
    individuals,
    most,
    predicates,
    proportion,
    thing,
)

pytestmark = pytest.mark.filterwarnings("ignore::construal.ConstrualWarning")
DATA_DIRECTORY = Path(__file__).parent / "data"
CASES = [
    json.loads(line)
    for name in ("priors", "hard")
    for line in (DATA_DIRECTORY / f"{name}.jsonl").read_text("utf-8").splitlines()
]
ann, bob = individuals("Ann Bob")


def is_close(answer, expected, margin=0.0):
    return abs(answer.probability - expected) <= 4 * answer.standard_error + margin


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_labelled_cases(case):
    answer = infer(case["premises"], case["ask"], case.get("theory", "finite"))
    assert answer.standard_error <= 0.005
    if "verdict" in case:
        assert answer.verdict == case["verdict"]
    else:
        assert case["low"] <= answer.probability <= case["high"]


def generate_network(rng):
    """Each variable's parents, and its probability for each assignment to them."""
    network = []
    for index in range(rng.randint(2, 7)):
        parents = rng.sample(range(index), min(index, rng.choice([0, 1, 2, 2, 3])))
        assignments = product([False, True], repeat=len(parents))
        is_deterministic = bool(parents) and rng.random() < 0.1
        options = [0, 1, 0.5] if is_deterministic else [thousandths / 1000 for thousandths in range(1, 1000)]
        network.append((parents, {assignment: rng.choice(options) for assignment in assignments}))
    return network


def enumerate_posterior(network, evidence, query):
    masses = [0.0, 0.0]
    for values in product([False, True], repeat=len(network)):
        if all(values[index] == truth for index, truth in evidence.items()):
            chances = (table[tuple(values[parent] for parent in parents)] for parents, table in network)
            masses[values[query]] += math.prod(
                p if v else 1 - p for p, v in zip(chances, values, strict=True)
            )
    return masses[1] / sum(masses) if sum(masses) else None


@pytest.mark.parametrize("seed", range(500))
def test_a_bayesian_network_agrees_with_enumeration(seed):
    """Even seeds state chances about Ann, and odd ones shares of everyone."""
    rng = random.Random(seed)
    network = generate_network(rng)
    words = [Predicate(f"w{index}") for index in rng.sample(range(len(network)), len(network))]
    query, *others = rng.sample(range(len(network)), len(network))
    evidence = {index: rng.random() < 0.5 for index in others[: rng.randint(0, 3)]}

    def build_condition(parents, assignment):
        pairs = list(zip(parents, assignment, strict=True))
        return lambda x: all_of(words[index](x) if truth else ~words[index](x) for index, truth in pairs)

    premises = [words[index](ann) if truth else ~words[index](ann) for index, truth in evidence.items()]
    for word, (parents, table) in zip(words, network, strict=True):
        for assignment, probability in table.items():
            condition = build_condition(parents, assignment)
            if seed % 2 and 0 < probability < 1:
                premises.append(proportion(condition, word, probability))
            elif seed % 2:
                premises.append(
                    every(
                        thing,
                        lambda x, c=condition, w=word, p=probability: c(x).implies(w(x) if p else ~w(x)),
                    )
                )
            else:
                premises.append(chance(word(ann), probability, given=condition(ann)))
    rng.shuffle(premises)
    expected = enumerate_posterior(network, evidence, query)
    # A share needs a restrictor with members, which a deterministic parent can rule out.
    has_empty_row = seed % 2 and any(
        enumerate_posterior(network, dict(zip(parents, assignment, strict=True)), query) is None
        and 0 < probability < 1
        for parents, table in network
        for assignment, probability in table.items()
    )
    if expected is None or has_empty_row:
        with pytest.raises(construal.ConflictError):
            infer(premises, words[query](ann))
        return
    answer = infer(premises, words[query](ann))
    assert answer.probability == pytest.approx(expected, abs=1e-9)
    assert (answer.method, answer.standard_error) == ("exact" if 0 < expected < 1 else "proof", 0)


@pytest.mark.parametrize(
    ("premises", "question", "expected"),
    [
        # Total probability, and a share stated against the direction of another.
        (
            "20% of people smoke. 10% of people cough. 30% of people who smoke cough. Al does not smoke.",
            "Al coughs.",
            0.05,
        ),
        (
            "10% of people smoke. 5% of people cough. 60% of people who cough smoke. Al smokes.",
            "Al coughs.",
            0.3,
        ),
        ("99% of people who are ill cough. 0.001% of people are ill.", "Al is ill and coughs.", 0.99e-5),
        ("0% of dogs fly. 40% of people are dogs. 50% of people who are not dogs fly.", "Al flies.", 0.3),
        ("Every spy lies. 5% of people are spies. 20% of people lie. Al lies.", "Al is a spy.", 0.25),
        ("30% of cooks sing. Al is a cook. Al is taller than Bo. Bo likes Al.", "Al sings.", 0.3),
        ("70% of men are over 170 cm tall. Al is a man.", "Al is over 170 cm tall.", 0.7),
        (
            "There is a 30% chance that Al is taller than Bo. If Al is taller than Bo, Al wins. "
            "If Al is not taller than Bo, there is a 10% chance that Al wins.",
            "Al wins.",
            0.37,
        ),
        (
            "There is a 40% chance that Al likes Bo. "
            "If Al likes Bo, there is a 50% chance that Bo likes Al. "
            "If Al does not like Bo, Bo does not like Al.",
            "Bo likes Al.",
            0.2,
        ),
        (
            "There is a 1% chance that Ann runs. If Ann runs, there is a 5% chance that she wins.",
            "If Ann runs, she wins.",
            0.05,
        ),
        ("25% of people sing. 60% of people dance.", "If Al sings or dances, he sings.", 0.25 / 0.7),
        (
            " ".join(f"There is a {10 * n}% chance that P{n} sings." for n in range(1, 10)),
            "P1 sings and P9 sings.",
            0.09,
        ),
    ],
)
def test_stated_numbers_give_an_exact_answer(premises, question, expected):
    answer = infer(premises, question)
    assert answer.probability == pytest.approx(expected, abs=1e-9)
    assert (answer.method, answer.standard_error, answer.verdict) == ("exact", 0, "open")


def test_an_answer_that_depends_on_the_prior_is_not_exact():
    answer = infer("90% of spies lie. Al lies.", "Al is a spy.")
    assert answer.method == "sampling"
    assert answer.standard_error > 0


def generate_background(rng, count):
    """Laws about other kinds, which share the consequence "hum" with the premise under test."""
    templates = ["Most {}s hum.", "Few {}s hum.", "Many {}s are {}s.", "Every {} is a {}.", "40% of {}s hum."]
    kinds = ["wug", "dax", "blicket", "florp"]
    return [
        rng.choice(templates).format(kind, rng.choice(kinds[index + 1 :]))
        for index, kind in enumerate(kinds[:count])
    ]


@pytest.mark.parametrize("seed", range(12))
def test_direct_inference(seed):
    rng = random.Random(seed)
    percentage = rng.randint(20, 80)
    premises = [f"{percentage}% of zibs hum.", "Al is a zib.", *generate_background(rng, 3)]
    answer = infer(premises, "Al hums.")
    assert (answer.probability, answer.method) == (pytest.approx(percentage / 100, abs=1e-9), "exact")


@pytest.mark.parametrize(("wide", "narrow"), [(90, 20), (10, 70), (50, 1)])
def test_the_narrower_class_wins(wide, narrow):
    premises = [f"{wide}% of birds fly.", "Every penguin is a bird.", f"{narrow}% of penguins fly."]
    answer = infer([*premises, "Pingu is a bird.", "Pingu is a penguin."], "Pingu flies.")
    assert answer.probability == pytest.approx(narrow / 100, abs=1e-9)


def test_a_law_leaves_its_condition_alone():
    noun_share = ndtr(-1.5 / math.hypot(1, 0.7))
    laws = ["All spies are liars.", "Most spies are rich.", "Spies travel."]
    assert is_close(infer(laws, "Al is a spy."), noun_share)
    assert is_close(infer([], "Al is a spy."), noun_share)


@pytest.mark.parametrize("seed", range(8))
def test_neither_order_nor_irrelevant_premises_change_an_answer(seed):
    rng = random.Random(seed)
    premises = [*generate_background(rng, 3), "Al is a wug.", "Bo is a dax.", "Bo does not hum."]
    first = infer(premises, "Al hums.")
    shuffled = rng.sample(
        [*premises, "Most cooks sing.", "Cy is a cook.", "Al is taller than Cy."], len(premises) + 3
    )
    second = infer(shuffled, "Al hums.")
    assert (
        abs(first.probability - second.probability)
        <= 4 * math.hypot(first.standard_error, second.standard_error) + 1e-9
    )


def test_a_question_does_not_change_anothers_answer():
    premises = ["All people are mortal."]
    alone = infer(premises, "Socrates is mortal.")
    together, _ = infer(premises, ["Socrates is mortal.", "Rex is a person."])
    assert together == alone
    assert alone.verdict == "entailed"


@pytest.mark.parametrize(
    ("premises", "question"),
    [
        (
            "Most birds fly. Every penguin is a bird. Few penguins fly. Al is a bird. Al does not fly.",
            "Al is a penguin.",
        ),
        ("Every spy lies. No judge lies. Al is not a judge.", "Al is a spy."),
        ("Everyone sings or dances. Few people who swim sing. Al swims.", "Al dances."),
        ("Most jockeys are short. Most rowers are tall. Al is not tall.", "Al is a jockey."),
        ("Al probably sings. If Al sings, Bo dances. Most people who dance swim. Bo swims.", "Al sings."),
        ("Exactly 3 people sing. Al probably sings. Bo sings.", "Al sings."),
        ("Al is a big dog. Most dogs are small.", "Al is small."),
        ("Most cooks are poets. Most poets are cooks. Al is a cook.", "Al is a poet."),
    ],
)
def test_sampled_worlds_agree_with_variable_elimination(premises, question, monkeypatch):
    summed = infer(premises, question)
    monkeypatch.setattr(task.Task, "network_posterior", None)
    sampled = infer(premises, question, tolerance=0.01)
    assert summed != sampled
    assert is_close(sampled, summed.probability, 4 * summed.standard_error)


def test_a_quantified_question_agrees_with_plain_rejection():
    rng, shape = np.random.default_rng(0), (60_000, 256)
    birds = rng.random(shape) < ndtr(rng.normal(-1.5, 0.7, (shape[0], 1)))
    flying_birds = (birds & (rng.random(shape) < rng.uniform(0.5, 1, (shape[0], 1)))).sum(axis=1)
    is_valid = 2 * flying_birds > birds.sum(axis=1)
    expected = (flying_birds == birds.sum(axis=1))[is_valid].mean()
    assert is_close(infer("Most birds fly.", "All birds fly."), expected, 0.005)


def test_a_superlative_has_the_closed_form():
    # Among n people, the tallest is tall with probability n / (n + 1).
    assert is_close(infer("There are 4 cooks. Al is the tallest cook.", "Al is tall."), 4 / 5)
    assert is_close(
        infer("There are 9 cooks. Al is the shortest cook. Al is not tall.", "Bo is tall."),
        5 / 11 + 0.0,
        0.02,
    )


def test_a_share_of_a_finite_group_is_an_observation():
    premises = "There are 4 balls. Half of the balls are red. Al is a ball. Bo is a ball. Al is red."
    assert is_close(infer(premises, "Bo is red."), 1 / 3)


def test_a_probability_word_on_a_comparison_sets_its_probability():
    answer = infer("There is a 30% chance that Al is taller than Bo.", "Al is tall.")
    assert is_close(answer, 0.3 * 2 / 3 + 0.7 / 3)


def test_a_scale_with_a_true_zero_is_positive():
    premises = "Ann is 1 year old. Bob is 90 years old."
    assert construal.distribution(premises, "How old is Carl?").quantile(0) >= 0
    assert infer(premises, "Someone is less than 0 years old.").verdict == "contradicted"
    assert infer("Oslo is 2 °C. Rome is 30 °C.", "Bern is below 0 °C.").verdict == "open"


def test_conditional_questions():
    assert infer("Ann does not sing.", "If Ann sings, Bob dances.").verdict == "entailed"
    assert infer("If Ann sings, Bob does not dance.", "If Ann sings, Bob dances.").verdict == "contradicted"
    assert (
        infer("If Ann sings, Bob does not dance.", "If Ann sings, Bob dances.", "classical").verdict == "open"
    )
    assert is_close(infer([], "If Ann sings, Bob dances.", "bernardy2018"), 0.75)


def test_chances_that_cannot_all_hold_conflict():
    premises = (
        "There is a 60% chance that Al sings. If Al sings, Bo dances. There is a 20% chance that Bo dances."
    )
    with pytest.raises(construal.ConflictError):
        infer(premises, "Al swims.")


def test_chances_and_proportions_check_their_values():
    (sing,) = predicates("sing")
    for build in (lambda: chance(sing(ann), 1.5), lambda: proportion(thing, sing, -0.1)):
        with pytest.raises(construal.InputError, match="between 0 and 1"):
            build()
    assert (
        infer([most(thing, sing), chance(sing(Individual("Cy")), 0)], sing(Individual("Cy"))).verdict
        == "contradicted"
    )


def test_a_phrase_with_an_object_is_a_law_under_a_restrictor_with_a_comparison_class():
    premises = "Every rich merchant {0}. No beggar {0}. Uli is a merchant. Uli is a beggar."
    actual, expected = (
        construal.infer(premises.format(one), "Uli is rich.") for one in ("owns a ship", "sails")
    )
    assert actual.probability == pytest.approx(expected.probability, abs=0.025)


def test_adding_an_entailed_conjunct_to_a_question_changes_nothing_in_a_small_population():
    premises = "All bakers are artists. No chemists are bakers. There are bakers. There are chemists."
    theory = construal.FINITE.derive(population=10)
    plain, extended = (
        construal.infer(premises, f"No artists are chemists{conjunct}.", theory).probability
        for conjunct in ("", " and there are bakers")
    )
    assert plain == pytest.approx(extended, abs=0.025)
