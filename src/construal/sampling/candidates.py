"""The distribution of the free blocks' candidates, which is fitted to their posterior."""

import numpy as np
lazy from scipy.special import ndtri

from construal.arrays import Floats
from construal.sampling.target import Block

_DEFENSIVE_SCALE = 2.0
_MIN_SCALE = 0.1


class CandidateDistribution:
    """Independent blocks, each a mixture of a fitted Gaussian and a wide defensive one.

    The defensive component dominates the prior, which bounds every importance weight.
    `defensive_mixture_weights` has its mixture weight for each block.
    """

    def __init__(
        self, blocks: list[Block], defensive_mixture_weights: Floats, rng: np.random.Generator
    ) -> None:
        self.rng, self._defensive_mixture_weights = rng, defensive_mixture_weights
        sizes = [sum(map(len, block.parts)) for block in blocks]
        self.coordinates = np.concatenate([part for block in blocks for part in block.parts])
        self.block_indices = np.repeat(np.arange(len(blocks)), sizes)
        self._block_slices = [
            slice(end - size, end) for end, size in zip(np.cumsum(sizes), sizes, strict=True)
        ]
        # Widen only a block's first coordinate, which is the one that improbable factors shift to the tails.
        is_first = np.diff(self.block_indices, prepend=-1)
        self._defensive_scale = np.where(is_first, _DEFENSIVE_SCALE, 1.0)[:, None]
        self._mean, self._scale = np.zeros_like(self._defensive_scale), self._defensive_scale

    def draw(self, draw_count: int, stratum_count: int = 1) -> Floats:
        """(coordinates, draws). Each block's first coordinate is stratified over `stratum_count` draws."""
        values = self.rng.standard_normal((len(self.block_indices), draw_count))
        stratum_indices = np.arange(draw_count) % stratum_count
        for block_slice, mixture_weight in zip(
            self._block_slices, self._defensive_mixture_weights, strict=True
        ):
            x = values[block_slice]
            quantiles = (stratum_indices + self.rng.random(draw_count)) / stratum_count
            defensive_indices = np.flatnonzero(quantiles < mixture_weight)
            if stratum_count > 1:
                x[0] = ndtri(
                    np.where(
                        quantiles < mixture_weight,
                        quantiles / mixture_weight,
                        (quantiles - mixture_weight) / (1 - mixture_weight),
                    )
                )
            defensive_values = x[:, defensive_indices] * self._defensive_scale[block_slice]
            x *= self._scale[block_slice]
            x += self._mean[block_slice]
            x[:, defensive_indices] = defensive_values
        return values

    def compute_log_ratios(self, values: Floats) -> Floats:
        """Each block's log ratio of the prior's density to this one: (blocks, size)."""
        log_ratios = np.empty((len(self._block_slices), values.shape[1]))
        for block_slice, mixture_weight, log_ratio in zip(
            self._block_slices, self._defensive_mixture_weights, log_ratios, strict=True
        ):
            x, mean, scale = values[block_slice], self._mean[block_slice, 0], self._scale[block_slice, 0]
            # Each component's log density, less the prior's.
            squares, precision = x * x, scale**-2
            fitted_log_ratio = (1 - precision) / 2 @ squares + (precision * mean) @ x
            fitted_log_ratio -= (np.log(scale) + precision * mean**2 / 2).sum()
            defensive_log_ratio = (1 - _DEFENSIVE_SCALE**-2) / 2 * squares[0] - np.log(_DEFENSIVE_SCALE)
            larger_log_ratio = np.maximum(fitted_log_ratio, defensive_log_ratio)
            log_ratio[:] = -larger_log_ratio - np.log(
                (1 - mixture_weight) * np.exp(fitted_log_ratio - larger_log_ratio)
                + mixture_weight * np.exp(defensive_log_ratio - larger_log_ratio)
            )
        return log_ratios

    def fit(self, vector: Floats, weights: Floats) -> None:
        """Match the moments of a sample whose weights are (independent groups, draws)."""
        values = vector[self.coordinates].reshape(-1, *weights.shape)
        weights = weights / weights.sum()

        def estimate_moment(values: Floats, prior: Floats | float) -> Floats:
            """The weighted mean of `values`, shrunk towards `prior` by its between-group variance."""
            by_group = (values * weights).sum(axis=2)
            mean = by_group.sum(axis=1, keepdims=True)
            sampling_variance = ((by_group - mean * weights.sum(axis=1)) ** 2).sum(axis=1, keepdims=True)
            squared_difference = (mean - prior) ** 2
            return np.asarray(
                prior
                + (mean - prior) * np.maximum(1 - 2 * sampling_variance / (squared_difference + 1e-300), 0)
            )

        self._mean = estimate_moment(values, 0)
        variance = estimate_moment((values - self._mean[..., None]) ** 2, self._defensive_scale**2)
        self._scale = np.maximum(np.sqrt(variance), _MIN_SCALE)
