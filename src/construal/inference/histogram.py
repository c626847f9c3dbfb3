"""Density estimation for a weighted sample."""

from typing import NamedTuple

import numpy as np

from construal.arrays import Floats

_GRID_SIZE = 200
_QUANTIZATION_LEVELS = 10_000
_MAX_DISCRETE_VALUES, _MAX_INTEGER_RANGE = 20, 400
_TAIL_MASS = 0.001


class Density(NamedTuple):
    points: Floats
    heights: Floats
    discrete: bool
    """Whether the heights are the probabilities of the points, and not a density."""


def estimate_density(samples: Floats, weights: Floats) -> Density:
    """A Gaussian kernel estimate from `samples` and `weights`, reflected at the bounds to keep them sharp."""
    if (sample_range := np.ptp(samples)) <= 1e-6 * abs(samples[0]):  # constant up to rounding error
        return Density(samples[:1], np.ones(1), True)
    is_integer = sample_range <= _MAX_INTEGER_RANGE and (samples == samples.round()).all()
    resolution = 1 if is_integer else sample_range / _QUANTIZATION_LEVELS
    levels, level_indices = np.unique((samples / resolution).round(), return_inverse=True)
    values, masses = levels * resolution, np.bincount(level_indices, weights).astype(float)
    if is_integer:
        counts = np.arange(values[0] - (values[0] != 0), values[-1] + 2)
        return Density(
            counts, np.bincount((samples - counts[0]).astype(int), weights, len(counts)) * 1.0, True
        )
    if len(values) <= _MAX_DISCRETE_VALUES:
        return Density(values, masses, True)
    # A threshold takes only lattice values, so distribute each value's mass over the interval around it.
    bounds = np.r_[2 * values[0] - values[1], (values[1:] + values[:-1]) / 2, 2 * values[-1] - values[-2]]
    cumulative_mass = np.append(0, masses.cumsum())
    low, lower_quartile, upper_quartile, high = np.interp(
        [_TAIL_MASS, 0.25, 0.75, 1 - _TAIL_MASS], cumulative_mass, bounds
    )
    edges, step = np.linspace(low, high, _GRID_SIZE + 1, retstep=True)
    points, counts = edges[1:] - step / 2, np.diff(np.interp(edges, bounds, cumulative_mass))
    # Silverman's rule of thumb.
    bandwidth = np.maximum(0.67 * (upper_quartile - lower_quartile) * (masses @ masses) ** 0.2, 2 * step)
    kernel_centers = np.stack([points, 2 * low - points, 2 * high - points])
    kernel = np.exp(-(((points[:, None, None] - kernel_centers) / bandwidth) ** 2) / 2).sum(axis=1)
    heights = kernel @ counts
    return Density(points, heights * counts.sum() / (heights.sum() * step), False)
