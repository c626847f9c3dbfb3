"""The Gaussian measure's integrals."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal

import construal
from construal.logic import Individual, more, most, predicates, share, thing, vague
from construal.worlds import halfspaces

a, b, c = predicates("a b c")
ann = Individual("Ann")


def halfplanes(count, seed):
    rng = np.random.default_rng(seed)
    angles = rng.uniform(0, 2 * np.pi, count)
    return 1.5 * rng.standard_normal(count), np.stack([np.cos(angles), np.sin(angles)], axis=1)


def mass(integrate, offsets, normals, region):
    probes = integrate(list(offsets[:, None, None]), list(normals[:, :, None, None]))
    return (region(*probes.inside) * probes.weights).sum()


@pytest.mark.parametrize("integrate", [halfspaces.integrate_cells, halfspaces.integrate_arrangement])
@pytest.mark.parametrize("seed", range(10))
def test_two_halfplanes_match_scipy(integrate, seed):
    offsets, normals = halfplanes(2, seed)
    expected = multivariate_normal(cov=normals @ normals.T).cdf(offsets)
    assert mass(integrate, offsets, normals, np.logical_and) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("seed", range(10))
def test_many_halfplanes_match_monte_carlo(seed):
    def region(p, q, r, s, parallel):
        return (p & ~q) | (r ^ s) & parallel

    offsets, normals = halfplanes(5, seed)
    normals[4] = -normals[0]
    points = np.random.default_rng(seed).standard_normal((2, 1_000_000))
    expected = region(*(offsets[:, None] + normals @ points > 0)).mean()
    assert mass(halfspaces.integrate_arrangement, offsets, normals, region) == pytest.approx(
        expected, abs=0.002
    )


def test_quadrature_agrees_with_the_closed_form():
    # A trace of noise takes three words out of the plane.
    exact, approximate = (
        construal.infer([most(a & word, c), a(ann), b(ann)], c(ann), "bernardy2018")
        for word in (b, vague(b, 1e-6))
    )
    assert exact.probability == pytest.approx(approximate.probability, abs=0.025)


@pytest.mark.parametrize("axes", [1, 2, 5])
def test_a_share_of_everything_is_uniform(axes):
    posterior = construal.distribution([], share(thing, a), construal.BERNARDY2018.derive(axes=axes))
    assert posterior.interval(0.8) == pytest.approx((0.1, 0.9), abs=0.02)


@pytest.mark.parametrize(("theory", "threshold"), [("finite", 0.5), ("bernardy2018", 0.7)])
def test_nested_quantifiers(theory, threshold):
    # An individual's rank is uniform, so this share of them is above most of the others.
    above_most = share(thing, lambda x: most(thing, lambda y: more(a, x, y)))
    assert construal.distribution([], above_most, theory).mean == pytest.approx(1 - threshold, abs=0.005)
