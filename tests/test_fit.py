"""Maximum likelihood, against closed forms and SciPy."""

import json
import math

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, stats
from trials import (
    COLUMNS,
    OBJECTS,
    SCALAR,
    TRUTH,
    WORDS,
    WORLDS,
    log_likelihood,
    one_to_a_row,
    plain,
    scalar_trials,
    simulated,
)

import construal
from construal import ConstrualWarning, InputError, UndefinedError, fit
from construal.fitting import intervals
from construal.fitting.scoring import Surface
from construal.rsa import Game, Model, gallery, informativity


def rng(seed=0):
    return np.random.default_rng(seed)


def test_alpha_and_its_interval_have_closed_forms():
    result = fit(SCALAR, scalar_trials(80, 20))
    assert result.parameters == pytest.approx({"alpha": 2}, abs=1e-5)
    assert result.log_likelihood == pytest.approx(80 * math.log(0.8) + 20 * math.log(0.2))
    for end in result.intervals["alpha"]:
        p = 1 / (1 + 2**-end)
        deviance = 2 * (result.log_likelihood - 80 * math.log(p) - 20 * math.log(1 - p))
        assert deviance == pytest.approx(stats.chi2.ppf(0.95, 1), abs=0.01)
    assert (result.trials, result.notes, result.unidentified) == (100, (), ())
    assert result.table["observed"].tolist() == pytest.approx(result.table["predicted"].tolist(), abs=1e-5)


@pytest.mark.filterwarnings("ignore:The data")
@pytest.mark.parametrize("seed", range(8))
def test_random_games_reach_scipys_maximum(seed):
    random = rng(seed)
    truth = np.maximum(random.random((5, 4)) < 0.45, np.eye(5, 4) + np.eye(5, 4, -4)) * 1.0
    truth[:, 0] = 1

    def tables(x):
        return plain(truth, x[0], [x[1], 0, 0, 0, 0], np.array([x[2], *[(1 - x[2]) / 3] * 3]), x[3])

    true = [random.uniform(0.5, 5), random.normal(0, 0.5), random.uniform(0.1, 0.6), 0.1]
    counts, trials = simulated(tables(true), 200, random, range(4), range(5))
    result = fit(Game(range(4), range(5), truth), trials, ["alpha", "cost_0", "prior_0"])
    bounds = [(0, 50), (-5, 5), (0.001, 0.999), (1e-4, 0.99)]
    best = optimize.minimize(lambda x: -log_likelihood(tables(x), counts), true, bounds=bounds, tol=1e-13)
    assert result.log_likelihood == pytest.approx(-best.fun, abs=1e-4)
    for name, value in zip(["alpha", "cost_0", "prior_0", "lapse"], best.x, strict=True):
        assert name in result.unidentified or result.parameters[name] == pytest.approx(value, abs=0.01)


def test_intervals_cover_the_true_values():
    true, covered = {"alpha": 2.5, "cost_blue": 0.3, "lapse": 0.05}, []
    for seed in range(30):
        _, trials = simulated(plain(TRUTH, 2.5, [0.3, 0, 0, 0], lapse=0.05), 150, rng(seed))
        result = fit(OBJECTS, trials, list(true))
        covered += [low < true[name] < high for name, (low, high) in result.intervals.items()]
    assert np.mean(covered) >= 0.88


def test_a_whole_prior_is_recovered_and_sums_to_one():
    _, trials = simulated(plain(TRUTH, 2, prior=np.array([0.5, 0.2, 0.3])), 100_000, rng())
    result = fit(OBJECTS, trials, ["alpha", "prior"])
    assert list(result.parameters.values()) == pytest.approx([2, 0.5, 0.2, 0.3], abs=0.02)
    assert sum(result.parameters[f"prior_{world}"] for world in WORLDS) == pytest.approx(1)


def test_all_costs_are_relative_to_the_first():
    _, trials = simulated(plain(TRUTH, 1, [0.2, 0.7, 0, 1]), 100_000, rng())
    result = fit(OBJECTS.replace(cost={"blue": 0.2}), trials, "cost")
    assert result.parameters == pytest.approx(
        {"cost_green": 0.7, "cost_square": 0, "cost_circle": 1}, abs=0.03
    )
    assert "cost_blue stays at 0.2" in result.notes[0]


