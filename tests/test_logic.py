"""The logic as a Python API."""

import pickle
from math import asin, pi, sqrt

import pytest

import construal
from construal import BERNARDY2018, FINITE, InputError, LimitError, distribution, infer
from construal.logic import (
    Measure,
    Predicate,
    Quantifier,
    Threshold,
    cosine,
    count,
    every,
    individuals,
    many,
    more,
    most,
    observe,
    predicates,
    share,
    some,
    thing,
    vague,
)

bird, fly, tall = predicates("bird fly tall")
weight, height = Measure("weight"), Measure("height")
ann, bob, cy = individuals("Ann, Bob, Cy")


def close(value, result):
    mean = result.mean if isinstance(result, construal.Distribution) else result.probability
    return abs(mean - value) <= 4 * result.standard_error


def test_terms_are_values():
    assert most(bird, fly) == most(lambda x: bird(x), lambda y: fly(y))
    assert most(bird, fly) != most(fly, bird)
    assert len({bird(ann) & fly(ann), (bird & fly)(ann)}) == 1
    assert pickle.loads(pickle.dumps(most(bird, ~fly))) == most(bird, ~fly)
    assert pickle.loads(pickle.dumps(FINITE)) == FINITE


def test_nested_variables_are_not_captured():
    formula = every(bird, lambda x: some(fly, lambda y: more(tall, y, x)))
    assert str(formula) == "every x [bird(x)] (some y [fly(y)] (degree(tall, y) > degree(tall, x)))"


def test_english_and_formulas_mix():
    assert infer(["All birds fly.", bird(ann)], "Ann flies.").verdict == "entailed"


@pytest.mark.parametrize("theory", ["finite", "bernardy2018"])
@pytest.mark.parametrize("noise", [0, 0.001, 1])
def test_an_observation_teaches_the_bias(theory, noise):
    # The reading is b + N(0, 1 + noise²), and a stranger's degree is b + N(0, 1).
    posterior = distribution([observe(weight(ann), 1.2, noise)], weight(bob), theory)
    assert close(1.2 / (2 + noise**2), posterior)
    assert posterior.standard_deviation == pytest.approx(sqrt(2 - 1 / (2 + noise**2)), abs=0.02)


def test_exact_observations_are_exact():
    premises = [observe(weight(ann), 1.2), observe(height(ann), -0.3), observe(weight(bob), 1.2)]
    assert distribution(premises, height(ann)).standard_deviation < 1e-6
    questions = [weight(ann) >= 1.2, weight(ann) > weight(bob), weight(ann).equals(weight(bob)) & tall(cy)]
    at_least, heavier, tied = infer(premises, questions)
    assert (at_least.verdict, heavier.verdict) == ("entailed", "contradicted")
    assert close(1 / 2, tied)
    with pytest.raises(construal.ConflictError):
        infer([observe(weight(ann), 1), observe(weight(ann), 2)], tall(ann))


def test_noise_is_fresh_at_each_use_only_in_the_published_theory():
    tallish = vague(tall, 2)
    assert infer([tallish(ann)], tallish(ann)).verdict == "entailed"
    assert close(1 / 2 + asin(2 / 6) / pi, infer([tallish(ann)], tallish(ann), "bernardy2018"))
    assert close(1 / 2 + asin(sqrt(2 / 6)) / pi, infer([tallish(ann)], tall(ann)))


def test_user_defined_quantifiers():
    def two_thirds(restrictor, scope):
        return share(restrictor, scope) >= 2 / 3

    def at_least_three(restrictor, scope):
        return count(restrictor & scope) >= 3

    assert infer([two_thirds(bird, fly)], most(bird, fly)).verdict == "entailed"
    assert (
        infer([two_thirds(bird, fly), count(bird).equals(4)], at_least_three(bird, fly)).verdict == "entailed"
    )
    assert infer([two_thirds(bird, fly), count(bird).equals(3)], at_least_three(bird, fly)).verdict == "open"
    nearly_all = Quantifier("nearly all")
    theory = FINITE.derive(thresholds={"nearly all": (0.9, 0.99)})
    assert infer([nearly_all(bird, fly)], two_thirds(bird, fly), theory).verdict == "entailed"


