"""memo's side of benchmarks/rsa.py. It runs in a process of its own.

Usage: rsa_memo.py FOLDER CASE plain|jit. It reads the inputs from FOLDER, leaves its answer there, and prints
the seconds of its first call and of its median warm call.
"""

import functools
import json
import sys
import time
from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from memo import memo

FOLDER, CASE, MODE = Path(sys.argv[1]), *sys.argv[2:]
DATA = {name: jnp.asarray(array, jnp.float32) for name, array in np.load(FOLDER / "inputs.npz").items()}
TRUTH = DATA["truth"]
U, W = (jnp.arange(size) for size in TRUTH.shape)


@jax.jit
def entry(table, u, w):
    return table[u, w]


# A game over a truth table, to any depth.
@memo
def game_listener[u: U, w: W](truth: ..., alpha, depth):
    listener: knows(u)
    listener: chooses(
        w in W, wpp=entry(truth, u, w) if depth == 0 else game_speaker[u, w](truth, alpha, depth)
    )
    return Pr[listener.w == w]


@memo
def game_speaker[u: U, w: W](truth: ..., alpha, depth):
    speaker: knows(w)
    speaker: chooses(u in U, wpp=exp(alpha * log(game_listener[u, w](truth, alpha, depth - 1))))
    return Pr[speaker.u == u]


# Tall, short and silence, with a threshold for each adjective.
HEIGHT, THRESHOLD, WORD = DATA["heights"], DATA["thresholds"], jnp.arange(3)


@jax.jit
def describes(u, h, t, s):
    return jnp.array([h > t, h < s, True])[u]


@jax.jit
def threshold_prior(t):
    return jnp.where((t == THRESHOLD[0]) | (t == THRESHOLD[-1]), 0.5, 1)


@memo
def tall_literal[u: WORD, h: HEIGHT, t: THRESHOLD, s: THRESHOLD]():
    listener: knows(u, t, s)
    listener: chooses(h in HEIGHT, wpp=exp(-h * h / 2) * describes(u, h, t, s))
    return Pr[listener.h == h]


@memo
def tall_listener[u: WORD, h: HEIGHT](alpha):
    listener: thinks[
        speaker : given(h in HEIGHT, wpp=exp(-h * h / 2)),
        speaker : given(t in THRESHOLD, s in THRESHOLD, wpp=threshold_prior(t) * threshold_prior(s)),
        speaker : chooses(u in WORD, wpp=exp(alpha * (log(tall_literal[u, h, t, s]()) - 2 * (u < 2)))),
    ]
    listener: observes[speaker.u] is u
    listener: knows(h)
    return listener[Pr[speaker.h == h]]


# "Expensive".
PRICE, TWO = jnp.arange(8), jnp.arange(2)


@jax.jit
def price_prior(p):
    return jnp.array([1, 2, 3, 4, 4, 3, 2, 1])[p]


@memo
def expensive_literal[u: TWO, p: PRICE, t: PRICE]():
    listener: knows(u, t)
    listener: chooses(p in PRICE, wpp=price_prior(p) * (u == 1 or p >= t))
    return Pr[listener.p == p]


@memo
def expensive_listener[u: TWO, p: PRICE](alpha):
    listener: thinks[
        speaker : given(p in PRICE, wpp=price_prior(p)),
        speaker : given(t in PRICE, wpp=1),
        speaker : chooses(u in TWO, wpp=exp(alpha * (log(expensive_literal[u, p, t]()) - (u == 0)))),
    ]
    listener: observes[speaker.u] is u
    listener: knows(p)
    return listener[Pr[speaker.p == p]]


# "Every horse didn't jump".
STATE, QUESTION = jnp.arange(4), jnp.arange(3)


@jax.jit
def jumped(u, s, scope):
    return (u == 0) | jnp.where(scope == 0, s == 0, s < 3)


@jax.jit
def horse_answer(q, s):
    return jnp.array([s, s == 3, s == 0])[q]


@memo
def scope_speaker[u: TWO, s: STATE, i: TWO, q: QUESTION](alpha):
    speaker: knows(s, i, q)
    speaker: chooses(u in TWO, wpp=exp(alpha * log(imagine[
        listener: knows(u, i),
        listener: chooses(s in STATE, wpp=jumped(u, s, i)),
        Pr[horse_answer(q, listener.s) == horse_answer(q, s)],
    ])))  # fmt: skip
    return Pr[speaker.u == u]


