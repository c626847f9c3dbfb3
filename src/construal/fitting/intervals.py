"""How far the data pin down each free number."""

import itertools
from collections.abc import Iterator, Sequence

import numpy as np

from construal.arrays import Floats
from construal.fitting.curvature import Curvature, curvature
from construal.fitting.profiles import FAR, HigherError, Profile, Z
from construal.fitting.scoring import Point, Surface
from construal.spelling import listed

MOST_PROFILED = 12
_RESTARTS = 3


def around(
    surface: Surface, maxima: Sequence[Point], profiled: bool, rng: np.random.Generator
) -> tuple[Point, Curvature, Floats]:
    """The first maximum, which a profile may improve on, the curvature there, and the intervals."""
    peak = maxima[0]
    for restarts in itertools.count():
        shape = curvature(surface, peak)
        profile = Profile(surface, peak, shape, may_improve=profiled and restarts < _RESTARTS)
        try:
            ends = profile.intervals(maxima, rng) if profiled else _wald(surface, peak, shape, profile)
            break
        except HigherError as higher:
            peak = surface.climb(higher.point)
    return peak._replace(converged=peak.converged and restarts < _RESTARTS), shape, ends


def _wald(surface: Surface, peak: Point, shape: Curvature, profile: Profile) -> Floats:
    """From the curvature, except on a side where the likelihood plainly never falls: (numbers, 2)."""
    vector = surface.vector
    reach = Z * shape.errors
    ends = np.column_stack(
        [np.maximum(peak.numbers - reach, vector.low), np.minimum(peak.numbers + reach, vector.high)]
    )
    size = np.maximum(abs(peak.numbers), vector.scale)
    for side, sign, bounds in (0, -1, vector.low), (1, 1, vector.high):
        doubtful = np.isinf(bounds) & (reach > size / 4)
        losses = surface.losses(peak, doubtful * sign * FAR * size)
        ends[doubtful & (2 * losses < Z**2), side] = sign * np.inf
    # The curvature says nothing of a number on a plateau.
    for at in [at for at in range(vector.size) if [at] in shape.ridges or np.isinf(ends[at]).any()]:
        ends[at] = [profile.end(at, side, peak.numbers) for side in (-1, 1)]
    return ends


def unidentified(surface: Surface, shape: Curvature, ends: Floats) -> Iterator[tuple[list[str], str]]:
    """The names of numbers that the data do not identify, with the reason."""
    vector, seen = surface.vector, set()
    for ridge in (ridge for ridge in shape.ridges if ridge[1:]):
        seen.update(ridge)
        names = [vector.names[at] for at in ridge]
        yield names, f"The data cannot tell {listed(names)} apart: other values predict exactly the same."
    reasons: dict[str, list[str]] = {}
    for at, (low, high) in enumerate(ends):
        if at in seen:
            continue
        if low <= vector.low[at] and high >= vector.high[at]:
            reason = "The data do not identify {}: any value fits about as well."
        elif np.isinf([low, high]).any():
            reason = f"The data put no {'upper' if high == np.inf else 'lower'} limit on {{}}."
        elif [at] in shape.ridges:
            reason = "The data do not identify {}: nearby values predict exactly the same."
        else:
            continue
        reasons.setdefault(reason, []).append(vector.names[at])
    yield from ((names, reason.format(listed(names))) for reason, names in reasons.items())
