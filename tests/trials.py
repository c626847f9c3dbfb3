"""Trials for the tests of fitting, and a plain NumPy game to check them against."""

import numpy as np
import pandas as pd

from construal.rsa import Game

WORLDS, WORDS = ["blue square", "blue circle", "green square"], ["blue", "green", "square", "circle"]
TRUTH = np.array([[word in world.split() for world in WORLDS] for word in WORDS], float)
OBJECTS = Game(WORLDS, WORDS, TRUTH)
SCALAR = Game([1, 2], {"some": {1, 2}, "all": {2}})
COLUMNS = ["role", "world", "utterance", "count"]


def plain(truth, alpha=1.0, cost=0.0, prior=1.0, lapse=0.0):
    """The speaker's and the listener's tables, each by utterance and world."""
    l0 = truth * prior / (truth * prior).sum(axis=1, keepdims=True)
    s1 = np.where(l0 > 0, l0**alpha, 0) * np.exp(-alpha * np.reshape(cost, (-1, 1)))
    s1 /= s1.sum(axis=0)
    l1 = s1 * prior / (s1 * prior).sum(axis=1, keepdims=True)
    return [(1 - lapse) * table + lapse / size for table, size in zip((s1, l1), truth.shape, strict=True)]


def simulated(tables, each, rng, worlds=WORLDS, words=WORDS):
    """Counts in the shape of the tables, and the same as rows."""
    counts = rng.multinomial(each, tables[0].T).T, rng.multinomial(each, tables[1])
    rows = [
        (role, worlds[w], words[u], count)
        for role, table in zip(("speaker", "listener"), counts, strict=True)
        for (u, w), count in np.ndenumerate(table)
    ]
    return counts, pd.DataFrame(rows, columns=COLUMNS)


def log_likelihood(tables, counts):
    return sum(own[own > 0] @ np.log(table[own > 0]) for table, own in zip(tables, counts, strict=True))


def scalar_trials(says_all, says_some):
    """In the world where all did, the speaker says "all" with probability 1 / (1 + 2 ** -alpha)."""
    return pd.DataFrame([("speaker", 2, "all", says_all), ("speaker", 2, "some", says_some)], columns=COLUMNS)


def one_to_a_row(trials):
    return trials.loc[trials.index.repeat(trials["count"])].drop(columns="count").reset_index(drop=True)