@memo
def scope_listener[u: TWO, s: STATE](alpha):
    listener: thinks[
        speaker : given(s in STATE, i in TWO, q in QUESTION, wpp=1),
        speaker : chooses(u in TWO, wpp=scope_speaker[u, s, i, q](alpha)),
    ]
    listener: observes[speaker.u] is u
    listener: knows(s)
    return listener[Pr[speaker.s == s]]


# Hyperbole. Prices alternate between round and sharp.
AMOUNT, GOAL = jnp.arange(10), jnp.arange(5)


@jax.jit
def kettle(p, a):
    return DATA["kettle"][p] * jnp.where(a, DATA["too_dear"][p], 1 - DATA["too_dear"][p])


@jax.jit
def kettle_answer(q, p, a):
    return jnp.array([p, a, 2 * p + a, p // 2, p // 2 * 2 + a])[q]


@memo
def hyperbole_speaker[u: AMOUNT, p: AMOUNT, a: TWO, q: GOAL](alpha):
    speaker: knows(p, a, q)
    speaker: chooses(u in AMOUNT, wpp=exp(alpha * (log(imagine[
        listener: knows(u),
        listener: chooses(p in AMOUNT, a in TWO, wpp=kettle(p, a) * (p == u)),
        Pr[kettle_answer(q, listener.p, listener.a) == kettle_answer(q, p, a)],
    ]) - u % 2)))  # fmt: skip
    return Pr[speaker.u == u]


@memo
def hyperbole_listener[u: AMOUNT, p: AMOUNT, a: TWO](alpha):
    listener: thinks[
        speaker : given(p in AMOUNT, a in TWO, wpp=kettle(p, a)),
        speaker : given(q in GOAL, wpp=1),
        speaker : chooses(u in AMOUNT, wpp=hyperbole_speaker[u, p, a, q](alpha)),
    ]
    listener: observes[speaker.u] is u
    listener: knows(p, a)
    return listener[Pr[speaker.p == p, speaker.a == a]]


# Politeness. The last four verdicts are negated.
VERDICT, PHI = jnp.arange(8), jnp.arange(20) / 20


@jax.jit
def deserves(u, s):
    return DATA["verdicts"][u, s]


@memo
def polite_listener[u: VERDICT, s: STATE, f: PHI](alpha):
    listener: thinks[
        speaker: given(s in STATE, f in PHI, wpp=1),
        speaker: chooses(u in VERDICT, wpp=exp(alpha * (imagine[
            literal: knows(u),
            literal: chooses(s in STATE, wpp=deserves(u, s)),
            f * log(Pr[literal.s == s]) + (1 - f) * E[literal.s],
        ] - 0.35 * (u > 3)))),
    ]  # fmt: skip
    listener: observes[speaker.u] is u
    listener: knows(s, f)
    return listener[Pr[speaker.s == s, speaker.f == f]]


@memo
def polite_speaker[s: STATE, f: PHI, u: VERDICT](alpha):
    speaker: knows(s, f)
    speaker: chooses(u in VERDICT, wpp=exp(4 * (imagine[
        listener: knows(u),
        listener: chooses(s in STATE, f in PHI, wpp=polite_listener[u, s, f](alpha)),
        0.35 * log(Pr[listener.s == s]) + 0.05 * E[listener.s] + 0.6 * log(Pr[listener.f == f]),
    ] - 0.35 * (u > 3))))  # fmt: skip
    return Pr[speaker.u == u]


def work(model, depth):
    """A function of the truth table and alpha."""
    if model == "game":
        return functools.partial(game_listener, depth=depth)
    answer = {
        "tall": lambda alpha: tall_listener(alpha)[0],
        "expensive": expensive_listener,
        "scope": scope_listener,
        "hyperbole": hyperbole_listener,
        "politeness": polite_speaker,
    }[model]
    return lambda truth, alpha: (jax.vmap(answer) if DATA["alpha"].ndim else answer)(alpha)


if __name__ == "__main__":
    model, depth = CASE.split("-")
    function = work(model, int(depth))
    function = jax.jit(function) if MODE == "jit" else function
    jax.block_until_ready(jax.jit(jnp.sin)(DATA["heights"]))  # starts the compiler, which counts as importing
    seconds = []
    while len(seconds) < 6 or (sum(seconds[1:]) < 1 and len(seconds) < 200):
        start = time.perf_counter()
        result = jax.block_until_ready(function(TRUTH, DATA["alpha"]))
        seconds.append(time.perf_counter() - start)
    np.save(FOLDER / "answer.npy", result)
    print(json.dumps([seconds[0], float(np.median(seconds[1:]))]))
