"""Counter-examples are true, grammatical and instructive."""

import random
import re
from fractions import Fraction
from itertools import product

import pytest

from construal import infer
from construal.inference.counterexample import build_counter_example
from construal.inference.preparation import LexiconSource, prepare_inputs
from construal.inference.problem import Problem
from construal.logic import terms as t
from construal.proof import examples
from construal.proof.model import Model


def find_counter_example(premises, question):
    stated, forms, text, settings = prepare_inputs(
        premises, [question], "finite", 0.1, 0, LexiconSource.load(None), None
    )
    problem = Problem(stated, forms, settings.theory, abbreviated=False)
    (query,) = problem.queries
    all_premises = problem.get_premises(problem.parts, query.supposed)
    return build_counter_example(all_premises, query.term, settings.theory, text.glossary)


@pytest.mark.parametrize(
    ("premises", "question", "expected"),
    [
        (
            "Al is tall.",
            "Anyone 1 standard deviation shorter than Al would be tall.",
            ["Al is tall and is not more than 1 standard deviation past the threshold for being tall."],
        ),
        (
            "All men are mortal. Socrates is a man.",
            "Plato is wise.",
            ["There are only Socrates and Plato.", "Socrates is a man and is mortal.", "Plato is not wise."],
        ),
        (
            "My cat has four legs.",
            "I am happy.",
            ["There are only my cat, me and group 1 (4 individuals).", "My cat is a cat.", "I have my cat."],
        ),
        (
            "Ann owns a car.",
            "Ann owns a red car.",
            ["Individual 1 is a car and is not red.", "Ann owns individual 1."],
        ),
        (
            "Birds fly. Penguins are birds. Pingu is a penguin.",
            "Pingu flies.",
            ["Pingu is a bird, is a penguin and does not fly."],
        ),
        ("You sing.", "You are happy.", ["You sing and are not happy."]),
        ("I admire myself.", "I admire Bob.", ["I admire myself.", "I do not admire Bob."]),
        ("Ann is taller than Bob.", "Ann is tall.", ["Ann is taller than Bob."]),
        ("Ann is more careful than Bob.", "Ann sings.", ["Ann is more careful than Bob."]),
        ("Dumbo is a small elephant.", "Dumbo is small.", ["There are only Dumbo and individual 1."]),
        ("Exactly 100 dogs bark.", "Ann is a dog.", ["There are only Ann and group 1 (100 individuals)."]),
    ],
)
def test_counter_example_contains_expected_facts(premises, question, expected):
    assert set(expected) <= set(find_counter_example(premises, question))


def test_model_that_violates_a_formula_is_rejected(monkeypatch):
    ann = t.Individual("Ann")
    candidates = [{("degree", "tall", ann): Fraction(value)} for value in (-1, 3)]
    monkeypatch.setattr(examples, "_generate_candidates", lambda *_: iter(candidates))
    assert examples.find_example([t.Degree("tall", ann) > 0]).get_degree("tall", ann) == 3
    assert examples.find_example([t.Degree("tall", ann) > 5]) is None


def test_evaluator_distinguishes_the_members_of_a_kind():
    x, y = t.Variable(1), t.Variable(0)
    model = Model({("size", 0): Fraction(3)}, [])
    assert model.evaluate(t.Count(x, t.Count(y, ~y.same_as(x)).equals(2)), {}) == 3


def test_explain_gives_no_self_contradictory_fact():
    question = "Anyone 1 standard deviation shorter than Al would be tall."
    expected = "Al is tall and is not more than 1 standard deviation past the threshold for being tall."
    assert expected in infer("Al is tall.", question, explain=True, tolerance=0.05).counter_example


NOUNS, NAMES = ["poet", "banker", "dog"], ["Ann", "Bob"]
QUANTIFIERS = {
    "every": lambda restrictor, scope: restrictor <= scope,
    "some": lambda restrictor, scope: bool(restrictor & scope),
    "no": lambda restrictor, scope: not restrictor & scope,
    "at most one": lambda restrictor, scope: len(restrictor & scope) <= 1,
    "more than one": lambda restrictor, scope: len(restrictor & scope) > 1,
}


def generate_sentence(rng):
    """A sentence, and its truth condition on the result of `parse_world`."""
    first, second = rng.sample(NOUNS, 2)
    name, word = rng.choice(NAMES), rng.choice(list(QUANTIFIERS))
    holds, determiner = QUANTIFIERS[word], word.capitalize()
    return rng.choice(
        [
            (f"{name} is a {first}.", lambda world: name in world[first]),
            (f"{name} is not a {first}.", lambda world: name not in world[first]),
            (f"{determiner} {first} is a {second}.", lambda world: holds(world[first], world[second])),
            (
                f"{name} admires {word} {first}.",
                lambda world: holds(world[first], {y for x, y in world["admires"] if x == name}),
            ),
            (
                f"{determiner} {first} admires {name}.",
                lambda world: holds(world[first], {x for x, y in world["admires"] if y == name}),
            ),
        ]
    )


def parse_world(sentences):
    """Each word's extension, from the printed sentences alone."""
    members = {name.lower(): [name] for name in NAMES}
    for number in re.findall(r"individual (\d+)", sentences[0]):
        members[f"individual {number}"] = [number]
    for number, size in re.findall(r"group (\d+) \((\d+)", sentences[0]):
        members[f"each of group {number}"] = [(number, index) for index in range(int(size))]
    world = {word: set() for word in [*NOUNS, "admires"]}
    for sentence in map(str.lower, sentences[1:]):
        if match := re.fullmatch(r"(.+) admires (.+)\.", sentence):
            world["admires"].update(product(members[match[1]], members[match[2]]))
        elif (subject := sentence.partition(" is ")[0]) in members:
            for noun in re.findall(r"is a (\w+)", sentence):
                assert f"is not a {noun}" not in sentence
                world[noun].update(members[subject])
    return world


@pytest.mark.parametrize("seed", range(60))
def test_printed_world_satisfies_every_premise_and_falsifies_the_conclusion(seed):
    rng = random.Random(seed)
    world = {noun: {one for one in [*NAMES, 1, 2] if rng.random() < 0.4} | {noun} for noun in NOUNS}
    world["admires"] = {pair for pair in product([*NAMES, 1, 2, *NOUNS], repeat=2) if rng.random() < 0.4}
    sentences = [generate_sentence(rng) for _ in range(40)]
    premises = [sentence for sentence in sentences if sentence[1](world)][: rng.randint(1, 5)]
    question, is_conclusion_true = next(sentence for sentence in sentences if not sentence[1](world))

    printed = parse_world(find_counter_example([text for text, _ in premises], question))

    assert [text for text, is_true in premises if not is_true(printed)] == []
    assert not is_conclusion_true(printed)
