"""Writing models, asking questions and using the results."""

import json
import math
import pickle
import subprocess
import sys
from collections import namedtuple

import numpy as np
import pandas as pd
import pytest
import xarray as xr
from scipy import sparse

from construal import InputError, LabelError, UndefinedError
from construal.rsa import Game, Model, exp, expectation, gallery, informativity, log

G = Game([1, 2], {"some": {1, 2}, "all": {2}})
FRAME = pd.DataFrame({2: [1, 1], 1: [0, 1]}, index=["all", "some"])


@pytest.mark.parametrize(
    "meaning",
    [
        [[1, 1], [0, 1]],
        np.array([[True, True], [False, True]]),
        lambda world, utterance: utterance == "some" or world == 2,
        {"all": {2}, "some": True},
        {"all": {2: 1, 1: 0}, "some": [1, 1]},
        {"all": lambda world: world == 2, "some": {1, 2}},
        {("some", 1), ("some", 2), ("all", 2)},
        FRAME,
        xr.DataArray(FRAME.T, dims=["world", "utterance"]),
        sparse.csr_matrix([[1, 1], [0, 1]]),
        sparse.coo_array(([0.5, 0.5, 1, 1, 0], ([0, 0, 0, 1, 1], [0, 0, 1, 1, 0]))),
    ],
)
def test_every_way_to_write_a_meaning(meaning):
    assert Game([1, 2], ["some", "all"], meaning).listener().array == pytest.approx(
        np.array([[0.75, 0.25], [0, 1]])
    )


@pytest.mark.parametrize(
    "prior",
    [
        [1, 3],
        {2: 3, 1: 1},
        {"world": [1, 3]},
        lambda world: 2 * world - 1,
        pd.Series({2: 0.75, 1: 0.25}),
        [1e300, 3e300],
        [1e-320, 3e-320],
    ],
)
def test_every_way_to_write_a_prior(prior):
    assert G.replace(prior=prior).listener("some", depth=0).array == pytest.approx([0.25, 0.75])


def test_a_list_of_names_is_an_extension():
    assert Game(["a", "b"], {"some": ["a", "b"], "all": ("b",), "none": []}).listener("some")["a"] == 0.75


def test_deeper_listeners_sum_out_a_latent_that_the_prior_reads():
    game = G.replace(
        latents={"odd": [False, True]}, prior={"world": lambda world, odd: world**2 if odd else 1}
    )
    heard = game.listener("some")[2]
    assert heard == pytest.approx((0.5 / 3 + 0.8 * 0.8 / 1.8) / (0.7 + 0.5 / 3 + 0.8 * 0.8 / 1.8))
    says = heard / (1 + heard)
    assert game.listener("some", depth=2)[2] == pytest.approx(0.65 * says / (0.35 + 0.65 * says))


def test_a_game_from_a_data_frame():
    assert Game.from_table(FRAME, alpha=2).listener("some")[1] == pytest.approx(5 / 6)


def test_a_model_keeps_its_own_copy_of_an_array():
    truth = np.array([[1.0, 1], [0, 1]])
    game = Game([1, 2], ["some", "all"], truth)
    truth[:] = 1
    assert game.listener("some")[1] == pytest.approx(0.75)


def test_results_do_not_share_memory_with_the_model():
    game = Game([1, 2], ["a"], [[0.25, 0.5]])
    for table in game.listener(depth=0), game.explain()["truth"], game["alpha"]():
        if np.asarray(table.array).flags.writeable:
            np.asarray(table.array)[...] = 7
    assert game.listener("a", depth=0).array == pytest.approx([1 / 3, 2 / 3])
    assert game.explain()["truth"]["a", 1] == 0.25
    assert game.parameters == {"alpha": 1}