def test_graded_truth_is_recovered():
    true = TRUTH.copy()
    true[1, 0], true[3, 2] = 0.3, 0.1
    _, trials = simulated(plain(true, 1.5), 100_000, rng())
    result = fit(Game(WORLDS, WORDS, np.where(true % 1, 0.5, true)), trials, ["alpha", "truth"])
    expected = {"alpha": 1.5, "truth_green_blue square": 0.3, "truth_circle_green square": 0.1}
    assert result.parameters == pytest.approx(expected, abs=0.02)


def test_a_named_truth_value_stays_between_0_and_1():
    game = SCALAR.replace(utterances={"some": {1: 1, 2: "x"}, "all": {2}}, parameters={"x": 0.5})
    assert fit(game, scalar_trials(50, 50), "x").parameters["x"] == 1


def test_utility_weights_are_recovered():
    true = {"alpha2": 3, "w_social": 0.2, "w_present": 0.4, "negation_cost": 0.5}
    model = gallery.politeness()
    table = model.S2(phi=0.5, **true).to_pandas().stack().rename("count") * 10_000
    result = fit(model, table.to_frame(), list(true), agent="speaker", fixed={"phi": 0.5})
    assert result.parameters == pytest.approx(true, abs=1e-3)


def test_a_function_makes_any_number_free():
    def model(rate, condition, alpha=1):
        prior = [math.exp(-rate * at) for at in range(3)]
        return OBJECTS.replace(prior=prior, alpha=alpha, cost={"blue": condition})

    prior = np.exp(-0.7 * np.arange(3))
    parts = [
        simulated(plain(TRUTH, 2, [c, 0, 0, 0], prior), 50_000, rng())[1].assign(condition=c) for c in (0, 1)
    ]
    result = fit(model, pd.concat(parts), ["rate", "alpha"])
    assert result.parameters == pytest.approx({"rate": 0.7, "alpha": 2}, abs=0.03)
    assert set(result.table["condition"]) == {0, 1}


def test_conditions_share_a_number_unless_it_varies_by_them():
    games = {"free": SCALAR, "dear": SCALAR.replace(cost={"all": math.log(2) / 2})}
    trials = pd.concat([scalar_trials(80, 20).assign(Block=name) for name in ("Free", "dear")])
    apart = fit(games, trials, by={"alpha": "block"}, columns={"condition": "block"})
    assert apart.parameters == pytest.approx({"alpha[Free]": 2, "alpha[dear]": 4}, abs=1e-4)
    shared = fit(games, trials, columns={"condition": "block"})
    assert 2 < shared.parameters["alpha"] < 4
    table = construal.compare({"shared": shared, "apart": apart})
    assert table["aic"].tolist() == pytest.approx(
        [4 - 2 * apart.log_likelihood, 2 - 2 * shared.log_likelihood]
    )
    with pytest.raises(InputError, match="different trials"):
        construal.compare({"one": shared, "other": fit(SCALAR, scalar_trials(80, 20))})


def test_a_separate_estimate_for_each_of_many_people():
    trials = pd.concat([scalar_trials(60 + n, 20).assign(participant=n) for n in range(30)])
    result = fit(SCALAR, trials, by={"alpha": "participant"})
    assert list(result.parameters.values()) == pytest.approx(np.log2(np.arange(60, 90) / 20), abs=1e-4)
    error = math.sqrt(1 / 60 + 1 / 20) / math.log(2)
    assert np.diff(result.intervals["alpha[0]"])[0] == pytest.approx(2 * 1.96 * error, rel=1e-3)


def test_a_lapse_rate_is_added_only_when_needed():
    trials = pd.DataFrame([("speaker", 1, "some", 90), ("speaker", 1, "all", 10)], columns=COLUMNS)
    result = fit(SCALAR, trials, [])
    assert result.parameters == pytest.approx({"lapse": 0.2}, abs=1e-5)
    assert "lapse rate was added" in str(result)
    assert "10 of the 100 trials" in result.notes[0]
    assert fit(SCALAR, trials, [], lapse=0.5).log_likelihood == pytest.approx(math.log(0.75**90 * 0.25**10))
    for none in False, 0:
        with pytest.raises(InputError, match="probability 0 to DataFrame, row 1"):
            fit(SCALAR, trials, lapse=none)
    assert fit(SCALAR, trials[:1], [], lapse=True).parameters == {"lapse": 0}


