"""The pragmatic listener's beliefs, sampled until their errors are small enough."""

import math
from collections.abc import Sequence
from functools import cached_property

import numpy as np

from construal.arrays import Floats
from construal.errors import InputError, UndefinedError
from construal.inference.settings import Settings
from construal.interpretation.agents import Agents, Speaker
from construal.interpretation.exchange import Exchange
from construal.interpretation.grid import SUBGRIDS
from construal.interpretation.strata import Kinds, PopulationError, Strata
from construal.interpretation.tally import ASKED, BLOCKS, HEARD, MASS, SQUARED
from construal.logic import terms as t
from construal.sampling.estimate import Estimate, Progress, compute_standard_error
from construal.sampling.sampler import DEFAULT_TOLERANCE, compute_budget

_DRAWS_PER_POINT = 60
"""A speaker's choice is far from linear in the estimated masses, so each needs a sample of some size."""
_CHANCE = 3
"""By chance alone, four grids seldom disagree by more than this many times the sampling variance."""
_EVENNESS = 2.5
"""Together, interleaved grids have at least this many times less variance than independent ones would."""
_FINEST = 64
_MOST_GROWTH = 10
_MOST_CELLS = 2_000_000


class Beliefs:
    """A listener's: a factor on the weight of each kind of world, in each replicate."""

    def __init__(self, exchange: Exchange, strata: Strata, worlds: Kinds, factors: Floats) -> None:
        self.factors, self._strata = factors, strata
        heard, asked = factors * worlds.sums[HEARD], factors * worlds.sums[ASKED:]
        self.masses: Floats = heard[0] / heard[0].sum()
        """The probability of each kind."""
        with np.errstate(invalid="ignore", divide="ignore"):
            means = asked.sum(axis=2) / heard.sum(axis=1)
        whole, parts = means[:, 0], means[:, 1:]
        self.varies = (asked[:, 0] > 0).any(axis=1) & (asked[:, 0] < heard[0]).any(axis=1)
        """Whether each formula was seen to be both true and false."""
        variance = np.nan_to_num(parts.var(axis=1) * (BLOCKS - 1), nan=np.inf)

        # Every fourth point makes a coarser grid, and those disagree by chance and by their coarseness.
        subgrids = np.eye(SUBGRIDS)[worlds.kinds[0].astype(int) % SUBGRIDS]
        residuals = (asked[:, 0] - whole[:, None] * heard[0]) @ subgrids / heard[0].sum()
        disagreement = (residuals**2).sum(axis=1) * SUBGRIDS / (SUBGRIDS - 1)
        self.grid_variance = np.maximum(disagreement - _CHANCE * variance, 0) / _EVENNESS
        variance += self.grid_variance

        numeric = np.array([isinstance(one, t.Number) for one in exchange.asked], bool)
        spread = np.zeros(len(whole))
        if numeric.any():
            values, weights = self.samples
            spread = np.sqrt((values - whole[:, None]) ** 2 @ weights)
        size = float(heard[0].sum() ** 2 / (factors[0] ** 2 @ worlds.sums[SQUARED, 0]))
        mean = np.where(numeric, _unbiased(whole, parts), _unbiased_chance(whole, parts))
        self.estimate = Estimate(mean, compute_standard_error(variance, BLOCKS, size, spread), spread, size)

    @cached_property
    def samples(self) -> tuple[Floats, Floats]:
        return self._strata.samples(self.factors[0])


def _unbiased(whole: Floats, parts: Floats) -> Floats:
    """The jackknife's correction (Quenouille 1956)."""
    return np.asarray(whole + np.nan_to_num((BLOCKS - 1) * (whole - parts.mean(axis=1))))


def _unbiased_chance(whole: Floats, parts: Floats) -> Floats:
    """The same on the log odds, so that a small probability stays one."""
    with np.errstate(invalid="ignore", divide="ignore"):
        odds, others = (np.log(chance / (1 - chance)) for chance in (whole, parts))
        change = (BLOCKS - 1) * (odds - others.mean(axis=1))
        return np.where(np.isfinite(change), 1 / (1 + np.exp(-odds - np.clip(change, -1, 1))), whole)