def test_sweeps_give_what_separate_calls_give():
    game = gallery.hyperbole(sharp_cost=[0, 2])
    swept = game.listener(50, alpha=[0, 1, math.inf])
    assert swept.dims == ("alpha", "sharp_cost", "price", "affect")
    for alpha in swept:
        for cost in 0, 2:
            assert swept[alpha, cost].array == pytest.approx(
                gallery.hyperbole(sharp_cost=cost, alpha=alpha).listener(50).array
            )


def test_costs_priors_and_truth_values_can_be_swept():
    assert G.replace(cost={"all": [0, math.log(2)]}).speaker(2).array[:, 1] == pytest.approx([2 / 3, 1 / 2])
    game = G.replace(prior={1: "p", 2: lambda p: 1 - p}, parameters={"p": [0.1, 0.6]})
    assert game.listener("some", depth=0).array[:, 0] == pytest.approx([0.1, 0.6])
    game = Game([1, 2], {"u": {1: "x", 2: 1}}, parameters={"x": 0})
    assert game.listener("u", depth=0, x=[0, 0.25, 1]).array[:, 0] == pytest.approx([0, 0.2, 0.5])


def test_a_changed_parameter_is_not_remembered():
    assert [G.listener("some", **changes)[1] for changes in ({}, {"alpha": 2}, {})] == pytest.approx(
        [0.75, 5 / 6, 0.75]
    )


def test_each_agent_has_its_own_prior_alpha_and_cost():
    model = Model({"utterance": ["some", "all"], "world": [1, 2]}, priors={"world": [1, 3]})
    l0 = model.add_listener("L0", {"some": True, "all": {2}}, infers="world", priors={"world": 1})
    s1 = model.add_speaker("S1", informativity(l0), alpha=2)
    l1 = model.add_listener("L1", s1, infers="world")
    s2 = model.add_speaker("S2", informativity(l1), alpha=3, cost={"all": 1})
    assert l1("some")[2] == pytest.approx(0.6 / 1.6)
    assert s2(2)["some"] == pytest.approx(0.375**3 / (0.375**3 + math.exp(-3)))
    assert s2(2, alpha_S2=0)["some"] == pytest.approx(0.5)


def test_a_listener_can_be_unsure_of_alpha():
    model = Model({"utterance": ["some", "all"], "world": [1, 2], "alpha": [0, 1, math.inf]})
    l0 = model.add_listener("L0", {"some": True, "all": {2}}, infers="world")
    l1 = model.add_listener("L1", model.add_speaker("S1", informativity(l0)), infers=["world", "alpha"])
    assert l1("all", over="alpha").array == pytest.approx(np.array([3, 4, 6]) / 13)


def test_a_noisy_channel():
    words = ["some", "all"]
    model = Model({"utterance": words, "heard": words, "world": [1, 2]})
    channel = model.add_listener(
        "channel", lambda heard, utterance: 0.9 if heard == utterance else 0.1, infers="heard"
    )
    truth = model.table({"some": True, "all": {2}}, "utterance", "world")
    l0 = model.add_listener("L0", channel * truth, infers="world", sums="utterance")
    s1 = model.add_speaker("S1", expectation(channel, informativity(l0)))
    l1 = model.add_listener("L1", s1 * channel, infers="world", sums="utterance")
    noise = np.array([[0.9, 0.1], [0.1, 0.9]])
    literal = noise @ [[1, 1], [0, 1]]
    speaker = np.exp(noise @ np.log(literal / literal.sum(1, keepdims=True)))
    heard = noise @ (speaker / speaker.sum(0))
    assert l1().array == pytest.approx(heard / heard.sum(1, keepdims=True))


def test_a_listener_who_acts_and_a_speaker_who_wants_a_payoff():
    model = Model({"utterance": ["some", "all"], "world": [1, 2], "guess": [1, 2]})
    l0 = model.add_listener("L0", {"some": True, "all": {2}}, infers="world")
    payoff = (l0.at(world=lambda guess: guess) * (lambda guess, world: -abs(guess - world))).sum("guess")
    assert payoff().to_dict() == {"some": {1: -0.5, 2: -0.5}, "all": {1: -1, 2: 0}}
    assert model.add_speaker("S1", payoff)(2)["all"] == pytest.approx(1 / (1 + math.exp(-0.5)))