def test_only_the_offered_options_compete():
    game = SCALAR.replace(utterances={"some": {1, 2}, "all": {2}, "silence": True})
    result = fit(game, scalar_trials(80, 20), offered=lambda utterance: utterance != "silence")
    assert result.parameters["alpha"] == pytest.approx(2, abs=1e-5)
    assert len(result.table) == 2
    with pytest.raises(InputError, match="row 0: this response is not among those offered"):
        fit(game, scalar_trials(80, 20), offered=lambda utterance: utterance != "all")


def test_ratings_are_fitted_by_least_squares():
    ratings = rng().uniform(60, 90, 50)
    trials = pd.DataFrame({"role": "speaker", "world": 2, "utterance": "all", "slider": ratings})
    result = fit(SCALAR, trials, columns={"rating": "slider"}, scale=(0, 100))
    mean, noise = ratings.mean() / 100, ratings.std() / 100
    assert result.parameters == pytest.approx(
        {"alpha": math.log2(mean / (1 - mean)), "rating_noise": noise}, rel=1e-4
    )
    assert result.log_likelihood == pytest.approx(stats.norm(mean, noise).logpdf(ratings / 100).sum())
    with pytest.raises(InputError, match=r"row 0, column 'slider'.*scale=\(0, 100\)"):
        fit(SCALAR, trials, columns={"rating": "slider"})


def test_ratings_and_choices_together():
    ratings = pd.DataFrame({"heard": "some", "world": 1, "rating": rng().normal(0.85, 0.03, 40)})
    choices = scalar_trials(70, 30).drop(columns="role")
    result = fit(
        SCALAR, {"listener": ratings, "speaker": choices}, columns={"listener": {"utterance": "heard"}}
    )

    def loss(x):
        s1, l1 = plain(np.array([[1.0, 1], [0, 1]]), x[0])
        return -stats.norm(l1[0, 0], x[1]).logpdf(ratings["rating"]).sum() - [30, 70] @ np.log(s1[:, 1])

    best = optimize.minimize(loss, [2, 0.05], method="Nelder-Mead", tol=1e-10)
    assert [*result.parameters.values(), result.log_likelihood] == pytest.approx(
        [*best.x, -best.fun], rel=1e-4
    )


def test_a_listener_is_told_the_question_or_reports_it():
    game = gallery.relevance(alpha=1)
    table = game.listener("some", over=["qud", "state"], alpha=3).to_pandas().rename("count") * 1000
    trials = table.reset_index().assign(utterance="some", role="L1")
    known, reported = fit(game, trials), fit(game, trials, response=["qud", "state"])
    assert [known.parameters["alpha"], reported.parameters["alpha"]] == pytest.approx([3, 3], abs=1e-3)
    assert known.table["predicted"].sum() == pytest.approx(2)
    assert reported.table["predicted"].sum() == pytest.approx(1)


def test_rows_and_counts_give_one_fit():
    _, trials = simulated(plain(TRUTH, 2, lapse=0.1), 50, rng())
    counted, listed = (
        fit(OBJECTS, own) for own in (trials, one_to_a_row(trials).sample(frac=1, random_state=0))
    )
    assert counted.parameters == pytest.approx(listed.parameters, rel=1e-5)
    pd.testing.assert_frame_equal(counted.table, listed.table, atol=1e-5)


def test_depth_and_agents_by_name():
    table = OBJECTS.listener(depth=2, alpha=1.7).to_pandas().stack().rename("count").to_frame() * 500
    for options in {"agent": "listener", "depth": 2}, {"agent": "L2"}, {"agent": OBJECTS.L2}:
        assert fit(OBJECTS, table, **options).parameters["alpha"] == pytest.approx(1.7, abs=1e-4)
    renamed = fit(
        OBJECTS, table.assign(task="Comprehension"), agent={"comprehension": "L2"}, columns={"role": "task"}
    )
    assert renamed.parameters["alpha"] == pytest.approx(1.7, abs=1e-4)


def test_alpha_is_not_free_by_default_where_no_trial_reads_it():
    trials = pd.DataFrame([("listener", 1, "some", 6), ("listener", 2, "some", 4)], columns=COLUMNS)
    assert fit(SCALAR, trials, depth=0).parameters == {}


