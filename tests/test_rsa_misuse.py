"""Whatever is passed to the RSA API gets an answer or a ConstrualError, and nothing is lost silently."""

import contextlib
import math
import sys
import warnings
from concurrent.futures import ThreadPoolExecutor
from threading import Barrier

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from construal import ConstrualError, InputError, Results
from construal.rsa import Game, Labelled, Model, Term, expectation, gallery, informativity

MEANINGS = {"some": {1, 2}, "all": {2}}
JUNK = [
    *(None, True, 0, -1, 0.5, math.nan, math.inf, 10**400, 1j, "", "x", "world", b"x", object(), int, pd.NA),
    *([], {}, set(), [[]], [{}], ({}, 1), [None], [1, 1], [0, 0], [-1, 2], [1, "a"], [[1], [1, 2]]),
    *([math.nan, 1], [10**400, 1], ["world", "world"], {(): 1}, {1: math.nan}, {"some": None}, range(10**30)),
    *(np.array(1.0), np.array([]), np.array([1, 2]), np.ones((2, 2, 2)), pd.Series([1, 2], [1, 1])),
    *(pd.DataFrame(), sparse.csr_array(np.ones((2, 2)) * 1j)),
    *(lambda: 1, lambda x: x, lambda world: 1 / 0, lambda world: math.nan, lambda world: ({},)),
]


def game(**changes):
    return Game(**{"worlds": [1, 2], "utterances": MEANINGS} | changes)


ARGUMENTS = "worlds utterances prior literal_prior cost alpha latents resolved_at_l0 quds parameters source"
CALLS = {name: lambda junk, name=name: game(**{name: junk}) for name in ARGUMENTS.split()} | {
    "meaning": lambda junk: Game([1, 2], ["some", "all"], junk),
    "one meaning": lambda junk: game(utterances={"odd": junk, "silence": True}),
    "one cost": lambda junk: game(cost={"all": junk}),
    "one parameter": lambda junk: game(parameters={"rate": junk}),
    "from_table": Game.from_table,
    "replace": lambda junk: game().replace(rate=junk),
    "utterance": lambda junk: game().listener(junk),
    "world": lambda junk: game().speaker(junk),
    "depth": lambda junk: game().listener(depth=junk),
    "over": lambda junk: game().listener(over=junk),
    "name": lambda junk: game()[junk],
    "variables": Model,
    "priors": lambda junk: Model({"world": [1, 2]}, priors=junk),
    "model's parameters": lambda junk: Model({"world": [1, 2]}, parameters=junk),
    "evidence": lambda junk: game().add_listener("L", junk, infers="world"),
    "utility": lambda junk: game().add_speaker("S", junk),
    "weight": lambda junk: game().add_speaker("S", 0, weight=junk),
    "power": lambda junk: game().L0 ** junk,
    "at": lambda junk: game().L0.at(world=junk),
    "informativity": lambda junk: informativity(game().L0, junk),
    "expectation": lambda junk: expectation(game().L0, junk),
    "index": lambda junk: game().listener()[junk],
    "marginal": lambda junk: game().listener().marginal(junk),
    "mean": lambda junk: game().listener().mean(junk),
    "counts": lambda junk: game().listener().log_likelihood(junk),
    "title": lambda junk: game().explain()[junk],
    "width": lambda junk: game().listener().to_bars(junk),
    "Results": lambda junk: Results([junk]).to_latex(),
}


@pytest.mark.parametrize("name", CALLS)
def test_junk_gets_an_answer_or_a_construal_error(name):
    refused = 0
    for junk in JUNK:
        try:
            result = CALLS[name](junk)
            if isinstance(result, Game):
                result = result.listener()
            elif isinstance(result, Term):
                result = result()
            if isinstance(result, Labelled):
                result.to_json()
            repr(result)
        except ConstrualError:
            refused += 1
    assert refused > len(JUNK) / 2


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: game(prior=pd.Series([1, 2, 3], [1, 2, 2])), "two entries for 2"),
        (lambda: Game(np.array([1, np.nan, np.nan]), {"any": True}), "NaN"),
        (lambda: Game([1, "1"], {"any": True}).listener().to_json(), "print alike"),
        (lambda: game().replace(alfa=2), "Did you mean 'alpha'"),
        (lambda: game().prior(), "whose prior"),
    ],
)
def test_the_message_names_the_mistake(call, message):
    with pytest.raises(InputError, match=message):
        call()


def test_a_game_made_from_iterators_can_be_changed():
    first = Game({"done": iter([1, 2])}, iter(MEANINGS), [[1, 1], [0, 1]], latents={"mood": iter("ab")})
    assert first.replace(alpha=2).speaker(done=2, mood="a")["all"] == pytest.approx(0.8)


def test_an_undefined_row_is_not_in_its_table():
    table = game(utterances=MEANINGS | {"none": False}).listener()
    assert [word for word in ("some", "none", "few") if word in table] == ["some"]


def test_threads_can_share_a_game():
    def answer(shared, rank):
        return shared.listener("tall", depth=20 + rank, alpha=1 + rank / 8).array

    def together(rank):
        barrier.wait()
        return answer(shared, rank)

    ranks, filters = range(8), list(warnings.filters)
    expected = [answer(gallery.tall(heights=np.linspace(-3, 3, 30)), rank) for rank in ranks]
    shared, barrier = gallery.tall(heights=np.linspace(-3, 3, 30)), Barrier(len(ranks))
    with contextlib.ExitStack() as stack:
        stack.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(1e-6)
        found = list(stack.enter_context(ThreadPoolExecutor(len(ranks))).map(together, ranks))
    np.testing.assert_allclose(found, expected, rtol=1e-12)
    assert warnings.filters == filters