class Hearing:
    """One sample, and what the listeners make of the utterance in it."""

    def __init__(self, exchange: Exchange, strata: Strata, speaker: Speaker) -> None:
        self.exchange, self.strata, self.worlds = exchange, strata, strata.worlds()
        self.agents = Agents(exchange, self.worlds, speaker)
        # Where the literal listener resolves latents, they stay as she has them given the world.
        literal = self.worlds.sums[MASS] * self.agents.truth[0]
        factors = np.nan_to_num(self.agents.posterior()) / np.where(literal > 0, literal, np.inf)
        self.pragmatic = Beliefs(exchange, strata, self.worlds, factors / factors.max())

    @cached_property
    def literal(self) -> Beliefs:
        return Beliefs(self.exchange, self.strata, self.worlds, np.ones_like(self.pragmatic.factors))


def listen(
    exchange: Exchange, speaker: Speaker, slack: Sequence[float], settings: Settings, explained: bool
) -> Hearing:
    """Each quantity that is asked about gets within so many times the tolerance, if the budget allows."""
    population, tolerances = exchange.population, np.multiply(slack, settings.tolerance)
    fineness = 2 ** max(round(math.log2(DEFAULT_TOLERANCE / settings.tolerance)), 0)
    # The first speaker never weighs a falsehood, so those matter only to be shown or to those above her.
    tried, thorough = {population}, explained or speaker.depth > 1 or bool(exchange.graded)
    while True:
        try:
            strata = Strata(exchange, settings, population, fineness, thorough)
        except PopulationError as error:
            if (population := error.population) in tried:
                raise InputError("No one number of individuals suits all of these sentences.") from None
            tried.add(population)
            continue
        hearing, too_coarse = _converge(exchange, strata, speaker, tolerances, settings)
        if not too_coarse:
            return hearing
        fineness = min(4 * fineness, _FINEST)


def _converge(
    exchange: Exchange, strata: Strata, speaker: Speaker, tolerances: Floats, settings: Settings
) -> tuple[Hearing, bool]:
    """Also whether it is the grid, and no longer the sample, that is too small."""
    budget, points = compute_budget(settings.tolerance), len(strata.grid.masses)
    strata.grow(_DRAWS_PER_POINT * points / strata.draws, budget)
    tries = 2
    while True:
        try:
            hearing = Hearing(exchange, strata, speaker)
        except UndefinedError:
            if (tries := tries - 1) and strata.grow(_MOST_GROWTH, budget):
                continue
            raise _never_said(exchange, speaker) from None
        estimate, grid_variance = hearing.pragmatic.estimate, hearing.pragmatic.grid_variance
        allowed = tolerances * np.fmax(estimate.standard_deviation, 1)
        shortfall = ((estimate.standard_error / allowed) ** 2).max(initial=0)
        too_coarse = (grid_variance > allowed**2 / 2).any()
        room = _MOST_CELLS / hearing.agents.cells
        if shortfall <= 1 or (too_coarse and strata.fineness < _FINEST and room > 4):
            return hearing, bool(shortfall > 1)
        settings.report(Progress("Listening", 1 / shortfall))
        hopeless = room < 1 or (grid_variance > np.fmax(allowed**2, 0.75 * estimate.standard_error**2)).any()
        if hopeless or not strata.grow(min(1.25 * shortfall, _MOST_GROWTH), budget):
            return hearing, False


def _never_said(exchange: Exchange, speaker: Speaker) -> UndefinedError:
    if exchange.seen and not speaker.informed:
        return UndefinedError(
            "Nothing that the speaker has seen could assure her that the utterance is true."
        )
    return UndefinedError(
        "In no sampled world would the speaker choose the utterance, since she always has something better "
        "to say. Lower alpha or its cost."
    )