def test_the_population_grows_with_the_numerals():
    answer = infer([count(bird) >= 300], bird(ann))
    assert answer.population == 1024
    assert close((300 + 1024) / 2 / 1024, answer)


def test_three_exclusive_groups_of_thirty_percent():
    groups = predicates("farmer miner sailor")
    premises = [(share(thing, group) > 0.29) & (share(thing, group) < 0.31) for group in groups]
    premises += [every(groups[i], ~groups[i - 1]) for i in range(3)]
    assert infer(premises, groups[0](ann), tolerance=0.02).probability == pytest.approx(0.3, abs=0.01)


def test_thresholds_are_settings_and_can_be_queried():
    lenient = BERNARDY2018.derive(thresholds={"most": 0.2})
    assert close(0.6, infer([most(thing, bird)], bird(ann), lenient))
    threshold = Threshold("many", *FINITE.thresholds["many"])
    assert close(0.65, distribution([], threshold))
    assert distribution([many(thing, bird), share(thing, bird) < 0.5], threshold).quantile(1) < 0.5


@pytest.mark.parametrize(
    ("theory", "variance"), [(BERNARDY2018.derive(axes=k), 1 / k) for k in (1, 2, 5)] + [(FINITE, 2 / 9)]
)
def test_the_prior_cosine_depends_on_the_axes(theory, variance):
    assert distribution([], cosine(bird, fly), theory).standard_deviation ** 2 == pytest.approx(
        variance, abs=0.01
    )


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: bird(ann) and fly(ann), "Write &"),
        (lambda: bird("Ann"), "applies to an Individual"),
        (lambda: bird(ann) & weight(ann), "Compare it"),
        (lambda: most(bird(ann), fly), "Expected a predicate"),
        (lambda: weight(ann) > float("nan"), "finite number"),
        (lambda: Predicate(3), "must be text"),
        (lambda: individuals(["Ann", "Bob"]), "in one string"),
        (lambda: (bird & fly(ann))(ann), "Expected a predicate"),
        (lambda: 1e-300 * weight(ann), "too close to 0"),
        (lambda: vague(tall, -1), "cannot be -1"),
        (lambda: observe(share(bird, fly), 0.5), "noise above 0"),
        (lambda: infer([], weight(ann)), "construal.distribution"),
        (lambda: distribution([], bird(ann)), "takes a number"),
        (lambda: distribution([], share(bird & ~bird, fly)), "undefined"),
        (lambda: infer([], Quantifier("several")(bird, fly)), "no threshold"),
        (lambda: infer([count(bird) > 2], bird(ann), "bernardy2018"), "no population"),
        (lambda: FINITE.derive(axis=3), "no setting"),
        (lambda: FINITE.derive(axes=0), "above 0"),
        (lambda: FINITE.derive(thresholds={"most": 70}), "share below 1"),
        (lambda: FINITE.thresholds.update(most=0.1), "cannot be changed"),
    ],
)
def test_mistakes_get_a_clear_error(mistake, message):
    with pytest.raises(InputError, match=message):
        mistake()


def test_numbers_can_be_negated_and_taken_from_constants():
    assert infer([weight(ann) > 2], (-weight(ann) < -1) & (1 - weight(ann) < 0)).verdict == "entailed"


def test_limits_on_terms():
    def nested(depth):
        return bird(ann) if not depth else some(bird, lambda _: nested(depth - 1))

    doubled = deep = bird(ann)
    for _ in range(100):
        doubled, deep = doubled.implies(doubled), deep.implies(fly(ann))
    for formula in (nested(7), doubled, deep):
        with pytest.raises(LimitError):
            infer([formula], bird(ann))