def test_a_mixture_of_agents():
    game = G.replace(parameters={"lapse": 0.1})
    lapse = game["lapse"]
    sloppy = game.add_listener("sloppy", (1 - lapse) * game.S1 + lapse / 2, infers="world")
    assert sloppy("all")[1] == pytest.approx(0.05 / (0.05 + 0.65))


def test_a_term_with_no_weight_has_no_effect():
    game = G.replace(parameters={"honesty": [0, 1e-9]})
    speaker = game.add_speaker("liar", informativity(game.L0) * "honesty")
    assert speaker(1).array[:, 1] == pytest.approx([0.5, 0])


def test_a_belief_too_faint_for_a_float_still_forbids_a_falsehood():
    game = G.replace()
    belief = game.add_listener("belief", exp(game.table([-2000, 0], "world")), infers="world")
    for name, utility in (
        ("a", expectation(belief, log(game.L0))),
        ("b", (belief * log(game.L0)).sum("world")),
    ):
        assert game.add_speaker(name, utility)()["all"] == 0


def test_a_speaker_cannot_have_seen_the_impossible():
    with pytest.raises(UndefinedError, match="observed = 2"):
        gallery.speaker_knowledge().S1(access=1, observed=2)


def test_term_arithmetic():
    model = Model({"x": [1, 2, 4], "y": [0, 3]})
    x, y, p = model["x"], model["y"], model.prior("x")
    grid, other = np.array([[1.0], [2], [4]]), np.array([0.0, 3])
    for term, expected in [
        ((x - y) / x + 2**y, (grid - other) / grid + 2**other),
        (np.float64(2) * x**y - 1 / x, 2 * grid**other - 1 / grid),
        (exp(log(x) * y - 1), grid**other / math.e),
        (p * x / (p + y) ** 2, grid / 3 / (1 / 3 + other) ** 2),
        ((p * (x - 2) * y).sum("x") + x, other / 3 + grid),
        (log(x) / (y - 1), np.log(grid) / (other - 1)),
    ]:
        assert term().array == pytest.approx(expected)


def test_joint_marginal_and_conditional_questions_agree():
    listener = gallery.scope_ambiguity().L1
    joint = listener("every-not")
    assert joint.dims == joint.over == ("state", "scope", "qud")
    assert joint.marginal("qud", "state").array == pytest.approx(joint.array.sum(1).T)
    inverse = joint.array[:, 1].sum(1) / joint.array[:, 1].sum()
    assert joint.given(scope="inverse").marginal("state").array == pytest.approx(inverse)
    assert listener("every-not", scope="inverse", over="state").array == pytest.approx(inverse)
    assert joint.probability(lambda state, scope: state > 0 and scope == "inverse") == pytest.approx(
        joint.array[1:, 1].sum()
    )
    assert listener(over="state").mean()["every-not"] == pytest.approx(joint.mean("state"))


def test_labels_of_many_kinds():
    shape = namedtuple("Shape", "colour sides")
    objects = [shape("red", 3), shape("red", 4)]
    heard = Game({"thing": objects}, {None: True, ("a", "square"): lambda thing: thing.sides == 4}).listener()
    assert heard[None][objects[0]] == heard[None, ("red", 3)] == pytest.approx(0.75)
    assert heard["a", "square"][objects[1]] == 1
    assert heard.to_pandas().shape == heard.to_xarray().shape == (2, 2)
    grid = Game(np.linspace(0, 1, 11), {"u": True}).listener("u")
    assert grid[0.3] == pytest.approx(1 / 11)
    with pytest.raises(LabelError, match=r"nearest is 0\.3"):
        grid[0.31]


