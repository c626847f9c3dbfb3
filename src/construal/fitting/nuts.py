"""NumPyro's No-U-Turn sampler, compiled once for all chains and run on all cores."""

import itertools
import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from numpyro.infer.hmc import hmc
from numpyro.infer.util import ParamInfo

from construal.arrays import Floats
from construal.errors import InputError
from construal.fitting.density import Density
from construal.rsa.engine.logspace import Array
lazy from construal.fitting.estimation import Sampling

_CHUNK = 50
"""Steps between reports of progress, and between chances to interrupt."""
_WINDOW = 100
_STEP = 1e-5
_FACTS = "diverging", "energy", "lp", "n_steps", "acceptance_rate"


class Chains(NamedTuple):
    z: Floats
    """(chains, draws, coordinates)."""
    statistics: dict[str, Any]
    """Of each step, under ArviZ's names."""
    traced: bool
    """Whether JAX could differentiate the model."""


class _Kernel:
    """NUTS on coordinates that a matrix whitens. The matrix is an argument, so it can change uncompiled."""

    def __init__(self, potential: Callable[[Array], Array], size: int, target_accept: float) -> None:
        init_kernel, sample_kernel = hmc(potential_fn_gen=lambda root: lambda white: potential(root @ white))

        def begin(white: Array, energy: Array, step_size: Array, key: Array) -> Any:
            # The first gradient is left at 0, which spares compiling the model a second time.
            return init_kernel(
                ParamInfo(white, energy, jnp.zeros_like(white)),
                _WINDOW,
                step_size=step_size,
                adapt_mass_matrix=False,
                target_accept_prob=target_accept,
                trajectory_length=None,
                model_args=(None,),
                rng_key=jax.random.wrap_key_data(key, impl="threefry2x32"),
            )

        def advance(state: Any, root: Array) -> Any:
            def step(state: Any, _: None) -> tuple[Any, Any]:
                state = sample_kernel(state, (root,))
                # One array compiles sooner than several.
                facts = (
                    state.diverging,
                    state.energy,
                    -state.potential_energy,
                    state.num_steps,
                    state.accept_prob,
                )
                return state, jnp.concatenate([jnp.array(facts), state.z])

            return jax.lax.scan(step, state, length=_CHUNK)

        beginning = jax.jit(begin).lower(np.zeros(size), np.float64(0), np.float64(0), np.zeros(2, np.uint32))
        with ThreadPoolExecutor(1) as pool:
            compiled = pool.submit(beginning.compile)
            self.advance = jax.jit(advance).lower(beginning.out_info, np.eye(size)).compile()
            self.begin = compiled.result()


def sample(
    density: Density,
    starts: Sequence[Floats],
    settings: Sampling,
    rng: np.random.Generator,
    report: Callable[[float], None],
) -> Chains:
    """The chains warm up in windows, after each of which their pooled draws improve the settings."""
    stop, turn = threading.Event(), threading.Lock()
    windows = -(-settings.warmup // _WINDOW)
    done, total = itertools.count(1), len(starts) * -(-(windows * _WINDOW + settings.draws) // _CHUNK)
    with jax.enable_x64(True):
        potential, traced = _differentiable(density, starts[0])
        kernel = _Kernel(potential, density.size, settings.target_accept)

    def run(z: Floats, energy: float, key: Array, root: Floats, step_size: float, warm: bool) -> Any:
        with jax.enable_x64(True):
            state = kernel.begin(np.linalg.solve(root, z), np.float64(energy), np.float64(step_size), key)
            chunks: list[Floats] = []
            length = settings.draws if warm else _WINDOW
            state = state._replace(i=np.int64(warm * _WINDOW))  # past a window, the step size stays
            while len(chunks) * _CHUNK < length and not stop.is_set():
                state, chunk = kernel.advance(state, root)
                chunks.append(np.asarray(chunk))
                with turn:
                    report(next(done) / total)
        facts, white = np.split(np.concatenate(chunks)[:length], [len(_FACTS)], axis=1)
        return white @ root.T, facts, float(state.adapt_state.step_size)

    root, step_size, seen = np.linalg.cholesky(density.covariance), 0.2, []
    places, energies = np.array(starts), np.array([density.potential(z) for z in starts])
    with ThreadPoolExecutor((os.cpu_count() or 1) if traced else 1) as pool:
        try:
            for left in range(windows, -1, -1):
                keys = rng.integers(2**32, size=(len(starts), 2), dtype=np.uint32)
                window = partial(run, root=root, step_size=step_size, warm=not left)
                z, facts, steps = map(np.array, zip(*pool.map(window, places, energies, keys), strict=True))
                places, energies, step_size = z[:, -1], -facts[:, -1, _FACTS.index("lp")], np.median(steps)
                if left > 1:  # the last window tunes the step size alone
                    seen.append(z[:, _WINDOW // 4 :])
                    root = np.linalg.cholesky(_covariance(np.concatenate(seen[len(seen) // 3 :], axis=1)))
        finally:
            stop.set()
    statistics = dict(zip(_FACTS, np.moveaxis(facts, -1, 0), strict=True))
    statistics |= {"diverging": statistics["diverging"] > 0, "n_steps": statistics["n_steps"].astype(int)}
    return Chains(z, statistics, traced)


def _covariance(z: Floats) -> Floats:
    """Within the chains. With many coordinates for the draws, it is shrunk towards its diagonal."""
    centred = (z - z.mean(axis=1, keepdims=True)).reshape(-1, z.shape[-1])
    covariance = centred.T @ centred / len(centred)
    shrinkage = max(1 - 1 / (1 + (4 * len(covariance) / len(centred)) ** 2), 1e-9)
    return np.asarray((1 - shrinkage) * covariance + shrinkage * np.diag(np.diag(covariance) + 1e-12))


def _differentiable(density: Density, z: Floats) -> tuple[Callable[[Array], Array], bool]:
    """The potential for JAX. Where a model's own function cannot be traced, it calls NumPy."""
    try:
        jax.eval_shape(potential := jax.jit(density.potential), z)
        return potential, True
    except InputError as error:
        if density.effects:
            raise InputError(
                "Effects by participant need a model that JAX can trace, so use arithmetic and jax.numpy "
                f"on its parameters, not `math`, `numpy` or `if`. {error!s:.200}"
            ) from error

    def value(z: Floats) -> float:
        try:
            return float(density.potential(z))
        except InputError:
            return np.inf

    def with_gradient(bits: Array) -> Array:
        z, steps = np.array(bits).view(np.float64)[:, 0], _STEP * np.sqrt(np.diag(density.covariance))
        with np.errstate(all="ignore"):
            here = value(z)
            slopes = np.array([value(z + move) - here for move in np.diag(steps)]) / steps
        return np.array([here, *slopes])[:, None].view(np.uint32)

    @jax.custom_jvp
    def outside(z: Array) -> Array:
        return derivative((z,), (z,))[0]

    @outside.defjvp
    def derivative(primals: tuple[Array], tangents: tuple[Array]) -> tuple[Array, Array]:
        # The call runs on one of XLA's threads, where JAX would round doubles. So they pass as bits.
        shape = np.empty((density.size + 1, 2), np.uint32)
        bits = jax.pure_callback(with_gradient, shape, jax.lax.bitcast_convert_type(primals[0], np.uint32))
        both = jax.lax.bitcast_convert_type(bits, np.float64)
        return both[0], both[1:] @ tangents[0]

    return outside, False
