"""Two of the worked examples, written in memo and sampled by NumPyro. fit.py runs this.

Usage: fit_memo.py MODEL DATA SEED OUT.npz. The priors are those of the examples, and identical trials are
counted once here too.
"""

import sys
import time

import numpyro

numpyro.set_host_device_count(4)  # so that the chains run on all cores

import jax  # noqa: E402
import jax.numpy as jnp  # noqa: E402
import numpy as np  # noqa: E402
import numpyro.distributions as dist  # noqa: E402
import pandas as pd  # noqa: E402
from memo import memo  # noqa: E402
from numpyro.infer import MCMC, NUTS  # noqa: E402

MODEL, PATH, SEED, OUT, CONSTANTS = sys.argv[1:]
GIVEN = {name: jnp.asarray(value) for name, value in np.load(CONSTANTS).items()}
START = time.perf_counter()
TINY = 1e-30  # memo's gradients are NaN at an exact zero

if MODEL == "overinformative":
    CONDITION, DESCRIPTION, KIND = jnp.arange(18), jnp.arange(8), jnp.arange(4)

    @jax.jit
    def seen(c, u, k, x_size, x_color):
        x = jnp.array([x_size, x_color])
        values = jnp.where(GIVEN["said"][u], jnp.where(GIVEN["right"][u, k], x, 1 - x), 1)
        return GIVEN["how_many"][c, k] * jnp.exp(values.prod())

    @jax.jit
    def ease(c, u, size_cost, color_cost):
        return GIVEN["available"][c, u] * jnp.exp(-(GIVEN["said"][u] @ jnp.array([size_cost, color_cost])))

    # The factor of 3 cancels, and keeps single precision from underflowing.
    @memo
    def speaker[c: CONDITION, u: DESCRIPTION](alpha, x_size, x_color, size_cost, color_cost):
        speaker: knows(c)
        speaker: chooses(u in DESCRIPTION, wpp=ease(c, u, size_cost, color_cost)*exp(alpha * log(3 * imagine[
            listener: knows(c, u),
            listener: chooses(k in KIND, wpp=seen(c, u, k, x_size, x_color)),
            Pr[listener.k == 0],
        ])))  # fmt: skip
        return Pr[speaker.u == u]

    counts = pd.read_csv(PATH).groupby(["condition", "response"]).size().unstack(fill_value=0).to_numpy()

    def model():
        ranges = {"alpha": 100, "x_size": 1, "x_color": 1, "size_cost": 5, "color_cost": 5}
        table = speaker(*[numpyro.sample(name, dist.Uniform(0, high)) for name, high in ranges.items()])
        numpyro.factor("trials", (counts * jnp.log(TINY + table[:, GIVEN["coded"]])).sum())

else:
    DOMAIN, AMOUNT, TWO, GOAL = jnp.arange(3), jnp.arange(10), jnp.arange(2), jnp.arange(5)

    @jax.jit
    def prior(d, p, a):
        upset = GIVEN["too_dear"][d, p // 2]
        return GIVEN["price_prior"][d, p] * jnp.where(a, upset, 1 - upset)

    @jax.jit
    def answer(q, p, a):
        return jnp.array([2 * p + a, p // 2 * 2 + a, p, p // 2, a])[q]

    @memo
    def speaker[d: DOMAIN, u: AMOUNT, p: AMOUNT, a: TWO, q: GOAL](round_weight):
        speaker: knows(d, p, a, q)
        speaker: chooses(u in AMOUNT, wpp=(round_weight if u % 2 == 0 else 1) * imagine[
            listener: knows(d, u),
            listener: chooses(p in AMOUNT, a in TWO, wpp=prior(d, p, a) * (p == u)),
            Pr[answer(q, listener.p, listener.a) == answer(q, p, a)],
        ])  # fmt: skip
        return Pr[speaker.u == u]

    @memo
    def listener[d: DOMAIN, u: AMOUNT, p: AMOUNT, a: TWO](round_weight):
        listener: knows(d)
        listener: thinks[
            speaker : knows(d),
            speaker : given(p in AMOUNT, a in TWO, wpp=prior(d, p, a)),
            speaker : given(q in GOAL, wpp=2 if q == 4 else 1),
            speaker : chooses(u in AMOUNT, wpp=speaker[d, u, p, a, q](round_weight)),
        ]
        listener: observes[speaker.u] is u
        listener: knows(p, a)
        return listener[Pr[speaker.p == p, speaker.a == a]]

    cells = pd.read_csv(PATH).groupby(["domain", "utterance", "interpretation"])["interpretationProb"]
    n, mean, variance = (part.to_numpy() for part in (cells.size(), cells.mean(), cells.var(ddof=0)))

    def model():
        ranges = {
            "power": (0, 2),
            "round_weight": (0, 10),
            "rating_intercept": (-1, 1),
            "rating_slope": (0, 5),
            "rating_noise": (0, 1),
        }
        power, weight, intercept, slope, noise = (
            numpyro.sample(name, dist.Uniform(*ends)) for name, ends in ranges.items()
        )
        joint = listener(weight) ** power
        predicted = intercept + slope * (joint.sum(3) / joint.sum((2, 3))[..., None]).ravel()
        numpyro.factor(
            "trials", -(n * ((variance + (mean - predicted) ** 2) / noise**2 / 2 + jnp.log(noise))).sum()
        )


mcmc = MCMC(
    NUTS(model, dense_mass=bool(GIVEN["dense"])),
    num_warmup=int(GIVEN["warmup"]),
    num_samples=1000,
    num_chains=4,
    progress_bar=False,
)
mcmc.run(jax.random.key(int(SEED)))
draws = {name: np.asarray(own) for name, own in mcmc.get_samples(group_by_chain=True).items()}
np.savez(OUT, seconds=time.perf_counter() - START, **draws)
