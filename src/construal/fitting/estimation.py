"""From a likelihood to estimates, or to draws from the posterior."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from construal.errors import InputError
from construal.fitting import intervals
from construal.fitting.density import Density
from construal.fitting.lapses import ruled_out, with_lapse
from construal.fitting.likelihood import Likelihood
from construal.fitting.posterior import Posterior
from construal.fitting.results import Fit
from construal.fitting.scoring import HOPELESS, Point, Surface
from construal.fitting.trials import Trials
from construal.records import Source
from construal.sampling.estimate import Progress
lazy from construal.fitting import nuts

_RIVAL = 5.0
"""A chain starts at any maximum whose log likelihood is within this of the highest."""


class Sampling(NamedTuple):
    draws: int
    warmup: int
    chains: int
    target_accept: float


@np.errstate(over="ignore")  # the search takes an infinite step or variance for what it is
def estimate(
    likelihood: Likelihood,
    may_add_lapse: bool,
    sampling: Sampling | None,
    rng: np.random.Generator,
    reread: Callable[[Source], Trials],
    notes: Sequence[str],
    report: Callable[[Progress], None],
) -> tuple[Fit, list[str]]:
    """The fit, and those of its notes that cast doubt on it."""
    surface, (peak, *rivals), added = _maxima(likelihood, may_add_lapse, rng, report)
    if peak.value < HOPELESS:
        raise InputError("The trials' likelihood is too small to compute. Check the model for a huge number.")
    profiled = not sampling and surface.vector.size <= intervals.MOST_PROFILED
    peak, shape, ends = intervals.around(surface, [peak, *rivals], profiled, rng)
    reasons = list(intervals.unidentified(surface, shape, ends))
    unidentified, doubts = [name for names, _ in reasons for name in names], [reason for _, reason in reasons]
    if not sampling:
        if not peak.converged:
            doubts.append("The search for the maximum did not settle. Try other values in `start`.")
        names, notes = surface.vector.names, [*notes, *added, *doubts]
        return Fit(surface.likelihood, reread, names, peak.numbers, ends, unidentified, notes), doubts
    if not surface.vector.size:
        raise InputError("Nothing is free, so there is no posterior to sample. Name some numbers in `free`.")

    density = Density(surface, peak, shape)
    origins = [peak, *(point for point in rivals if point.value > peak.value - _RIVAL)]
    starts = [density.start(origins[chain % len(origins)], rng) for chain in range(sampling.chains)]
    chains = nuts.sample(density, starts, sampling, rng, lambda done: report(Progress("Sampling", done)))
    posterior = Posterior(density, chains, reread, unidentified, [*notes, *added, *doubts])
    return posterior, [*doubts, *posterior.problems]


def _maxima(
    likelihood: Likelihood, may_add_lapse: bool, rng: np.random.Generator, report: Callable[[Progress], None]
) -> tuple[Surface, list[Point], list[str]]:
    def surface_of(likelihood: Likelihood) -> Surface:
        return Surface(likelihood, lambda: report(Progress("Fitting", None)))

    lapsing = with_lapse(likelihood, likelihood.vector.start, may_add_lapse)
    surface = surface_of(lapsing.likelihood if lapsing else likelihood)
    maxima = surface.maxima(rng)
    if not lapsing:
        return surface, maxima, []
    # What the starting values rule out, the best ones may not, as when a threshold moves.
    numbers = maxima[0].numbers[:-1]
    if maxima[0].numbers[-1] > 0 or ruled_out(likelihood, numbers).any():
        return surface, maxima, [lapsing.note]
    surface = surface_of(likelihood)
    return surface, [surface.climb(surface.at(numbers))], []
