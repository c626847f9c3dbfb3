"""Laws that hold of any argument."""

from itertools import product
from math import hypot

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st
from references import english, small_models, verdict

import construal

WORDS = "wug", "dax", "blick"
NAMES = "Ann", "Bob"
MODELS = list(small_models(WORDS, NAMES[:1], largest=5))

words = st.sampled_from(WORDS)
theories = st.sampled_from(["finite", "bernardy2018"])
quantified = st.tuples(st.sampled_from(["every", "some", "no", "most"]), words, words, st.booleans())
sentences = quantified.filter(lambda s: s[1] != s[2]) | st.tuples(
    st.sampled_from(NAMES), words, st.booleans()
)
arguments = st.tuples(st.lists(sentences.map(english), max_size=3), sentences.map(english))


def ask(premises, question, theory, seed):
    try:
        return construal.infer(premises, question, theory, tolerance=0.01, seed=seed)
    except construal.ConflictError:
        assume(False)


def assert_same(first, second, probability=None):
    expected = first.probability if probability is None else probability
    assert abs(expected - second.probability) <= 4 * hypot(first.standard_error, second.standard_error)


@given(arguments, theories)
def test_a_sentence_and_its_negation_sum_to_one(argument, theory):
    premises, question = argument
    answer = ask(premises, question, theory, seed=1)
    denial = ask(premises, f"It is not the case that {question}", theory, seed=2)
    assert_same(answer, denial, 1 - answer.probability)


@given(arguments, theories, st.randoms())
def test_the_order_of_premises_does_not_matter(argument, theory, random):
    premises, question = argument
    shuffled = random.sample(premises, len(premises))
    assert_same(ask(premises, question, theory, seed=1), ask(shuffled, question, theory, seed=2))


@given(arguments, theories)
def test_renaming_words_does_not_matter(argument, theory):
    def renamed(sentence):
        for old, new in [
            ("wugs", "geese"),
            ("wug", "goose"),
            ("daxs", "flies"),
            ("dax", "fly"),
            ("Ann", "Zoë"),
        ]:
            sentence = sentence.replace(old, new)
        return sentence

    premises, question = argument
    other = ask([renamed(premise) for premise in premises], renamed(question), theory, seed=2)
    assert_same(ask(premises, question, theory, seed=1), other)


@given(
    arguments,
    theories,
    st.sampled_from(["Every poet is a writer.", "Cy is taller than Di.", "Few cats purr."]),
)
def test_an_unrelated_premise_changes_nothing(argument, theory, unrelated):
    premises, question = argument
    before, after = (ask(some, question, theory, seed=1) for some in (premises, [unrelated, *premises]))
    assert (before.probability, before.verdict) == (after.probability, after.verdict)


def assert_agrees_with_brute_force(premises, questions, models):
    expected = [verdict(premises, question, models) for question in questions]
    texts = [english(premise) for premise in premises], [english(question) for question in questions]
    if expected[0] is None:
        with pytest.raises(construal.ConflictError):
            construal.infer(*texts)
        return
    for answer, wanted in zip(construal.infer(*texts, tolerance=0.05), expected, strict=True):
        assert answer.verdict == wanted, (texts[0], answer.sentence)
        if wanted == "open":
            assert 0 < answer.probability < 1
        else:
            assert (answer.probability, answer.standard_error) == (wanted == "entailed", 0)


one_name = quantified | st.tuples(st.just(NAMES[0]), words, st.booleans())


@settings(max_examples=150)
@given(st.lists(one_name, min_size=1, max_size=3), one_name)
def test_verdicts_agree_with_brute_force(premises, question):
    assert_agrees_with_brute_force(premises, [question], MODELS)


MOODS = {"A": ("every", True), "E": ("no", True), "I": ("some", True), "O": ("some", False)}
FIGURES = {
    1: [("dax", "blick"), ("wug", "dax")],
    2: [("blick", "dax"), ("wug", "dax")],
    3: [("dax", "blick"), ("dax", "wug")],
    4: [("blick", "dax"), ("dax", "wug")],
}
SYLLOGISM_MODELS = list(small_models(WORDS, [], largest=4))


def categorical(mood, subject, predicate):
    return MOODS[mood][0], subject, predicate, MOODS[mood][1]


@pytest.mark.parametrize(("figure", "major", "minor"), list(product(FIGURES, MOODS, MOODS)))
def test_all_256_syllogisms(figure, major, minor):
    premises = [
        categorical(mood, *terms) for mood, terms in zip((major, minor), FIGURES[figure], strict=True)
    ]
    conclusions = [categorical(mood, "wug", "blick") for mood in MOODS]
    assert_agrees_with_brute_force(premises, conclusions, SYLLOGISM_MODELS)
