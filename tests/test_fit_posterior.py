"""NUTS, against quadrature and ArviZ."""

import math

import arviz
import jax
import numpy as np
import numpyro.distributions as dist
import pandas as pd
import pytest
from scipy import stats
from trials import (
    COLUMNS,
    OBJECTS,
    SCALAR,
    TRUTH,
    log_likelihood,
    one_to_a_row,
    plain,
    scalar_trials,
    simulated,
)

import construal
from construal import ConstrualWarning, InputError, fit, limits
from construal.fitting.coordinates import Coordinate, Pressed
from construal.fitting.parameters import Parameter
from construal.rsa import Game

ALPHAS = np.linspace(1e-4, 30, 30_000)
SAYS_ALL = 1 / (1 + 2**-ALPHAS)


def weights(says_all, says_some, prior=None):
    prior = stats.t(3, 1, 5).pdf(ALPHAS) if prior is None else prior
    density = prior * SAYS_ALL**says_all * (1 - SAYS_ALL) ** says_some
    return density / density.sum()


def assert_matches(draws, grid, weights):
    for share in 0.05, 0.5, 0.95:
        assert np.mean(draws < grid[np.searchsorted(weights.cumsum(), share)]) == pytest.approx(
            share, abs=0.035
        )


@pytest.fixture(scope="module")
def posterior():
    return fit(SCALAR, scalar_trials(16, 4), method="nuts")


def test_the_posterior_is_that_of_quadrature(posterior):
    assert_matches(posterior.draws["alpha"], ALPHAS, weights(16, 4))
    assert posterior.converged
    assert posterior.table["predicted"].tolist()[1] == pytest.approx(weights(16, 4) @ SAYS_ALL, abs=0.01)
    assert posterior.score(scalar_trials(1, 0)).log_likelihood == pytest.approx(math.log(0.8), abs=0.03)


def test_loo_is_that_of_refitting(posterior):
    exact = 16 * math.log(weights(15, 4) @ SAYS_ALL) + 4 * math.log(weights(16, 3) @ (1 - SAYS_ALL))
    assert posterior.loo.elpd == pytest.approx(exact, abs=0.15)
    assert posterior.loo.unreliable == 0


def test_arviz_agrees(posterior):
    data = posterior.arviz
    assert data.log_likelihood["response"].shape == (4, 1000, 20)
    theirs = arviz.loo(data)
    assert theirs.elpd == pytest.approx(posterior.loo.elpd, abs=0.02)
    assert theirs.se == pytest.approx(posterior.loo.standard_error, abs=0.02)
    assert float(arviz.ess(data)["alpha"]) == pytest.approx(posterior.ess["alpha"], rel=0.05)
    assert float(arviz.rhat(data)["alpha"]) == pytest.approx(posterior.r_hat["alpha"], abs=1e-3)
    assert not data.sample_stats["diverging"].any()


def test_a_billion_trials_and_a_prior_of_ones_own():
    before = jax.config.jax_enable_x64
    result = fit(SCALAR, scalar_trials(8 * 10**8, 2 * 10**8), {"alpha": dist.Gamma(2, 1)}, method="nuts")
    assert result.draws["alpha"].std() == pytest.approx(math.sqrt(1 / 8e8 + 1 / 2e8) / math.log(2), rel=0.1)
    totals = result.arviz.log_likelihood["response"].sum("cell")
    assert float(totals.mean()) == pytest.approx(8e8 * math.log(0.8) + 2e8 * math.log(0.2) - 0.5, abs=0.2)
    assert result.loo.p_loo == pytest.approx(1, abs=0.2)
    assert jax.config.jax_enable_x64 == before


def test_a_posterior_against_a_bound_and_a_share():
    """With no lapses seen, and a literal listener, both posteriors are beta distributions."""
    trials = pd.DataFrame([("L0", 1, "some", 6), ("L0", 2, "some", 2)], columns=COLUMNS)
    shares = fit(SCALAR, trials, "prior", method="nuts")
    grid = np.linspace(0, 1, 10_001)
    assert_matches(shares.draws["prior_1"], grid, stats.beta(7, 3).pdf(grid) / 10_000)
    lapses = fit(SCALAR, scalar_trials(0, 200).assign(world=1), "lapse", method="nuts")
    assert_matches(lapses.draws["lapse"] / 2, grid, stats.beta(1, 201).pdf(grid) / 10_000)
    assert lapses.converged


