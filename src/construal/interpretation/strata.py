"""The worlds of the common ground, sampled so that no sentence is too rare to be weighed.

The first stratum samples the common ground. If some sentences are rarely true there, the next samples the
part where one of them is, and so on inwards. Each stands for the worlds that are in no later one.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from construal.arrays import Booleans, Floats
from construal.errors import InputError, LimitError, NoWorldError
from construal.inference.problem import create_supposition
from construal.inference.settings import Settings
from construal.inference.simulation import Request, Space, start_simulation
from construal.interpretation.exchange import Exchange
from construal.interpretation.grid import Grid, grid_for
from construal.interpretation.tally import BLOCKS, MASS, SQUARED, Tally
from construal.interpretation.target import CoordinatesTarget, LatentTarget
from construal.logic import terms as t
from construal.logic.rewrite import conjuncts, factored, symbols

_RARELY_HEARD = 0.1
_RARELY_TRUE = 0.004
_FEW_DRAWS = 50
"""With fewer inside it, a stratum's size is better judged from the sampler's own estimate of it."""
_VALUES_AT_ONCE = 1_000_000
_ANY_ERROR = 1.0


class PopulationError(Exception):
    """The sentences need another number of individuals, so that sampling must begin again."""

    def __init__(self, population: int) -> None:
        self.population = population


class Kinds(NamedTuple):
    """The kinds of world, over all strata."""

    kinds: Floats
    """(features, kinds)."""
    sums: Floats
    """(sums, replicates, kinds). The first replicate is the whole sample, and each other lacks one block."""


def _one_of(sentences: Sequence[t.Formula]) -> tuple[t.Formula, ...]:
    """Their disjunction. What they share is stated outright, since the sampler can make more of that."""
    shared, rests = factored(sentences)
    return (*shared, *(conjuncts([t.any_of(map(t.all_of, rests))]) if all(rests) else ()))


class _Stratum:
    def __init__(self, exchange: Exchange, members: list[int], settings: Settings, space: Space) -> None:
        self.members = members
        """The sentences of which one is true throughout, or none for the whole common ground."""
        self.heard = 0 in members or not members
        supposed = _one_of([exchange.sentences[place] for place in members]) if members else ()
        premises = [*exchange.common_ground, create_supposition(supposed, settings.theory)]
        request = Request(premises, exchange.quantities, settings, keep_samples=True, space=space)
        simulation = start_simulation(request)
        for hedge in simulation.model.hedges:
            raise InputError(f"The pragmatic listener cannot use a probability word on this claim: {hedge}")
        _, self.run, self.notes = simulation.estimate(1 if self.heard else 2)
        if self.run.population != space.population:
            raise PopulationError(self.run.population) if self.heard else NoWorldError
        rows = exchange.rows
        keep = any(isinstance(one, t.Number) for one in exchange.asked)
        self.tally = Tally(rows.features, len(exchange.asked), rows.sentences.start, keep)
        self._sentences = rows.sentences
        self.draw(self.run.sampler.record.valid_count, np.inf)  # chains must match their burn-in

    def draw(self, draws: float, budget: float) -> None:
        """Go on until there are so many in all."""
        sampler, batches, taken = self.run.sampler, [], self.tally.draws
        while taken < draws and sampler.cost < budget:
            batches += (more := sampler.take_samples(draws - taken))
            taken += sum(len(some.cluster_indices) for some in more)
            if (taken - self.tally.draws) * len(sampler.record.minimums) > _VALUES_AT_ONCE:
                self.tally.add(batches)
                batches = []
        if batches:
            self.tally.add(batches)

    def where(self, members: list[int]) -> Booleans:
        return np.asarray(self.tally.kinds[self._sentences][members].any(axis=0))

    def shows_beside_utterance(self, sentence: int) -> bool:
        return bool((self.where([0]) & self.where([sentence])).any())

    def rare(self) -> list[int]:
        masses = self.tally.sums[MASS].sum(axis=0)
        shares = self.tally.kinds[self._sentences] @ masses / masses.sum()
        # Beside a rare utterance, whatever is about as rare competes with it, and must be weighed as finely.
        least = _RARELY_HEARD if self.heard and shares[0] < _RARELY_HEARD else _RARELY_TRUE
        return [place for place in self.members or range(len(shares)) if shares[place] < least]


class Strata:
    def __init__(
        self, exchange: Exchange, settings: Settings, population: int, fineness: int, thorough: bool
    ) -> None:
        """Unless it is to be `thorough`, it does not seek sentences that exclude the utterance."""
        settings = replace(settings, tolerance=_ANY_ERROR)  # it is the listener's error that counts
        self.grid, self.fineness = _grid(exchange, settings, population, fineness), fineness
        common_ground = t.all_of(
            formula for one in exchange.common_ground for formula in (*one.assertions, *one.presuppositions)
        )
        target = partial(
            LatentTarget,
            grid=self.grid,
            literal=exchange.literal,
            graded=exchange.graded,
            common_ground=common_ground,
        )
        # A constraint would move an individual together with a threshold, which changes the world.
        space = Space(
            population,
            exchange.premise_individuals,
            target,
            exact_constraints_only=bool(exchange.literal.thresholds),
        )
        self._strata = [last := _Stratum(exchange, [], settings, space)]
        while rare := last.rare():
            if 0 not in rare and not thorough:
                rare = [
                    place
                    for place in rare
                    if last.shows_beside_utterance(place) or not exchange.excludes(place)
                ]
            if rare in ([], last.members):
                break
            own = replace(settings, seed=settings.seed + (len(self._strata) << 32))
            try:
                self._strata.append(last := _Stratum(exchange, rare, own, space))
            except NoWorldError, LimitError:
                if 0 in rare:
                    raise
                break
        self._heard = [stratum for stratum in self._strata if stratum.heard]

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys(note for stratum in self._heard for note in stratum.notes))

    @property
    def population(self) -> int | None:
        return self._strata[0].run.reported_population

    @property
    def draws(self) -> int:
        """How many the utterance's own stratum has."""
        return self._heard[-1].tally.draws

    def grow(self, factor: float, budget: float) -> bool:
        """Multiply the samples that bear on the answer. False if the budget allows no more."""
        if any(stratum.run.sampler.cost >= budget for stratum in self._heard):
            return False
        for stratum in self._heard:
            stratum.draw(factor * stratum.tally.draws, budget)
        return True

    def worlds(self) -> Kinds:
        kinds, sums = [], []
        for stratum, scale in zip(self._strata, self._scales(), strict=True):
            own = scale[0] > 0
            kinds.append(stratum.tally.kinds[:, own])
            sums.append(_replicates(stratum.tally.sums[..., own]) * scale[:, own])
            sums[-1][SQUARED] *= scale[:, own]
        return Kinds(np.hstack(kinds), np.concatenate(sums, axis=2))

    def samples(self, factors: Floats) -> tuple[Floats, Floats]:
        """The asked values of some draws, and their weights with a factor for each kind in `worlds`."""
        found, start = [], 0
        for stratum, (scale, *_) in zip(self._strata, self._scales(), strict=True):
            own = np.flatnonzero(scale)
            scale[own] *= factors[start : (start := start + len(own))]
            found.append(stratum.tally.kept(scale))
        values, weights = (np.concatenate(some, axis=-1) for some in zip(*found, strict=True))
        return values[:, weights > 0], weights[weights > 0] / weights.sum()

    def _scales(self) -> list[Floats]:
        """For each stratum, what turns its kinds' weights into prior probabilities: (replicates, kinds)."""
        scales, size = [], np.ones(1 + BLOCKS)
        for stratum, inner in zip(self._strata, [*self._strata[1:], None], strict=True):
            masses = _replicates(stratum.tally.sums[MASS])
            inside = stratum.where(inner.members if inner else [])
            totals = np.maximum(masses.sum(axis=1), 1e-300)
            points = stratum.tally.kinds[0].astype(int)
            scales.append(np.outer(size / totals, self.grid.masses[points] * ~inside))
            if inner:
                share = masses @ inside / totals
                if (draws := share[0] * stratum.tally.draws) < _FEW_DRAWS:
                    # That estimate is rough from chains, and a density under an equality. The draws bound it.
                    bounds = max(draws - 2 * draws**0.5, 1e-100), draws + 3 + 2 * draws**0.5
                    gap = inner.run.sampler.log_evidence - stratum.run.sampler.log_evidence
                    expected = np.exp(min(gap, 0)) * stratum.tally.draws if np.isfinite(gap) else draws + 0.5
                    share[:] = np.clip(expected, *bounds) / stratum.tally.draws
                size = size * share
        return scales


def _replicates(blocks: Floats) -> Floats:
    """From (..., blocks, kinds) to (..., replicates, kinds), with no subtraction to leave a residue."""
    replicates: Floats = np.vstack([np.ones(BLOCKS), 1 - np.eye(BLOCKS)]) @ blocks
    return replicates


def _grid(exchange: Exchange, settings: Settings, population: int, fineness: int) -> Grid:
    unknowns = exchange.lifted.thresholds
    premises = [*exchange.common_ground, create_supposition(_one_of(exchange.sentences[:1]), settings.theory)]
    mentioned = set(symbols(*(term for premise in premises for term in premise.terms)))
    means, spreads = np.zeros(len(unknowns)), np.ones(len(unknowns))
    if places := [place for place, unknown in enumerate(unknowns) if unknown in mentioned]:
        target = partial(CoordinatesTarget, unknowns=[unknowns[place] for place in places])
        request = Request(
            premises, [], settings, space=Space(population, exchange.premise_individuals, target)
        )
        estimate = start_simulation(request).estimate(1).estimate
        means[places], spreads[places] = estimate.mean, estimate.standard_deviation
    return grid_for(unknowns, means, spreads, fineness, settings.seed)