def test_other_trials_are_scored_at_the_estimates():
    score = fit(SCALAR, scalar_trials(80, 20)).score(scalar_trials(3, 7))
    assert score.log_likelihood == pytest.approx(3 * math.log(0.8) + 7 * math.log(0.2), abs=1e-4)
    assert (score.trials, len(score.correlation_table)) == (10, 1)
    assert math.isnan(score.correlation)


@pytest.mark.parametrize(
    ("trials", "free", "names", "reason"),
    [
        (scalar_trials(50, 0), "alpha", ["alpha"], "no upper limit"),
        (scalar_trials(80, 20), ["alpha", "cost_all"], ["alpha", "cost_all"], "cannot tell"),
        (scalar_trials(0, 9).assign(world=1), "alpha", ["alpha"], "any value fits"),
    ],
)
def test_what_the_data_cannot_identify_is_reported(trials, free, names, reason):
    with pytest.warns(ConstrualWarning, match=reason):
        result = fit(SCALAR, trials, free)
    assert list(result.unidentified) == names
    assert "not identified" in str(result)
    assert json.loads(result.to_json(), parse_constant=pytest.fail)["intervals"]["alpha"][1] is None


def test_the_rest_is_estimated_beside_what_is_not_identified():
    game = SCALAR.replace(parameters={"unread": 1})
    with pytest.warns(ConstrualWarning, match="unread"):
        result = fit(game, scalar_trials(80, 20), ["alpha", "unread"])
    assert result.unidentified == ("unread",)
    assert result.intervals["alpha"] == pytest.approx(
        fit(SCALAR, scalar_trials(80, 20)).intervals["alpha"], rel=1e-3
    )


def test_a_sharp_threshold_is_found_though_it_has_no_gradient():
    game = Game(
        range(10),
        {"big": lambda world, cut: world > cut, "no": lambda world, cut: world <= cut},
        parameters={"cut": 1.5},
    )
    trials = pd.DataFrame([("speaker", n, "big" if n > 6 else "no", 20) for n in range(10)], columns=COLUMNS)
    with pytest.warns(ConstrualWarning, match="nearby values"):
        result = fit(game, trials, {"cut": (0, 9)})
    assert result.intervals["cut"] == pytest.approx((6, 7), abs=0.01)
    assert "lapse" not in result.parameters


def test_one_of_many_people_always_made_the_best_choice():
    trials = pd.concat([scalar_trials(30, n).assign(participant=n) for n in range(14)])
    with pytest.warns(ConstrualWarning, match=r"no upper limit on alpha\[0\]"):
        result = fit(SCALAR, trials, by={"alpha": "participant"})
    least = -math.log2(math.exp(stats.chi2.ppf(0.95, 1) / 60) - 1)
    assert result.intervals["alpha[0]"] == pytest.approx((least, math.inf), abs=0.05)


@pytest.mark.filterwarnings("ignore:The data")
def test_an_interval_takes_in_another_valley():
    """The utterance's cost matters only through its square, so its sign is open."""
    game = SCALAR.replace(cost=lambda utterance, x: x**2 * (utterance == "some"), parameters={"x": 0.5})
    low, high = fit(game, scalar_trials(900, 100), {"x": (-2, 2)}).intervals["x"]
    assert low == pytest.approx(-high, abs=0.01)


@pytest.mark.filterwarnings("ignore:The data")
def test_a_sweep_of_points_gives_what_each_gives_alone(monkeypatch):
    _, trials = simulated(plain(TRUTH, 2, lapse=0.1), 50, rng())
    game = OBJECTS.replace(
        cost=lambda utterance, x: x * len(utterance) if x > 0 else 0, parameters={"x": 0.1}
    )
    free = {"x": (0, 1), "prior": None, "truth_blue_blue circle": None}
    monkeypatch.setattr(intervals, "MOST_PROFILED", 0)
    result = fit(game, trials, free, by={"alpha": "role"})
    surface = Surface(result._likelihood, lambda: None)
    points = list(surface.scattered(rng()))
    points += [np.where(np.arange(len(one)) == 0, points[0], one) for one in points]
    alone = [surface.at(numbers).value for numbers in points]
    assert [point.value for point in surface.at_each(points)] == pytest.approx(alone, rel=1e-12)


