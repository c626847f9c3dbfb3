"""Corner cases that other tools get wrong."""

import csv
import io
import json
import math
import tracemalloc

import numpy as np
import pytest
from scipy import sparse

from construal import ConstrualError, InputError, LabelError, LimitError, UndefinedError
from construal.rsa import Game, Model, exp, gallery, informativity

G = Game([1, 2], {"some": {1, 2}, "all": {2}})
HALVES = Game(range(100), {"low": lambda world: world < 50, "high": lambda world: world >= 50, "any": True})


def test_the_basic_implicature():
    assert G.listener("some")[1] == pytest.approx(0.75, abs=1e-15)


@pytest.mark.parametrize("depth", [0, 1, 50, 2_000])
def test_any_depth(depth):
    assert G.listener("some", depth=depth)[2] == pytest.approx(1 / (2 * depth + 2), rel=1e-11)


def test_an_indifferent_speaker_is_still_truthful():
    assert G.listener("some", alpha=0).to_dict() == pytest.approx({1: 2 / 3, 2: 1 / 3})


@pytest.mark.parametrize("order", [["some", "all", "every"], ["every", "all", "some"]])
def test_a_perfect_speaker_splits_ties(order):
    game = Game([1, 2], {word: {1, 2} if word == "some" else {2} for word in order}, alpha=math.inf)
    assert game.speaker(2).to_dict() == {"some": 0, "all": 0.5, "every": 0.5}


def test_ties_survive_rounding():
    game = Game(
        [1], {"a": True, "b": True, "c": True}, cost={"a": 0.1 + 0.2, "b": 0.3, "c": 0.3001}, alpha=math.inf
    )
    assert game.speaker(1).to_dict() == {"a": 0.5, "b": 0.5, "c": 0}


def test_a_perfect_speaker_picks_among_what_is_available():
    model = Model({"utterance": ["best", "good", "fine", "bad"]})
    speaker = model.add_speaker("S", [9, 5, 5, 0], weight=[0, 1, 3, 1], alpha=math.inf)
    assert list(speaker().array) == pytest.approx([0, 0.25, 0.75, 0])


def test_tiny_probabilities_keep_their_digits():
    assert HALVES.speaker(0, alpha=30)["any"] == pytest.approx(1 / (1 + 2**30), rel=1e-12)
    assert HALVES.speaker(0, alpha=5_000).log["any"] == pytest.approx(-5_000 * math.log(2))


@pytest.mark.parametrize("alpha", [1_000, 1e6, 1e300])
def test_no_row_is_lost_to_underflow(alpha):
    assert HALVES.speaker(alpha=alpha).array.sum(axis=1) == pytest.approx(np.ones(100))
    assert HALVES.listener("any", alpha=alpha).array == pytest.approx(np.full(100, 0.01))


def test_a_false_utterance_has_probability_exactly_zero():
    assert HALVES.speaker(0, alpha=0.1)["high"] == 0


def test_a_world_where_nothing_is_true():
    game = G.replace(worlds=[0, 1, 2])
    assert game.listener("some")[0] == 0
    for ask in lambda: game.speaker(0), lambda: game.speaker()[0], lambda: game.speaker()[0, "some"]:
        with pytest.raises(UndefinedError, match=r"world = 0.*silence"):
            ask()
    assert list(game.speaker().to_dict()) == list(game.speaker()) == [1, 2]


def test_an_utterance_true_in_no_world():
    game = G.replace(utterances={"some": {1, 2}, "all": {2}, "none": set()})
    with pytest.raises(UndefinedError, match=r"'none'.*true in no world"):
        game.listener("none")
    assert game.listener("some", depth=3)[2] == pytest.approx(1 / 8)


def test_other_reasons_to_be_undefined_are_told_apart():
    with pytest.raises(UndefinedError, match="prior rules"):
        G.replace(prior=[1, 0]).speaker(2)
    with pytest.raises(UndefinedError, match="no speaker would say it"):
        HALVES.listener("any", alpha=math.inf)
    with pytest.raises(UndefinedError, match="probability 0"):
        gallery.hyperbole().L0(50, price=51)


def test_likelihoods_too_small_for_a_float():
    model = Model({"world": [1, 2]}, priors={"world": [0.3, 0.7]})
    listener = model.add_listener("L", exp(model.table([-1000, -1000], "world")), infers="world")
    assert list(listener().array) == pytest.approx([0.3, 0.7], abs=1e-13)


@pytest.mark.parametrize(
    ("prior", "message"),
    [
        ([1, -1], "-1 at world = 2"),
        ([math.nan, 1], "nan at world = 1"),
        ([1, math.inf], "inf at world = 2"),
        ([0, 0], "prior of world is 0"),
    ],
)
def test_a_bad_prior_names_its_entry(prior, message):
    with pytest.raises(InputError, match=message):
        G.replace(prior=prior)
    with pytest.raises(InputError, match=message):
        G.replace(prior=lambda world: prior[world - 1]).listener("some")


def test_a_conditional_prior_that_is_all_zero_names_its_condition():
    model = Model({"a": [0, 1], "b": [0, 1]}, priors={"b": lambda a, b: a * b})
    with pytest.raises(InputError, match="when a = 0"):
        model.add_listener("L", infers=["a", "b"])()


def test_a_misspelling_gets_a_suggestion():
    with pytest.raises(LabelError, match="Did you mean 'some'"):
        G.listener("smoe")


def test_impossible_worlds_are_listed():
    assert G.listener("all", depth=0).to_dict() == {1: 0, 2: 1}


