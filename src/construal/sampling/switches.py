"""Oversampling options that have a low prior probability but may have a high likelihood."""

from collections.abc import Sequence
from statistics import NormalDist

import numpy as np
lazy from scipy.special import ndtr, ndtri

from construal.arrays import Floats
from construal.sampling.target import Block

_MAX_RARE_PROBABILITY = 0.1
_OVERSAMPLED_FRACTION = 1 / 3
"""The fraction of draws in which one switch is uniform over its options. The rest bound the weights."""


class SwitchProposal:
    """A proposal for switches: coordinates that matter only through their interval between a block's cuts."""

    def __init__(self, blocks: Sequence[Block]) -> None:
        bounds = {
            int(block.parts[0][0]): np.array([0, *map(NormalDist().cdf, block.cuts), 1])
            for block in blocks
            if block.cuts
        }
        self._bounds = {
            coordinate: switch_bounds
            for coordinate, switch_bounds in bounds.items()
            if 0 < np.diff(switch_bounds).min() < _MAX_RARE_PROBABILITY
        }

    def oversample_rare_options(self, vector: Floats, rng: np.random.Generator) -> Floats:
        """Modify some prior draws of `vector` in place, and return the compensating log weights."""
        if not self._bounds:
            return np.zeros(vector.shape[1])

        density_ratios = np.zeros(vector.shape[1])
        selectors: Floats = rng.random(size=len(density_ratios)) / _OVERSAMPLED_FRACTION * len(self._bounds)
        for switch_index, (coordinate, bounds) in enumerate(self._bounds.items()):
            is_selected, option_count = selectors.astype(int) == switch_index, len(bounds) - 1
            quantiles: Floats = np.interp(
                (selectors[is_selected] - switch_index) * option_count, np.arange(len(bounds)), bounds
            )
            vector[coordinate, is_selected] = ndtri(quantiles)
            density_ratios += 1 / (
                option_count * np.diff(bounds)[np.searchsorted(bounds[1:-1], ndtr(vector[coordinate]))]
            )
        return -np.log(1 - _OVERSAMPLED_FRACTION + _OVERSAMPLED_FRACTION * density_ratios / len(self._bounds))
