"""The speakers and listeners, as a model for the RSA engine whose worlds are the sampled kinds."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from construal.arrays import Booleans, Floats, Indices
from construal.errors import UndefinedError
from construal.interpretation.exchange import Exchange
from construal.interpretation.strata import Kinds
from construal.interpretation.tally import MASS
from construal.logic import terms as t
from construal.rsa import Agent, Model, Term, expectation, informativity

_CELLS_AT_ONCE = 4_000_000


class Speaker(NamedTuple):
    alpha: float
    costs: Sequence[float]
    """The sentences', and last that of silence."""
    depth: int
    informed: float
    """The chance that she has seen everything."""
    minds_relevance: bool
    """Whether she ignores an alternative that answers the question just as the utterance does."""


def labels(rows: Floats) -> Indices:
    """For each column, a number from 0 that it shares with just the columns that equal it."""
    found = np.zeros(rows.shape[1], np.intp)
    for row in rows:
        found = np.unique(found * len(row) + np.unique(row, return_inverse=True)[1], return_inverse=True)[1]
    return found


class Agents:
    """Every agent but the last listener is given the latents, so each of their values has its own worlds."""

    def __init__(self, exchange: Exchange, worlds: Kinds, speaker: Speaker) -> None:
        rows, kinds = exchange.rows, worlds.kinds
        self._exchange, self._speaker, self._masses = exchange, speaker, worlds.sums[MASS]
        self.truth: Floats = np.vstack([kinds[rows.meanings], np.ones(kinds.shape[1])])
        self.latents = labels(np.vstack([kinds[0], kinds[rows.choices]]))
        order = np.argsort(self.latents, kind="stable")
        self._ranks = np.empty_like(order)
        self._ranks[order] = np.arange(len(order)) - np.searchsorted(self.latents[order], self.latents[order])
        self._shape = int(self.latents.max()) + 1, int(self._ranks.max()) + 1
        self.cells = len(self.truth) * math.prod(self._shape)
        """The size of the speaker's table."""

        self._answers = labels(kinds[rows.answers])
        self.relevant = np.ones(len(self.truth), bool)
        if exchange.questions and speaker.minds_relevance:
            given = [set(self._answers[truth > 0]) for truth in self.truth[:-1]]
            self.relevant[1:-1] = [len(given[0]) > 1 or some != given[0] for some in given[1:]]
        if exchange.seen:
            observed = np.vstack([kinds[rows.seen], kinds[rows.choices]])
            self._observations = labels(observed)
            self._known = _known(exchange, kinds[rows.sentences] > 0, observed, self._observations)

    def posterior(self) -> Floats:
        """What the pragmatic listener believes on hearing the utterance: (replicates, kinds)."""
        step, beliefs = max(1, _CELLS_AT_ONCE // self.cells), np.zeros(self._masses.shape)
        for some in (slice(start, start + step) for start in range(0, len(beliefs), step)):
            listener = self._agents(self._masses[some])[1]
            try:
                beliefs[some] = listener(0).array[:, self.latents, self._ranks]
            except UndefinedError:
                if not some.start:
                    raise
        return beliefs

    def choices(self) -> Floats:
        """What the speaker says: (utterances, kinds)."""
        table = self._agents(self._masses[:1])[0](replicate=0)
        by_utterance = np.moveaxis(table.array, table.dims.index("utterance"), 0)
        return np.asarray(by_utterance[:, self.latents, self._ranks])

    def _agents(self, masses: Floats) -> tuple[Term, Agent]:
        """The last speaker and her listener."""
        exchange, speaker = self._exchange, self._speaker
        sizes = {"utterance": len(self.truth), "replicate": len(masses)}
        sizes |= {"observation": self._known.shape[1]} if exchange.seen else {}
        sizes |= zip(["latent", "world"], self._shape, strict=True)
        model = Model({name: range(size) for name, size in sizes.items()})

        def table(values: NDArray[Any], variable: str) -> Term:
            return model.table(self._spread(values), variable, "latent", "world")

        # As an agent, the prior stays a factor apart, and no table spans the utterances and the replicates.
        prior = model.add_listener("prior", table(masses, "replicate"), infers=["latent", "world"])
        true = table(self.truth > 0, "utterance")
        cost, answers = np.where(self.relevant, speaker.costs, np.inf), self._spread(self._answers)
        question = (lambda latent, world: answers[latent, world]) if exchange.questions else None
        # Under a question, a falsehood could convey the right answer. She does not stoop to it.
        truthful = true if question else None
        if exchange.seen:
            sees = table(self._observations == np.arange(sizes["observation"])[:, None], "observation")
            belief = model.add_listener("belief", sees * prior, infers="world")
            knows = model.table(self._known, "utterance", "observation")

        says = table(self.truth, "utterance") if exchange.graded else true
        for level in range(1, speaker.depth + 1):
            utility = informativity(
                model.add_listener(f"L{level - 1}", says * prior, infers="world"), question
            )
            says = model.add_speaker(f"S{level}", utility, cost=cost, alpha=speaker.alpha, weight=truthful)
            if exchange.seen:
                expected = expectation(belief, utility)
                unsure = model.add_speaker(
                    f"unsure S{level}", expected, cost=cost, alpha=speaker.alpha, weight=knows
                )
                says = speaker.informed * says + (1 - speaker.informed) * (unsure * sees).sum("observation")
        return says, model.add_listener(f"L{speaker.depth}", says * prior, infers=["latent", "world"])

    def _spread(self, values: NDArray[Any]) -> NDArray[Any]:
        """From (..., kinds) to (..., latents, worlds)."""
        table = np.zeros((*values.shape[:-1], *self._shape), values.dtype)
        table[..., self.latents, self._ranks] = values
        return table


def _known(exchange: Exchange, truth: Booleans, observed: Floats, observations: Indices) -> Booleans:
    """Whether each observation proves each sentence. That no sampled world is an exception is not enough."""
    known = np.ones((len(truth) + 1, observations.max() + 1), bool)
    for observation, example in enumerate(np.unique(observations, return_index=True)[1]):
        facts = zip([*exchange.seen, *exchange.choices], observed[:, example], strict=True)
        seen = t.all_of(fact if holds else ~fact for fact, holds in facts)
        known[:-1, observation] = [
            true[observations == observation].all() and exchange.reasoner.entails(~seen | one) is not False
            for true, one in zip(truth, exchange.sentences, strict=True)
        ]
    return known
