"""The values of the thresholds that are passed up.

A speaker knows her thresholds, so each value needs many worlds of its own. They are therefore confined to a
few hundred joint values, spread evenly (randomised quasi-Monte Carlo), instead of being drawn afresh.
"""

from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from construal.arrays import Floats
from construal.interpretation.latents import Unknown

_POINTS = 64, 128, 256
"""For one threshold, two, and more."""
_WIDER = 1.5
SUBGRIDS = 4

normal_quantiles = np.vectorize(NormalDist().inv_cdf, otypes=[float])


class Grid(NamedTuple):
    unknowns: Sequence[Unknown]
    points: Floats
    """Standard normal coordinates: (unknowns, points). The sampler takes each point to be equally likely."""
    masses: Floats
    """The prior mass that each point really stands for."""


@lru_cache(maxsize=64)
def lattice(dimensions: int, size: int) -> Floats:
    """A rank-1 lattice in the unit cube, built component by component (Sloan and Reztsov 2002).

    The first coordinates are the most even. Every fourth point makes a coarser lattice, which is even too.
    """
    steps = np.arange(1, size // 2, 2 * (1 + size // 512))  # the sizes are powers of 2
    candidates = np.outer(steps, np.arange(size)) % size / size
    kernels = 2 * np.pi**2 * (candidates**2 - candidates + 1 / 6)
    chosen, products = [], np.ones(size)
    for dimension in range(dimensions):
        errors = products * (1 + kernels / (2 + dimension))
        best = np.log(errors.mean(axis=1) - 1) + np.log(errors[:, ::SUBGRIDS].mean(axis=1) - 1)
        chosen.append(place := int(best.argmin()) if dimension else 0)
        products = errors[place]
    return np.asarray(candidates[chosen])


def grid_for(unknowns: Sequence[Unknown], means: Floats, spreads: Floats, fineness: int, seed: int) -> Grid:
    """Points that follow the prior, except where the literal listener's posterior lies outside its bulk."""
    size = _POINTS[min(len(unknowns), len(_POINTS)) - 1] * fineness if unknowns else 1
    shift = np.random.default_rng(seed).random((len(unknowns), 1))
    # Folding the cube (Hickernell 2002) spares the lattice a jump where one end meets the other.
    normals = normal_quantiles(abs(2 * ((lattice(len(unknowns), size) + shift) % 1) - 1))
    moved = (abs(means) > 1) | (spreads < 0.5)
    points = np.where(moved[:, None], means[:, None] + _WIDER * spreads[:, None] * normals, normals)
    log_masses = (normals**2 - points**2).sum(axis=0) / 2
    return Grid(unknowns, points, np.exp(log_masses - log_masses.max()))
