"""The same engine, on JAX's arrays."""

import math

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from scipy import sparse

from construal import ConstrualWarning, InputError
from construal.rsa import Game, gallery

jax.config.update("jax_enable_x64", True)
G = Game([1, 2], {"some": {1, 2}, "all": {2}})


def slope(function, x, step=1e-5):
    return (function(x + step) - function(x - step)) / (2 * step)


def test_the_derivative_in_alpha():
    derivative = jax.grad(lambda alpha: G.listener("some", alpha=alpha)[1])
    assert derivative(1.0) == pytest.approx(math.log(2) / 8, abs=1e-15)
    assert jax.jit(derivative)(1.0) == pytest.approx(math.log(2) / 8, abs=1e-15)
    assert derivative(0.0) == pytest.approx(math.log(2) / 9)
    assert jax.grad(derivative)(2.0) == pytest.approx(slope(derivative, 2.0))


def test_vmap_agrees_with_a_sweep():
    alphas = [0, 1, 1000, math.inf]
    expected = G.listener(alpha=alphas, depth=2).array
    assert jax.vmap(lambda alpha: G.listener(alpha=alpha, depth=2).array)(jnp.array(alphas)) == pytest.approx(
        expected
    )
    swept = G.listener(alpha=jnp.array(alphas), depth=2)
    assert isinstance(swept.array, jax.Array)
    assert swept.to_xarray().to_numpy() == pytest.approx(expected)


HEIGHTS = np.linspace(-3, 3, 70)
QUESTIONS = {
    "cost": lambda x: gallery.hyperbole(sharp_cost=x).listener(1000).mean("price"),
    "utility weight": lambda x: gallery.politeness(w_social=x, alpha1=5 * x).S2(state=0, phi=0.5)["not_bad"],
    "prior function": lambda x: gallery.speaker_knowledge(base_rate=x).L1("some", access=2, over="state")[3],
    "sampled speaker": lambda x: gallery.speaker_knowledge(alpha=x).L1_sampled("some", access=2)[3],
    "graded truth": lambda x: gallery.overinformative_reference().S1("small_blue", size_fidelity=x)["small"],
    "two thresholds": lambda x: gallery.tall(HEIGHTS, antonym=True, alpha=x, cost=x).listener("tall").mean(),
    "function on arrays": lambda x: (
        Game(HEIGHTS, HEIGHTS, lambda world, utterance: x ** abs(world - utterance)).listener(3).mean()
    ),
    "dead ends": lambda x: gallery.incremental(alpha=x).S1_chain("R1")["dress", "STOP"],
    "list": lambda x: Game([0, 1, 2], {"a": [0, 1, x], "b": [0, 0, 1], "c": False}, prior=[x, 1, 2]).listener(
        "a", depth=3
    )[1],
    "dictionary": lambda x: (
        G.replace(cost={"all": x}, prior={1: x, 2: 1}).listener().log_likelihood([[3, 1], [0, 4]])
    ),
    "undefined rows": lambda x: G.replace(worlds=[0, 1, 2]).speaker(alpha=x).log_likelihood({2: [1, 3]}),
    "sparse": lambda x: Game(
        range(600), range(600), sparse.eye_array(600) + sparse.eye_array(600, k=1)
    ).listener(0, alpha=x, depth=2)[0],
}


@pytest.mark.parametrize("question", QUESTIONS.values(), ids=QUESTIONS)
def test_values_and_gradients_agree_with_numpy(question):
    value, gradient = jax.jit(jax.value_and_grad(question))(0.7)
    assert value == pytest.approx(question(0.7), rel=1e-12)
    assert gradient == pytest.approx(slope(question, 0.7), rel=1e-6)
    assert gradient != 0


def test_gradients_are_finite_at_exact_zeros():
    def probability(truth, prior):
        return Game(range(3), ["a", "b", "c"], truth, prior=prior, alpha=2).listener("a", depth=2)[1]

    gradients = jax.grad(probability, (0, 1))(
        jnp.array([[1.0, 1, 1], [0, 0, 1], [0, 0, 0]]), jnp.array([0.0, 1, 1])
    )
    assert all(np.isfinite(gradient).all() and gradient.any() for gradient in gradients)


def test_a_model_outlives_a_trace():
    game = Game([1, 2], ["some", "all"], jnp.array([[1.0, 1], [0, 1]]))
    assert jax.jit(lambda alpha: game.listener("some", alpha=alpha)[1])(1.0) == pytest.approx(0.75)
    assert game.listener("some")[1] == pytest.approx(0.75)


def test_concrete_arrays_are_checked():
    with pytest.raises(InputError, match="-1 at world = 2"):
        G.replace(prior=jnp.array([1.0, -1]))


def test_single_precision_is_not_silent():
    assert G.listener("some", alpha=jnp.float32(1)).array.dtype == np.float64
    jax.config.update("jax_enable_x64", False)
    try:
        with pytest.warns(ConstrualWarning, match="single precision"):
            assert jax.grad(lambda alpha: G.listener("some", alpha=alpha)[1])(1.0) == pytest.approx(
                math.log(2) / 8
            )
    finally:
        jax.config.update("jax_enable_x64", True)