def test_only_the_situations_with_trials_are_computed():
    size = 20_000  # the whole speaker would pass the limit on a table's cells
    game = Game(range(size), {word: {word, word // 2 * 2} for word in range(size)})
    trials = pd.DataFrame([("speaker", 6, 6, 80), ("speaker", 6, 7, 20)], columns=COLUMNS)
    assert fit(game, trials).parameters == pytest.approx({"alpha": 2}, abs=1e-5)


def test_a_start_on_a_plateau_is_left():
    result = fit(SCALAR.replace(alpha=500), scalar_trials(80, 20))
    assert result.parameters["alpha"] == pytest.approx(2, abs=1e-4)


def test_a_trial_on_which_the_agent_is_undefined():
    with pytest.raises(UndefinedError, match="row 0: S1 is undefined given world = 3: no utterance is true"):
        fit(SCALAR.replace(worlds=[1, 2, 3]), scalar_trials(1, 1).assign(world=3))


def test_a_model_with_its_own_lapse():
    model = Model({"utterance": ["some", "all"], "world": [1, 2]}, parameters={"lapse": 0.1})
    s1 = model.add_speaker("S1", informativity(model.add_listener("L0", [[1, 1], [0, 1]], infers="world")))
    model.add_speaker("errs", 0, weight=(1 - model["lapse"]) * s1 + model["lapse"] / 2)
    result = fit(model, scalar_trials(10, 90).assign(world=1), "lapse")
    assert result.parameters == pytest.approx({"lapse": 0.2}, abs=1e-5)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"free": "alhpa"}, "Did you mean 'alpha'"),
        ({"free": "cost_al"}, "Did you mean 'cost_all'"),
        ({"free": "truth"}, "this game has none"),
        ({"free": {"alpha": 2}}, "A first guess goes in `start`"),
        ({"free": {"alpha": (3, 1)}}, "is empty"),
        ({"free": [1]}, "takes names"),
        ({"free": "alpha", "fixed": {"alpha": 1}}, "both free and fixed"),
        ({"fixed": {"alpah": 1}}, "Did you mean 'alpha'"),
        ({"start": {"lapse": 0.1}}, "not free"),
        ({"start": {"alpha": -1}}, "outside its range|at least 0"),
        ({"lapse": 2}, "from 0 to 1"),
        ({"method": "mcmc"}, "'mle' or 'nuts'"),
        ({"method": "mle", "participants": "alpha"}, "need method='nuts'"),
        ({"participants": "alpha"}, "no column 'participant'"),
        ({"columns": {"wrold": "world"}}, "Did you mean 'world'"),
        ({"columns": {"world": "wrld"}}, "Did you mean 'world'"),
        ({"columns": "world"}, "must be a dictionary"),
        ({"labels": ["world"]}, "must be a dictionary"),
        ({"agent": "S0"}, "no agent 'S0'"),
        ({"agent": "listener"}, "row 0, column 'role': the role is 'speaker'"),
        ({"agent": "L2"}, "the role is 'speaker', but the agent was given as L2"),
        ({"agent": 1}, "agent must be"),
        ({"depth": 0}, "no speaker"),
        ({"where": {"role": "speker"}}, "Did you mean 'speaker'"),
        ({"scale": 100}, "low and high"),
        ({"seed": -1}, "0 or more"),
    ],
)
def test_bad_options(options, message):
    with pytest.raises(InputError, match=message):
        fit(SCALAR, scalar_trials(8, 2), **options)


def test_a_freed_cost_reaches_a_condition_that_was_left_out():
    result = fit(lambda scene: SCALAR, scalar_trials(80, 20).assign(scene=1), "cost_some")
    assert result.score(scalar_trials(1, 0).assign(scene=2)).log_likelihood == pytest.approx(
        math.log(0.8), abs=1e-5
    )


def test_an_added_agent_is_never_swapped_for_a_standard_one():
    game = SCALAR.replace()
    game.add_speaker("S2", 0)
    with pytest.raises(InputError, match="S2 was added to the game"):
        fit(game, scalar_trials(8, 2), "cost_all", agent="S2")


def test_a_variable_with_no_column():
    with pytest.raises(InputError, match=r"no column 'qud'.*`fixed`"):
        fit(gallery.relevance(), scalar_trials(8, 2), columns={"state": "world"})


def test_a_likelihood_that_underflows_is_refused():
    with pytest.raises(InputError, match="huge number"):
        fit(SCALAR.replace(cost={"all": 1e308}), scalar_trials(80, 20), "prior", lapse=0)