def test_a_result_is_a_mapping_and_an_array():
    heard = G.listener("some")
    assert dict(heard) == {1: 0.75, 2: 0.25}
    assert max(heard, key=heard.get) == 1
    assert 3 not in heard
    assert np.asarray(heard).dtype == np.float64


def test_a_result_can_be_pickled():
    result = pickle.loads(pickle.dumps(gallery.scope_ambiguity().L1()))
    assert result["null"].marginal("scope") == gallery.scope_ambiguity().L1()["null"].marginal("scope")


def test_pandas_and_xarray():
    table = G.listener(alpha=[1, 2])
    assert table.to_pandas().loc[(2, "some"), 1] == pytest.approx(5 / 6)
    assert table.to_xarray().sel(alpha=2, utterance="some", world=1) == pytest.approx(5 / 6)
    assert G.listener("some").to_pandas().to_dict() == {1: 0.75, 2: 0.25}
    assert gallery.hyperbole().listener(50).to_pandas().index.names == ["price", "affect"]
    assert json.loads(table.to_json())["2.0"]["all"] == {"1": 0, "2": 1}


def test_labels_stay_text():
    heard = Game(["=1+1", "\x1b[2J", -1], {"u": True}).listener("u")
    assert [line.split(",")[0] for line in heard.to_csv().splitlines()] == ["world", "'=1+1", "\x1b[2J", "-1"]
    assert "\x1b" not in repr(heard)


def test_a_large_result_prints_briefly():
    table = Game(range(500), range(500), np.ones((500, 500))).listener()
    assert len(repr(table)) < 2_000
    assert table.to_text().count("\n") == 501


def test_log_likelihood():
    counts = {"some": {1: 7, 2: 3}}
    assert G.listener().log_likelihood(counts) == pytest.approx(7 * math.log(0.75) + 3 * math.log(0.25))
    assert G.listener(alpha=[0, 1]).log_likelihood(counts)[0] == pytest.approx(
        7 * math.log(2 / 3) + 3 * math.log(1 / 3)
    )
    with pytest.raises(InputError, match="count is -1"):
        G.listener("some").log_likelihood([1, -1])
    table = G.replace(worlds=[0, 1, 2]).speaker()
    assert table.log_likelihood({1: [5, 0]}) == 0
    with pytest.raises(UndefinedError, match="world = 0"):
        table.log_likelihood({0: [5, 0]})


def test_explain_shows_each_table():
    tables = G.replace(cost={"all": 1}, prior=[1, 3]).explain("some", alpha=2)
    assert list(tables) == ["truth", "world prior", "L0", "S1 utility", "S1", "L1"]
    assert tables["S1 utility"].array == pytest.approx(
        np.array([[math.log(0.25), math.log(0.75)], [-math.inf, -1]])
    )
    says = tables["S1"].array[:, 0] * tables["world prior"].array
    assert tables["L1"].array == pytest.approx(says / says.sum())


def test_explain_narrows_to_what_is_given_and_survives_large_tables():
    assert gallery.adjective_threshold().explain("expensive", threshold=14)["L0"].dims == (
        "utterance",
        "price",
    )
    assert G.S1.explain(2)["S1 utility"].dims == ("utterance",)
    assert "S1 is not shown. This needs a table of" in repr(gallery.tall(antonym=True).explain("tall"))


def test_nothing_slow_is_imported():
    program = """
import sys, construal.cli
assert not {"construal.rsa", "numpy"} & set(sys.modules)
print(construal.rsa.Game([1], {"u": True}).listener())
assert not {"construal.english", "jax", "pandas", "xarray", "scipy.sparse"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", program], check=True, capture_output=True)


def test_a_divergence_between_agents_with_zeros():
    game = Game(range(4), {"low": {0, 1}, "one": {1}, "any": True}, prior=[1, 1, 2, 0])
    gain = expectation(game.L0, log(game.L0) - log(game.prior("world")))
    assert gain().array == pytest.approx([math.log(2), math.log(4), 0])