@pytest.mark.parametrize("ends", [(0, 1), (2, math.inf), (-math.inf, 3), (-math.inf, math.inf)])
def test_coordinates_have_the_stated_derivatives(ends):
    parameter, z = Parameter("x", 0, *ends), np.linspace(-4, 4, 21)
    pressed = [Pressed(parameter, bool(side), 30, 0.1) for side in (0, 1) if math.isfinite(ends[side])]
    for coordinate in Coordinate(parameter), *pressed:
        value, log_slope = coordinate.value(z)
        slope = (coordinate.value(z + 1e-5)[0] - coordinate.value(z - 1e-5)[0]) / 2e-5
        assert np.exp(log_slope) == pytest.approx(slope, rel=1e-5)
        assert coordinate.of(value) == pytest.approx(z, abs=1e-6)


def test_a_function_that_jax_cannot_trace():
    game = SCALAR.replace(cost={"some": lambda x: math.log(math.pow(2, x - 1))}, parameters={"x": 1})
    result = fit(game, scalar_trials(16, 4), {"x": (0, 30)}, method="nuts", draws=1100, warmup=200, chains=2)
    assert_matches(result.draws["x"], ALPHAS, weights(16, 4, prior=1))
    assert result.loo.p_loo == pytest.approx(1, abs=0.4)
    with pytest.raises(InputError, match="JAX can trace"):
        fit(game, scalar_trials(16, 4).assign(participant=1), "x", participants="x")


def test_participants_differ_and_loo_finds_it():
    random = np.random.default_rng(0)
    alphas = np.exp(random.normal(math.log(2), 0.6, 25))
    counts, people = zip(*[simulated(plain(TRUTH, alpha), 30, random) for alpha in alphas], strict=True)
    people = [own.assign(id=n) for n, own in enumerate(people)]
    trials, options = one_to_a_row(pd.concat(people, ignore_index=True)), {"columns": {"participant": "id"}}
    varying = fit(OBJECTS, trials, participants="alpha", **options)
    for name, true in ("alpha", 2), ("alpha_sd", 0.6):
        assert varying.intervals[name][0] < true < varying.intervals[name][1]
    # The same model by quadrature, over each person's log alpha and over the group's mean and spread.
    own, mean, spread = np.linspace(-4, 4, 400), np.linspace(0, 1.5, 150)[:, None], np.linspace(0.1, 1.4, 130)
    likelihoods = np.exp([[log_likelihood(plain(TRUTH, math.exp(z)), one) for z in own] for one in counts])
    normals = stats.norm(mean[..., None], spread[:, None]).pdf(own)
    margins = normals @ (likelihoods / likelihoods.max(axis=1, keepdims=True)).T
    group = margins.prod(axis=-1) * stats.t(3, 1, 5).pdf(np.exp(mean)) * np.exp(mean) * stats.norm.pdf(spread)
    assert_matches(varying.draws["alpha"], np.exp(mean[:, 0]), group.sum(axis=1) / group.sum())
    assert_matches(varying.draws["alpha_sd"], spread, group.sum(axis=0) / group.sum())
    personal = np.einsum("ms,msp,msz->pz", group, 1 / margins, normals) * likelihoods
    medians = [np.exp(own[np.searchsorted(one.cumsum(), one.sum() / 2)]) for one in personal]
    assert varying.participants["median"].tolist() == pytest.approx(medians, rel=0.05)
    assert varying.arviz.posterior["alpha_by_participant"].shape == (4, 1000, 25)
    ranking = construal.compare({"alike": fit(OBJECTS, trials, method="nuts", **options), "varying": varying})
    assert list(ranking.index) == ["varying", "alike"]
    assert ranking.loc["alike", "difference"] > 3 * ranking.loc["alike", "difference_se"]


def test_ratings_have_pointwise_densities(monkeypatch):
    ratings = np.random.default_rng(0).normal(0.8, 0.05, 30)
    trials = pd.DataFrame({"role": "speaker", "world": 2, "utterance": "all", "rating": ratings})
    result = fit(lambda alpha: Game([1, 2], {"some": {1, 2}, "all": {2}}, alpha=alpha), trials, method="nuts")
    alpha, noise = (result.draws[name][..., None] for name in ("alpha", "rating_noise"))
    expected = stats.norm(1 / (1 + 2**-alpha), noise).logpdf(ratings)
    assert result.arviz.log_likelihood["response"].to_numpy() == pytest.approx(expected)
    del result.arviz
    monkeypatch.setattr(limits, "POINTWISE_CELLS", 10_000)
    assert result.arviz.log_likelihood["response"].to_numpy()[..., 0] == pytest.approx(expected.sum(axis=-1))


def test_failed_checks_and_unidentified_numbers_are_reported():
    with pytest.warns(ConstrualWarning) as caught:
        result = fit(SCALAR, scalar_trials(80, 20), ["alpha", "cost_all"], method="nuts", draws=50)
    assert not result.converged
    assert result.unidentified == ("alpha", "cost_all")
    assert any("effective draws" in str(warning.message) for warning in caught)
