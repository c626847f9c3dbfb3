"""Random stacks of agents with random roles and tables of every form, against the whole joint table."""

import math

import numpy as np
import pytest
from plain_rsa import assert_agrees, log, normalise, speak, total

from construal import UndefinedError
from construal.rsa import Model, expectation, informativity

NAMES = "utterance", "a", "b", "c", "d"
OTHERS = range(1, len(NAMES))


class Twin:
    """Builds each table twice: as a term, and as an array with a dimension for every variable."""

    def __init__(self, seed):
        self.random = np.random.default_rng(seed)
        self.shape = tuple(
            self.random.choice([1, 2, 3, 5, 7], len(NAMES), p=[0.05, 0.15, 0.2, 0.3, 0.3]).tolist()
        )
        self.model = Model({name: range(size) for name, size in zip(NAMES, self.shape, strict=True)})

    def some(self, among, least=0, most=2):
        count = min(len(among), self.random.integers(least, most + 1))
        return tuple(self.random.permutation(list(among))[:count].tolist())

    def table(self, axes, zeros=True, graded=None):
        graded = self.random.random() < 0.3 if graded is None else graded
        shape = [self.shape[axis] for axis in axes]
        data = self.random.random(shape) ** 3 if graded else np.ones(shape)
        data = data * (self.random.random(shape) < 0.7) if zeros else data
        written = data
        if not graded and len(axes) > 1 and self.random.random() < 0.3:
            written = set(map(tuple, np.argwhere(data).tolist()))
        whole = np.einsum(data, list(axes), sorted(axes)).reshape(
            [n if at in axes else 1 for at, n in enumerate(self.shape)]
        )
        return self.model.table(written, *names(axes)), np.broadcast_to(whole, self.shape)

    def meaning(self, worlds):
        if self.random.random() < 0.5:
            return self.table((0, *worlds, *self.some(set(OTHERS) - set(worlds))))
        rows = [
            self.table((*worlds[:1], *self.some(set(OTHERS) - {worlds[0]}, most=1)))
            for _ in range(self.shape[0])
        ]
        term = self.model.table({u: row for u, (row, _) in enumerate(rows)}, "utterance")
        return term, np.array([data[0] for _, data in rows])

    def listener(self, name, evidence, logs, inferred):
        summed = self.some(set(OTHERS) - set(inferred))
        prior, weights = self.table(
            (inferred[0], *self.some(set(OTHERS) - {inferred[0]}, most=1)), False, True
        )
        agent = self.model.add_listener(
            name, evidence, infers=names(inferred), sums=names(summed), priors={NAMES[inferred[0]]: prior}
        )
        joint = total(logs + normalise(log(weights), inferred[0]), summed)
        return agent, np.broadcast_to(normalise(joint, inferred), self.shape)

    def speaker(self, name, listener, logs, inferred, alpha):
        about = self.some(inferred, least=1)
        (cost, costs), (value, values) = self.table((0,), False, True), self.table(inferred[:1], False, True)
        term, utility = (
            informativity(listener, names(about)),
            total(logs, tuple(set(inferred) - set(about))) - costs,
        )
        if self.random.random() < 0.3:
            term = 0.5 * term + expectation(listener, value)
            utility = 0.5 * (utility - costs) + (np.exp(logs) * values).sum(inferred, keepdims=True)
        return self.model.add_speaker(name, term, cost=cost, alpha=alpha), speak(utility, alpha)

    def check(self, agent, logs):
        read = [NAMES.index(axis.name) for axis in agent.axes]
        random = [NAMES.index(axis.name) for axis in agent.over]
        over = self.some(random, least=1)
        fixed = {at: int(self.random.integers(self.shape[at])) for at in self.some(set(read) - set(over))}
        part = logs
        for axis, at in (dict.fromkeys(set(range(len(NAMES))) - set(read), 0) | fixed).items():
            part = part.take([at], axis)
        part = normalise(total(part, tuple(set(random) - set(over))), over)
        part = part.transpose(*[n for n in range(len(NAMES)) if n not in over], *over)
        question = {"over": names(over)} | {NAMES[axis]: at for axis, at in fixed.items()}
        if (part == -np.inf).all():
            with pytest.raises(UndefinedError):
                agent(**question)
        else:
            assert_agrees(agent(**question), part, rtol=1e-8)


def names(axes):
    return [NAMES[axis] for axis in axes]


@pytest.mark.usefixtures("quiet_numpy")
@pytest.mark.parametrize("seed", range(300))
def test_a_random_model(seed, monkeypatch):
    if seed % 4:  # these tables are tiny, so make the engine treat them as it would large ones
        monkeypatch.setattr("construal.rsa.constants.SPARSE_SHARE", math.inf)
        monkeypatch.setattr("construal.rsa.constants.CELLS_PER_CASE", -1e9)
        monkeypatch.setattr("construal.rsa.engine.addition.CELLS_PER_CASE", seed % 3)
        monkeypatch.setattr("construal.rsa.engine.summation.SLICE_CELLS", 0)
        monkeypatch.setattr("construal.rsa.engine.normalisation.CHEAP_CELLS", 0)
    twin = Twin(seed)
    inferred = twin.some(OTHERS, least=1)
    agent, truth = twin.meaning(inferred)
    logs = log(truth)
    for level, alpha in enumerate(
        [twin.random.choice([0, 1, 2.5, 400]), twin.random.choice([0, 1, 3]), None]
    ):
        agent, logs = twin.listener(f"L{level}", agent, logs, inferred)
        twin.check(agent, logs)
        if alpha is None:
            break
        agent, logs = twin.speaker(f"S{level + 1}", agent, logs, inferred, alpha)
        twin.check(agent, logs)
        inferred = twin.some(OTHERS, least=1, most=3)