def test_a_small_prior_survives_export():
    result = Game(["rare", "common"], {"silence": True}, prior=[0.00003, 0.99997]).listener(
        "silence", depth=0
    )
    assert json.loads(result.to_json())["rare"] == 0.00003
    assert float(list(csv.reader(io.StringIO(result.to_csv())))[1][1]) == 0.00003


def test_one_threshold_read_twice():
    game = Game(
        {"height": range(5)},
        {"tall and not tall": lambda height, theta: height > theta and not height > theta, "silence": True},
        latents={"theta": range(5)},
    )
    with pytest.raises(UndefinedError, match="true in no world"):
        game.listener("tall and not tall")


def test_a_count_of_zero_ignores_a_probability_of_zero():
    assert G.speaker(1).log_likelihood([5, 0]) == 0
    assert G.speaker(1).log_likelihood([5, 1]) == -math.inf


def big_function():
    return Game(dict.fromkeys("abcd", range(1_000)), {"u": lambda a, b, c, d: a + b > c + d})


def many_thresholds():
    words = {
        "a": lambda world, a: world > a,
        "b": lambda world, b: world > b,
        "c": lambda world, c: world > c,
    }
    return Game(
        range(50), {**words, "d": lambda world, d: world > d}, latents=dict.fromkeys("abcd", range(1_000))
    ).listener("a")


@pytest.mark.parametrize(
    ("build", "message"),
    [
        (big_function, r"1,000,000,000,000 cells \(8,000.0 GB\), over a \(1,000\) × b"),
        (many_thresholds, r"cells.*a \(1,000\) × b \(1,000\) × c"),
        (
            lambda: gallery.tall(antonym=True).L1("tall"),
            r"height \(800\) × threshold \(801\) × short_threshold",
        ),
        (lambda: Game(range(20_000), {"u": True}).listener(alpha=np.ones(20_000)), r"alpha \(20,000\)"),
        (lambda: Game(range(10**12), {"u": True}), "world has more than"),
        (lambda: G.listener("some", depth=10**9), "depth"),
    ],
)
def test_what_is_too_large_is_refused_before_it_is_allocated(build, message):
    tracemalloc.start()
    try:
        with pytest.raises(LimitError, match=message):
            build()
        assert tracemalloc.get_traced_memory()[1] < 10e6
    finally:
        tracemalloc.stop()


def test_memory_does_not_grow_with_depth():
    game = Game(range(300), range(300), np.random.default_rng(0).random((300, 300)), alpha=1.01)
    tracemalloc.start()
    game.listener(0, depth=100)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 15 * 8 * 300**2


def speaker_with(**options):
    model = Model({"utterance": ["a", "b"], "world": [1, 2]})
    listener = model.add_listener("L0", [[1, 1], [0, 1]], infers="world")
    utility = options.pop("utility", lambda term: term)(informativity(listener))
    return model.add_speaker("S1", utility, **options)()


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: G.listener("some", alpha=-1), "at least 0"),
        (lambda: G.listener("some", alpha=math.nan), "must be a number"),
        (lambda: G.listener("some", alpha="2"), "must hold numbers"),
        (lambda: G.listener("some", alpha=[]), "list of numbers to sweep"),
        (lambda: G.listener("some", alhpa=2), "Did you mean 'alpha'"),
        (lambda: G.listener("some", depth=1.5), "whole number"),
        (lambda: G.speaker(1, depth=0), "at least 1"),
        (lambda: G.listener("some", world=1), "index it"),
        (lambda: G.listener("some", over="utterance"), "no distribution over utterance"),
        (lambda: G.replace(cost={"smoe": 1}), "Did you mean 'some'"),
        (lambda: G.replace(cost=[1, math.nan]).listener("some"), "cost is nan at utterance = 'all'"),
        (lambda: G.replace(prior=[1, 2, 3]), r"world \(2\)"),
        (lambda: G.replace(prior={1: 0.5}), "no entry for world = 2"),
        (lambda: G.replace(worlds=[1, 2, 1]), "value 1 twice"),
        (lambda: G.replace(worlds=[]), "no values"),
        (lambda: G.replace(worlds=2), "list of its values"),
        (lambda: G.replace(worlds=[{}]), "cannot be a label"),
        (lambda: G.replace(utterances=["some"]), "along with `meaning`"),
        (lambda: G.replace(utterances={"some": [1, 2]}), "use a set"),
        (lambda: G.replace(utterances={"some": [None, 1]}), "use a set"),
        (lambda: G.replace(utterances={"some": lambda wrold: 1}), "Did you mean 'world'"),
        (lambda: G.replace(utterances={"some": lambda world: None}).listener(), "world = 1: it gives None"),
        (
            lambda: G.replace(utterances={"some": lambda world: 1 / (world - 2)}).listener(),
            "fails at world = 2",
        ),
        (lambda: G.replace(utterances={"some": lambda world: -world}).listener(), "-1 at .*world = 1"),
        (
            lambda: Game([1, 2], ["a"], sparse.csr_array([[1, -3]])),
            "at utterance = 'a', world = 2 is -3",
        ),
        (lambda: G.replace(latents={"world": [1]}), "used twice"),
        (
            lambda: speaker_with(utility=lambda term: -term),
            "utility of S1 is inf at utterance = 'b', world = 1",
        ),
        (lambda: speaker_with(utility=lambda term: term + G.L0), "another model"),
        (lambda: speaker_with(alpha=lambda utterance: 1), "cannot depend on utterance"),
        (lambda: speaker_with(priors={"world": [1, 2]}), "does not infer"),
        (lambda: informativity("L0"), "takes an agent"),
    ],
)
def test_mistakes_are_named(mistake, message):
    with pytest.raises(ConstrualError, match=message):
        mistake()
